"""Read the students' IDs from a class list, exactly as the students know them."""

import argparse
import re
import sys
import warnings
from typing import Any
from zipfile import is_zipfile

import pandas as pd

from ..arrays import as_list
from ..errors import DataError, listed
from ..tables.files.advice import FileError, FileWarning, UnknownColumn
from ..tables.reading import read_table
from .cell_formats import ids_as_shown
from .ids import normalised

READING_OPTIONS: dict[str, dict[str, Any]] = {
    "sheet": {"help": "the sheet of an xlsx roster, by name"},
    "encoding": {"default": "utf-8", "help": "a CSV roster's encoding; Excel's plain \"CSV\" is often cp1252"},
    "separator": {"help": "the character between a CSV roster's columns, if it is not found"},
    "header_row": {"type": int, "metavar": "ROW", "help": "the row of column names, counting from 1"},
    "skip_rows": {"type": int, "metavar": "ROW", "nargs": "+", "default": [], "help": "rows that are not students"},
}
PROTECTED = re.compile(r"""^="(.*)"$|^'(\d+)$""")  # how exports keep a spreadsheet from dropping zeros
# An ID that was reformatted as a number (1.2E+11, 12345.0, 12,345), or replaced by an error (#REF!, #N/A, ####).
DAMAGED = re.compile(r"\d+([.,]\d+)?[Ee]\+\d+|\d+[.,]0+|\d{1,3}(,\d{3})+|#\D*|#DIV/0!")


def add_roster_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the roster")
    group.add_argument("--column", default="id", help="the column of student IDs (default: id)")
    for name, settings in READING_OPTIONS.items():
        group.add_argument(_flag(name), **settings)


def read_roster(options: argparse.Namespace) -> list[str]:
    """The IDs in `options.roster`, read by the options that `add_roster_options` declares."""
    ids = _read_column(options)
    if ids.empty:
        raise DataError("The roster lists no students.")
    if ids.isna().any():
        raise DataError(
            f"Student {ids.isna().argmax() + 1} of the roster has no {options.column!r}. "
            "Fill it in, or leave that row out with --skip-rows."
        )
    if is_zipfile(workbook := options.roster.expanduser()):
        shown = ids_as_shown(workbook, options.sheet, options.column)
        ids = ids.map(lambda stored: shown.get(stored, stored))
    ids = ids.str.replace(PROTECTED, r"\1\2", regex=True)
    if damaged := [student for student in ids if DAMAGED.fullmatch(student) or not student.isprintable()]:
        raise DataError(
            f"The roster has {listed(damaged)}, which a program seems to have altered. "
            "Export it again with the IDs as text, so that no zero or digit is lost."
        )
    if repeats := list(ids[ids.map(normalised).duplicated()]):
        raise DataError(f"The roster lists {listed(repeats)} more than once, and those students would share data.")
    if ids.str.fullmatch(r"[1-9]\d*").all() and ids.str.len().nunique() > 1:
        print(f"Note: the IDs differ in length. Check that {min(ids, key=len)} has lost no zeros.", file=sys.stderr)
    return list(ids)


def _read_column(options: argparse.Namespace) -> pd.Series:
    reading = {name: getattr(options, name) for name in READING_OPTIONS}
    with warnings.catch_warnings(record=True, action="always", category=FileWarning) as caught:
        try:
            table = read_table(options.roster, columns=[options.column], text=[options.column], **reading)
        except UnknownColumn as error:
            raise DataError(f"{error.problem} Name the column of IDs with --column.") from None
        except FileError as error:
            raise DataError(error.worded(_as_option)) from None
    for warning in caught:
        if isinstance(warning.message, FileWarning):
            print(f"Note: {warning.message.worded(_as_option)}", file=sys.stderr)
    return table.iloc[:, 0]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _as_option(name: str, value: Any) -> str | None:
    """A remedy of the reader's as an option of the command, or None if it has no such option."""
    if name not in READING_OPTIONS:
        return None
    words = [word if re.fullmatch(r"[\w-]+", word) else f'"{word}"' for word in map(str, as_list(value))]
    return " ".join(["add", _flag(name), *words])
