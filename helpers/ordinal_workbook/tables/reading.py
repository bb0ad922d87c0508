"""Read a table from a file as people save it. docs/files.md lists the forms, the refusals and the limits."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ..errors import DataError
from . import limits
from .files.delimited import text_grid
from .files.grid import MISSING
from .files.layout import table_within
from .files.options import Options
from .files.values import typed_table
from .files.workbook import workbook_grid

Source = str | PathLike[str] | IO[bytes] | IO[str]

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
NAME_THE_ENCODING = (
    'Name its encoding: encoding="cp1252" for CSV from Excel in Western Europe and the Americas, or encoding="utf-16" '
    'for Excel\'s "Unicode Text". Or save the table as "CSV UTF-8" or xlsx.'
)


def read_table(
    source: Source,
    *,
    encoding: str = "utf-8",
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    skip_rows: Iterable[int] = (),
    missing: Iterable[object] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx table from a path or an open file. Where it is ambiguous, say where and what to pass.

    `sheet`, `separator`, `decimal` and `header_row` are worked out from the file unless given. Rows count from 1, as
    in a spreadsheet. `missing` adds to the spellings of "no value", and `text` names columns to keep as written.
    """
    spellings = MISSING | set(map(str, _as_set(missing)))
    options = Options(sheet, separator, decimal, header_row, _as_set(skip_rows), spellings, _as_set(text))
    try:
        content = _content(source)
        if isinstance(content, bytes) and content.startswith(ZIP_SIGNATURE):
            grid = workbook_grid(content, options)
        else:
            grid = text_grid(_as_text(content, encoding), options)
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        around = error.object[max(error.start - 12, 0) : error.end + 12]
        raise DataError(f"The file is not {encoding} text: see row {row}, at {around!r}. {NAME_THE_ENCODING}") from None
    grid, names = table_within(grid)
    return typed_table(grid, names, options)


def _as_set(values: Any) -> frozenset[Any]:
    """Accept one value in place of a list of one."""
    return frozenset(values if isinstance(values, Iterable) and not isinstance(values, str) else [values])


def _content(source: Source) -> bytes | str:
    if (
        isinstance(source, str)
        and "\n" in source
        or not (isinstance(source, str | PathLike) or hasattr(source, "read"))
    ):
        raise DataError("read_table takes a path or an open file. Wrap text in io.StringIO, and bytes in io.BytesIO.")
    if not isinstance(source, str | PathLike):
        content = source.read(limits.MOST_FILE_BYTES + 1)
        _check_size(len(content))
        return content
    path = Path(source).expanduser()
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            return _content(file)
    except OSError as error:
        raise DataError(
            f"Cannot read {str(source)!r}: {error.strerror}. Give the path of a file, in full or from {Path.cwd()}."
        ) from None


def _check_size(size: int) -> None:
    if size > limits.MOST_FILE_BYTES:
        raise DataError(
            f"The file is larger than the limit of {limits.MOST_FILE_BYTES // 10**6:,} MB. "
            "Save only the columns that you need, or one row for each pattern with a column of counts."
        )


def _as_text(content: bytes | str, encoding: str) -> str:
    if isinstance(content, bytes):
        if content.startswith(OLD_EXCEL_SIGNATURE):
            raise DataError("This is an old .xls workbook, or one with a password. Save it as plain xlsx or as CSV.")
        try:
            content = content.decode(encoding)
        except LookupError:
            raise DataError(f"There is no encoding called {encoding!r}. {NAME_THE_ENCODING}") from None
    if (position := content.find("\0")) >= 0:
        row = content.count("\n", 0, position) + 1
        raise DataError(
            f"Row {row} holds a NUL character, so the file is not plain {encoding} text. {NAME_THE_ENCODING}"
        )
    return content
