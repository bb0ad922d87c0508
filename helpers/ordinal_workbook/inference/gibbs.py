"""Run the textbook Gibbs sampler, and wrap its draws as a posterior."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..errors import DataError, listed
from ..progress import progress
from ..samplers.grid import TEXTBOOK_UNITS
from ..samplers.textbook import State, chain
from ..tables.observations import observe
from ..threads import one_thread
from .posterior import Posterior, generator, require_run_size
from .problem import Problem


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
    """The posterior of beta, t1 and t2 by the textbook sampler, with y coded 0, 1, 2.

    It mixes slowly, and warns if the run was too short. `sample` draws from the same posterior far faster.
    """
    x, y = _checked(x, y)
    require_run_size(draws, chains, parameters=3)
    if not isinstance(warmup, int | np.integer) or warmup < 0:
        raise DataError(f"`warmup` must be a whole number, 0 or more, not {warmup!r}.")
    rng, kept = generator(seed), np.empty((chains, draws, 3))
    for number in range(chains):
        start = State(0.0, rng.uniform(-1.5, -0.5), rng.uniform(0.5, 1.5))
        sweeps = islice(chain(start, x, y, rng), warmup + draws)
        shown = progress(sweeps, total=warmup + draws, desc=f"Chain {number + 1} of {chains}", unit="sweep", delay=0.5)
        kept[number] = list(islice(shown, warmup, None))
    posterior = as_posterior(kept, x, y)
    posterior.warn()
    return posterior


def as_posterior(draws: ArrayLike, x: ArrayLike, y: ArrayLike, levels: Sequence[Any] = (0, 1, 2)) -> Posterior:
    """Wrap draws of (beta, t1, t2), shaped (chain, draw, 3), so that `summary`, `predict` and `safe_dose` work."""
    x, y = _checked(x, y)
    data = observe("y ~ x", pd.DataFrame({"x": x, "y": pd.Categorical.from_codes(y, levels, ordered=True)}))
    points = np.asarray(draws, dtype=float)
    posterior = Posterior(Problem(data, TEXTBOOK_UNITS), points, list(State._fields), "N(0, variance 10) on beta")
    posterior.notes += posterior.doubts
    return posterior


def _checked(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
    x, y = np.asarray(x), np.asarray(y)
    if x.ndim != 1 or x.shape != y.shape:
        raise DataError(f"x and y need one value for each row, but their shapes are {x.shape} and {y.shape}.")
    if x.dtype.kind not in "biuf" or not np.isfinite(x).all():
        raise DataError("x must hold finite numbers. Remove the rows where it is missing, infinite or text.")
    if not np.isin(y, [0, 1, 2]).all():
        raise DataError(f"y must be coded 0, 1, 2, but it holds {listed(pd.unique(y))}. For other codes use ow.sample.")
    if empty := [level for level in range(3) if level not in y]:
        raise DataError(f"No row has y = {listed(empty)}. Each cutpoint needs rows on both sides; use ow.sample.")
    return x.astype(float), y.astype(np.int64)
