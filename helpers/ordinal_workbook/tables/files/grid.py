"""A file's cells as they were written, each still at its own row and column."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import DataError
from .. import limits

MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"})
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


@dataclass(frozen=True)
class Grid:
    """The header, and the cells under it. Rows count from 1, as in a spreadsheet, and columns from 0.

    A column of `cells` is categorical text, so that each spelling is examined once however often it occurs.
    In a long text file, a column of plain numbers is numeric already.
    """

    header: list[str]
    header_row: int
    cells: pd.DataFrame
    separator: str | None = None  # None for a workbook
    decimal: str | None = None  # the mark that the numeric columns proved to use
    widths: pd.Series | None = None  # the number of cells written in each row, where rows may differ

    def filled(self) -> pd.DataFrame:
        """Which cells are not blank."""
        return self.cells.apply(lambda column: column != "" if is_text(column) else column.notna())

    def row_text(self, row: int) -> list[str]:
        """The cells of one row that are not blank."""
        return [str(cell) for cell in self.cells.loc[row] if cell != "" and pd.notna(cell)]


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def tidy(cell: str) -> str:
    """Remove the differences that nobody can see: surrounding space, kinds of space, and ways to store an accent."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(INVISIBLE).replace("\xa0", " ")
    return cell.strip()


def text_column(cells: pd.Series) -> pd.Series:
    """Tidy text, as a categorical column."""
    codes, spellings = pd.factorize(cells.to_numpy(dtype=object, na_value=""))
    merged, labels = pd.factorize(np.array([tidy(str(spelling)) for spelling in spellings], dtype=object))
    return pd.Series(pd.Categorical.from_codes(merged[codes], pd.Index(labels, dtype=object)), index=cells.index)


def column_letters(position: int) -> str:
    """A spreadsheet's name for a column: A for 0, Z for 25, AA for 26."""
    before, last = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def check_size(rows: int, columns: int, most_cells: int) -> None:
    if columns > limits.MOST_COLUMNS or rows * columns > most_cells:
        raise DataError(
            f"The table reaches {rows:,} rows by {columns:,} columns, and the limits are {limits.MOST_COLUMNS:,} "
            f"columns and {most_cells:,} cells. Save only the rows and columns that you need, as CSV."
        )
