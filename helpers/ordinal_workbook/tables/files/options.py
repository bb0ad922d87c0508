"""What the caller of `read_table` has said about the file, and the limits that hold whatever was said."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from ...arrays import as_list
from ..levels import label_key
from .advice import FileError

MAX_FILE_BYTES = 500_000_000  # also the most that an xlsx file may unpack to
MAX_LINE_BYTES = 1_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_TEXT_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000  # fewer, since a sheet's cells are loaded as Python objects
SAVE_LESS = "Save only the rows and columns that you need, as CSV."
EVERY_COLUMN = "*"


@dataclass
class Options:
    encoding: str = "utf-8"
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    skip_rows: Any = ()
    missing: Any = ()
    text: Any = ()

    def __post_init__(self) -> None:
        self.skip_rows = as_list(self.skip_rows)
        self.text = as_list(self.text)
        by_column = self.missing if isinstance(self.missing, Mapping) else {EVERY_COLUMN: self.missing}
        self.missing = {name: [str(code).strip() for code in as_list(codes)] for name, codes in by_column.items()}
        if self.decimal not in (None, ".", ",") or self.separator not in (None, "\t", *map(chr, range(35, 127)), *" !"):
            raise FileError("The decimal mark must be a point or a comma, and the separator one character, such as ;")
        for row in {*self.skip_rows, self.header_row} - {None}:
            if not isinstance(row, Integral) or row < 1:
                raise FileError(f"{row!r} is not a row number. Rows count from 1, as in a spreadsheet.")

    def keeps_as_text(self, column: str) -> bool:
        return label_key(column) in map(label_key, self.text)

    def missing_codes(self, column: str) -> list[str]:
        names = (EVERY_COLUMN, label_key(column))
        return [code for name, codes in self.missing.items() if label_key(name) in names for code in codes]


def check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FileError(f"The file, once unpacked, is larger than the limit of {MAX_FILE_BYTES:,} bytes. {SAVE_LESS}")


def check_cells(rows: int, columns: int, max_cells: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > max_cells:
        limits = f"the limits are {MAX_COLUMNS:,} columns and {max_cells:,} cells"
        raise FileError(f"The table reaches {rows:,} rows by {columns:,} columns, and {limits}. {SAVE_LESS}")
