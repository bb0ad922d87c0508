"""Read a table from a file as people save it. docs/files.md lists the forms, the refusals and the limits."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from os import PathLike, fstat
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ..arrays import as_list
from ..errors import warn
from .files.advice import FileError, Remedy
from .files.cells import SHEET_SEPARATOR
from .files.delimited import TextFile
from .files.options import Options, check_bytes
from .files.table import Table
from .files.workbook import sheet_as_text

Source = str | PathLike[str] | IO[bytes] | IO[str]

CHUNK_BYTES = 2**16
ZIP_SIGNATURE = b"PK\x03\x04"
OTHER_SIGNATURES = rb"\xd0\xcf\x11\xe0|<stata_dta>|[n-s][\x01\x02]\x01\0|\$FL[23]|\0{12}|HEADER RECORD\*|\x1f\x8b"


def read_table(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    skip_rows: Iterable[int] = (),
    missing: Iterable[object] | Mapping[str, Iterable[object]] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx table. Where the file is ambiguous, a DataError names the cell and says what to pass.

    Args:
        source: A path or an open file.
        columns: The columns to read and check, named in any case. By default, all.
        encoding: Such as "cp1252" for Excel's plain CSV, or "utf-16" for its Unicode Text.
        sheet: The sheet's name. This and the next three are worked out from the file unless given.
        separator: One character, such as ";".
        decimal: "." or ",".
        header_row: The row of column names. Rows count from 1, as in a spreadsheet.
        skip_rows: Rows to leave out, such as units and totals.
        missing: Codes for "no value": a list for every column, or a list for each named column ("*" for all).
        text: Columns to keep as written.

    Example:
        read_table("survey.csv", columns=["age", "Q2"], missing={"Q2": [9]})
    """
    options = Options(encoding, sheet, separator, decimal, header_row, skip_rows, missing, text)
    table = Table(open_file(source, options))
    names = list(table.frame) if columns is None else [table.find(name) for name in as_list(columns)]
    for name in names:
        if name in table.faults:
            raise table.faults[name]
        for note in table.notes.get(name, []):
            warn(note)
    return table.frame[list(dict.fromkeys(names))].reset_index(drop=True)


def open_file(source: Source, options: Options) -> TextFile:
    content = _content(source)
    if isinstance(content, bytes) and content.startswith(ZIP_SIGNATURE):
        return TextFile(sheet_as_text(content, options), options, SHEET_SEPARATOR)
    if isinstance(content, bytes) and re.match(OTHER_SIGNATURES, content):
        raise FileError("Stata, SPSS, SAS, gzip, xls and locked files are not read. Save this as plain xlsx or CSV.")
    with suppress(UnicodeError, LookupError):
        content = content.decode(options.encoding) if isinstance(content, bytes) else content
    if isinstance(content, str) and "\0" not in content:
        return TextFile(content, options)
    problem = f"The file is not {options.encoding} text. Name its encoding, or save it as CSV UTF-8 or xlsx."
    if isinstance(content, str) or b"\0" in content:
        raise FileError(problem, Remedy("encoding", "utf-16", "For Excel's Unicode Text"))
    raise FileError(problem, Remedy("encoding", "cp1252", "For Excel's plain CSV in Western Europe and the Americas"))


def _content(source: Source) -> bytes | str:
    if hasattr(source, "read"):
        chunks: list[Any] = []
        while chunk := source.read(CHUNK_BYTES):  # asking for the limit at once would reserve that much memory
            check_bytes(len(chunks) * CHUNK_BYTES + len(chunk))
            chunks.append(chunk)
        return chunk.join(chunks)
    try:
        with Path(source).expanduser().open("rb") as file:
            check_bytes(fstat(file.fileno()).st_size)
            return _content(file)
    except (OSError, TypeError) as error:
        advice = f"Give a file's path from {Path.cwd()}, or wrap text in io.StringIO and bytes in io.BytesIO."
        raise FileError(f"Cannot read the file: {error!s:.200}. {advice}") from None
