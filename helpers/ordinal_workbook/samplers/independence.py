"""Metropolis-Hastings with independent proposals. None depends on the last, so all are scored in one batch."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from .target import Target

_WARMUP = 20


@dataclass(frozen=True)
class Proposal:
    """A multivariate Student-t, whose tails are heavier than the posterior's. Its shape is `root @ root.T`."""

    centre: Floats
    root: Floats
    freedom: float

    def draw(self, target: Target, count: int, rng: Generator) -> tuple[Floats, Floats, Floats]:
        """Points, their parameter vectors, and each one's log weight: posterior density over proposal density."""
        noise = rng.standard_normal((count, target.size)).T.copy()  # NumPy is quicker along long rows
        noise *= np.sqrt(self.freedom / rng.chisquare(self.freedom, count))
        log_proposal = -(self.freedom + target.size) / 2 * np.log1p(np.einsum("ij,ij->j", noise, noise) / self.freedom)
        points = (self.root @ noise + self.centre[:, None]).T
        parameters, log_densities = target.score(points)
        return points, parameters, log_densities - log_proposal


def tune(target: Target, mode: Floats, root: Floats, rng: Generator, refits: int = 3) -> tuple[Proposal, float]:
    """The best proposal found by trial runs, and its efficiency: 1 if it is the posterior, near 0 if far from it."""
    proposal = Proposal(mode, root, freedom=10 + 8 * target.size)
    best, best_efficiency = proposal, 0.0
    for refit in range(refits + 1):
        trials = int(np.clip(2e6 / target.likelihood.rows, 1000, 4000)) if refit else 300
        points, _, log_weights = proposal.draw(target, trials, rng)
        if not np.isfinite(log_weights).any():
            break
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()
        effective = 1 / (weights @ weights)
        if effective / trials > best_efficiency or refit == 1:  # the short first trial can flatter
            best, best_efficiency = proposal, effective / trials
        if best_efficiency > (0.6 if refit else 0.85):
            break
        proposal = _refitted(proposal, points, weights, effective)
    return best, best_efficiency


def _refitted(old: Proposal, points: Floats, weights: Floats, effective: float) -> Proposal:
    """Move toward the weighted mean and covariance, as far as the number of effective points warrants."""
    size = len(old.centre)
    mean = weights @ points
    covariance = (points - mean).T * weights @ (points - mean)
    trust_mean, trust_shape = effective / (effective + size), effective / (effective + 3 * size**2)
    shape = trust_shape * covariance + (1 - trust_shape) * old.root @ old.root.T
    return Proposal(old.centre + trust_mean * (mean - old.centre), np.linalg.cholesky(shape), freedom=4 + size)


class IndependenceChains:
    def __init__(self, target: Target, proposal: Proposal, chains: int, rng: Generator) -> None:
        self._target, self._proposal, self._rng = target, proposal, rng
        self._states = np.tile(target.parameters(proposal.centre), (chains, 1))
        self._log_weights = np.full(chains, -np.inf)
        self.advance(_WARMUP)

    def advance(self, steps: int) -> Floats:
        """The next states of every chain, as parameter vectors shaped (chain, step, parameter)."""
        chains, size = self._states.shape
        _, offers, log_weights = self._proposal.draw(self._target, chains * steps, self._rng)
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
