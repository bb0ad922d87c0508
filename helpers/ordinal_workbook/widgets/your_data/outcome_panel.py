"""Part 2 of the form: the outcome, how it is laid out, and the order of its levels."""

from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...errors import DataError
from ...report.choices import merged_names
from ...report.predictor import plain
from ...report.section import caution, framed, paragraph
from ...tables.levels import label_key
from ..controls import switch
from .fields import LABEL_WIDTH, ColumnMenu, Order, Ticks, heading, look, row, show

_LAYOUTS = [
    ("one observation", "rows"),
    ("one outcome, and a column that counts it", "counted"),
    ("a count for each level, in a column for each", "wide"),
]
_MOST_LEVELS = 101


class OutcomePanel:
    def __init__(self) -> None:
        self.layout = widgets.Dropdown(options=_LAYOUTS, description="Each row holds", **look(500))
        self.outcome, self.count = ColumnMenu("Outcome", "(choose)"), ColumnMenu("Count column")
        self.level_columns, self.left_out = Ticks("Columns of counts"), Ticks("Leave out")
        self.levels, self.merged = Order("Level to move"), Ticks("Merge with the previous")
        self.confirmed, self._status = switch("This order is right"), widgets.HTML()
        self.confirmed.layout.margin = f"2px 2px 2px {LABEL_WIDTH + 10}px"
        self._status.layout.margin = f"0 0 0 {LABEL_WIDTH + 10}px"
        self._offered: list[Any] = []
        self._problem = ""
        title = heading("2. The outcome.", "The answer, grade or score that you want to explain.")
        columns = [self.level_columns, row(self.outcome, self.count)]
        order = [self.levels, self.confirmed, self.merged]
        self.controls = [self.layout, self.outcome, self.level_columns, self.count, self.left_out, *order]
        self.view = widgets.VBox([title, self.layout, *columns, self._status, *order, self.left_out])

    @property
    def wide(self) -> bool:
        return bool(self.layout.value == "wide")

    @property
    def columns_taken(self) -> list[str]:
        return [self.outcome.value, self.count.value, *self.level_columns.value]

    @property
    def final_levels(self) -> list[Any]:
        return list(dict.fromkeys(merged_names(self.levels.value, self.merged.value).values()))

    def offer(self, table: pd.DataFrame) -> None:
        numbers = list(table.select_dtypes("number"))
        self.outcome.offer([] if self.wide else list(table))
        self.level_columns.offer(numbers if self.wide else [])
        spare = [name for name in numbers if name not in [self.outcome.value, *self.level_columns.value]]
        self.count.offer([] if self.layout.value == "rows" else spare)
        self.count.description = "Times the row occurred" if self.wide else "Count column"
        show(self.outcome, not self.wide)
        show(self.count, self.layout.value != "rows")
        self._offer_levels(self.level_columns.value if self.wide else _values(table, self.outcome.value))

    def _offer_levels(self, values: list[Any]) -> None:
        self._problem = ""
        if len(values) > _MOST_LEVELS:
            self._problem = (
                f"{self.outcome.value!r} has {len(values):,} different values, like an ID or a measurement. "
                "Choose an outcome with a few ordered levels."
            )
            values = []
        if (offered := [self.outcome.value, *values]) != self._offered:
            self._offered, self.confirmed.value = offered, False
            self.levels.value, self.merged.value, self.left_out.value = [], [], []
        self.left_out.offer([] if self.wide else values)
        kept = [value for value in values if value not in self.left_out.value]
        if any(value not in self.levels.value for value in kept):
            self.levels.value, self.confirmed.value = kept, False
        self.levels.offer(kept)
        self.merged.offer(self.levels.value[1:])
        show(self.confirmed, self._needs_confirming)
        order = paragraph(f"Levels, lowest first: {' < '.join(map(str, self.final_levels))}") if kept else ""
        self._status.value = framed(caution(self._problem) if self._problem else order)

    @property
    def _needs_confirming(self) -> bool:
        return any(isinstance(level, str) for level in self.levels.value)

    def chosen(self) -> dict[str, Any]:
        if self._problem:
            raise DataError(self._problem)
        if self.wide and len(self.levels.value) < 2:
            raise DataError("Tick the columns of counts in part 2: one for each level, and at least two.")
        if not self.wide and not self.outcome.value:
            raise DataError("Choose the outcome in part 2.")
        if self.layout.value == "counted" and not self.count.value:
            raise DataError("Choose the count column in part 2.")
        if self._needs_confirming and not self.confirmed.value:
            raise DataError(
                "Words have no order of their own. Order the levels in part 2, and tick “This order is right”."
            )
        return {
            "outcome": self.outcome.value or None,
            "count": self.count.value or None,
            "levels": self.levels.value,
            "left_out": self.left_out.value,
            "merged": self.merged.value,
        }


def _values(table: pd.DataFrame, outcome: str) -> list[Any]:
    """Numbers in their own order, and words as they first appear, with "mild" and "Mild" as the commoner of them."""
    if not outcome:
        return []
    values = [plain(value) for value in table[outcome].dropna().unique()]
    if not any(isinstance(value, str) for value in values):
        return sorted(values)
    commonest = {label_key(value): plain(value) for value in table[outcome].value_counts(ascending=True).index}
    return list(dict.fromkeys(commonest[label_key(value)] for value in values))
