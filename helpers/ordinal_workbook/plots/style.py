"""The workbook's one palette and one set of drawing defaults."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

INK = "#222222"
MUTED = "#8a8a8a"
TRUTH = "#b2182b"
# For things with no order: chains, arms, models. From Okabe and Ito's colour-blind-safe set.
SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"]
# Dark to light, so that the order survives colour blindness and a black-and-white printer.
_LEVEL_SCALE = LinearSegmentedColormap.from_list("levels", ["#46206e", "#21918c", "#e6ab02"])

_DEFAULTS: dict[Any, Any] = {
    "font.size": 12,
    "axes.titlesize": 13,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "white",
    "axes.prop_cycle": f"cycler(color={SERIES})",
    "figure.facecolor": "white",
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.08,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.linewidth": 2,
}


def styled() -> AbstractContextManager[None]:
    """Apply the defaults inside a `with` block, leaving the learner's own plots as they were."""
    return mpl.rc_context(_DEFAULTS)


def level_colors(count: int) -> list[str]:
    """A colour for each level, lowest first."""
    return [to_hex(_LEVEL_SCALE(position)) for position in np.linspace(0, 1, count)]


def literal(label: object) -> str:
    """A user's label as Matplotlib should print it: dollar signs are not mathematics."""
    return str(label).replace("$", r"\$")


def legend_below(ax: Axes, handles: Sequence[Artist] | None = None) -> None:
    """One legend under the whole figure, where it hides nothing. By default it lists what `ax` has labelled."""
    handles = handles or ax.get_legend_handles_labels()[0]
    names = [str(handle.get_label()) for handle in handles]
    ax.figure.legend(handles, names, loc="outside lower center", ncols=min(len(handles), 8))


def level_keys(levels: Sequence[object]) -> list[Artist]:
    """A legend entry for each level."""
    colors = level_colors(len(levels))
    return [Patch(color=color, label=literal(level)) for level, color in zip(levels, colors, strict=True)]


def key(name: str, color: str, **style: Any) -> Artist:
    """A legend entry for a line or, with `marker` and `linestyle=""`, for points."""
    return Line2D([], [], color=color, label=name, **style)


def strokes(ax: Axes, xs: tuple[Any, Any], ys: tuple[Any, Any], **style: Any) -> None:
    """Straight strokes from (xs[0], ys[0]) to (xs[1], ys[1]), as one broken line: far quicker than `vlines`."""
    ends = np.column_stack(np.broadcast_arrays(*xs, np.nan, *ys, np.nan))
    ax.plot(ends[:, :3].ravel(), ends[:, 3:].ravel(), solid_capstyle="butt", **style)


def label(ax: Axes, x: str, y: str, title: str = "") -> None:
    """Name both axes and, if wanted, the panel."""
    ax.set_xlabel(x)
    ax.set_ylabel(y)
    ax.set_title(title)
