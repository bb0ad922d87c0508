"""Split text into a grid of cells: CSV, TSV, or cells pasted from a spreadsheet."""

import re
import warnings
from io import BytesIO
from itertools import islice

import numpy as np
import pandas as pd

from ...errors import DataError
from .. import limits
from .grid import Grid, check_size, text_column
from .header import SAMPLE_ROWS, find_header
from .numbers import possible_marks
from .options import Options
from .records import UNCLOSED_QUOTE, find_separator, first_rows, records

EXCEL_HINT = re.compile(r'"?sep=([ -~\t])"?[,;\t]*(?=\n)', re.IGNORECASE)
CODE_FENCE = re.compile(r"\s*```\w*(?=\n)")
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][+-]?\d+)?")


def text_grid(text: str, options: Options) -> Grid:
    """Find the separator and the header in the first rows, then leave the long work to pandas."""
    separator = options.separator
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if fence := CODE_FENCE.match(text):
        text = text[fence.end() :].rstrip().removesuffix("```")
    if hint := EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1]
    content = text.encode(errors="backslashreplace")
    return _Splitter(content, separator or find_separator(content, options), options).grid()


class _Splitter:
    def __init__(self, content: bytes, separator: str, options: Options) -> None:
        self.content, self.separator, self.options = content, separator, options
        self.lines = content.count(b"\n") + (not content.endswith(b"\n"))
        sample = first_rows(content, separator, options)
        self.header_row = find_header(sample, options.header_row)
        self.header = sample[self.header_row]
        below = [row for number, row in sample.items() if number > self.header_row]
        if _numbered_by_r(self.header, below):
            self.header = ["", *self.header]
        self.width = max(map(len, [self.header, *below]))
        self.plain = self._plain_columns(below) if len(below) > SAMPLE_ROWS / 2 else {}
        proved = set().union(*self.plain.values())
        if len(proved) > 1 or separator in proved or options.decimal not in (None, *proved):
            self.plain, proved = {}, set()
        self.decimal = min(proved, default=None)

    def grid(self) -> Grid:
        widths = None
        try:
            cells = self._cells(self.width)
        except pd.errors.ParserError:  # a later row is wider than those sampled, or a quotation mark is never closed
            widths = self._widths()
            try:
                cells = self._cells(max(self.width, widths.max()))
            except pd.errors.ParserError:
                raise DataError(UNCLOSED_QUOTE.format(widths.index[-1])) from None
        # pandas pads short rows in silence. Counting cells is slow, so it is done only where rows may differ.
        last = cells[len(self.header) - 1]
        if widths is None and (self.width > len(self.header) or (last.eq("") | last.isna()).any()):
            widths = self._widths()
        if self.header_row + len(cells) < self.lines:
            self._check_line_breaks()
        return Grid(self.header, self.header_row, cells, self.separator, self.decimal, widths)

    def _plain_columns(self, rows: list[list[str]]) -> dict[int, set[str]]:
        """The columns that start with nothing but plain numbers, and the decimal marks that each one proves."""
        plain = {}
        for position, name in enumerate(self.header):
            cells = {row[position] for row in rows if position < len(row)} - self.options.missing
            if cells and not self.options.keeps_as_text(name) and all(map(PLAIN_NUMBER.fullmatch, cells)):
                plain[position] = {marks[0] for marks in map(possible_marks, cells) if len(marks) == 1}
        return plain

    def _cells(self, width: int) -> pd.DataFrame:
        """Let pandas convert the plain columns, and read again as text any that did not stay plain to the end."""
        check_size(self.lines, width, limits.MOST_TEXT_CELLS)
        cells = self._parse(width, list(self.plain))
        kinds = {at: "if" if marks or self.separator == "," else "i" for at, marks in self.plain.items()}
        numeric = [at for at in self.plain if cells[at].dtype.kind in kinds[at]]
        if len(numeric) < len(self.plain):
            cells = self._parse(width, numeric)
        return pd.DataFrame({at: cells[at] if at in numeric else text_column(cells[at]) for at in cells}, copy=False)

    def _parse(self, width: int, numeric: list[int]) -> pd.DataFrame:
        stream = BytesIO(self.content)
        list(islice(records(stream, self.separator), self.header_row))
        skipped = [number - self.header_row - 1 for number in self.options.skip_rows if number > self.header_row]
        cells = pd.read_csv(
            stream,
            sep=self.separator,
            names=range(width),
            dtype={position: object for position in range(width) if position not in numeric},
            keep_default_na=False,
            na_values=dict.fromkeys(numeric, list(self.options.missing)),
            decimal=self.decimal or ".",
            skiprows=skipped or None,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
        kept = np.setdiff1d(np.arange(len(cells) + len(skipped)), skipped, assume_unique=True)
        return cells.set_axis(self.header_row + 1 + kept[: len(cells)])

    def _widths(self) -> pd.Series:
        widths = [len(record) for _, record in records(BytesIO(self.content), self.separator)]
        return pd.Series(widths, index=np.arange(len(widths)) + 1)

    def _check_line_breaks(self) -> None:
        """A stray quotation mark swallows the rows down to the next one, and leaves them in a single cell."""
        in_a_row = max(self.width - 1, 1)
        suspects = {
            number: cell.count(self.separator)
            for number, record in records(BytesIO(self.content), self.separator)
            for cell in record
            if "\n" in cell and cell.count(self.separator) >= in_a_row
        }
        if suspects:
            for _ in records(BytesIO(self.content), self.separator, strict=True):
                pass  # a strict reading refuses a quotation that ends in mid-cell
        if whole_rows := [number for number, separators in suspects.items() if separators % in_a_row == 0]:
            warnings.warn(
                f"A quoted cell in row {whole_rows[0]} runs over several lines that look like rows of the table. "
                'If they are rows, remove the quotation marks (") around them.',
                stacklevel=5,
            )


def _numbered_by_r(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table starts each row with its number, and gives that column no cell in the header."""
    numbered = all(len(row) == len(header) + 1 and row[0] == str(number) for number, row in enumerate(rows, 1))
    return numbered and any(row[-1] for row in rows)
