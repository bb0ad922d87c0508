"""The default sampler: z is integrated out, and the method and the run's length are chosen to suit the posterior."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from ..models.newton import climb, uphill_inverse
from ..progress import progress
from .hamiltonian import HamiltonianChains
from .independence import IndependenceChains, tune
from .target import Target

_LEAST_EFFICIENCY = 0.08


def attempts(target: Target, chains: int, draws: int, rng: Generator) -> Iterator[Floats]:
    """Ever more thorough runs, each shaped (chain, draw, parameter) in standard units, until one is taken."""
    mode = climb(target.derivatives, target.start())
    root = np.linalg.cholesky(uphill_inverse(mode.at.information))
    proposal, efficiency = tune(target, mode.point, root, rng)
    if efficiency > _LEAST_EFFICIENCY:
        independent = IndependenceChains(target, proposal, chains, rng)
        thinning = 1 if efficiency > 0.7 else int(np.ceil(1.5 / efficiency))
        for longer in (1, 4):
            yield _run(independent, target, draws, thinning * longer, batch=4e6 / chains / target.likelihood.rows)
    hamiltonian = HamiltonianChains(target, mode.point, root, chains, rng)
    for thinning in (1, 3, 10):
        yield _run(hamiltonian, target, draws, thinning, batch=20)


def _run(
    chains: IndependenceChains | HamiltonianChains, target: Target, draws: int, thinning: int, batch: float
) -> Floats:
    """Keep every `thinning`-th state, advancing about `batch` steps between updates of the progress bar."""
    stride = int(np.clip(batch, 10, 2500)) // thinning + 1
    parts = [
        target.parameters(chains.advance(min(stride, draws - done) * thinning)[:, thinning - 1 :: thinning])
        for done in progress(range(0, draws, stride), desc="Sampling", unit="batch", delay=2, leave=False)
    ]
    return np.concatenate(parts, axis=1)
