"""Walk through delimited text row by row, and work out which character separates its cells."""

import csv
from collections import Counter
from collections.abc import Iterator
from io import BytesIO

from ...errors import DataError
from .. import limits
from .grid import check_size, tidy
from .header import SAMPLE_ROWS, Rows
from .numbers import is_number
from .options import Options

SEPARATORS = ("\t", ";", "|", ",")  # a comma comes last in a tie, since it also occurs in numbers and names
NO_SEPARATOR = "\x1f"
UNCLOSED_QUOTE = 'Row {} opens a quotation mark (") that is not closed where its cell ends. Close it or remove it.'


def records(stream: BytesIO, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and cells. The stream is left at the end of the last row taken."""
    number = 0
    reader = csv.reader(_lines(stream), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, record in enumerate(reader, 1):
            yield number, record
    except csv.Error:
        raise DataError(UNCLOSED_QUOTE.format(number + 1)) from None


def _lines(stream: BytesIO) -> Iterator[str]:
    while line := stream.readline(limits.MOST_LINE_BYTES + 1):
        if len(line) > limits.MOST_LINE_BYTES:
            raise DataError(f"A line passes the limit of {limits.MOST_LINE_BYTES:,} bytes. Save the table as CSV.")
        yield line.decode()


def first_rows(content: bytes, separator: str, options: Options) -> Rows:
    rows = {}
    for number, record in records(BytesIO(content), separator):
        check_size(number, len(record), limits.MOST_TEXT_CELLS)
        if number not in options.skip_rows and any(row := [tidy(cell) for cell in record]):
            rows[number] = row
        if len(rows) >= SAMPLE_ROWS and number >= (options.header_row or 0):
            break
    return rows


def find_separator(content: bytes, options: Options) -> str:
    """The separator that splits the most rows into equally many cells."""
    scores = {NO_SEPARATOR: 0}
    for separator in SEPARATORS:
        if separator.encode() in content:
            scores[separator] = _rows_in_step(first_rows(content, separator, options), separator)
    return max(scores, key=scores.__getitem__)


def _rows_in_step(rows: Rows, separator: str) -> int:
    """How many rows have the commonest width, or 0 if this is a single column with the separator in some cells."""
    split = [number for number, row in rows.items() if len(row) > 1]
    if not split:
        return 0
    block_end = next(number for number in range(split[0], max(rows) + 2) if number not in rows)
    unsplit = sum(len(rows[number]) == 1 for number in range(split[0], block_end))
    first, *rest = rows.values()
    if len(first) == 1 and (unsplit >= len(split) or all(is_number(separator.join(row)) for row in rest)):
        return 0
    return max(Counter(len(rows[number]) for number in split).values())
