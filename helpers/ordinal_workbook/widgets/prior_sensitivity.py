"""Lesson 13: what a prior claims, and what it does to the posterior and the dose."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from ..models.priors import PRIOR_VARIANCE
from ..plots.shares import percent_axis
from ..plots.style import INK, MUTED, SERIES, key, label, legend_below
from ..samplers.grid import Grid
from ..samplers.proper_prior import draw_cutpoints, log_cutpoint_prior
from ..samplers.sensitivity import MOUSE_LIMITS, MOUSE_SIDES, LikelihoodGrid, largest_mouse_dose, mean_risks
from .controls import Counter, ladder
from .explorer import Explorer, Values
from .marginals import smoothed
from .mice import mouse_table

_VAGUE_SD = PRIOR_VARIANCE**0.5
_SLOPE_SDS = [*((f"{sd:g}", sd) for sd in (0.0003, 0.0005, 0.001, 0.002, 0.005, 0.02, 0.1)), ("√10", _VAGUE_SD)]
_ALPHAS = [("flat", 0), *((f"α = {alpha:g}", alpha) for alpha in (0.5, 1, 2, 5, 10))]
_ALL_DOSES, _LOW_DOSES = np.linspace(0, 500, 41), np.linspace(0, 40, 9)
_PRIOR_CURVES = 25


class PriorSensitivity(Explorer):
    """Choose the priors for the mouse data, and see the risks that they imply, the posterior and the largest dose.

    Example:
        >>> widgets.PriorSensitivity()
    """

    alt = "Risk curves drawn from the prior, a posterior for the slope that barely moves, and a dose that moves a lot."
    panels = 3
    height = 320

    def __init__(self) -> None:
        table = mouse_table()
        self._grid = LikelihoodGrid(table.index, table, MOUSE_SIDES)
        self._log_cutpoint_priors = {
            alpha: log_cutpoint_prior(self._grid.t1, self._grid.t2, np.full(3, alpha)) for _, alpha in _ALPHAS if alpha
        }
        self._original = self._posterior(_VAGUE_SD, alpha=0)
        self._original_dose = largest_mouse_dose(self._original)
        super().__init__()

    def make_controls(self) -> dict[str, Any]:
        return {
            "sd": ladder("prior sd of β", 0.002, _SLOPE_SDS),
            "alpha": ladder("cutpoints", 1, _ALPHAS),
            "draws": Counter("New draws"),
        }

    def set_up(self, axes: list[Axes]) -> None:
        prior, slope, risk = axes
        percent_axis(prior)
        prior.set_xlim(0, _ALL_DOSES[-1])
        label(prior, "dose", "non-live risk", "Prior draws")
        slope.set(xlim=(-0.0063, -0.0022), ylim=(0, 2700), xticks=[-0.005, -0.003], yticks=[])
        label(slope, "slope β", "", "Posterior")
        percent_axis(risk, 0.05)
        risk.set_xlim(0, _LOW_DOSES[-1])
        risk.axhline(MOUSE_LIMITS[0], color=INK, linestyle=":")
        label(risk, "dose", "mean non-live risk", "Decision")
        _draw_posterior(slope, risk, self._original, self._original_dose, color=MUTED, linestyle="--")
        keys = [key("your prior", SERIES[0]), key("lesson 6's prior", MUTED, linestyle="--")]
        legend_below(prior, [*keys, key("1% limit", INK, linestyle=":")])

    def draw(self, axes: list[Axes], values: Values) -> str:
        prior, slope, risk = axes
        _draw_prior(prior, values)
        posterior = self._posterior(values.sd, values.alpha)
        dose = largest_mouse_dose(posterior)
        _draw_posterior(slope, risk, posterior, dose, color=SERIES[0])
        moved = np.abs((posterior.mean - self._original.mean) / self._original.sd).max()
        verdict = "No dose qualifies." if np.isnan(dose) else f"Largest dose: {dose:.1f} mg/kg per day."
        return (
            f"<b>{verdict}</b> Lesson 6's prior gives {self._original_dose:.1f}. "
            f"The parameter that moved most has moved by {moved:.1f} posterior standard deviations."
        )

    def _posterior(self, sd: float, alpha: float) -> Grid:
        log_prior = -0.5 * (self._grid.beta / sd) ** 2
        if alpha:
            log_prior += self._log_cutpoint_priors[alpha]
        return self._grid.posterior(log_prior)


def _draw_prior(ax: Axes, values: Values) -> None:
    if not values.alpha:
        ax.text(250, 0.5, "A flat prior\ncannot be\ndrawn from.", ha="center", va="center")
        return
    rng = np.random.default_rng(values.draws)
    slopes = rng.normal(0, values.sd, _PRIOR_CURVES)
    t1 = np.array([draw_cutpoints(np.full(3, values.alpha), rng)[0] for _ in slopes])
    doses = np.append(_ALL_DOSES, np.nan)  # one broken line is far quicker to draw than many
    risks = special.ndtr(t1[:, None] - np.outer(slopes, doses))
    ax.plot(np.tile(doses, _PRIOR_CURVES), risks.ravel(), color=SERIES[0], linewidth=1, alpha=0.6)


def _draw_posterior(slope: Axes, risk: Axes, posterior: Grid, dose: float, **style: Any) -> None:
    slopes, places = np.unique(posterior.points[:, 0], return_inverse=True)
    slope.plot(*smoothed(slopes, np.bincount(places, posterior.weights).astype(float)), **style)
    risk.plot(_LOW_DOSES, mean_risks(posterior, _LOW_DOSES)[:, 0], **style)
    risk.plot(dose, MOUSE_LIMITS[0], "o", color=style["color"], markersize=8)
