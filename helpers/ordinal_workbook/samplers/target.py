"""The posterior, in coordinates chosen to make it nearly normal."""

import numpy as np

from ..arrays import Floats
from ..models.likelihood import CACHE_SIZE, Derivatives, Likelihood
from ..models.rows import distinct


class Target:
    """Ordered cutpoints become one middle cutpoint and the cube roots of the gaps between neighbours.

    A gap's posterior is close to a gamma distribution, and the cube root of a gamma variable is close to normal
    even for a level seen once (Wilson and Hilferty). Where slopes differ by cut, the gaps depend on the predictors:
    they are measured at a few extreme rows, and the prior rules out curves that cross at any other row.
    """

    def __init__(self, likelihood: Likelihood, prior_precisions: Floats, x: Floats) -> None:
        self.likelihood, self._precisions = likelihood, prior_precisions
        model = likelihood.model
        self.size = model.size
        varying = np.append(model.by_cut, True)
        self._positions = model.positions[:, varying]
        self._is_gap = np.zeros(model.size, dtype=bool)
        self._other_rows: Floats | None = None
        self._to_gaps = np.eye(model.size)
        if model.family == "cumulative":
            rows = likelihood.units.design(x[:, distinct(x[model.by_cut], x.shape[1])[1]])[varying]
            self._measure_gaps_at(_extremes(rows))
            if model.can_cross and rows.shape[1] > len(rows) > 2:
                self._other_rows = rows
        self._from_gaps = np.linalg.inv(self._to_gaps)

    def _measure_gaps_at(self, anchors: Floats) -> None:
        totals = self.likelihood.level_totals
        middle = np.argmin(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2))
        bounds = anchors.T @ np.eye(self.size)[self._positions]  # (cut, anchor, parameter)
        self._to_gaps[self._positions] = np.insert(np.diff(bounds, axis=0), middle, bounds[middle], axis=0)
        self._is_gap[np.delete(self._positions, middle, axis=0)] = True

    def start(self) -> Floats:
        gaps = self._to_gaps @ self.likelihood.start()
        return np.where(self._is_gap, np.cbrt(gaps), gaps)

    def parameters(self, points: Floats) -> Floats:
        """Points in these coordinates as the likelihood's parameter vectors."""
        return np.where(self._is_gap, points * points * points, points) @ self._from_gaps.T

    @np.errstate(all="ignore")
    def log_densities(self, points: Floats) -> Floats:
        parameters = self.parameters(points)
        return np.fmax(self.likelihood.values(parameters) + self._log_prior(points, parameters), -np.inf)

    @np.errstate(all="ignore")
    def gradients(self, points: Floats) -> Floats:
        parameters = self.parameters(points)
        return self._carry_gradient(points, parameters, self.likelihood.gradients(parameters))

    @np.errstate(all="ignore")
    def derivatives(self, point: Floats) -> Derivatives:
        parameters = self.parameters(point)
        inner = self.likelihood.derivatives(parameters)
        gradient = self._carry_gradient(point, parameters, inner.gradient)
        jacobian = self._from_gaps * np.where(self._is_gap, 3 * point**2, 1)
        information = jacobian.T @ (inner.information + np.diag(self._precisions)) @ jacobian
        information += np.diag(np.where(self._is_gap, 6 / point**2 - 2 * gradient / point, 0))
        return Derivatives(inner.value + self._log_prior(point[None], parameters[None])[0], gradient, information)

    def _carry_gradient(self, points: Floats, parameters: Floats, of_likelihood: Floats) -> Floats:
        in_gaps = (of_likelihood - self._precisions * parameters) @ self._from_gaps
        return np.where(self._is_gap, 3 * points**2 * in_gaps + 2 / points, in_gaps)

    def _log_prior(self, points: Floats, parameters: Floats) -> Floats:
        """Includes the Jacobian of cubing, which keeps the prior on the cutpoints flat."""
        log_prior = 2 * np.log(points[:, self._is_gap]).sum(axis=1) - parameters**2 @ self._precisions / 2
        if self._other_rows is not None:
            gaps = np.diff(parameters[:, self._positions], axis=1)
            step = 1 + CACHE_SIZE // self._other_rows.shape[1]
            for start in range(0, len(points), step):
                narrowest = (gaps[start : start + step] @ self._other_rows).min(axis=(1, 2))
                log_prior[start : start + step][narrowest <= 0] = -np.inf
        return log_prior


def _extremes(rows: Floats) -> Floats:
    """As many observations (columns) as there are dimensions, each the farthest from the span of those before."""
    remainder, chosen = rows.copy(), []
    for _ in rows:
        chosen.append(np.argmax((remainder**2).sum(axis=0)))
        farthest = remainder[:, chosen[-1]]
        remainder = remainder - np.outer(farthest, farthest @ remainder) / (farthest @ farthest)
    return rows[:, chosen]
