"""Metropolis-Hastings with independent proposals. None depends on the last, so all are scored in one batch."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from .mixture import Proposal
from .target import Target

_WARMUP = 20


def weigh(target: Target, proposal: Proposal, count: int, rng: Generator) -> tuple[Floats, Floats, Floats]:
    """Points, their parameter vectors, and each one's log weight: posterior density over proposal density."""
    points, log_proposal = proposal.draw(count, rng)
    parameters, log_densities = target.score(points)
    return points, parameters, log_densities - log_proposal


def tune(target: Target, proposal: Proposal, rng: Generator, refits: int) -> tuple[Proposal, float]:
    """The best proposal found by trial runs, and its efficiency: 1 if it is the posterior, near 0 if far from it."""
    best, best_efficiency = proposal, 0.0
    for refit in range(refits + 1):
        trials = int(np.clip(2e6 / target.likelihood.rows, 1000, 4000)) if refit else 300
        points, _, log_weights = weigh(target, proposal, trials, rng)
        if not np.isfinite(log_weights).any():
            break
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()
        effective = 1 / (weights @ weights)
        if effective / trials > best_efficiency or refit == 1:  # the short first trial can flatter
            best, best_efficiency = proposal, effective / trials
        if best_efficiency > (0.6 if refit else 0.85):
            break
        proposal = proposal.refitted(points, weights)
    return best, best_efficiency


class IndependenceChains:
    def __init__(self, target: Target, proposal: Proposal, chains: int, rng: Generator) -> None:
        self._target, self._proposal, self._rng = target, proposal, rng
        self._states = np.tile(target.parameters(proposal.centre), (chains, 1))
        self._log_weights = np.full(chains, -np.inf)
        self.advance(_WARMUP)

    def advance(self, steps: int) -> Floats:
        """The next states of every chain, as parameter vectors shaped (chain, step, parameter)."""
        chains, size = self._states.shape
        _, offers, log_weights = weigh(self._target, self._proposal, chains * steps, self._rng)
        offers = np.concatenate([self._states[:, None], offers.reshape(chains, steps, size)], axis=1)
        log_weights = np.column_stack([self._log_weights, log_weights.reshape(chains, steps)])
        held = np.array([_walk(row, self._rng) + chain * len(row) for chain, row in enumerate(log_weights)])
        states = offers.reshape(-1, size).take(held, axis=0)
        self._states, self._log_weights = states[:, -1], log_weights.take(held[:, -1])
        return states


def _walk(log_weights: Floats, rng: Generator) -> Ints:
    """From point 0, move to each later point with probability min(1, its weight / the current weight)."""
    lucky_weights = log_weights + rng.standard_exponential(len(log_weights))
    # Most moves are accepted, so only the runs of refusals need following one step at a time.
    (first_refusals,) = np.nonzero(lucky_weights[1:] <= log_weights[:-1])
    path, luck, proposed = np.arange(len(log_weights)), lucky_weights.data, 0
    for current, weight in zip(first_refusals.tolist(), log_weights[first_refusals].tolist(), strict=True):
        if current >= proposed:  # otherwise this point was itself refused
            proposed = current + 1
            while proposed < len(luck) and luck[proposed] <= weight:
                path[proposed] = current
                proposed += 1
    return path[1:]
