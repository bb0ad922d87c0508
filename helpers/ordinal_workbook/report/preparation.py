"""Bring the user's table to the shape that `fit` takes. Each step stands beside the code that repeats it."""

from typing import Any

import pandas as pd

from ..errors import DataError
from ..tables.columns import counts_in, first_cell, tidied
from ..tables.levels import match_labels
from ..tables.wide import stack_counts
from .choices import Choices, merged_names

_MOST_CLUSTERS = 1_000_000


class Prepared:
    """`data` has an `outcome` column and perhaps `weights` and `cluster` columns. `code` makes it from `table`."""

    def __init__(self, table: pd.DataFrame, choices: Choices) -> None:
        self.data, self.levels = table.copy(deep=False), list(choices.levels)
        self.outcome, self.weights, self.cluster = choices.outcome or "outcome", choices.count, choices.cluster
        self.code = ["data = table.copy()"]
        if choices.outcome is None:
            if choices.rows_are_clusters:
                self._number_clusters(choices.count)
            elif choices.count:
                self._multiply_counts(choices.count)
            self._stack(needed=[*choices.predictors, self.cluster, *self.levels])
        if choices.left_out:
            self._leave_out(self._spellings(list(choices.left_out)))
        if choices.merged:
            self._merge(merged_names(self.levels, choices.merged))

    def _number_clusters(self, count: str | None) -> None:
        """A row that stands for three litters is three clusters, not one of three times the size."""
        if count:
            if self._whole_numbers(count).sum() > _MOST_CLUSTERS:
                raise DataError(f"{count!r} adds up to over {_MOST_CLUSTERS:,} clusters. Is it the right column?")
            self.data = self.data.loc[self.data.index.repeat(self.data[count])]
            self.code.append(f"data = data.loc[data.index.repeat(data[{count!r}])]  # a row for each cluster")
        self.cluster = "row"
        while self.cluster in self.data:
            self.cluster += "_"
        self.data[self.cluster] = range(len(self.data))
        self.code.append(f"data[{self.cluster!r}] = range(len(data))")

    def _multiply_counts(self, count: str) -> None:
        for name in [count, *self.levels]:
            self._whole_numbers(name)
        self.data[self.levels] = self.data[self.levels].mul(self.data[count], axis=0)
        self.code.append(f"data[{self.levels!r}] = data[{self.levels!r}].mul(data[{count!r}], axis=0)")

    def _whole_numbers(self, name: str) -> pd.Series:
        column = self.data[name]
        if (fractions := counts_in(tidied(column)) % 1 > 0).any():
            raise DataError(f"Counts are whole numbers, but {first_cell(column, fractions)}. Correct it.")
        return column

    def _stack(self, needed: list[Any]) -> None:
        if in_the_way := [name for name in ("outcome", "count") if name in self.data and name not in needed]:
            self.data = self.data.drop(columns=in_the_way)
            self.code.append(f"data = data.drop(columns={in_the_way!r})")
        self.data, self.weights = stack_counts(self.data, self.levels), "count"
        self.code.append(f"data = ow.stack_counts(data, {self.levels!r})")

    def _leave_out(self, spellings: dict[Any, Any]) -> None:
        self.data = self.data[~self.data[self.outcome].isin(list(spellings))]
        self.code.append(f"data = data[~data[{self.outcome!r}].isin({list(spellings)!r})]")

    def _merge(self, names: dict[Any, Any]) -> None:
        spellings = self._spellings(self.levels)
        changes = {value: names[level] for value, level in spellings.items() if names[level] != level}
        self.data[self.outcome] = self.data[self.outcome].astype(object).replace(changes)
        self.code.append(f"data[{self.outcome!r}] = data[{self.outcome!r}].astype(object).replace({changes!r})")
        self.levels = list(dict.fromkeys(names.values()))

    def _spellings(self, levels: list[Any]) -> dict[Any, Any]:
        """The outcome's values that stand for these levels, as "mild" and "Mild" do for one."""
        values = self.data[self.outcome].dropna().unique().tolist()
        return {value: levels[at] for value, at in zip(values, match_labels(values, levels), strict=True) if at >= 0}
