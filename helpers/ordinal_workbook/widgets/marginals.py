"""The exact posterior of the three-parameter model as smooth curves, quickly enough to follow a slider."""

from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from scipy import ndimage

from ..arrays import Floats, Ints
from ..samplers.grid import COARSE_STEPS, Grid, exact_posterior, log_posterior, tabulate

BETA, T1, T2 = range(3)
# Each side of a grid, in standard deviations. A side that is only added up can be coarse.
_DRAWN = np.linspace(-6, 6, 25)
_ADDED = np.linspace(-4.5, 4.5, 9)
# A curve is drawn through so many points, interpolated from the grid's.
_CURVE_POINTS = 121
_REGION_POINTS = 61


class Marginal(NamedTuple):
    """One parameter's posterior density, at evenly spaced values."""

    values: Floats
    density: Floats

    def quantiles(self, probabilities: list[float]) -> Floats:
        below = np.cumsum(self.density) - self.density / 2
        return np.interp(probabilities, below / self.density.sum(), self.values)


class Marginals:
    """`each` holds a `Marginal` for beta, t1 and t2."""

    def __init__(self, x: Floats, y: Ints) -> None:
        self._table = tabulate(x, y)
        self._rough = exact_posterior(x, y, COARSE_STEPS)
        self._joint = self._pair(BETA, T1, _DRAWN)
        pairs = [self._joint, self._pair(T1, BETA, _ADDED), self._pair(T2, BETA, _ADDED)]
        self.each = [smoothed(first[:, 0], density.sum(axis=1)) for first, _, density in pairs]

    def regions(self, probabilities: list[float]) -> list[Any]:
        """For each probability, a list of the outlines of the smallest region of (beta, t1) that holds it."""
        beta, t1, density = self._joint
        zoom = _REGION_POINTS / len(_DRAWN)
        fine = _interpolated(density, zoom)
        contours = contour_generator(ndimage.zoom(beta, zoom, order=1), ndimage.zoom(t1, zoom, order=1), fine)
        highest_first = np.sort(fine, axis=None)[::-1]
        heights = np.interp(probabilities, highest_first.cumsum() / fine.sum(), highest_first)
        return [contours.lines(height) for height in heights]

    def _pair(self, first: int, second: int, second_steps: Floats) -> tuple[Floats, Floats, Floats]:
        """The values and joint density of beta and one cutpoint, on a tilted grid with a row for each `first`."""
        points, weights = self._rough
        root_gaps = np.sqrt(points[:, T2] - points[:, T1])
        rough = Grid(np.column_stack([points[:, first], points[:, second], root_gaps]), weights)
        cube = np.stack(np.meshgrid(_DRAWN, second_steps, _ADDED, indexing="ij"), axis=-1)
        grid = rough.mean + cube @ np.linalg.cholesky(rough.covariance).T
        known = {first: grid[..., 0], second: grid[..., 1]}
        root_gap = np.maximum(grid[..., 2], 0)
        t1 = known[T1] if T1 in known else known[T2] - root_gap**2
        log_density = log_posterior(known[BETA], t1, t1 + root_gap**2, *self._table)
        density = root_gap * np.exp(log_density - log_density.max())
        return grid[..., 0, 0], grid[..., 0, 1], density.sum(axis=2)


def smoothed(values: Floats, heights: Floats) -> Marginal:
    """A density through these heights at a few evenly spaced values."""
    fine, step = np.linspace(values[0], values[-1], _CURVE_POINTS, retstep=True)
    density = _interpolated(heights, _CURVE_POINTS / len(heights))
    return Marginal(fine, density / (density.sum() * step))


def _interpolated(density: Floats, zoom: float) -> Floats:
    """A spline through the square roots, which are smoother than the density and keep it positive."""
    return ndimage.zoom(np.sqrt(density), zoom) ** 2
