"""Recognise rows of totals, which would count every observation twice."""

import re
import warnings

import numpy as np
import pandas as pd

from ...errors import DataError, listed
from .column import Column
from .grid import Grid

TOTAL = re.compile(r"\b((sub)?tota+l[es]?|sum|summe|suma|somme|(ins)?gesamt|overall)\b|^all$", re.IGNORECASE)
SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|median):?", re.IGNORECASE)


def check_totals(table: pd.DataFrame, columns: list[Column], grid: Grid) -> None:
    """Refuse totals. A word alone is no proof, since "Total" can be a level; the numbers must add up as well."""
    numbers = table.select_dtypes("number")
    for column in columns:
        labelled = column.words & np.array([bool(TOTAL.search(label)) for label in column.labels])
        if labelled.any() and (column.is_numeric or _add_up(numbers, labelled[column.codes]).any()):
            rows = column.rows[labelled[column.codes]]
            raise DataError(f"{column.describe(labelled)}, which marks a row of totals. {_remedy(rows)}")
    _check_last_row(numbers, columns, grid)


def _check_last_row(numbers: pd.DataFrame, columns: list[Column], grid: Grid) -> None:
    """Totals may have no label, or one in any language. Sums can also agree by chance, in a few short columns."""
    last = numbers.index[-1]
    sums = _add_up(numbers.loc[:, numbers.loc[last] >= numbers.max()], numbers.index == last)
    own_words = [
        column.labels[-1]
        for column in columns
        if column.tally[column.codes[-1]] == 1 and column.words[column.codes[-1]]
    ]
    has_gap = numbers.loc[last].isna().any()
    row = f"Row {last} ({listed(grid.row_text(last))})"
    if (own_words or has_gap) and sums.sum() >= (2 if has_gap or len(numbers) > 4 else 3):
        raise DataError(
            f"{row} looks like a row of totals: in {listed(sums.index[sums])} it holds the sum of the cells above. "
            + _remedy([last])
        )
    if sums.sum() >= 3 or any(map(SUMMARY.fullmatch, own_words)):
        warnings.warn(f"{row} was read as data. If it sums up the others, pass skip_rows=[{last}].", stacklevel=5)


def _add_up(numbers: pd.DataFrame, marked: np.ndarray) -> pd.Series:
    """For each column, whether every marked row is the sum of the block above it or of all unmarked rows."""
    totals, parts = numbers[marked], numbers[~marked]
    blocks = parts.groupby(np.cumsum(marked)[~marked]).sum().reindex(range(len(totals)))
    agrees = np.isclose(totals, blocks, rtol=1e-3) | np.isclose(totals, parts.sum(), rtol=1e-3)
    return (parts.abs().gt(0).sum() > 1) & agrees.all(axis=0)


def _remedy(rows: pd.Index | list[int]) -> str:
    return f"Totals are not observations: delete them, or pass skip_rows=[{listed(rows, 50)}]."
