"""What was analysed, and a plot of it before any model."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..errors import listed
from ..inference.display import figures
from ..plots.predictors import shortened
from ..plots.shares import stacked_shares
from ..plots.style import label, literal
from .analysis import Analysis
from .choices import Choices
from .predictor import MOST_VALUES, Predictor, level_counts
from .section import Panel, Section, caution, folded, paragraph, pictures, table
from .source import Source

_NAMES_OF_COUNTS = {"freq", "frequency", "count", "counts", "n"}


def data_section(source: Source, analysis: Analysis, predictors: list[Predictor]) -> Section:
    observed, choices = analysis.observed, analysis.choices
    counts = {str(predictor.name): predictor.counts() for predictor in predictors}
    counts = counts or {"all rows": level_counts(observed, np.full(len(observed.y), "all"))}
    order = " < ".join(map(str, observed.levels.declared))
    notes = [*source.notes, *observed.notes, *_unused_counts(source.table, choices)] + [
        f"{predictor.name!r} has {len(predictor.totals):,} groups. The plots show the {MOST_VALUES} largest."
        for predictor in predictors
        if predictor.has_groups and not predictor.has_few_values
    ]
    height = 125 + 26 * max(map(len, counts.values()))
    parts = [
        paragraph(
            f"{figures(float(observed.counts.sum()))} observations from {source.name}. {_layout(source, analysis)}"
        ),
        paragraph(f"The levels of {observed.outcome}, lowest first: {order}."),
        *map(caution, notes),
        *pictures([_panel(*item) for item in counts.items()], observed.levels.declared, height),
        folded("The counts", *(table(frame.rename_axis(columns=name)) for name, frame in counts.items())),
    ]
    return Section("The data", parts, [*source.code, *analysis.prepared.code])


def _layout(source: Source, analysis: Analysis) -> str:
    choices = analysis.choices
    words = ["Each row is one observation."] if choices.outcome and not choices.count else []
    if not choices.outcome:
        words.append("Each row holds a count for each level.")
    if choices.count:
        words.append(f"{choices.count!r} says how many times each row occurred.")
    if (codes := analysis.observed.cluster_codes) is not None:
        words.append(f"The observations fall in {codes.max() + 1:,} clusters.")
    if choices.left_out:
        rows = len(source.table) - len(analysis.prepared.data)
        words.append(f"Rows left out for having the outcome {listed(choices.left_out)}: {rows:,}.")
    return " ".join(words)


def _unused_counts(frame: pd.DataFrame, choices: Choices) -> list[str]:
    used = [choices.outcome, choices.cluster, *choices.predictors, *choices.levels]
    return [
        f"The column {name!r} was not used. If it says how many times each row occurred, choose it as the count column."
        for name in frame.select_dtypes("number")
        if not choices.count and name.casefold() in _NAMES_OF_COUNTS and name not in used
    ]


def _panel(name: str, counts: pd.DataFrame) -> Panel:
    highest = counts.iloc[:, -1] / counts.sum(axis=1)
    alt = (
        f"The share of each level by {name}. The share at the highest level, {counts.columns[-1]}, is least for "
        f"{highest.idxmin()} ({highest.min():.0%}) and greatest for {highest.idxmax()} ({highest.max():.0%})."
    )
    return alt, partial(_draw, name, counts)


def _draw(name: str, counts: pd.DataFrame, ax: Axes) -> None:
    stacked_shares(ax, counts.rename(index=shortened))
    if len(ax.figure.axes) > 1:
        for share in list(ax.texts):  # half a page has no room for a number in each segment
            share.remove()
    label(ax, "share of observations", "", literal(shortened(name, 30)))
