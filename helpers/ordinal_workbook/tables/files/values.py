"""Turn columns of text into numbers and labels, and refuse a cell whose meaning is in doubt."""

import re
import unicodedata
import warnings

import numpy as np
import pandas as pd

from ...errors import DataError, listed
from ..levels import label_key
from ..limits import MOST_LEVELS
from .column import Column
from .grid import Grid, is_text
from .numbers import MARKS, is_number
from .options import Options
from .totals import check_totals

SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-Ý][A-ZÀ-Ý/0_]+[!?]|#{4,}|Err:\d{3}")
TRUTH = {"TRUE": True, "True": True, "true": True, "FALSE": False, "False": False, "false": False}
MARK_NAMES = {".": "decimal point", ",": "decimal comma"}


def typed_table(grid: Grid, names: dict[int, str], options: Options) -> pd.DataFrame:
    if unknown := [name for name in options.text if label_key(name) not in map(label_key, names.values())]:
        raise DataError(f"No column {listed(sorted(unknown))} to read as text among {listed(names.values(), 20)}.")
    table = {name: grid.cells[position] for position, name in names.items()}
    columns = [Column(name, at, grid.cells[at], options) for at, name in names.items() if is_text(grid.cells[at])]
    numeric = [column for column in columns if column.is_numeric]
    marks_in_file = {mark for column in numeric for mark in MARKS if column.only_with(mark).any()}
    marks_in_file.update(grid.decimal or "")
    for column in columns:
        _check_spreadsheet_errors(column)
        if column.is_numeric:
            mark = options.decimal or _decimal_mark(column, marks_in_file, grid.separator)
            table[column.name] = pd.Series(_numbers(column, mark)[column.codes], index=column.rows)
        else:
            table[column.name] = _labels(column)
    frame = pd.DataFrame(table, copy=False)
    check_totals(frame, columns, grid)
    # Units stand in the first row, which then has no number, and no label that a later row shares.
    first_row_differs = all(column.tally[0] == 1 or not column.present[0] or column.is_numeric for column in columns)
    for column in numeric:
        _check_words(column, grid, first_row_differs)
    return frame.reset_index(drop=True)


def _check_spreadsheet_errors(column: Column) -> None:
    errors = column.words & np.array([bool(SPREADSHEET_ERROR.fullmatch(label)) for label in column.labels])
    if errors.any() and not column.verbatim:
        raise DataError(
            f"{column.describe(errors)}, which is a spreadsheet's error and not a value. "
            f"Correct the cell, or pass missing=[{column.first(errors)[1]!r}] to read it as missing."
        )


def _decimal_mark(column: Column, marks_in_file: set[str], separator: str | None) -> str:
    """The mark that the column's own cells prove, or failing that the other columns."""
    doubtful = (column.readings["."] < column.readings[","]) | (column.readings["."] > column.readings[","])
    with_comma = any("," in label for label in column.labels[doubtful])
    # A workbook's stored numbers say nothing about how its author types them.
    if separator is None and with_comma and not column.only_with(",").any():
        raise _ambiguous(column, doubtful)
    proofs = {mark: column.tally[column.only_with(mark)].sum() for mark in MARKS}
    if any(proofs.values()):
        mark = max(proofs, key=proofs.__getitem__)
        if mark == separator:  # in a comma-separated file, "1,3" may also be two boxes ticked
            warnings.warn(
                f"{column.describe(column.only_with(mark))}, which was read with a decimal comma. "
                f"If it is a list, pass text=[{column.name!r}].",
                stacklevel=4,
            )
        return mark
    if len(marks_in_file) == 1:
        return min(marks_in_file)
    # Programs that separate with commas write 1.234 only with a decimal point.
    if with_comma or doubtful.any() and separator in (";", "\t", "|"):
        raise _ambiguous(column, doubtful)
    return "."


def _ambiguous(column: Column, doubtful: np.ndarray) -> DataError:
    point, comma = (column.readings[mark][doubtful][0] for mark in MARKS)
    return DataError(
        f"{column.describe(doubtful)}, which is ambiguous: its mark may be a decimal mark or may separate thousands. "
        f'Pass decimal="." to read it as {point:g}, or decimal="," to read it as {comma:g}.'
    )


def _numbers(column: Column, mark: str) -> np.ndarray:
    values = column.readings[mark]
    if (misfits := column.numbers & np.isnan(values)).any():
        raise DataError(
            f"{column.describe(misfits)}, but the column is read with a {MARK_NAMES[mark]}. "
            "Write all its numbers with one decimal mark, and name that mark if you pass decimal=."
        )
    percent = column.numbers & np.array([label.endswith("%") for label in column.labels])
    if percent.any():
        if (bare := column.numbers & ~percent & (values != 0)).any():
            rarer = min(bare, percent, key=lambda among: column.tally[among].sum())
            raise DataError(
                f"{column.describe(rarer)}, and only some of its numbers have a % sign. Give it to all or none."
            )
        warnings.warn(f"{column.describe(percent)}. Its percentages were read as shares: 50% is 0.5.", stacklevel=4)
        return values / 100
    written_whole = not any(mark in label or "e" in label.lower() for label in column.labels)
    return values.astype(np.int64) if written_whole and np.all(np.abs(values) < 2**53) else values


def _labels(column: Column) -> pd.Series:
    labels = np.where(column.present, column.labels, np.nan)
    if not column.verbatim and all(label in TRUTH for label in labels[column.present]):
        return pd.Series([TRUTH.get(label, np.nan) for label in labels]).take(column.codes).set_axis(column.rows)
    if not column.verbatim and len(labels) <= MOST_LEVELS:
        _warn_of_doubtful_labels(column)
    return pd.Series(labels, dtype="str").take(column.codes).set_axis(column.rows)


def _warn_of_doubtful_labels(column: Column) -> None:
    plain = pd.Index([unicodedata.normalize("NFKC", label).rstrip(".") for label in column.labels])
    if (twins := plain.duplicated(keep=False) & column.present).sum() > 1:
        twins &= plain == plain[twins.argmax()]
        warnings.warn(
            f"{column.describe(twins & (column.tally == column.tally[twins].min()))}. The labels "
            f"{listed(column.labels[twins])} look alike but were kept apart. If they are one, spell them one way.",
            stacklevel=5,
        )
    mostly_numbers = column.tally[column.numbers].sum() >= column.tally[column.words].sum()
    if mostly_numbers and column.odd_words.any():
        warnings.warn(
            f"{column.describe(column.odd_words)} among its numbers, so the whole column was read as labels. "
            f"If that means no value, pass missing=[{column.first(column.odd_words)[1]!r}].",
            stacklevel=5,
        )


def _check_words(column: Column, grid: Grid, first_row_differs: bool) -> None:
    """Refuse a word in a column of numbers, naming the likeliest cause."""
    if not column.words.any():
        return
    words = column.odd_words if column.odd_words.any() else column.words
    row, word = column.first(words)
    cells = grid.row_text(row)
    if row == column.rows[0] and first_row_differs and not any(map(is_number, cells)):
        raise DataError(
            f"{column.describe(words)}, above its numbers. That row ({listed(cells)}) looks like units or a second "
            f"header. Delete it or pass skip_rows=[{row}]; if it holds the column names, pass header_row={row}."
        )
    raise DataError(
        f"{column.describe(words)}, which is not a number like the rest. Correct the cell; or pass "
        f"missing=[{word!r}] if it means no value, text=[{column.name!r}] if the column holds labels, "
        f"or skip_rows=[{row}] if the row is not data."
    )
