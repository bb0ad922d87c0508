"""One function a figure. Each draws on the axes that it is given."""

from .draws import PARAMETERS, histogram, interval_stack, traces
from .latent import THREE_LEVELS, cut_lines, latent_density, latent_scatter, latent_strip, level_gap
from .odds import check_cuts, cut_axes
from .picture import figure
from .shares import observed_shares, percent_axis, share_curves, stacked_shares
from .style import INK, MUTED, SERIES, TRUTH, key, label, legend_below, level_colors, level_keys

__all__ = [
    "INK",
    "MUTED",
    "PARAMETERS",
    "SERIES",
    "THREE_LEVELS",
    "TRUTH",
    "check_cuts",
    "cut_axes",
    "cut_lines",
    "figure",
    "histogram",
    "interval_stack",
    "key",
    "label",
    "latent_density",
    "latent_scatter",
    "latent_strip",
    "legend_below",
    "level_colors",
    "level_gap",
    "level_keys",
    "observed_shares",
    "percent_axis",
    "share_curves",
    "stacked_shares",
    "traces",
]
