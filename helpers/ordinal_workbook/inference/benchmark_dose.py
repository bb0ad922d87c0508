"""The dose that adds a given risk to the background, and its lower confidence limit."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import DataError, listed
from ..models.newton import uphill_inverse
from ..threads import one_thread
from .clusters import jackknife_design_effect
from .display import Block, Displayed, figures
from .dose_axis import AS_GOOD_AS_ZERO, DoseAxis, Rows
from .fit import Fit, require_fit
from .plausible import Plausible
from .profile import Edge
from .result import require_share

_MOST_TURNS = 50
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

    P is the probability of `level`; in a continuation-ratio fit, among those who reach its stage. A `design_effect`
    divides every count by that number. A fit with `cluster` supplies its own. `dose` and `at` are as in `safe_dose`.
    """
    require_fit(fit, "benchmark_dose")
    require_share("extra_risk", extra_risk)
    if not isinstance(design_effect, Real) or not 1 <= float(design_effect) < np.inf:
        raise DataError(f"`design_effect` must be a number, 1 or more, not {design_effect!r}.")
    if fit.clustered and design_effect != 1:
        raise DataError("This fit already allows for clusters, so a `design_effect` would count them twice.")
    return BenchmarkDose(fit, DoseAxis(fit, dose, at), level, extra_risk, design_effect)


class BenchmarkDose(Displayed):
    """`dose` is None if the tested doses never reach the extra risk. So is `lower`, if no plausible curve does."""

    def __init__(self, fit: Fit, axis: DoseAxis, level: Any, extra_risk: float, design_effect: float) -> None:
        self._fit, self._axis = fit, axis
        self.level, self.extra_risk, self.design_effect = level, extra_risk, design_effect
        self._position = fit.problem.data.levels.position(level)
        self._own_stage = fit.problem.model.intervals(self._position)[-1]
        self.background = self._risk(fit.points, axis.grid_part(0, 1)).item()
        if self.background > 1 - 1e-4:
            raise DataError(f"The fitted risk of {listed([level])} is already 1 at dose 0, so no dose can add to it.")
        if axis.grid[0] > 0:
            self._require_settled_background()
        self.dose = self._dose_under(fit.summit.point)
        axis.require_ordered_up_to(axis.highest_tested if self.dose is None else self.dose)
        if fit.clustered:
            heading = self._slopes(fit.summit.point, axis.rows(np.array([self._nearest(fit.summit.point)])))[:, 0]
            self.design_effect = max(1.0, jackknife_design_effect(fit.problem.likelihood, fit.summit, heading))
        drop = fit.critical_value(0.95) ** 2 / 2 * self.design_effect
        self.lower = 0.0 if self.dose == 0 else self._lower_limit(Plausible(fit.terrain, drop))

    def _require_settled_background(self) -> None:
        """With log(dose), a tiny dose stands in for zero. A far larger one must give the same risk."""
        axis = self._axis
        halfway = axis.rows(np.sqrt(axis.grid[:1] * axis.lowest_tested))
        if abs(self._risk(self._fit.points, halfway).item() - self.background) > self.extra_risk / 100:
            raise DataError(
                f"The fitted risk of {listed([self.level])} changes too slowly with {axis.name!r} to settle as the "
                f"dose nears 0, so there is no background to add to. Try log1p({axis.name}) or {axis.name} itself."
            )

    def _lower_limit(self, region: Plausible) -> float | None:
        """Take turns: find the plausible curve with most extra risk at a dose, then move to that curve's own dose."""
        lowest = self.dose
        for start in self._promising_doses(region.drop):
            dose = min(start, lowest or np.inf)
            for _ in range(_MOST_TURNS):
                curve, most, settled = self._riskiest_at(dose, region)
                if most == np.inf:  # ever wider ratios of spreads give ever steeper curves
                    return 0.0
                own = self._dose_under(curve)
                if own is not None and own < (lowest or np.inf):
                    lowest = own
                if lowest is not None and lowest < AS_GOOD_AS_ZERO * self._axis.lowest_tested:
                    return 0.0
                last, dose = dose, own or self._nearest(curve)
                if abs(dose - last) < 1e-3 * last or dose > (lowest or np.inf):
                    break
            else:
                settled = False
            if not settled:
                raise DataError(f"No lower limit could be found for {self.level!r}. Try a simpler model.")
        return lowest

    def _promising_doses(self, drop: float) -> list[float]:
        """Risk may rise and fall, so start where the delta method's upper limit first nears the target, and last."""
        summit, grid, rows = self._fit.summit, self._axis.grid, self._axis.grid_rows
        slopes = self._slopes(summit.point, rows)
        variances = (slopes * (uphill_inverse(summit.at.information) @ slopes)).sum(axis=0)
        upper = self._extra(summit.point[None], rows)[0] + np.sqrt(2 * drop * np.abs(variances))
        return [grid[self._nearest_step(upper)], grid[-1]]

    def _riskiest_at(self, dose: float, region: Plausible) -> Edge:
        rows = self._axis.rows(np.array([dose]))
        return region.edge(
            height=lambda point: self._extra(point[None], rows).item(),
            heading=lambda point: self._slopes(point, rows)[:, 0],
        )

    def _risk(self, points: Floats, rows: Rows) -> Floats:
        model = self._fit.problem.model
        return np.exp(model.log_interval(model.bounds(points, *rows), *self._own_stage))

    def _extra(self, points: Floats, rows: Rows) -> Floats:
        background = self._risk(points, self._axis.grid_part(0, 1))
        return (self._risk(points, rows) - background) / np.maximum(1 - background, _ROUNDING)

    def _dose_under(self, point: Floats) -> float | None:
        return self._axis.first_crossing(lambda rows: self._extra(point[None], rows)[0] - self.extra_risk)

    def _nearest(self, point: Floats) -> float:
        return self._axis.grid[self._nearest_step(self._extra(point[None], self._axis.grid_rows)[0])]

    def _nearest_step(self, extra: Floats) -> int:
        """The first step of the grid beyond zero that reaches the extra risk, or else the one that comes closest."""
        return 1 + int(np.argmax(np.minimum(extra[1:], self.extra_risk)))

    def _slopes(self, point: Floats, rows: Rows) -> Floats:
        """The gradient of the extra risk, shaped (parameter, dose)."""
        model, zero = self._fit.problem.model, self._axis.grid_part(0, 1)
        at_dose, at_zero = (model.interval_gradients(point, *where, *self._own_stage) for where in (rows, zero))
        spared = np.maximum(1 - self._risk(point[None], zero), _ROUNDING)
        return (at_dose - at_zero * (1 - self._extra(point[None], rows))) / spared

    def blocks(self) -> list[Block]:
        axis, data = self._axis, self._fit.problem.data
        dose, lower = (
            f"above the highest tested ({figures(axis.highest_tested, 3)})" if value is None else figures(value, 3)
            for value in (self.dose, self.lower)
        )
        stage = min(self._position, len(data.levels.seen) - 2)
        conditional = self._fit.problem.model.family == "continuation" and stage > 0
        among = f" among those at {data.levels.seen[stage]} or above" if conditional else ""
        background = figures(round(self.background, 15), 3)  # log(dose) leaves a trace in place of 0
        allowance = f" The limit allows for a design effect of {self.design_effect:.2g}." * (self.design_effect != 1)
        return [
            f"Benchmark {axis.name} for {100 * self.extra_risk:g}% extra risk of {self.level}{among}: {dose}.",
            f"One-sided 95% lower limit: {lower}. The risk at dose 0 is {background}.{allowance}",
            *axis.context(self.dose),
        ]
