"""Trim a grid to the table itself, and check that its rows and names line up."""

import re
import warnings
from dataclasses import replace

import pandas as pd

from ...errors import DataError, listed
from .grid import Grid, column_letters, is_text
from .numbers import is_number

NOTE_HEADING = re.compile(r"(data )?(source|note|quelle|fuente|nota)s?\s*[:.]|[*†‡]+ ?[a-z]+ ", re.IGNORECASE)
MOST_NOTES = 100


def table_within(grid: Grid) -> tuple[Grid, dict[int, str]]:
    """The grid without blank rows and footnotes, and the name of each column in use, by position."""
    if grid.cells.empty or not (filled := grid.filled()).any(axis=None):
        raise DataError(
            f"There are no rows of data under the column names in row {grid.header_row} ({listed(grid.header)}). "
            "Save or copy the whole table."
        )
    filled = filled[filled.any(axis="columns")]
    if notes := _footnotes(grid, filled):
        warnings.warn(
            f"The text from row {notes[0]} down ({grid.row_text(notes[0])[0]!r}) was skipped as a footnote.",
            stacklevel=3,
        )
        filled = filled.drop(notes)
    if len(filled) < len(grid.cells):
        grid = replace(grid, cells=grid.cells.loc[filled.index])
    _check_widths(grid, filled)
    names = _names(grid, filled)
    _check_second_header(grid)
    return grid, names


def _footnotes(grid: Grid, filled: pd.DataFrame) -> list[int]:
    """The last rows, for as long as they hold a remark in place of a row of values."""
    notes: list[int] = []
    named = sum(map(bool, grid.header))
    for row in filled.index[:0:-1][:MOST_NOTES]:
        first, *others = grid.row_text(row)
        column = grid.cells[filled.loc[row].idxmax()]
        if not is_text(column) or is_number(first) or column.eq(first).sum() > 1:
            break
        stands_apart = row - 1 not in filled.index
        is_prose = " " in first and not any(map(is_number, others))
        is_short = 1 + len(others) < named and (is_prose and not others or stands_apart and (is_prose or not others))
        if not (NOTE_HEADING.match(first) or is_short):
            break
        notes.insert(0, row)
    return notes


def _check_widths(grid: Grid, filled: pd.DataFrame) -> None:
    """A separator too few or too many moves the rest of a row into the wrong columns."""
    if grid.widths is None:
        return
    widths = grid.widths.loc[filled.index]
    needed = max(position for position, name in enumerate(grid.header) if name) + 1
    overflows = (widths > len(grid.header)) & filled.iloc[:, needed:].any(axis="columns")
    if (ragged := (widths < needed) | overflows).any():
        row = ragged.idxmax()
        raise DataError(
            f"Row {row} ({listed(grid.row_text(row))}) has the wrong number of cells: {widths[row]}, where row "
            f"{grid.header_row} names {needed} columns. Give it one for each, with quotation marks around any that "
            f"holds {grid.separator!r}, or pass skip_rows=[{row}]. If the names are elsewhere, pass header_row=."
        )


def _names(grid: Grid, filled: pd.DataFrame) -> dict[int, str]:
    positions: dict[str, int] = {}
    for position, written in enumerate(grid.header):
        name = " ".join(written.split("\n")) or f"Unnamed: {position}"
        if not written and not filled[position].any():
            continue
        cell = f"{column_letters(position)}{grid.header_row}"
        if name in positions:
            raise DataError(
                f"Two columns are called {name!r} in row {grid.header_row} (cells {column_letters(positions[name])}"
                f"{grid.header_row} and {cell}). Rename one, or pass header_row= if the names are in another row."
            )
        if not written and positions:  # pandas, R and cross-tabulations leave the first column unnamed by design
            warnings.warn(f"Cell {cell} is blank, so the column under it is called {name!r}.", stacklevel=4)
        positions[name] = position
    return {position: name for name, position in positions.items()}


def _check_second_header(grid: Grid) -> None:
    names = {position: name for position, name in enumerate(grid.header) if name}
    if len(names) > 1 and not all(map(is_number, names.values())) and all(is_text(grid.cells[at]) for at in names):
        repeats = pd.concat([grid.cells[at] == name for at, name in names.items()], axis="columns").all(axis="columns")
        if repeats.any():
            row = repeats.idxmax()
            raise DataError(
                f"Row {row} repeats the column names ({listed(names.values())}), as where two tables were joined. "
                f"Delete it, or pass skip_rows=[{row}] to read them as one."
            )
