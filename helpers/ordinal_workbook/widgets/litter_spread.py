"""Lesson 15: how the spread between litters sets the pooling, and the width of the slope's interval."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special

from .. import fit
from ..arrays import Floats, Ints
from ..plots.style import INK, MUTED, SERIES, TRUTH, key, label, legend_below, strokes
from .controls import Counter, ladder, slider
from .explorer import Explorer, Values

_LITTERS, _SIZES = 40, [2, 3, 6, 10, 20]
_BETA, _CUTS = -1.0, [-1.5, -0.5]
_DOSES = np.arange(_LITTERS) % 5 / 2
# Wald's 95% multiplier, and the sandwich's usual one: Student's t, with a correction for having few litters.
_MULTIPLIERS = np.array([1.96, special.stdtrit(_LITTERS - 1, 0.975) * np.sqrt(_LITTERS / (_LITTERS - 1))])


class LitterSpread(Explorer):
    """Simulate 40 litters, and see how far their intercepts are pooled and what ignoring them does to an interval.

    Example:
        >>> widgets.LitterSpread()
    """

    alt = "Each litter's mean residual is pulled toward zero, and the interval that ignores litters is the narrower."
    panels = (1, 1.2)
    height = 330

    def make_controls(self) -> dict[str, Any]:
        return {
            "sigma": slider("litter spread σ", 0.8, 0, 1.5, 0.1),
            "size": ladder("litter size", 6, _SIZES),
            "data": Counter("New data"),
        }

    def set_up(self, axes: list[Axes]) -> None:
        pooling, intervals = axes
        pooling.set(xlim=(-0.3, 1.3), ylim=(-4, 4))
        pooling.set_xticks([0, 1], ["litter's own mean", "pooled"])
        pooling.axhline(0, color=INK, linewidth=0.8)
        label(pooling, "", "intercept, given z", "Pooling")
        intervals.set(xlim=(-2, 0.5), ylim=(1.6, -0.6))
        intervals.set_yticks([0, 1], ["litters\nignored", "cluster-\nrobust"])
        label(intervals, "slope", "", "95% intervals from a plain probit")
        intervals.axvline(_BETA, color=MUTED, linestyle=":")
        within = key("true slope for one litter", MUTED, linestyle=":")
        legend_below(pooling, [within, key("true slope for the population", TRUTH, linestyle="--")])

    def draw(self, axes: list[Axes], values: Values) -> str:
        pooling, intervals = axes
        rng = np.random.default_rng(values.data)  # the same luck, wherever the sliders are
        u = values.sigma * rng.standard_normal(_LITTERS)
        residuals = u + rng.standard_normal((max(_SIZES), _LITTERS))[: values.size]
        own_weight = values.size * values.sigma**2 / (values.size * values.sigma**2 + 1)
        means = residuals.mean(axis=0)
        strokes(pooling, (0, 1), (means, own_weight * means), color=SERIES[0], linewidth=0.8, marker=".", alpha=0.7)

        slope, margins = _slope_and_margins(residuals)
        strokes(intervals, (slope - margins, slope + margins), ([0, 1], [0, 1]), color=SERIES[0], linewidth=3)
        intervals.plot([slope, slope], [0, 1], "o", color=SERIES[0], markersize=9)
        intervals.plot([_BETA / np.hypot(1, values.sigma)] * 2, intervals.get_ylim(), "--", color=TRUTH)
        return (
            f"Littermates have a latent correlation of {values.sigma**2 / (1 + values.sigma**2):.2f}. "
            f"Each litter keeps <b>{own_weight:.0%}</b> of its own mean. "
            f"Allowing for litters makes the interval <b>{margins[1] / margins[0]:.1f} times</b> as wide."
        )


def _slope_and_margins(residuals: Floats) -> tuple[float, Floats]:
    """The slope and its 95% margins: litters ignored, then cluster-robust. `residuals` has a column for each litter.

    The robust error is the sandwich, worked out here because a second `fit`, with `cluster`, would slow the slider.
    """
    y = np.searchsorted(_CUTS, _BETA * _DOSES + residuals)
    result = fit("y ~ dose", pd.DataFrame({"dose": np.tile(_DOSES, len(y)), "y": y.ravel()}), link="probit")
    slope, covariance = result.coef["dose"], result.covariance.to_numpy()
    scores = _litter_scores(y, slope, result.cutpoints.to_numpy())
    errors = [np.sqrt(covariance[0, 0]), np.linalg.norm(covariance[0] @ scores)]
    return slope, _MULTIPLIERS * errors


def _litter_scores(y: Ints, slope: float, cuts: Floats) -> Floats:
    """The gradient of each litter's log-likelihood, shaped (parameter, litter)."""
    edges = cuts - slope * _DOSES[:, None]
    chances = np.diff(special.ndtr(edges), prepend=0, append=1)
    density = np.exp(-(edges**2) / 2) / np.sqrt(2 * np.pi)
    edge_moves = [-_DOSES[:, None], *np.eye(len(cuts))]  # for a unit change in the slope, and in each cutpoint
    level_scores = np.diff([density * move for move in edge_moves], prepend=0, append=0) / chances
    return level_scores[:, np.arange(_LITTERS), y].sum(axis=1)
