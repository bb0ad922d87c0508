"""What each figure shows, read back from its lines and held against independent calculations."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2

from ordinal_workbook import plots
from ordinal_workbook.plots import picture
from ordinal_workbook.widgets.window import Window


@pytest.fixture
def axes():
    return Figure().subplots(1, 3)


def ends(line):
    """The two y values of each stroke in a broken line."""
    return line.get_ydata().reshape(-1, 3)[:, :2]


def test_observed_proportions_have_wilson_intervals(axes):
    counts = np.array([[15, 1, 281], [17, 0, 225], [0, 0, 3]])
    plots.observed_shares(axes[0], [0, 1, 2], counts, show=[1, 2])
    for level, bars, points in zip([1, 2], axes[0].lines[::2], axes[0].lines[1::2], strict=True):
        wilson = [stats.binomtest(row[level], row.sum()).proportion_ci(method="wilson") for row in counts]
        assert_allclose(ends(bars), wilson, atol=1e-6)
        assert_allclose(points.get_ydata(), counts[:, level] / counts.sum(axis=1))


def test_each_cut_has_the_odds_ratio_and_interval_of_its_two_by_two_table(axes):
    counts = np.array([[64, 25, 13, 14], [93, 10, 11, 3]])
    plots.check_cuts(axes[0], axes[1], counts, common_ratio=0.3)
    tables = [Table2x2(np.column_stack([counts[:, :cut].sum(1), counts[:, cut:].sum(1)])) for cut in (1, 2, 3)]
    bars, points, common = axes[1].lines
    assert_allclose(points.get_ydata(), [table.oddsratio for table in tables])
    assert_allclose(ends(bars), [table.oddsratio_confint() for table in tables], rtol=1e-6)
    assert list(common.get_ydata()) == [0.3, 0.3]
    assert_allclose(axes[0].lines[1].get_ydata(), stats.logistic.ppf(np.array([93, 103, 114]) / 117))


def test_a_cut_with_nobody_on_one_side_is_left_out(axes):
    plots.check_cuts(axes[0], axes[1], [[5, 5, 5], [5, 5, 0]], common_ratio=1)
    assert np.isnan(axes[1].lines[1].get_ydata()).tolist() == [False, True]


def test_every_chain_is_traced(axes):
    draws = np.random.default_rng(0).normal(size=(9, 50, 3))
    plots.traces(axes, draws)
    assert_allclose([[line.get_ydata() for line in ax.lines] for ax in axes], draws.transpose(2, 0, 1))


def test_the_intervals_that_miss_are_the_ones_picked_out(axes):
    plots.interval_stack(axes[0], np.array([-1, 0.5, -3, 0]), np.array([1, 2, -0.1, 1]), truth=0)
    covering, missing = ([segment[0, 1] for segment in lines.get_segments()] for lines in axes[0].collections)
    assert (covering, missing) == ([1, 4], [2, 3])


def test_stacked_bars_are_each_rows_proportions(axes):
    plots.stacked_shares(axes[0], pd.DataFrame([[1, 3], [6, 2]]))
    assert [(bar.get_x(), bar.get_width()) for bar in axes[0].patches] == [
        (0, 0.25),
        (0, 0.75),
        (0.25, 0.75),
        (0.75, 0.25),
    ]


def test_the_shaded_areas_are_the_levels_probabilities(axes):
    axes[0].set_xlim(-6, 6)
    plots.latent_density(axes[0], stats.norm.pdf, [-1, 0.5])
    areas = [np.trapezoid(*patch.get_xy()[:-1].T[::-1]) for patch in axes[0].patches]
    assert_allclose(areas, np.diff(stats.norm.cdf([-np.inf, -1, 0.5, np.inf])), atol=1e-3)


def test_a_histogram_has_area_one(axes):
    plots.histogram(axes[0], np.random.default_rng(0).gamma(2, size=(4, 100)))
    heights, edges, _ = axes[0].patches[0].get_data()
    assert heights @ np.diff(edges) == pytest.approx(1)


@pytest.mark.parametrize("window", [Window(-1.09, -0.91), Window(-12, 10), Window(-0.31, 0.29), Window(2.4, 3.6)])
def test_a_moving_axis_labels_each_tick_with_its_own_value(axes, window):
    window.mark_x(axes[0])
    labels = axes[0].collections[0].get_gid().replace("−", "-").split()
    assert len(labels) >= 2
    assert_allclose(
        window.low + axes[0].lines[0].get_xdata()[::3] * np.ptp(window), np.array(labels, dtype=float), atol=1e-9
    )


def test_a_figure_has_two_dots_to_a_pixel_and_escapes_its_alt_text(monkeypatch):
    shown = []
    monkeypatch.setattr(picture, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    with plots.figure('A "<b>" line.') as ax:
        ax.plot([0, 1])
    alt, source, width = re.search(r'<img alt="(.*)" src=".*base64,(.*)" width="(\d+)"', shown[0]).groups()
    assert alt == "A &quot;&lt;b&gt;&quot; line."
    assert Image.open(io.BytesIO(base64.b64decode(source))).width == 2 * int(width)


@pytest.mark.parametrize("name", [name for name in plots.__all__ if callable(getattr(plots, name))])
def test_shift_tab_gives_arguments_and_an_example(name):
    assert re.search(rf"Args:.*Example:.*plots\.{name}\(", getattr(plots, name).__doc__, re.DOTALL)
