"""What was analysed, and a plot of it before any model."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..errors import listed
from ..inference.display import figures
from ..plots.shares import stacked_shares
from ..plots.style import label, literal
from ..tables.levels import label_key
from .model import Model
from .names import LABEL_WIDTH, plain, short_names
from .predictor import MAX_VALUES, Predictor
from .preparation import is_row_total
from .section import Panel, Section, caution, folded, paragraph, pictures, table
from .source import Source
from .wording import as_typed

NAMES_OF_COUNTS = {"freq", "frequency", "count", "counts", "n"}
USUAL_MISSING_CODES = {-9999, -999, -99, -9, -8, -1, 9, 98, 99, 999, 9999}


def data_section(source: Source, frame: pd.DataFrame, notes: list[Warning], model: Model) -> Section:
    choices, prepared = model.choices, model.prepared
    counts = {predictor.name: predictor.counts() for predictor in model.predictors}
    counts = counts or {"all rows": model.counts.sum().to_frame("all").T}
    doubts = [*notes, *_unused_counts(frame, model)]
    for predictor in model.predictors:
        doubts += _doubtful_groups(predictor) if predictor.has_groups else _likely_codes(predictor)
    height = 125 + 26 * max(map(len, counts.values()))
    parts = [
        paragraph(f"{figures(model.counts.to_numpy().sum())} observations from {source.name}."),
        paragraph(" ".join(_about_the_rows(source, frame, model))),
        paragraph(f"The levels of {prepared.outcome}, lowest first: {' < '.join(map(str, choices.final_levels))}."),
        *map(caution, doubts),
        *pictures([_panel(*item) for item in counts.items()], choices.final_levels, height),
        folded("The counts", *(table(tally.rename_axis(columns=name)) for name, tally in counts.items())),
    ]
    if renamed := [f"“{name}” stands for “{column}”." for column, name in prepared.names.items() if name != column]:
        parts.append(folded("The names", *map(paragraph, renamed)))
    return Section("The data", parts, [*source.code(choices.columns), *prepared.code])


def _about_the_rows(source: Source, frame: pd.DataFrame, model: Model) -> Iterator[str]:
    choices, prepared = model.choices, model.prepared
    if skipped := source.options.get("skip_rows"):
        yield f"Rows of the file that are skipped: {listed(skipped, 20)}."
    if missing := source.options.get("missing"):
        yield f"Read as missing: {as_typed(missing)}."
    if not choices.outcome:
        yield "Each row holds a count for each level."
    elif not choices.count:
        yield "Each row is one observation."
    if choices.count:
        yield f"{choices.count!r} says how many times each row occurred."
    if prepared.cluster:
        yield f"The observations fall in {model.rows[prepared.cluster].nunique():,} clusters."
    if choices.left_out:
        yield f"Rows left out for having the outcome {listed(choices.left_out)}: {len(frame) - len(prepared.data):,}."
    kept = prepared.data if choices.outcome else frame[choices.columns]
    if incomplete := kept.isna().any(axis="columns").sum():
        yield f"Rows dropped for a missing value: {incomplete:,}."


def _unused_counts(frame: pd.DataFrame, model: Model) -> Iterator[str]:
    choices = model.choices
    if choices.count:
        return
    for name in frame.select_dtypes("number"):
        is_total = not choices.outcome and is_row_total(frame, name, choices.levels)
        if name.casefold() in NAMES_OF_COUNTS and name not in choices.columns and not is_total:
            yield f"The column {name!r} was not used. If it says how many times each row occurred, choose it in part 2."


def _doubtful_groups(predictor: Predictor) -> Iterator[str]:
    name, groups = predictor.name, predictor.totals.index
    if not predictor.has_few_values:
        yield f"{name!r} has {len(groups):,} groups. The plots show the {MAX_VALUES} largest."
    if len(twins := groups[groups.map(label_key).duplicated(keep=False)]):  # a fit trusts declared categories
        yield f"{name!r} has groups that look alike but are kept apart: {listed(twins)}. Correct any typo."


def _likely_codes(predictor: Predictor) -> Iterator[str]:
    """A lowest or highest value such as 999, far from its neighbour."""
    values = predictor.totals.index
    if len(values) <= 2 or predictor.is_dose:
        return
    widest_inner_gap = np.diff(values[1:-1]).max(initial=1)
    for end, neighbour in [(values[0], values[1]), (values[-1], values[-2])]:
        if end in USUAL_MISSING_CODES and abs(end - neighbour) > 1.5 * widest_inner_gap:
            advice = f"If it is a code, put “{predictor.column}: {plain(end)}” in “Missing values”."
            yield f"{predictor.name!r} has the value {plain(end)}, which stands apart from the rest. {advice}"


def _panel(name: str, counts: pd.DataFrame) -> Panel:
    highest = counts.iloc[:, -1] / counts.sum(axis=1)
    alt = (
        f"The proportion at each level by {name}. That at the highest level, {counts.columns[-1]}, is least for "
        f"{highest.idxmin()} ({highest.min():.0%}) and greatest for {highest.idxmax()} ({highest.max():.0%})."
    )
    return alt, partial(_draw, name, counts)


def _draw(name: str, counts: pd.DataFrame, ax: Axes) -> None:
    stacked_shares(ax, counts.set_axis(short_names(counts.index, LABEL_WIDTH)))
    if len(ax.figure.axes) > 1:
        for number in list(ax.texts):  # half a page has no room for one in each segment
            number.remove()
    label(ax, "proportion", "", literal(name))
