"""The dose that adds a given risk to the background, and its lower confidence limit."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from ..errors import DataError
from ..threads import one_thread
from .display import Block, Displayed, figures
from .dose_axis import DoseAxis, Rows
from .fit import Fit, require_fit
from .profile import farthest
from .result import require_share

_ONE_SIDED_95_DROP = special.ndtri(0.95) ** 2 / 2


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
        self.dose = self._dose_under(fit.summit.point)
        axis.require_ordered_up_to(self.dose or axis.highest_tested)
        if fit.clustered:
            heading = self._heading(fit.summit.point)
            naive = heading @ np.linalg.solve(fit.summit.at.information, heading)
            self.design_effect = float(heading @ fit.covariance @ heading / naive)
        edge = farthest(fit.problem.likelihood, fit.summit, _ONE_SIDED_95_DROP * self.design_effect, self._heading)
        if edge is None:
            raise DataError(f"The data put no lower limit on the benchmark dose for {level!r}. Try a simpler model.")
        self.lower = self._dose_under(edge)

    def _risk(self, points: Floats, rows: Rows) -> Floats:
        model = self._fit.problem.model
        own_stage = model.intervals(self._position)[-1]
        return np.exp(model.log_interval(model.bounds(points, *rows), *own_stage))

    def _extra(self, points: Floats, rows: Rows) -> Floats:
        background = self._risk(points, self._axis.grid_part(0, 1))
        return (self._risk(points, rows) - background) / np.maximum(1 - background, 1e-300)

    def _dose_under(self, point: Floats) -> float | None:
        return self._axis.first_crossing(lambda rows: self._extra(point[None], rows)[0] - self.extra_risk)

    def _heading(self, point: Floats) -> Floats:
        """The direction that lowers the dose: the one that raises the extra risk where it is reached, or is nearest."""
        nudges = 1e-6 * np.eye(len(point))
        curves = self._extra(np.vstack([point, point + nudges, point - nudges]), self._axis.grid_rows)
        extra, slopes = curves[0], np.subtract(*np.split(curves[1:], 2))
        if extra.max() < self.extra_risk:
            return slopes[:, np.argmax(extra) or -1]
        step = np.argmax(extra >= self.extra_risk)
        share = (self.extra_risk - extra[step - 1]) / (extra[step] - extra[step - 1])
        return slopes[:, step - 1] * (1 - share) + slopes[:, step] * share

    def blocks(self) -> list[Block]:
        axis, data = self._axis, self._fit.problem.data
        dose, lower = (
            f"above the highest tested ({figures(axis.highest_tested, 3)})" if value is None else figures(value, 3)
            for value in (self.dose, self.lower)
        )
        stage = min(self._position, len(data.levels.seen) - 2)
        conditional = self._fit.problem.model.family == "continuation" and stage > 0
        among = f" among those at {data.levels.seen[stage]} or above" if conditional else ""
        background = self._risk(self._fit.points, axis.grid_part(0, 1)).item()
        allowance = f" The limit allows for a design effect of {self.design_effect:.2g}." * (self.design_effect != 1)
        return [
            f"Benchmark {axis.name} for {100 * self.extra_risk:g}% extra risk of {self.level}{among}: {dose}.",
            f"One-sided 95% lower limit: {lower}. The risk at dose 0 is {figures(background, 3)}.{allowance}",
            *axis.context(self.dose),
        ]
