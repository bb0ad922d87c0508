"""The posterior, in coordinates chosen to make it nearly normal."""

from copy import copy

import numpy as np

from ..arrays import Floats
from ..models.likelihood import Derivatives, Likelihood
from ..models.rows import distinct
from ..threads import side_by_side
from .gaps import Gaps, TiltedGaps, rounded

# Scoring is shared among threads in pieces of at least so many terms. The pieces do not depend on how many threads
# there are, so neither do the draws.
_LEAST_TERMS, _MOST_PIECES = 200_000, 4


class Target:
    """Ordered cuts become one middle cut and the `Gaps` between neighbours. Other parameters stay as they are.

    Where slopes differ by cut, the prior rules out cumulative curves that cross at any observed row.
    """

    def __init__(self, likelihood: Likelihood, prior_precisions: Floats, x: Floats) -> None:
        self.likelihood, self._precisions = likelihood, prior_precisions
        model = likelihood.model
        self.size, self._power = model.size, 3
        self._gap_positions = np.empty((0, 1), dtype=np.int64)
        self._corners: Floats = np.empty((0, 1))
        self._to_gaps = np.eye(model.size)
        if model.family == "cumulative" and model.cuts > 1:
            varying = np.append(model.by_cut, True)
            rows = likelihood.units.design(x[:, distinct(x[model.by_cut], x.shape[1])[1]])[varying]
            matrix, self._corners = rounded(rows)
            positions, totals = model.positions[:, varying], likelihood.level_totals
            middle = np.argmin(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2))
            self._gap_positions = np.delete(positions, middle, axis=0)
            self._to_gaps[self._gap_positions] = np.linalg.inv(matrix.T) @ np.diff(self._to_gaps[positions], axis=0)
        self._from_gaps = np.linalg.inv(self._to_gaps)

    @property
    def scale_prior_spreads(self) -> Floats:
        return self._precisions[self.likelihood.model.scale] ** -0.5

    def start(self) -> Floats:
        point, sizes = self._to_gaps @ self.likelihood.start(), self._gap_positions[:, -1]
        point[sizes] = point[sizes] ** (1 / self._power)
        return point

    def straightened(self, points: Floats) -> tuple["Target", Floats]:
        """The same posterior without the cube roots, and `points` in its coordinates."""
        straight, points = copy(self), points.copy()
        straight._power = 1
        points[:, self._gap_positions[:, -1]] **= self._power
        return straight, points

    def parameters(self, points: Floats) -> Floats:
        """Points in these coordinates as the likelihood's parameter vectors."""
        return self._unpack(points)[0]

    def log_densities(self, points: Floats) -> Floats:
        return self.score(points)[1]

    def score(self, points: Floats) -> tuple[Floats, Floats]:
        """The points' `parameters`, and their `log_densities`."""
        pieces = min(len(points) * self.likelihood.rows // _LEAST_TERMS, len(points), _MOST_PIECES)
        if pieces < 2:
            return self._score(points)
        scores = side_by_side(self._score, np.array_split(points, pieces - pieces % 2))
        parameters, log_densities = zip(*scores, strict=True)
        return np.concatenate(parameters), np.concatenate(log_densities)

    @np.errstate(all="ignore")
    def _score(self, points: Floats) -> tuple[Floats, Floats]:
        parameters, gaps = self._unpack(points)
        return parameters, np.fmax(self.likelihood.values(parameters) + self._log_prior(parameters, gaps), -np.inf)

    @np.errstate(all="ignore")
    def gradients(self, points: Floats) -> Floats:
        parameters, gaps = self._unpack(points)
        return self._gradients(self.likelihood.gradients(parameters), parameters, gaps)

    @np.errstate(all="ignore")
    def derivatives(self, point: Floats) -> Derivatives:
        """The information is for finding the mode and a first guess at the shape, so it need not be exact."""
        parameters, gaps = self._unpack(point)
        value, gradient, information = self.likelihood.derivatives(parameters)
        jacobian = self._carry(np.eye(self.size), gaps)
        information = jacobian.T @ (information + np.diag(self._precisions)) @ jacobian
        information[self._gap_positions, self._gap_positions] += gaps.curvature()
        value += float(self._log_prior(parameters, gaps))
        return Derivatives(value, self._gradients(gradient, parameters, gaps), information)

    def _unpack(self, points: Floats) -> tuple[Floats, Gaps]:
        own, linear = points[..., self._gap_positions], points.copy(order="K")
        gaps = TiltedGaps(own, self._power, self._corners) if len(self._corners) else Gaps(own, self._power)
        linear[..., self._gap_positions] = gaps.coefficients()
        return linear @ self._from_gaps.T, gaps

    def _log_prior(self, parameters: Floats, gaps: Gaps) -> Floats:
        return gaps.log_jacobian() - parameters**2 @ self._precisions / 2

    def _gradients(self, of_likelihood: Floats, parameters: Floats, gaps: Gaps) -> Floats:
        gradients = self._carry(of_likelihood - self._precisions * parameters, gaps)
        gradients[..., self._gap_positions] += gaps.log_jacobian_gradient()
        return gradients

    def _carry(self, in_parameters: Floats, gaps: Gaps) -> Floats:
        carried = in_parameters @ self._from_gaps
        carried[..., self._gap_positions] = gaps.carry(carried[..., self._gap_positions])
        return carried
