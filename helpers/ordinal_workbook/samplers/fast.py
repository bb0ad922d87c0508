"""The default sampler: z is integrated out, and the method and the run's length are chosen to suit the posterior."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from ..models.newton import climb
from ..progress import progress
from .hamiltonian import HamiltonianChains
from .independence import IndependenceChains, tune
from .mixture import Proposal, surveyed
from .proposal import StudentT
from .tails import reinforced
from .target import Target

_LEAST_EFFICIENCY = 0.08
# Many Hamiltonian chains leap for little more than the cost of one, so this many are joined end to end to make each.
_RELAY = 8


def attempts(target: Target, chains: int, draws: int, rng: Generator) -> Iterator[Floats]:
    """Ever more thorough runs, each shaped (chain, draw, parameter) in standard units, until one is taken."""
    mode = climb(target.derivatives, target.start(), close_enough=1e-5)
    guess = surveyed(target, mode) if target.likelihood.model.has_scale else StudentT.at(mode)
    yield from _independent_runs(target, guess, chains, draws, rng, refits=3 if isinstance(guess, StudentT) else 6)

    hamiltonian = HamiltonianChains(target, _starts(guess, chains * _RELAY), rng)
    for thinning in (1, 4, 16):
        legs = _run(hamiltonian, -(-draws // _RELAY), thinning, batch=10)
        yield target.parameters(legs).reshape(chains, -1, target.size)[:, :draws]
        if thinning == 1:
            # Separation under a wide prior leaves a wedge with steep walls. Leaps hit the walls and cube roots bend
            # the wedge, but independent proposals can fill it once its shape is known.
            straight, visited = target.straightened(legs.reshape(-1, target.size))
            seen = StudentT.shaped(visited.mean(axis=0), np.atleast_2d(np.cov(visited.T)))
            yield from _independent_runs(straight, seen, chains, draws, rng, refits=20)


def _starts(guess: Proposal, chains: int) -> list[StudentT]:
    """Where each Hamiltonian chain begins. Chains that stay in separate modes then fail the diagnostics."""
    if isinstance(guess, StudentT):
        return [guess] * chains
    return [guess.parts[at] for at in np.searchsorted(np.cumsum(guess.shares), np.linspace(0, 0.995, chains))]


def _independent_runs(
    target: Target, guess: Proposal, chains: int, draws: int, rng: Generator, refits: int
) -> Iterator[Floats]:
    proposal, efficiency = tune(target, guess, rng, refits)
    if efficiency > _LEAST_EFFICIENCY:
        independent = IndependenceChains(target, reinforced(target, proposal, efficiency, rng), chains, rng)
        thinning = 1 if efficiency > 0.7 else int(np.ceil(1.5 / efficiency))
        for longer in (1, 4):
            batch = 4e6 / chains / target.likelihood.rows
            yield _run(independent, draws, thinning * longer, batch)


def _run(chains: IndependenceChains | HamiltonianChains, draws: int, thinning: int, batch: float) -> Floats:
    """Keep every `thinning`-th state, advancing about `batch` steps between updates of the progress bar."""
    stride = int(np.clip(batch, 10, 2500)) // thinning + 1
    parts = [
        np.ascontiguousarray(chains.advance(min(stride, draws - done) * thinning)[:, thinning - 1 :: thinning])
        for done in progress(range(0, draws, stride), desc="Sampling", unit="batch", delay=2, leave=False)
    ]
    return np.concatenate(parts, axis=1)
