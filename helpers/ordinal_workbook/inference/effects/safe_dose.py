"""The largest dose that keeps each risk under its limit."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...errors import DataError, listed, require_proportion
from ...models.model import Rows
from ...threads import one_thread
from ..display import Block, Displayed, figures
from ..posterior import Posterior
from ..result import Result, require_result
from .dose_axis import DoseAxis
from .risk import Risk

# To see where a posterior's mean risk peaks, about this many of its draws are enough.
_DRAWS_FOR_A_PEAK = 200


@one_thread()
def safe_dose(
    result: Result,
    limits: Mapping[Any, float],
    certainty: float | None = None,
    *,
    dose: Hashable | None = None,
    at: Mapping[Hashable, Any] | None = None,
) -> "SafeDose":
    """The largest dose such that, all the way up from zero, each risk stays under its limit.

    It warns with `PoorFitWarning` if the model fails its test of fit.

    Args:
        result: A result of `sample`, judged by its mean risks; or of `fit`, whose uncertainty is then ignored.
        limits: A probability for each level, or for the total of a tuple of levels, such as "mild or worse".
        certainty: For a posterior: the probability with which all the limits must hold at once.
        dose: The name of the dose column, if there are several predictors.
        at: A value for each of the other predictors.

    Example:
        ow.safe_dose(posterior, {"dead": 0.01, ("malformed", "dead"): 0.05}, certainty=0.9).dose
    """
    require_result(result, "safe_dose")
    axis = DoseAxis(result, dose, at)
    if not isinstance(limits, Mapping) or not limits:
        raise DataError("Give the limits as a dict from level to probability, such as {'Nonlive': 0.01}.")
    for level, limit in limits.items():
        require_proportion(f"The limit for {level!r}", limit)
    if certainty is not None:
        require_proportion("certainty", certainty)
        if not isinstance(result, Posterior):
            raise DataError("`certainty` is a posterior probability, so it needs the result of ow.sample.")
    return SafeDose(axis, dict(limits), certainty)


class SafeDose(Displayed):
    """A safe dose.

    Attributes:
        dose: None if no dose above 0 keeps the limits. The highest tested dose if all do: `whole_range` is then true.
        binding: The key of the limit that sets the dose, or None if none does.
        by_draw: The dose under each posterior draw, with 0 for a draw that allows none.
        fit_test: The model's goodness of fit.
    """

    def __init__(self, axis: DoseAxis, limits: dict[Any, float], certainty: float | None) -> None:
        self._axis = axis
        self._result = axis.result
        self.limits = limits
        self.certainty = certainty
        self._risks = [Risk(self._result, levels) for levels in limits]
        crossing = axis.first_crossing(self._excess)
        self.whole_range = crossing is None
        self.dose = axis.highest_tested if crossing is None else crossing or None
        axis.require_ordered_up_to(self.dose or 0)
        for risk in self._risks:
            if risk.is_middle and self.dose:
                self._refuse_harm_that_moved_on(risk, self.dose)
        self._final_ratios = self._ratios(axis.rows(np.array([self.dose or axis.grid[0]])))[..., 0]
        self.binding = None if self.whole_range else list(limits)[np.argmax(self._summary(self._final_ratios))]
        self.fit_test = axis.test_fit()

    def _ratios(self, rows: Rows, draws: Ints | slice = slice(None)) -> Floats:
        """Each risk over its limit, shaped (limit, draw, dose)."""
        points = self._result.points[draws]
        return np.array(
            [risk(points, rows) / limit for risk, limit in zip(self._risks, self.limits.values(), strict=True)]
        )

    def _summary(self, ratios: Floats) -> Floats:
        return ratios.mean(axis=1) if self.certainty is None else np.quantile(ratios, self.certainty, axis=1)

    def _excess(self, rows: Rows) -> Floats:
        ratios = self._ratios(rows)
        if self.certainty is not None:  # the limits must hold at once
            ratios = ratios.max(axis=0, keepdims=True)
        return self._summary(ratios).max(axis=0) - 1

    def _refuse_harm_that_moved_on(self, risk: Risk, dose: float) -> None:
        """A middle level's risk falls as the outcome passes it. That is safe only if a limit guards an end."""
        axis = self._axis
        points = self._result.points[:: 1 + len(self._result.points) // _DRAWS_FOR_A_PEAK]
        risks = risk(points, axis.grid_rows.take(np.flatnonzero(axis.grid <= dose))).mean(axis=0)
        behind, beyond = risk.sides(points, axis.ends)
        limited = {level for each in self._risks for level in each.levels_with([])}
        if risks[-1] < 0.999 * risks.max() and limited.isdisjoint(beyond) and not limited.issuperset(behind):
            raise DataError(
                f"The risk of exactly {risk.name} stays under its limit only because it falls, as {axis.name} moves "
                f"the outcome on to {listed(beyond)}. Put the limit on the total: {tuple(risk.levels_with(beyond))} "
                f"if those are worse, or {tuple(risk.levels_with(behind))} if they are better."
            )

    @cached_property
    @one_thread()
    def by_draw(self) -> Floats:
        grid, draws = self._axis.grid, len(self._result.points)
        doses, undecided = np.full(draws, grid[-1]), np.arange(draws)
        before: Floats = np.zeros(draws)
        for step, dose in enumerate(grid):
            ratios = self._ratios(self._axis.grid_rows.take(slice(step, step + 1)), undecided)
            here = np.log(ratios.max(axis=(0, 2)) + 1e-300)
            crossed = here >= 0
            overshoot = (dose - grid[step - 1]) * here[crossed] / (here - before)[crossed] if step else dose
            doses[undecided[crossed]] = dose - overshoot
            undecided, before = undecided[~crossed], here[~crossed]
            if not len(undecided):
                break
        return doses

    def blocks(self) -> list[Block]:
        axis = self._axis
        names = [f"P({risk.name})" for risk in self._risks]
        limits = list(self.limits.values())
        wanted = " and ".join(f"{name} < {limit:g}" for name, limit in zip(names, limits, strict=True))
        if self.certainty is not None:
            wanted += f" (with {100 * self.certainty:g}% posterior probability)"
        means = self._final_ratios.mean(axis=1) * limits
        risks = " and ".join(f"{name} = {figures(mean, 3)}" for name, mean in zip(names, means, strict=True))
        if self.dose is None:
            lines = [f"No dose qualifies: {wanted} must hold from dose 0 upward."]
            if self._excess(axis.zero).item() < 0:
                lines.append(f"At dose 0 the model estimates {risks}, but any dose above 0 breaks a limit.")
            else:
                lines.append(f"Even at dose 0 the model estimates {risks}.")
        else:
            lines = [f"Largest {axis.name} up to which {wanted}: {figures(self.dose, 3)}.", f"At that dose {risks}."]
        if self.whole_range:
            lines.append("The limits hold over the whole tested range, so this is simply the highest dose tested.")
        return [*lines, self._uncertainty(), *axis.context(self.dose, self.fit_test)]

    def _uncertainty(self) -> str:
        if not isinstance(self._result, Posterior):
            return (
                "This ignores the uncertainty in the estimates. To allow for it, sample the posterior and ask for "
                "a certainty, or take the lower limit of a benchmark dose."
            )
        if not self.by_draw.any():
            return "No posterior draw allows any dose."
        low, median, high = (figures(dose, 3) for dose in np.quantile(self.by_draw, [0.025, 0.5, 0.975]))
        return (
            f"Draw by draw, the largest dose has median {median} and 95% interval {low} to {high}; "
            f"{np.mean(self.by_draw == 0):.0%} of draws allow no dose and are counted as 0."
        )
