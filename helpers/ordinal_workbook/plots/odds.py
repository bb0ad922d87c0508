"""Pictures for checking proportional odds in a trial with two arms."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from ..arrays import Floats
from .style import INK, MUTED, SERIES, label


def cut_axes(logits: Axes, ratios: Axes, cuts: Sequence[str], limits: tuple[float, float] = (0.02, 30)) -> None:
    """Label the two panels that `check_cuts` draws on. `limits` bound the odds ratios shown."""
    for ax in (logits, ratios):
        ax.set(xlim=(-0.5, len(cuts) - 0.5), xticks=range(len(cuts)), xticklabels=cuts)
    label(logits, "cut", "logit of share below cut", "Are the lines parallel?")
    label(ratios, "cut", "odds ratio (log scale)", "Does one ratio fit every cut?")
    ticks = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
    ratios.set(yscale="log", yticks=ticks, yticklabels=[f"{tick:g}" for tick in ticks], ylim=limits)
    ratios.axhline(1, color=MUTED, linewidth=1)
    ratios.yaxis.set_minor_locator(NullLocator())


def check_cuts(logits: Axes, ratios: Axes, counts: ArrayLike, common_ratio: float) -> None:
    """Each arm's cumulative logits, and each cut's odds ratio with its 95% interval. `counts` is (arm, level)."""
    running = np.cumsum(np.asarray(counts, dtype=float), axis=1)
    below, above = running[:, :-1], running[:, -1:] - running[:, :-1]
    usable = (below > 0) & (above > 0)
    below, above = np.where(usable, below, np.nan), np.where(usable, above, np.nan)
    log_odds: Floats = np.log(below / above)
    for arm, color in zip(log_odds, SERIES, strict=False):
        logits.plot(arm, "o-", color=color)
    log_ratio, margin = log_odds[0] - log_odds[1], 1.96 * np.sqrt((1 / below + 1 / above).sum(axis=0))
    ratios.vlines(np.arange(len(log_ratio)), np.exp(log_ratio - margin), np.exp(log_ratio + margin), color=INK)
    ratios.plot(np.exp(log_ratio), "o", color=INK)
    ratios.axhline(common_ratio, color=SERIES[2], linestyle="--")
