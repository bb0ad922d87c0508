"""Profile-likelihood limits. An upper limit is the greatest value of a function over the confidence region."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from ...arrays import Bools, Floats, Ints
from ...errors import DataError
from ...models.likelihood import Derivatives
from ...progress import progress
from .maximum import USE_A_PRIOR, Maximum
from .newton import newton, positive_inverse

# Several numbered functions: given points and a number for each, that function's value and gradient there.
Objective = Callable[[Floats, Ints], tuple[Floats, Floats]]
# Enough searches side by side for quick matrix products, and few enough to stay in the cache.
_BATCH = 32
_MAX_STEPS = 10
_MAX_HESSIANS = 4
_BARRIER_WEIGHTS = 2 * 6.0 ** np.arange(7)
# Two searches agree if they differ by less than this share of the distance from the estimate.
_AGREEMENT = 0.01
_UNSOUND = "The data say too little about the scale terms for likelihood limits: {}. Leave out a scale term."


def profile_limits(maximum: Maximum, positions: Ints, confidence: float) -> Floats:
    """Some coefficients' least and greatest values in the region, in the user's units, shaped (position, 2)."""
    signs = np.tile([-1, 1], len(positions))
    positions = positions.repeat(2)
    units = maximum.likelihood.units

    def signed_coefficient(points: Floats, numbers: Ints) -> tuple[Floats, Floats]:
        values, gradients = units.parameter(points, positions[numbers])
        return signs[numbers] * values, signs[numbers, None] * gradients

    region = ConfidenceRegion(maximum, drop=special.chdtri(1, 1 - confidence) / 2)
    limits, _ = units.parameter(region.argmax(signed_coefficient, len(positions)), positions)
    return limits.reshape(-1, 2)


class ConfidenceRegion:
    """The points whose log-likelihood is within `drop` of the maximum. Without scale terms it is convex."""

    def __init__(self, maximum: Maximum, drop: float) -> None:
        self._likelihood = maximum.likelihood
        self._optimum = maximum.optimum
        self._profile = maximum.scale_profile
        self._drop = drop
        self._floor = self._optimum.value - drop
        self._covariance = positive_inverse(self._optimum.information)
        if self._profile and self._profile.is_flat_above(self._floor):
            raise DataError(
                _UNSOUND.format("a spread of almost zero, or an endless one, fits nearly as well"), USE_A_PRIOR
            )

    @np.errstate(all="ignore")
    def argmax(self, objective: Objective, count: int) -> Floats:
        """The point of the region at which each of `count` functions is greatest."""
        points = np.tile(self._optimum.point, (count, 1))
        for first in progress(range(0, count, _BATCH), desc="Profiling", unit="batch", delay=2, leave=False):
            numbers = np.arange(first, min(first + _BATCH, count))
            points[numbers], found = self._venzon_moolgavkar(objective, numbers, points[numbers], self._covariance)
            for number in numbers[~found]:
                points[number] = self._search(objective, np.array([number]), self._optimum.point)
        if self._profile and (starts := self._profile.far_points_above(self._floor)):
            for number in range(count):
                points[number] = self._best_of_starts(objective, np.array([number]), points[number], starts)
        return points

    def _venzon_moolgavkar(
        self, objective: Objective, numbers: Ints, starts: Floats, inverse: Floats
    ) -> tuple[Floats, Bools]:
        """Where each search got to, and whether it converged. All share one `inverse` of the information.

        Each step goes to the answer that would be exact if the log-likelihood were quadratic and the function linear
        (Venzon and Moolgavkar 1988).
        """
        points, trials = starts.copy(), starts.copy()
        converged = np.zeros(len(numbers), dtype=bool)
        for _ in range(_MAX_STEPS):
            (active,) = np.nonzero(~converged)
            if not len(active):
                break
            values, gradients = self._likelihood.values_and_gradients(trials[active])
            _, directions = objective(trials[active], numbers[active])
            room = values + _dot(gradients @ inverse, gradients) / 2 - self._floor
            multipliers = np.sqrt(2 * np.maximum(room, 0) / _dot(directions @ inverse, directions))
            residuals = gradients + multipliers[:, None] * directions
            steps = residuals @ inverse
            overshot = ~(values > self._floor - 2 * self._drop) | ~np.isfinite(steps).all(axis=1)
            steps[overshot] = (points - trials)[active[overshot]] / 2
            points[active[~overshot]] = trials[active[~overshot]]
            trials[active] += steps
            is_still = np.abs(_dot(steps, residuals)) < 1e-5 * self._drop
            converged[active] = is_still & (np.abs(values - self._floor) < 3e-3 * self._drop)
        return np.where(converged[:, None], trials, points), converged

    def _search(self, objective: Objective, number: Ints, start: Floats) -> Floats:
        """One search, with the information worked out afresh along the way; failing that, the barrier method."""
        points = start[None]
        for _ in range(_MAX_HESSIANS):
            information = self._likelihood.derivatives(points[0]).information
            points, (converged,) = self._venzon_moolgavkar(objective, number, points, positive_inverse(information))
            if converged and objective(points, number)[0] >= objective(start[None], number)[0]:
                return points[0]
        (value,), (gradient,) = objective(start[None], number)
        base = value - np.sqrt(2 * self._drop * gradient @ self._covariance @ gradient)
        for weight in _BARRIER_WEIGHTS:
            optimum = newton(partial(self._barrier, objective, number, base, weight), start, 1e-3 * np.sqrt(weight))
            if not optimum.converged:
                raise DataError("The search for a likelihood limit failed. Try a simpler model.", USE_A_PRIOR)
            start = optimum.point
        return start

    def _barrier(self, objective: Objective, number: Ints, base: float, weight: float, point: Floats) -> Derivatives:
        """weight × log(gain in the function) + log(room above the floor). Its maximum is slow to find, but sure."""
        value, gradient, information = self._likelihood.derivatives(point)
        nudges = 1e-4 / np.sqrt(np.abs(np.diag(information)) + 1e-12)
        values, gradients = objective(np.vstack([point, point + np.diag(nudges)]), number.repeat(1 + len(point)))
        room, gain = value - self._floor, values[0] - base
        if not (0 < gain < np.inf and room > 0):
            return Derivatives(-np.inf, np.zeros_like(point), np.eye(len(point)))
        of_gain, of_room = gradients[0] / gain, gradient / room
        hessian = (gradients[1:] - gradients[0]) / nudges[:, None] / gain
        information = information / room + np.outer(of_room, of_room)
        information += weight * (np.outer(of_gain, of_gain) - (hessian + hessian.T) / 2)
        return Derivatives(weight * np.log(gain) + np.log(room), weight * of_gain + of_room, information)

    def _best_of_starts(self, objective: Objective, number: Ints, first: Floats, starts: list[Floats]) -> Floats:
        """With scale terms the region can bend, or lie in pieces, so search again from its far ends."""
        points = np.array([first, *(self._search(objective, number, start) for start in starts)])
        values, _ = objective(points, number.repeat(len(points)))
        (estimate,), _ = objective(self._optimum.point[None], number)
        if len(self._likelihood.data.x_scale) > 1 and np.ptp(values) > _AGREEMENT * (values.max() - estimate):
            raise DataError(_UNSOUND.format("searches from different starts disagree"), USE_A_PRIOR)
        return points[np.argmax(values)]


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
