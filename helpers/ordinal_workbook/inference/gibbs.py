"""`ow.gibbs`: run the textbook Gibbs sampler, and wrap its draws as a posterior."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import DataError, require_whole
from ..models.priors import PRIOR_VARIANCE
from ..models.units import Standardizer, Units
from ..samplers import textbook
from ..samplers.grid import checked_rows
from ..tables.model_frame import model_frame
from ..threads import one_thread
from .building import build_model
from .posterior import Posterior, generator, require_run_size


@one_thread()
def gibbs(
    x: ArrayLike,
    y: ArrayLike,
    *,
    draws: int = 5000,
    warmup: int = 5000,
    chains: int = 4,
    seed: int | np.random.Generator | None = None,
) -> Posterior:
    """The posterior of beta, t1 and t2 by the lessons' sampler, `samplers.textbook.gibbs`.

    It mixes slowly, and warns if the run was too short. `sample` with link="probit" and prior_variance=10 draws from
    the same posterior far faster.

    Args:
        x: The predictor, with a value for each row.
        y: The level of each row: 0, 1 or 2.
        draws: How many sweeps to keep from each chain.
        warmup: How many to discard before those.
        chains: How many chains to run.
        seed: A whole number or a NumPy Generator, for draws that can be repeated.

    Example:
        ow.gibbs(x, y, draws=20_000, seed=1).summary()
    """
    x, y = checked_rows(x, y)
    require_whole("warmup", warmup, least=0)
    require_whole("draws", draws, least=1)
    require_run_size(warmup + draws, chains, parameters=3)
    rng = generator(seed)
    starts = rng.uniform([0, -1.5, 0.5], [0, -0.5, 1.5], (chains, 3))
    sweeps = textbook.run_chains(textbook.gibbs, x, y, starts, warmup + draws, rng)
    posterior = as_posterior(sweeps[:, warmup:], x, y)
    posterior.warn()
    return posterior


def as_posterior(draws: ArrayLike, x: ArrayLike, y: ArrayLike, levels: Sequence[Any] = (0, 1, 2)) -> Posterior:
    """Wrap your own draws, so that `summary`, `predict` and `safe_dose` work on them.

    Args:
        draws: (beta, t1, t2), shaped (chain, draw, 3).
        x: The predictor, with a value for each row.
        y: The level of each row: 0, 1 or 2.
        levels: A name for each level.

    Example:
        as_posterior(chains[:, 1000:], x, y, ["Nonlive", "Malformation", "Normal"]).summary()
    """
    x, y = checked_rows(x, y)
    points = np.asarray(draws, dtype=float)
    if points.shape[2:] != (3,):
        raise DataError(f"The draws must be shaped (chain, draw, 3), not {points.shape}. Write one chain as [draws].")
    data = model_frame("y ~ x", pd.DataFrame({"x": x, "y": pd.Categorical.from_codes(y, levels, ordered=True)}))
    model = build_model(data, "probit", "cumulative", nonparallel=None)
    units = Units(model, Standardizer(np.zeros(1), np.ones(1)), Standardizer(np.zeros(0), np.ones(0)))
    return Posterior(data, units, points, f"N(0, variance {PRIOR_VARIANCE:g}) on beta", ["beta", "t1", "t2"])
