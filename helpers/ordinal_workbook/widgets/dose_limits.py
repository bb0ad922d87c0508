"""Lesson 6: how the dose depends on the two limits and on the certainty demanded."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..course import MOUSE_LEVELS
from ..inference.safe_dose import safe_dose
from ..inference.sample import sample
from ..plots.shares import percent_axis, share_curves
from ..plots.style import INK, SERIES, key, label, legend_below, level_colors, level_keys
from .controls import ladder, slider
from .explorer import Explorer, Values
from .mice import DOSE_LABEL, doses_frame, mouse_model

_DOSES = np.linspace(0, 160, 81)
_CERTAINTIES = [("mean risk", 0), *((f"{share:.0%}", share) for share in (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99))]


class DoseLimits(Explorer):
    alt = "Two risk curves meet their limits at low doses, and the probability that both limits hold falls steeply."

    def __init__(self) -> None:
        self._posterior = sample(**mouse_model(), link="probit", prior_variance=10, seed=6)
        self._risks = self._posterior.probabilities(self._posterior.checked_rows(doses_frame(_DOSES))).T.copy()
        super().__init__()

    def make_controls(self) -> dict[str, Any]:
        return {
            "nonlive": slider("non-live limit", 0.01, 0.005, 0.05, 0.0025, ".2%"),
            "malformed": slider("malformed limit", 0.05, 0.03, 0.12, 0.005, ".1%"),
            "certainty": ladder("certainty", 0, _CERTAINTIES),
        }

    def set_up(self, axes: list[Axes]) -> None:
        risks, chance = axes
        frame = doses_frame(_DOSES)
        share_curves(risks, _DOSES, self._posterior.predict(frame), self._posterior.bands(frame), show=[0, 1])
        percent_axis(risks, 0.14)
        percent_axis(chance)
        for ax, quantity in zip(axes, ["risk, with 95% band", "P(both limits hold)"], strict=True):
            ax.set_xlim(0, _DOSES[-1])
            label(ax, DOSE_LABEL, quantity)
        legend_below(
            risks, [*level_keys(MOUSE_LEVELS)[:2], key("limit", INK, linestyle=":"), key("largest dose", SERIES[1])]
        )

    def draw(self, axes: list[Axes], values: Values) -> str:
        risks, chance = axes
        limits = {"Nonlive": values.nonlive, "Malformation": values.malformed}
        risks.hlines(list(limits.values()), 0, _DOSES[-1], colors=level_colors(3)[:2], linestyle=":")
        both_hold = ((self._risks[0] < values.nonlive) & (self._risks[1] < values.malformed)).mean(axis=1)
        chance.plot(_DOSES, both_hold, color=SERIES[0])
        if values.certainty:
            chance.axhline(values.certainty, color=INK, linestyle=":")
        dose = safe_dose(self._posterior, limits, values.certainty or None).dose
        if dose is None:
            return f"<b>No dose qualifies.</b> At dose 0, both limits hold with probability {both_hold[0]:.0%}."
        for ax in axes:
            ax.axvline(dose, color=SERIES[1])
        held = np.interp(dose, _DOSES, both_hold)
        nonlive, malformed = (np.interp(dose, _DOSES, risk.mean(axis=1)) for risk in self._risks[:2])
        tighter = "non-live" if nonlive / values.nonlive > malformed / values.malformed else "malformation"
        return (
            f"<b>Largest dose: {dose:.0f} mg/kg per day</b>, set by the {tighter} limit. "
            f"There, both limits hold with probability {held:.0%}."
        )
