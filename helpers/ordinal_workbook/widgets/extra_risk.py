"""Lesson 11: the benchmark dose, as the extra risk and the design effect change."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from .. import fit
from ..arrays import Floats
from ..plots.shares import observed_shares, percent_axis, share_curves
from ..plots.style import INK, MUTED, SERIES, key, label, legend_below, level_colors, strokes
from .controls import menu, slider
from .explorer import Explorer, Values
from .mice import DOSE_LABEL, doses_frame, mouse_model, mouse_table

_DOSES = np.linspace(0, 350, 71)
_TERMS = {"logit in dose": "Concentration", "logit in dose²": "I(Concentration**2)"}
_POWERS = dict(zip(_TERMS, [1, 2], strict=True))
_LINE_STYLES = dict(zip(_TERMS, ["-", "-."], strict=True))
# A one-sided 95% limit lies where the profile log-likelihood has fallen by this much, times the design effect.
_DROP = special.ndtri(0.95) ** 2 / 2
# Every background risk that the data allow at any design effect, as a logit.
_INTERCEPTS = np.linspace(-4.2, -2, 111)[:, None]


class ExtraRisk(Explorer):
    """See how a benchmark dose for the mice, and its lower limit, depend on three choices.

    "extra risk" is the benchmark, "design effect" divides every count, and "curve" is a logit in dose or in dose².

    Example:
        >>> widgets.ExtraRisk()
    """

    alt = "The non-live risk curve rises from its background. A chosen extra risk gives a dose and its lower limit."
    height = 320

    def __init__(self) -> None:
        self._curves = {}
        for name, term in _TERMS.items():
            stages = fit(**mouse_model(term), family="continuation", nonparallel=[term])
            self._curves[name] = stages.predict(doses_frame(_DOSES)).to_numpy()
        self._counts = mouse_table()
        super().__init__()

    def make_controls(self) -> dict[str, Any]:
        return {
            "extra": slider("extra risk", 0.05, 0.01, 0.1, 0.01, ".0%"),
            "effect": slider("design effect", 1, 1, 6, 0.5),
            "curve": menu("curve", list(_TERMS)),
        }

    def set_up(self, axes: list[Axes]) -> None:
        risk, extra = axes
        table = self._counts.iloc[:4]
        observed_shares(risk, table.index, table, show=[0])
        for name in _TERMS:
            self._draw_extra_risk(extra, name, color=MUTED, label=name)
        extra.legend(loc="upper left")
        for ax, top, quantity in [(risk, 0.2, "non-live risk"), (extra, 0.14, "extra risk")]:
            ax.set_xlim(-10, _DOSES[-1])
            percent_axis(ax, top)
            label(ax, DOSE_LABEL, quantity)
        lower = key("lower limit", SERIES[1], linestyle="--")
        legend_below(risk, [key("background, and target", INK, linestyle=":"), key("benchmark dose", SERIES[1]), lower])

    def draw(self, axes: list[Axes], values: Values) -> str:
        nonlive = self._curves[values.curve][:, 0]
        background = nonlive[0]
        target = background + values.extra * (1 - background)
        benchmark = float(np.interp(target, nonlive, _DOSES))
        lower = self._lower_limit(benchmark, values)
        share_curves(axes[0], _DOSES, self._curves[values.curve], show=[0])
        self._draw_extra_risk(axes[1], values.curve, color=level_colors(3)[0])
        for ax, heights in zip(axes, [(background, target), (0, values.extra)], strict=True):
            strokes(ax, (0, _DOSES[-1]), (heights, heights), color=INK, linestyle=":", linewidth=1.2)
            for dose, linestyle in [(benchmark, "-"), (lower, "--")]:
                strokes(ax, (dose, dose), (0, heights[1]), color=SERIES[1], linestyle=linestyle)
        return (
            f"The risk rises from {background:.1%} to {target:.1%} at a benchmark dose of "
            f"<b>{benchmark:.0f}</b>, with a lower limit of <b>{lower:.0f}</b> mg/kg per day."
        )

    def _draw_extra_risk(self, ax: Axes, curve: str, **style: Any) -> None:
        nonlive = self._curves[curve][:, 0]
        ax.plot(_DOSES, (nonlive - nonlive[0]) / (1 - nonlive[0]), _LINE_STYLES[curve], **style)

    def _lower_limit(self, benchmark: float, values: Values) -> float:
        """What `benchmark_dose` gives, in a tenth of the time: the first stage is only a binomial regression."""
        candidates = benchmark * np.linspace(0.4, 1, 31)
        backgrounds = special.expit(_INTERCEPTS)
        rises = special.logit(backgrounds + values.extra * (1 - backgrounds)) - _INTERCEPTS
        loglik: Floats = np.zeros((len(_INTERCEPTS), len(candidates)))
        for dose, (nonlive, *live) in zip(self._counts.index, self._counts.to_numpy(), strict=True):
            logits = _INTERCEPTS + rises * (dose / candidates) ** _POWERS[values.curve]
            loglik += nonlive * logits - (nonlive + sum(live)) * np.logaddexp(0, logits)
        profile = loglik.max(axis=0)
        return float(np.interp(-np.sqrt(_DROP * values.effect), -np.sqrt(profile.max() - profile), candidates))
