"""Hamiltonian Monte Carlo, for posteriors too skewed or too high-dimensional for independent proposals."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from ..progress import progress
from .proposal import StudentT
from .target import Target

_WARMUP_WINDOWS = (40, 50, 80, 30)
_WANTED_ACCEPTANCE = 0.85
_MOST_LEAPS = 40


class HamiltonianChains:
    """All chains leap together. Warm-up learns the step size and the posterior's shape, which are then fixed."""

    def __init__(self, target: Target, starts: list[StudentT], rng: Generator) -> None:
        """Each chain begins near the centre of its own start. The first start's shape is the first guess."""
        self._target, self._root, self._rng = target, starts[0].root, rng
        self._step = 0.5 / target.size**0.25
        centres = np.array([start.centre for start in starts])
        scattered = centres + [start.root @ rng.standard_normal(target.size) for start in starts]
        plausible = target.log_densities(scattered) > target.log_densities(centres) - 10 - 2 * target.size
        self._points = np.where(plausible[:, None], scattered, centres)
        self._log_densities, self._gradients = target.log_densities(self._points), target.gradients(self._points)
        for window in progress(_WARMUP_WINDOWS[:-1], desc="Warming up", delay=2, leave=False):
            self._learn_shape(self._learn_step(window))
        self._learn_step(_WARMUP_WINDOWS[-1])

    def advance(self, steps: int) -> Floats:
        """The next states of every chain, shaped (chain, step, coordinate)."""
        states = np.empty((len(self._points), steps, self._target.size))
        for step in range(steps):
            self._move()
            states[:, step] = self._points
        return states

    def _learn_step(self, moves: int) -> Floats:
        visited = []
        for move in range(moves):
            self._step *= np.exp(2 * (self._move() - _WANTED_ACCEPTANCE) / np.sqrt(move + 4))
            self._step = min(self._step, 1.5)
            visited.append(self._points)
        return np.concatenate(visited[moves // 4 :])

    def _learn_shape(self, visited: Floats) -> None:
        trust = len(visited) / (len(visited) + 10 * self._target.size)
        seen = np.atleast_2d(np.cov(visited.T))
        self._root = np.linalg.cholesky(trust * seen + (1 - trust) * self._root @ self._root.T)

    @np.errstate(all="ignore")
    def _move(self) -> float:
        """One trajectory for each chain, accepted or refused. Returns the mean chance of acceptance."""
        rng, root, chains = self._rng, self._root, len(self._points)
        # An occasional short step frees a chain from a narrow place, where every usual step would be refused.
        step = (
            self._step * rng.uniform(0.6, 1.2, (chains, 1)) * rng.choice([1, 0.3, 0.1], (chains, 1), p=[0.8, 0.1, 0.1])
        )
        leaps = int(np.ceil(rng.uniform(0.5, 1.2) * min(2 / self._step, _MOST_LEAPS)))
        first_momentum = rng.standard_normal(self._points.shape)
        points, gradients, momentum = self._points, self._gradients, first_momentum
        for _ in range(leaps):
            momentum = momentum + step / 2 * (gradients @ root)
            points = points + step * (momentum @ root.T)
            gradients = self._target.gradients(points)
            momentum = momentum + step / 2 * (gradients @ root)
        log_densities = self._target.log_densities(points)
        gain = log_densities - self._log_densities + (first_momentum**2 - momentum**2).sum(axis=1) / 2
        chance = np.nan_to_num(np.exp(np.minimum(gain, 0)))
        accepted = rng.random(chains) < chance
        self._points = np.where(accepted[:, None], points, self._points)
        self._gradients = np.where(accepted[:, None], gradients, self._gradients)
        self._log_densities = np.where(accepted, log_densities, self._log_densities)
        return float(chance.mean())
