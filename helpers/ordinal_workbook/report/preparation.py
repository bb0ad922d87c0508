"""Bring the user's table to the shape that `fit` takes. Each step stands beside the code that repeats it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, listed
from ..tables.columns import is_like_an_id
from ..tables.files.table import Table
from ..tables.levels import match_labels
from ..tables.wide import NAMES_OF_TOTALS, stack_counts
from .choices import Choices, among, in_order
from .code import call
from .names import distinct, plain, short_names

MAX_LEVELS = 101  # a scale from 0 to 100
MAX_CLUSTERS = 1_000_000


class Prepared:
    """`data` has an `outcome` column and perhaps `weights` and `cluster` columns. `code` makes it from `table`.

    `names` gives each column's name in `data`, and `groups` the groups of each predictor that has them, in order.
    """

    def __init__(self, table: Table, choices: Choices) -> None:
        _check(table, choices)
        self.names = _names(table.frame, choices)
        changes = {column: name for column, name in self.names.items() if name != column}
        self.data = table.frame[choices.columns].rename(columns=changes)
        self.code = [call("data = table.rename", columns=changes) if changes else "data = table.copy()"]
        self.outcome = self.names.get(choices.outcome, "outcome")
        self.weights = self.names.get(choices.count)
        self.cluster = self.names.get(choices.cluster)
        if choices.outcome is None:
            self._stack(list(choices.levels), choices.rows_are_clusters)
        self._recode(choices)
        self.groups: dict[str, list[Any]] = {}
        for column in choices.predictors:
            if column in choices.groups or table.frame[column].dtype.kind not in "if":
                self._declare_groups(column, groups_of(table.frame, choices, column), choices.references.get(column))

    def _stack(self, levels: list[Any], rows_are_clusters: bool) -> None:
        count = self.weights
        columns = list(map(str, levels))
        if count and rows_are_clusters:  # a row that stands for three litters is three clusters
            if self.data[count].sum() > MAX_CLUSTERS:
                raise DataError(f"{count!r} adds up to over {MAX_CLUSTERS:,} clusters. Is it the right column?")
            self.data = self.data.loc[self.data.index.repeat(self.data[count])]
            self.code.append(f"data = data.loc[data.index.repeat(data[{count!r}])]  # a row for each cluster")
        elif count:
            self.data[columns] = self.data[columns].mul(self.data[count], axis=0)
            self.code.append(f"data[{columns!r}] = data[{columns!r}].mul(data[{count!r}], axis=0)")
        if rows_are_clusters:
            self.cluster = "row"
            self.data = self.data.assign(row=range(len(self.data)))
            self.code.append("data = data.assign(row=range(len(data)))")
        self.data = stack_counts(self.data, levels)
        self.weights = "count"
        self.code.append(f"data = ow.stack_counts(data, {levels!r})")

    def _recode(self, choices: Choices) -> None:
        """Leave out and merge levels, under every spelling that they have."""
        outcome = self.outcome
        values = list(map(plain, self.data[outcome].dropna().unique()))
        if left_out := [value for value in values if among([value], choices.left_out)]:
            self.data = self.data[~self.data[outcome].isin(left_out)].copy()
            self.code.append(f"data = data[~data[{outcome!r}].isin({left_out!r})].copy()")
        changes = {}
        for value in values:
            for level in among([value], choices.kept_levels):
                if choices.merged_names[level] != level:
                    changes[value] = choices.merged_names[level]
        if changes:
            self.data[outcome] = self.data[outcome].astype(object).replace(changes)
            self.code.append(f"data[{outcome!r}] = data[{outcome!r}].astype(object).replace({changes!r})")

    def _declare_groups(self, column: str, groups: list[Any], reference: Any) -> None:
        """A fit compares each group with the first category."""
        name = self.names[column]
        categories = in_order(groups, [reference])
        self.groups[name] = groups
        self.data[name] = pd.Categorical(self.data[name], categories)
        self.code.append(call(f"data[{name!r}] = pd.Categorical", f"data[{name!r}]", repr(categories)))


def groups_of(frame: pd.DataFrame, choices: Choices, column: str) -> list[Any]:
    """A table of counts lists its groups in an order that someone chose, such as low, medium, high."""
    found = list(map(plain, frame[column].dropna().unique()))
    is_listed = (choices.count or not choices.outcome) and frame[column].dtype.kind not in "if"
    return in_order(found if is_listed else sorted(found), choices.orders.get(column, []))


def is_row_total(frame: pd.DataFrame, column: str | None, levels: Sequence[Any]) -> bool:
    """Whether a column sums the counts beside it, perhaps with a slip or with a level that was not chosen."""
    numbers = frame.select_dtypes("number")
    if column not in numbers or len(levels) < 2:
        return False
    sums = numbers[among(levels, list(numbers))].sum(axis="columns")
    if numbers[column].eq(sums).mean() > 0.5:
        return True
    return str(column).casefold() in NAMES_OF_TOTALS and bool(numbers[column].between(sums, 2 * sums).all())


def _names(frame: pd.DataFrame, choices: Choices) -> dict[Any, str]:
    levels = choices.level_columns
    columns = [column for column in choices.columns if column not in levels]
    short = dict(zip(frame, short_names(frame), strict=True))
    wanted = [choices.names.get(column, short[column]) for column in columns]
    added_by_stacking = [*levels, "outcome", "count", "row"] if levels else []
    return dict(zip(columns, distinct(wanted, added_by_stacking), strict=True))


def _check(table: Table, choices: Choices) -> None:
    """Refuse what a fit would, but name the spreadsheet's cell."""
    frame = table.frame
    if choices.dose not in [None, *choices.predictors]:
        raise DataError(f"The dose, {choices.dose!r}, must be one of the predictors.")
    for column in choices.columns:
        if column not in frame:
            raise DataError(f"The table has no column {column!r}. Untick it, or choose another in its place.")
        if column in table.faults:
            raise table.faults[column]
        if (infinite := frame[column].isin([np.inf, -np.inf])).any():
            raise DataError(f"{table.cell(column, infinite)}. Correct it, or leave it blank.")
    for column in choices.logged:
        if (negative := frame[column] < 0).any():
            raise DataError(f"{table.cell(column, negative)}, and a negative number has no logarithm.")
    for column in filter(None, [*choices.level_columns, choices.count]):
        values = pd.to_numeric(frame[column], errors="coerce")
        if (faulty := ~(values.ge(0) & values.mod(1).eq(0))).any():
            raise DataError(f"{table.cell(column, faulty)}. Counts are whole numbers, zero or more, not weights.")
    if is_row_total(frame, choices.count, choices.level_columns):
        raise DataError(f"{choices.count!r} is each row's total, not the number of times that the row occurred.")
    if choices.outcome:
        _check_outcome(table, choices.outcome, choices)


def _check_outcome(table: Table, column: str, choices: Choices) -> None:
    outcome = table.frame[column]
    values = outcome.dropna().unique()
    seldom_repeats = choices.count is None and is_like_an_id(len(values), len(outcome))
    if len(values) > MAX_LEVELS or seldom_repeats:
        raise DataError(
            f"{column!r} has {len(values):,} different values, like an ID or a measurement. "
            "Choose an outcome with a few ordered levels."
        )
    levels = [*choices.left_out, *choices.kept_levels]
    if (strays := outcome.isin(values[match_labels(values, levels) < 0])).any():
        raise DataError(f"{table.cell(column, strays)}, which is not one of the levels {listed(levels, 20)}.")
