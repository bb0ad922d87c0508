"""What the caller of `read_table` has said about the file."""

from dataclasses import dataclass
from numbers import Integral

from ...errors import DataError
from ..levels import label_key
from .numbers import MARKS


@dataclass(frozen=True)
class Options:
    sheet: str | None
    separator: str | None
    decimal: str | None
    header_row: int | None
    skip_rows: frozenset[int]
    missing: frozenset[str]
    text: frozenset[str]

    def __post_init__(self) -> None:
        if self.decimal not in (None, *MARKS):
            raise DataError(f'decimal must be "." or ",", not {self.decimal!r}.')
        if self.separator not in (None, "\t", *map(chr, range(32, 127))) or self.separator == '"':
            raise DataError(f'separator must be one character, such as ";" or "\\t", not {self.separator!r}.')
        for row in self.skip_rows | ({self.header_row} - {None}):
            if not isinstance(row, Integral) or row < 1:
                raise DataError(f"header_row and skip_rows take row numbers that count from 1, not {row!r}.")

    def keeps_as_text(self, column: str) -> bool:
        return label_key(column) in map(label_key, self.text)
