"""Metropolis-Hastings with independent proposals, weighed in one batch. `samplers/metropolis.py` is the plain form."""

from functools import partial

import numpy as np
from numpy.random import SFC64, Generator

from ...arrays import Floats, Ints
from ...threads import side_by_side
from .proposal import StudentT
from .target import Target

# A good proposal is all but a draw from the posterior, so little warm-up is needed.
_WARMUP = 20


class IndependenceChains:
    """A point's *weight* is its posterior density over its proposal density.

    Each chain has its own generator, so the draws do not depend on how many threads share the chains.
    """

    def __init__(self, target: Target, proposal: StudentT, chains: int, rng: Generator) -> None:
        self._target = target
        self._proposal = proposal
        self._rngs = [Generator(SFC64(seed)) for seed in rng.integers(2**63, size=chains)]
        self._states = np.tile(target.unpack(proposal.centre[None])[0], (chains, 1))
        self._log_weights = np.full(chains, -np.inf)
        self.advance(_WARMUP)

    def advance(self, steps: int) -> Floats:
        """The next states of every chain, as parameter vectors shaped (chain, step, parameter)."""
        return np.array(side_by_side(partial(self._advance_one, steps), range(len(self._rngs))))

    def _advance_one(self, steps: int, chain: int) -> Floats:
        points, log_proposal = self._proposal.draw(steps, self._rngs[chain])
        candidates, log_posterior = self._target.evaluate(points)
        log_weights = np.append(self._log_weights[chain], log_posterior - log_proposal)
        path = _walk(log_weights, self._rngs[chain])
        states = np.vstack([self._states[chain], candidates]).take(path, axis=0)
        self._states[chain] = states[-1]
        self._log_weights[chain] = log_weights[path[-1]]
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
