"""The largest dose that keeps each risk under its limit."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import DataError
from ..threads import one_thread
from .display import Block, Displayed, figures
from .dose_axis import DoseAxis, Rows
from .posterior import Posterior
from .result import Result, require_share


@one_thread()
def safe_dose(
    result: Result,
    limits: Mapping[Any, float],
    certainty: float | None = None,
    *,
    dose: Hashable | None = None,
    at: Mapping[Hashable, Any] | None = None,
) -> "SafeDose":
    """The largest dose such that, all the way up from zero, each level's probability stays under its limit.

    A posterior is judged by its mean risks or, given `certainty`, by the posterior probability that every limit holds.
    With several predictors, `dose` names the dose column and `at` gives each of the others a value.
    """
    axis = DoseAxis(result, dose, at)
    if not isinstance(limits, Mapping) or not limits:
        raise DataError("Give the limits as a dict from level to probability, such as {'Nonlive': 0.01}.")
    for level, limit in limits.items():
        require_share(f"The limit for {level!r}", limit)
    if certainty is not None:
        require_share("certainty", certainty)
        if not isinstance(result, Posterior):
            raise DataError("`certainty` is a posterior probability, so it needs the result of ow.sample.")
    return SafeDose(axis, dict(limits), certainty)


class SafeDose(Displayed):
    """`dose` is None if no dose above 0 keeps the limits, and the highest tested dose if all up to it do."""

    def __init__(self, axis: DoseAxis, limits: dict[Any, float], certainty: float | None) -> None:
        self._axis, self.limits, self.certainty = axis, limits, certainty
        self._positions = [axis.result.problem.data.levels.position(level) for level in limits]
        crossing = axis.first_crossing(self._excess)
        self.whole_range = crossing is None
        self.dose = axis.highest_tested if crossing is None else crossing or None
        axis.require_ordered_up_to(self.dose or 0)

    def _ratios(self, rows: Rows, draws: Ints | slice = slice(None)) -> Floats:
        """Each risk over its limit, shaped (draw, dose, limit)."""
        model, points = self._axis.result.problem.model, self._axis.result.points[draws]
        return model.probabilities(model.bounds(points, *rows), self._positions) / np.array([*self.limits.values()])

    def _excess(self, rows: Rows) -> Floats:
        if self.certainty is None:
            return self._ratios(rows).mean(axis=0).max(axis=-1) - 1
        return np.quantile(self._ratios(rows).max(axis=-1), self.certainty, axis=0) - 1

    @cached_property
    @one_thread()
    def by_draw(self) -> Floats:
        """The largest dose under each posterior draw on its own, with 0 for a draw that allows none."""
        grid, draws = self._axis.grid, len(self._axis.result.points)
        doses, undecided = np.full(draws, grid[-1]), np.arange(draws)
        before: Floats = np.zeros(draws)
        for step, dose in enumerate(grid):
            here = np.log(self._ratios(self._axis.grid_part(step, step + 1), undecided).max(axis=(1, 2)) + 1e-300)
            crossed = here >= 0
            overshoot = (dose - grid[step - 1]) * here[crossed] / (here - before)[crossed] if step else dose
            doses[undecided[crossed]] = dose - overshoot
            undecided, before = undecided[~crossed], here[~crossed]
            if not len(undecided):
                break
        return doses

    def blocks(self) -> list[Block]:
        axis, result = self._axis, self._axis.result
        wanted = " and ".join(f"P({level}) < {limit:g}" for level, limit in self.limits.items())
        if self.certainty is not None:
            wanted += f" (with {100 * self.certainty:g}% posterior probability)"
        ratios = self._ratios(axis.rows(np.array([self.dose or axis.grid[0]])))[:, 0].mean(axis=0)
        risks = " and ".join(
            f"P({level}) = {figures(ratio * limit, 3)}"
            for (level, limit), ratio in zip(self.limits.items(), ratios, strict=True)
        )
        if self.dose is None:
            lines = [f"No dose qualifies: {wanted} must hold from dose 0 upward."]
            if self._excess(axis.grid_part(0, 1)).item() < 0:
                lines.append(f"At dose 0 the model estimates {risks}, but any dose above 0 breaks a limit.")
            else:
                lines.append(f"Even at dose 0 the model estimates {risks}.")
        else:
            lines = [f"Largest {axis.name} up to which {wanted}: {figures(self.dose, 3)}.", f"At that dose {risks}."]
        if self.whole_range:
            lines.append("The limits hold over the whole tested range, so this is simply the highest dose tested.")
        if isinstance(result, Posterior) and not self.by_draw.any():
            lines.append("No posterior draw allows any dose.")
        elif isinstance(result, Posterior):
            low, median, high = (figures(dose, 3) for dose in np.quantile(self.by_draw, [0.025, 0.5, 0.975]))
            lines.append(
                f"Draw by draw, the largest dose has median {median} and 95% interval {low} to {high}; "
                f"{np.mean(self.by_draw == 0):.0%} of draws allow no dose and are counted as 0."
            )
        return [*lines, *axis.context(self.dose)]
