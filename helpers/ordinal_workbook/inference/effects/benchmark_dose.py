"""The dose that adds a given risk to the background, and its lower confidence limit."""

from collections.abc import Hashable, Mapping
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...errors import DataError, require_proportion, warn
from ...models.model import Rows
from ...threads import one_thread
from ..display import Block, Displayed, figures
from ..fitted import Fit, require_fit
from ..optimize.profile import ConfidenceRegion
from .dose_axis import AS_GOOD_AS_ZERO, DoseAxis
from .risk import Risk

_CONFIDENCE = 0.95  # one-sided, as regulators ask
_MAX_TURNS = 50
_ROUNDING = 1e-9


@one_thread()
def benchmark_dose(
    fit: Fit,
    level: Any,
    extra_risk: float,
    design_effect: float = 1,
    *,
    dose: Hashable | None = None,
    at: Mapping[Hashable, Any] | None = None,
) -> "BenchmarkDose":
    """The lowest dose d at which (P(d) - P(0)) / (1 - P(0)) reaches `extra_risk`, with a one-sided 95% lower limit.

    It warns with `PoorFitWarning` if the model fails its test of fit.

    Args:
        fit: A result of `fit`.
        level: A list of levels, such as a grade and all worse ones: P is their total probability. Or one level: in
            a cumulative fit the lowest or highest; in a continuation-ratio fit any, among those who reach its stage.
        extra_risk: Between 0 and 1.
        design_effect: Divides every count, to allow for litters. A fit with `cluster` supplies its own.
        dose: The name of the dose column, if there are several predictors.
        at: A value for each of the other predictors.

    Example:
        ow.benchmark_dose(fit, ["moderate", "marked"], 0.1).lower
    """
    require_fit(fit, "benchmark_dose")
    require_proportion("extra_risk", extra_risk)
    if not isinstance(design_effect, Real) or not 1 <= float(design_effect) < np.inf:
        raise DataError(f"`design_effect` must be a number, 1 or more, not {design_effect!r}.")
    if fit.clustered and design_effect != 1:
        raise DataError("This fit already allows for clusters, so a `design_effect` would count them twice.")
    return BenchmarkDose(fit, DoseAxis(fit, dose, at), level, extra_risk, design_effect)


class BenchmarkDose(Displayed):
    """A benchmark dose.

    Attributes:
        dose: None if the tested doses never reach the extra risk.
        lower: Its lower limit. None if that too is above the tested doses, and 0 if the data set no limit.
        background: The risk at dose 0.
        design_effect: The one given, or the one that the clusters have.
        fit_test: The model's goodness of fit.
    """

    def __init__(self, fit: Fit, axis: DoseAxis, level: Any, extra_risk: float, design_effect: float) -> None:
        self._fit = fit
        self._axis = axis
        self._risk = Risk(fit, level, by_stage=True)
        self.level = level
        self.extra_risk = extra_risk
        self.design_effect = design_effect
        self.background = self._risk(fit.points, axis.zero).item()
        self._refuse_unsound_risk()
        self.dose = self._dose_under(fit.point)
        axis.require_ordered_up_to(axis.highest_tested if self.dose is None else self.dose)
        _, gradient = self._extra_and_gradient(axis.rows(np.array([self._nearest(fit.point)])), fit.point)
        errors = fit.wald.errors(gradient)
        if fit.clustered:
            self.design_effect = max(1.0, (errors.se / fit.ordinary.errors(gradient).se).item() ** 2)
        drop = errors.critical_values(_CONFIDENCE).item() ** 2 / 2 * self.design_effect
        self.lower = 0.0 if self.dose == 0 else self._lower_limit(drop)
        self._falling = ""
        if self.dose is None and self._extra(fit.points, axis.ends)[0, 1] < -_ROUNDING:
            self._falling = f"The fitted risk of {self._risk.name} falls as {axis.name} rises"
            if fit.family == "continuation":
                self._falling += ". The stages may run the wrong way: list the levels worst first, and fit again"
                warn(f"{self._falling}.")
        self.fit_test = axis.test_fit(design_effect)

    def _refuse_unsound_risk(self) -> None:
        axis, risk, points = self._axis, self._risk, self._fit.points
        if risk.is_one_level and risk.is_middle and not risk.by_stage:
            _, beyond = risk.sides(points, axis.ends)
            raise DataError(
                f"The risk of a middle level can stay low because the harm has moved past it. Say which you mean: "
                f"{risk.levels_with(beyond)} for that level or beyond, or {risk.levels_with([])} for exactly that one."
            )
        if self.background > 1 - 1e-4:
            raise DataError(f"The fitted risk of {risk.name} is already 1 at dose 0, so no dose can add to it.")
        # With log(dose), a tiny dose stands in for zero. A far larger one must give the same risk.
        halfway = axis.rows(np.sqrt(axis.grid[:1] * axis.lowest_tested))
        if abs(risk(points, halfway).item() - self.background) > self.extra_risk / 100:
            raise DataError(
                f"The fitted risk of {risk.name} changes too slowly with {axis.name!r} to settle as the dose nears 0, "
                f"so there is no background to add to. Try log1p({axis.name}) or {axis.name} itself."
            )

    def _lower_limit(self, drop: float) -> float | None:
        """Take turns: find the curve in the region with most extra risk at a dose, then move to that curve's dose."""
        region = ConfidenceRegion(self._fit.maximum, drop)
        lowest = self.dose or np.inf
        for start in self._promising_doses(drop):
            dose = min(start, lowest)
            for _ in range(_MAX_TURNS):
                (curve,) = region.argmax(partial(self._objective, self._axis.rows(np.array([dose]))), 1)
                own = self._dose_under(curve)
                lowest = lowest if own is None else min(own, lowest)
                if lowest < AS_GOOD_AS_ZERO * self._axis.lowest_tested:
                    return 0.0
                last, dose = dose, own or self._nearest(curve)
                if abs(dose - last) < 1e-3 * last or dose > lowest:
                    break
            else:
                raise DataError(f"No lower limit could be found for {self._risk.name}. Try a simpler model.")
        return lowest if lowest < np.inf else None

    def _promising_doses(self, drop: float) -> list[float]:
        """Risk may rise and fall, so start where the delta method's upper limit first nears the target, and last."""
        extra, gradients = self._extra_and_gradient(self._axis.grid_rows, self._fit.point)
        upper = extra + np.sqrt(2 * drop) * self._fit.ordinary.errors(gradients).se
        return [self._first_to_reach(upper), self._axis.highest_tested]

    def _extra(self, points: Floats, rows: Rows) -> Floats:
        background = self._risk(points, self._axis.zero)
        return (self._risk(points, rows) - background) / np.maximum(1 - background, _ROUNDING)

    def _extra_and_gradient(self, rows: Rows, point: Floats) -> tuple[Floats, Floats]:
        return self._fit.linearize(partial(self._extra, rows=rows), point)

    def _objective(self, row: Rows, points: Floats, _: Ints) -> tuple[Floats, Floats]:
        values, gradients = zip(*(self._extra_and_gradient(row, point) for point in points), strict=True)
        return np.concatenate(values), np.vstack(gradients)

    def _dose_under(self, point: Floats) -> float | None:
        return self._axis.first_crossing(lambda rows: self._extra(point[None], rows)[0] - self.extra_risk)

    def _nearest(self, point: Floats) -> float:
        return self._first_to_reach(self._extra(point[None], self._axis.grid_rows)[0])

    def _first_to_reach(self, extra: Floats) -> float:
        """The first dose of the grid beyond zero that reaches the extra risk, or else the one that comes closest."""
        return self._axis.grid[1 + np.argmax(np.minimum(extra[1:], self.extra_risk))]

    def blocks(self) -> list[Block]:
        axis = self._axis
        dose, lower = (
            f"above the highest tested ({figures(axis.highest_tested, 3)})" if value is None else figures(value, 3)
            for value in (self.dose, self.lower)
        )
        if self._falling:
            dose = f"none. {self._falling}"
        stage = min(self._risk.positions[0], self._fit.model.cuts - 1) if self._risk.by_stage else 0
        among = f" among those at {self._fit.data.levels.seen[stage]} or above" if stage else ""
        background = figures(round(self.background, 15), 3)  # log(dose) leaves a trace in place of 0
        limit = f"One-sided {_CONFIDENCE:.0%} lower limit: {lower}. The risk at dose 0 is {background}."
        if self.design_effect != 1:
            limit += f" The limit allows for a design effect of {figures(self.design_effect, 2)}."
        percent = f"{100 * self.extra_risk:g}%"
        return [
            f"Benchmark dose ({axis.name}) for {percent} extra risk of {self._risk.name}{among}: {dose}.",
            limit,
            *axis.context(self.dose, self.fit_test),
        ]
