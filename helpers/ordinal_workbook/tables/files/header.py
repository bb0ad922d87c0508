"""Find the row of column names among the titles and export details that may stand above it."""

import warnings
from collections import Counter
from itertools import pairwise

from ...errors import DataError, listed
from .grid import MISSING
from .numbers import as_number, is_number

SAMPLE_ROWS = 1_000

Rows = dict[int, list[str]]  # tidy cells, by row number; blank rows are left out


def find_header(rows: Rows, header_row: int | None) -> int:
    """The number of the header's row, given the first rows of a file. A row that the caller names is trusted."""
    if not rows:
        raise DataError("The file is empty. Save or copy the table again, with its column names in the first row.")
    if header_row is not None:
        if header_row not in rows:
            raise DataError(f"header_row={header_row!r} is not a row with text in it. Rows count from 1.")
        return header_row

    found = _first_full_row(rows)
    above = max((number for number in rows if number < found), default=None)
    if _is_data(found, rows):
        if above is None or len(_filled(rows[above])) < 2 or _is_data(above, rows):
            raise DataError(
                f"Row {found} ({listed(rows[found])}) looks like data, so the columns have no names. "
                f"Add a row of names above it, or pass header_row={found} if these are the names."
            )
        return above
    if _may_be_a_title(found, rows):
        warnings.warn(
            f"Row {found} was taken as the column's name. If it is a title, and {listed(rows[found + 1])} is the name, "
            f"pass header_row={found + 1}.",
            stacklevel=4,
        )
    most_in_a_title = 1 if above == found - 1 else max(len(_filled(rows[found])) - 1, 1)
    if above is not None and len(_filled(rows[above])) > most_in_a_title:
        warnings.warn(
            f"Row {above} ({listed(filter(None, rows[above]))}) was skipped as a title, and row {found} names the "
            "columns. Pass header_row= to choose another.",
            stacklevel=4,
        )
    return found


def _may_be_a_title(number: int, rows: Rows) -> bool:
    """In a lone column of labels, a first one that never recurs may be either a rare label or the real name."""
    if any(_filled(row) != {0} for row in rows.values()) or number + 1 not in rows:
        return False
    labels = Counter(_below(number, 0, rows))
    once = [label for label, count in labels.items() if count == 1]
    return once[:1] == rows[number + 1][:1] and not is_number(once[0]) and len(once) < labels.total() / 4


def _filled(row: list[str]) -> set[int]:
    return {position for position, cell in enumerate(row) if cell}


def _first_full_row(rows: Rows) -> int:
    """The first row with text over each column that is mostly in use. A table of counts may leave its corner blank."""
    filled = {number: _filled(row) for number, row in rows.items()}
    widest = max(map(len, filled.values()))
    wide = [positions for positions in filled.values() if len(positions) > widest / 2]
    uses = Counter(position for positions in wide for position in positions)
    needed = sorted(position for position, count in uses.items() if count > len(wide) / 2)
    full = [number for number, positions in filled.items() if positions.issuperset(needed[1:] or needed)] or list(rows)
    # In a narrow table a title is a full row too. It stands apart, above a row of words that never recur.
    if len(full) > 1 and full[0] + 1 not in rows and full[1] + 1 in rows:
        cells = [(at, cell) for at, cell in enumerate(rows[full[1]]) if cell]
        if not any(is_number(cell) or cell in _below(full[1], at, rows) for at, cell in cells):
            return full[1]
    return full[0]


def _below(number: int, position: int, rows: Rows) -> list[str]:
    return [row[position] for later, row in rows.items() if later > number and position < len(row)]


def _is_data(number: int, rows: Rows) -> bool:
    """Whether a row looks like the rows under it. Numbers that run in order, as in film,1,2,3,4,5, are names."""
    row = rows[number]
    words = {at: cell for at, cell in enumerate(row) if cell not in MISSING and not is_number(cell)}
    if any(_mostly_numbers(_below(number, at, rows)) for at in words):
        return False
    values = [as_number(cell.replace(",", "."), ".") for cell in row if is_number(cell)]
    words_recur = all(cell in _below(number, at, rows) for at, cell in words.items())
    if not values:
        return words_recur
    steps = {after - before for before, after in pairwise(values)}
    if words_recur:
        return bool(words) or len(values) < 3 or steps not in ({1}, {-1})
    return not (steps == {1} or len(values) > 2 and (min(steps) > 0 or max(steps) < 0))


def _mostly_numbers(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell not in MISSING]
    return sum(map(is_number, present)) > len(present) / 2
