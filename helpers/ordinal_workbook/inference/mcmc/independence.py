"""Metropolis-Hastings with independent proposals, weighed in one batch. `samplers/metropolis.py` is the plain form."""

import numpy as np
from numpy.random import Generator

from ...arrays import Floats, Ints
from .proposal import StudentT
from .target import Target

# A good proposal is all but a draw from the posterior, so little warm-up is needed.
_WARMUP = 20


class IndependenceChains:
    """A point's *weight* is its posterior density over its proposal density."""

    def __init__(self, target: Target, proposal: StudentT, chains: int, rng: Generator) -> None:
        self._target = target
        self._proposal = proposal
        self._rng = rng
        self._states = np.tile(target.unpack(proposal.centre[None])[0], (chains, 1))
        self._log_weights = np.full(chains, -np.inf)
        self.advance(_WARMUP)

    def advance(self, steps: int) -> Floats:
        """The next states of every chain, as parameter vectors shaped (chain, step, parameter)."""
        chains, size = self._states.shape
        points, log_proposal = self._proposal.draw(chains * steps, self._rng)
        proposed, log_posterior = self._target.evaluate(points)
        proposed = np.concatenate([self._states[:, None], proposed.reshape(chains, steps, size)], axis=1)
        log_weights = np.column_stack([self._log_weights, (log_posterior - log_proposal).reshape(chains, steps)])
        held = np.array([_walk(row, self._rng) + chain * len(row) for chain, row in enumerate(log_weights)])
        states = proposed.reshape(-1, size).take(held, axis=0)
        self._states = states[:, -1]
        self._log_weights = log_weights.take(held[:, -1])
        return states


def _walk(log_weights: Floats, rng: Generator) -> Ints:
    """From point 0, move to each later point with probability min(1, its weight / the current weight)."""
    log_uniform = -rng.standard_exponential(len(log_weights))
    thresholds = log_weights - log_uniform  # a point is accepted if the current log weight is below its threshold
    path = np.arange(len(log_weights))  # as if every move were accepted, which most are
    (first_rejections,) = np.nonzero(thresholds[1:] <= log_weights[:-1])
    candidate = 0
    for current, log_weight in zip(first_rejections.tolist(), log_weights[first_rejections].tolist(), strict=True):
        if current >= candidate:  # otherwise this point was itself rejected
            candidate = current + 1
            while candidate < len(path) and thresholds.item(candidate) <= log_weight:
                path[candidate] = current
                candidate += 1
    return path[1:]
