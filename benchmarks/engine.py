"""`sample` and `fit` beside their peers, on the same data in one run.

    python benchmarks/engine.py --rscript PATH/TO/Rscript --pymc-python PATH/TO/python

The peers install apart from the workbook: R with rms, ordinal and MCMCpack, and a Python with pymc and nutpie. One
that is absent is skipped, and the output says so. statsmodels comes with the workbook's development extras.

Method. Our time is the whole public call: formula, checks, tuning and diagnostics. A peer's time leaves out start-up,
reading the data and compilation. Every program may use every core. Where a peer has several methods, the best is
reported. Times are medians after a warm-up call, except for statsmodels, which is timed once for each optimiser.

Samplers are compared by the bulk effective sample size of their worst parameter for each second, their own warm-up
included, with ArviZ computing it for all. Every sampler has the same priors: N(0, variance 10) slopes and flat ordered
cutpoints. nutpie gets centred and scaled predictors, and grouped counts for the mice. MCMCpack takes only single rows.

The last column shows that the work is the same: the largest difference from our slopes, in standard errors or
posterior standard deviations.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from measuring import duration, mice, mouse_rows, print_machine, print_table, simulated, timed

import ordinal_workbook as ow

PEERS = Path(__file__).parent / "peers"


class Run(NamedTuple):
    """`values` holds the slopes of a fit, or draws shaped (chain, draw, parameter) with the slopes first."""

    name: str
    seconds: float
    values: np.ndarray


def run_peer(name: str, program: str | None, script: str, data: pd.DataFrame, *options: object) -> Iterator[Run]:
    """The script reads a CSV, and writes its seconds and then its values to another. A failure is reported."""
    if not program or not shutil.which(program):
        print(f"Skipped {name}: no interpreter was found for it. See --help.\n")
        return
    with tempfile.TemporaryDirectory() as folder:
        given, written = Path(folder, "data.csv"), Path(folder, "result.csv")
        data.to_csv(given, index=False)
        done = subprocess.run([program, PEERS / script, given, written, *map(str, options)], capture_output=True)
        if done.returncode:
            print(f"Skipped {name}, which failed:", done.stderr.decode(errors="replace")[-400:], "\n")
            return
        seconds, *values = np.loadtxt(written)
    yield Run(name, seconds, np.array(values))


def as_draws(runs: Iterator[Run], chains: int, parameters: int) -> list[Run]:
    return [run._replace(values=run.values.reshape(chains, -1, parameters)) for run in runs]


def nutpie(python: str | None, data: pd.DataFrame, link: str, draws: int, parameters: int) -> list[Run]:
    runs = []
    for adaptation in ("diag", "low_rank"):
        name = f"nutpie ({adaptation})"
        runs += as_draws(run_peer(name, python, "sample_nutpie.py", data, link, draws, adaptation), 4, parameters)
    return sorted(runs, key=lambda run: effective_draws(run) / run.seconds)[-1:]


def effective_draws(run: Run) -> float:
    return array_stats.ess(np.moveaxis(run.values, -1, 0)).min()


def report_samplers(title: str, seconds: float, posterior: ow.Posterior, peers: list[Run]) -> None:
    ours, slopes, rows = Run("ow.sample", seconds, posterior.draws), len(posterior.coef), []
    for run in [ours, *peers]:
        rate = effective_draws(run) / run.seconds
        gaps = np.abs(run.values.mean(axis=(0, 1))[:slopes] - posterior.coef) / ours.values.std(axis=(0, 1))[:slopes]
        lead = effective_draws(ours) / seconds / rate
        cells = [f"{effective_draws(run):,.0f}", f"{rate:,.0f}", f"{lead:,.1f}x", f"{gaps.max():.3f}"]
        rows.append([run.name, duration(run.seconds), *cells])
    print_table(title, ["sampler", "time", "worst ESS", "ESS a second", "our lead", "difference"], rows)


def mouse_posterior(rscript: str | None, python: str | None) -> None:
    options = {"weights": "count", "link": "probit", "prior_variance": 10, "draws": 10_000, "seed": 1}
    seconds, posterior = timed(partial(ow.sample, "outcome ~ Concentration", mice(), **options), repeats=21)
    peers = nutpie(python, mouse_rows(), "probit", 10_000, parameters=3)
    peers += as_draws(run_peer("MCMCpack::MCMCoprobit", rscript, "sample_mcmcpack.R", mouse_rows()), 4, 3)
    report_samplers("Mouse posterior, 4 x 10,000 draws", seconds, posterior, peers)


def wider_posterior(python: str | None) -> None:
    data = simulated(2000, 8)
    seconds, posterior = timed(partial(ow.sample, "y ~ .", data, prior_variance=10, seed=1), repeats=21)
    peers = nutpie(python, data, "logit", 1000, parameters=12)
    report_samplers("Posterior of 2,000 rows, 8 predictors and 5 levels, 4 x 1,000 draws", seconds, posterior, peers)


def statsmodels(data: pd.DataFrame) -> list[Run]:
    if not find_spec("statsmodels"):
        print("Skipped statsmodels, which is not installed.\n")
        return []
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    x, y = data.drop(columns="y").to_numpy(), data["y"].to_numpy()

    def fit(method: str) -> np.ndarray:  # its fit includes the errors
        return OrderedModel(y, x, distr="logit").fit(method=method, maxiter=200, disp=False).params[: x.shape[1]]

    runs = [Run(f"statsmodels ({way})", *timed(partial(fit, way), 1, warm_up=False)) for way in ("bfgs", "lbfgs")]
    return [min(runs, key=lambda run: run.seconds)]


def large_fit(rscript: str | None) -> None:
    data = simulated(100_000, 10)
    seconds, fit = timed(partial(ow.fit, "y ~ .", data), repeats=9)
    runs = [Run("ow.fit", seconds, fit.coef.to_numpy())]
    for name in ("rms::orm.fit", "ordinal::clm.fit"):
        runs += run_peer(name, rscript, "fit.R", data, name)
    rows = [
        [name, duration(theirs), f"{theirs / seconds:.1f}x", f"{(np.abs(slopes - fit.coef) / fit.coef_se).max():.3f}"]
        for name, theirs, slopes in runs + statsmodels(data)
    ]
    print_table("Fit with errors, 100,000 rows and 10 predictors", ["fitter", "time", "our lead", "difference"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rscript", default="Rscript", help="an Rscript that has rms, ordinal and MCMCpack")
    own = sys.executable if find_spec("nutpie") else None
    parser.add_argument("--pymc-python", default=own, help="a Python that has pymc and nutpie")
    options = parser.parse_args()
    print_machine()
    large_fit(options.rscript)
    mouse_posterior(options.rscript, options.pymc_python)
    wider_posterior(options.pymc_python)


if __name__ == "__main__":
    main()
