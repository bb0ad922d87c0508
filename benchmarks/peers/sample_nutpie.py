"""python sample_nutpie.py DATA RESULT LINK DRAWS ADAPTATION: the seconds for four chains, then every draw."""

import sys
import time

import numpy as np
import nutpie
import pandas as pd
import pymc as pm
import pytensor.tensor as pt

given, written, link, draws, adaptation = sys.argv[1:]
table = pd.read_csv(given).value_counts().reset_index()  # identical rows are scored once
x, y, counts = table.drop(columns=["y", "count"]).to_numpy(), table["y"].to_numpy(), table["count"].to_numpy()
centre, spread = np.average(x, axis=0, weights=counts), x.std(axis=0)
cdf = {"logit": pm.math.sigmoid, "probit": pm.math.invprobit}[link]

with pm.Model() as model:
    slopes = pm.Normal("slopes", 0, np.sqrt(10) * spread, initval=np.zeros(len(spread)))
    ordered = pm.distributions.transforms.ordered
    cuts = pm.Flat("cuts", shape=int(y.max()), transform=ordered, initval=np.linspace(-1, 1, y.max()))
    # Only the two bounds of each row's own level are worked out, which is quicker than PyMC's ordered distributions.
    edges, mean = pt.concatenate([[-30.0], cuts, [30.0]]), pt.dot((x - centre) / spread, slopes)
    pm.Potential("likelihood", pt.sum(counts * pt.log(cdf(edges[y + 1] - mean) - cdf(edges[y] - mean))))
compiled = nutpie.compile_pymc_model(model)

seconds = []
for seed in range(8):
    start = time.perf_counter()
    trace = nutpie.sample(
        compiled, draws=int(draws), chains=4, seed=seed, adaptation=adaptation, save_warmup=False, progress_bar=False
    )
    seconds.append(time.perf_counter() - start)

beta = trace.posterior["slopes"].to_numpy() / spread
cutpoints = trace.posterior["cuts"].to_numpy() + (beta @ centre)[..., None]
np.savetxt(written, np.append(np.median(seconds[1:]), np.concatenate([beta, cutpoints], axis=-1)))
