"""The exact posterior of the three-parameter probit model, by adding it up over a grid. No sampler is involved."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Floats, Ints
from ..errors import DataError, listed
from ..models.priors import PRIOR_VARIANCE

# Standard deviations each way from the mean. Even a skewed posterior has next to nothing beyond.
REACH = 7
# Coarse grids find the posterior. Each can be several times smaller than the last, so a few are usually enough.
COARSE_STEPS = 13
MAX_COARSE_GRIDS = 60
# A coarse grid fits once its centre and sides change by less than this many standard deviations.
TOLERANCE = 0.25
# Points lighter than this, in the corners, are over half the grid and change no sum.
MIN_WEIGHT = 1e-12


class Grid(NamedTuple):
    """`points` has rows of (beta, t1, t2), and `weights` the posterior probability of each."""

    points: Floats
    weights: Floats

    @property
    def mean(self) -> Floats:
        return self.weights @ self.points

    @property
    def covariance(self) -> Floats:
        deviations = self.points - self.mean
        return (self.weights * deviations.T) @ deviations

    @property
    def sd(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))


def log_posterior(beta: Floats, t1: Floats, t2: Floats, doses: Floats, counts: Ints) -> Floats:
    """The log posterior, up to a constant. `counts` has a row for each dose and a column for each level."""
    total = -(beta**2) / (2 * PRIOR_VARIANCE)
    for dose, row in zip(doses, counts, strict=True):
        below_t1 = special.ndtr(t1 - beta * dose)
        below_t2 = special.ndtr(t2 - beta * dose)
        between = np.maximum(below_t2 - below_t1, 0)  # cutpoints out of order are impossible
        for count, probability in zip(row, [below_t1, between, 1 - below_t2], strict=True):
            total = total + special.xlogy(count, probability)  # count × log(probability), and 0 for a count of 0
    return total


def exact_posterior(x: ArrayLike, y: ArrayLike, steps: int = 41) -> Grid:
    """The posterior of beta, t1 and t2 on a grid that is moved, stretched and tilted to fit it.

    Args:
        x: each row's dose.
        y: each row's level, coded 0, 1, 2. Every level needs a row.
        steps: the number of points along each of the grid's three sides.

    Example:
        >>> exact = exact_posterior([0, 0, 1, 1, 2, 2], [2, 1, 2, 0, 1, 0])
        >>> exact.mean, exact.sd
        >>> exact.weights @ (exact.points[:, 0] < 0)  # the probability that beta is negative
    """
    doses, counts = tabulate(x, y)
    centre, sides = _locate(doses, counts)
    points, weights = _weigh(centre, sides, steps, doses, counts)
    kept = weights > MIN_WEIGHT
    return Grid(np.column_stack(_parameters(points[kept])), weights[kept] / weights[kept].sum())


def tabulate(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
    """The distinct doses, and the count of each level at each of them."""
    x, y = checked_rows(np.asarray(x, dtype=float), y)
    doses, groups = np.unique(x, return_inverse=True)
    return doses, np.column_stack([np.bincount(groups[y == level], minlength=len(doses)) for level in range(3)])


def checked_rows(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
    x, y = np.asarray(x), np.asarray(y)
    if x.ndim != 1 or x.shape != y.shape:
        raise DataError(f"x and y need one value for each row, but their shapes are {x.shape} and {y.shape}.")
    if x.dtype.kind not in "biuf" or not np.isfinite(x).all():
        raise DataError("x must hold finite numbers. Remove the rows where it is missing, infinite or text.")
    if (codes := set(y.tolist())) != {0, 1, 2}:
        raise DataError(f"y holds {listed(codes)}, but needs rows at every level, coded 0, 1, 2. Or use ow.sample.")
    return x.astype(float), y.astype(np.int64)


def _locate(doses: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Lay a coarse grid, refit it to the mean and covariance that it finds, and repeat until it stays put."""
    centre, sides = _first_guess(doses, counts)
    for _ in range(MAX_COARSE_GRIDS):
        coarse = _weigh(centre, sides, COARSE_STEPS, doses, counts)
        move = coarse.mean - centre
        # The posterior may hide within one cell, or lie further on in the direction of the move. Leave room for both.
        cell = sides * 2 * REACH / (COARSE_STEPS - 1)
        new_sides = np.linalg.cholesky(coarse.covariance + cell @ cell.T / 12 + np.outer(move, move) / 4)
        change = np.linalg.solve(sides, np.column_stack([move, new_sides - sides]))
        centre, sides = coarse.mean, new_sides
        if np.abs(change).max() < TOLERANCE:
            return centre, sides
    raise DataError("The grid could not find this posterior. Put x in units that make its range about 1.")


def _first_guess(doses: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """No slope, and cutpoints that give each level its overall proportion."""
    rows = counts.sum()
    t1, t2 = special.ndtri(counts.sum(axis=0).cumsum()[:2] / rows)
    mean_dose = np.average(doses, weights=counts.sum(axis=1))
    slope_sd = (counts.sum(axis=1) @ (doses - mean_dose) ** 2 + 1 / PRIOR_VARIANCE) ** -0.5
    sides = 2 * np.array([[slope_sd, 0, 0], [slope_sd * mean_dose, rows**-0.5, 0], [0, 0, rows**-0.5]])
    return np.array([0, t1, np.sqrt(t2 - t1)]), sides


def _parameters(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The grid's third side is the square root of t2 - t1, which keeps the cutpoints in order and is less skewed."""
    beta, t1, root_gap = points.T
    return beta, t1, t1 + root_gap**2


def _weigh(centre: Floats, sides: Floats, steps: int, doses: Floats, counts: Ints) -> Grid:
    """Weigh the points of a cube about `centre`. Each column of `sides` is one standard deviation along a side."""
    cube = np.linspace(-REACH, REACH, steps)[np.indices((steps, steps, steps)).reshape(3, -1).T]
    points = centre + cube @ sides.T
    points = points[points[:, 2] > 0]
    # An even step in the root is a step in t2 that grows in proportion to the root.
    log_weights = log_posterior(*_parameters(points), doses, counts) + np.log(points[:, 2])
    weights = np.exp(log_weights - log_weights.max())
    return Grid(points, weights / weights.sum())
