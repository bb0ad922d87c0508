"""One predictor as the report treats it: its term, its contrasts, a few values to compare, and the counts along it."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import DataError
from ..inference.display import figures
from ..tables.names import quote
from .choices import Choices
from .names import plain
from .preparation import Prepared

MAX_VALUES = 12  # that a plot or a table can set side by side


class Contrast(NamedTuple):
    """A change from `start` to `end`, which adds `size` times the `coefficient` to the linear predictor."""

    words: str
    coefficient: str
    size: float
    start: Any
    end: Any


class Predictor:
    """`tally` has a row for each value that the model meets, in order, and the count at each level in its columns."""

    def __init__(
        self, column: str, choices: Choices, prepared: Prepared, rows: pd.DataFrame, counts: pd.DataFrame
    ) -> None:
        self.column = column
        self.name = name = prepared.names[column]
        self.has_groups = name in prepared.groups
        self.is_dose = column == choices.dose
        self.tally = counts.groupby(rows[name].to_numpy()).sum()
        if self.has_groups:
            self.tally = self.tally.loc[[group for group in prepared.groups[name] if group in self.tally.index]]
            self.reference = next(group for group in rows[name].cat.categories if group in self.tally.index)
        self.totals = self.tally.sum(axis="columns")
        if len(self.totals) < 2:
            raise DataError(f"{column!r} is the same in every row that is analysed, so it explains nothing. Untick it.")
        self.has_few_values = len(self.totals) <= MAX_VALUES
        self.log = ""
        if column in choices.logged:
            self.log = "log" if self.totals.index.min() > 0 else "log1p"
        function = "C" if column in choices.groups else self.log
        self.term = f"{function}({quote(name)})" if function else quote(name)
        self._label = f"{function}({name})" if function else name
        self._unit = choices.units.get(column)

    @property
    def typical(self) -> Any:
        """The commonest group, or the median."""
        return plain(self.totals.idxmax()) if self.has_groups else self._quantiles([0.5])[0]

    @property
    def values(self) -> list[Any]:
        """All of a few values, the commonest of many groups, or five numbers that span most of the data."""
        if self.has_groups or self.has_few_values:
            commonest = self.totals.nlargest(MAX_VALUES).index
            return [plain(value) for value in self.totals.index if value in commonest]
        return self._quantiles([0.05, 0.25, 0.5, 0.75, 0.95])

    def counts(self) -> pd.DataFrame:
        """A column for each level, and a row for each of `values` or, for many numbers, each fifth of the data."""
        if self.has_groups or self.has_few_values:
            return self.tally.loc[self.values].set_axis(list(map(str, self.values)))
        fifths = np.searchsorted(self._quantiles([0.2, 0.4, 0.6, 0.8]), self.tally.index)
        ranges = self.tally.index.to_series().groupby(fifths).agg(["min", "max"]).map(figures).to_numpy()
        labels = [lowest if lowest == highest else f"{lowest} to {highest}" for lowest, highest in ranges]
        return self.tally.groupby(fifths).sum().set_axis(labels)

    def contrasts(self) -> list[Contrast]:
        """Each group against the reference. Or one step of a number: from its median, or from the lowest dose."""
        if self.has_groups:
            groups = map(plain, self.totals.index)
            return [
                Contrast(str(group), f"{self._label}[T.{group}]", 1, plain(self.reference), group) for group in groups
            ]
        lowest, highest = map(plain, self.totals.index[[0, -1]])
        start = lowest if self.is_dose or self._step(self.typical) > highest else self.typical
        if self.log:
            words = "per doubling" if self.log == "log" else "per doubling of 1 + the value"
            return [Contrast(words, self._label, math.log(2), start, self._step(start))]
        return [Contrast(f"per {self.unit:,.12g}", self._label, self.unit, start, self._step(start))]

    @property
    def unit(self) -> float:
        """The user's, or the largest power of ten that fits twice into the bulk of the data."""
        if self._unit:
            return float(self._unit)
        lowest, highest = self.totals.index[[0, -1]]
        if len(self.totals) == 2:
            return float(highest - lowest)
        span = np.ptp(self._quantiles([0.05, 0.95])) or highest - lowest
        return float(10.0 ** math.floor(math.log10(span / 2)))

    def _step(self, start: float) -> Any:
        """The value that is one unit, or one doubling, above `start`."""
        if self.log == "log":
            end = 2 * start
        elif self.log == "log1p":
            end = 2 * start + 1
        else:
            end = start + self.unit
        return plain(float(f"{end:.12g}"))  # 0.3, not 0.30000000000000004

    def _quantiles(self, proportions: list[float]) -> list[Any]:
        values = np.quantile(self.totals.index, proportions, weights=self.totals.to_numpy(), method="inverted_cdf")
        return [plain(value) for value in np.unique(values)]
