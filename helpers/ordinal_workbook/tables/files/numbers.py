"""How people write numbers: 1234.5, 1,234.5, 1.234,5, 1 234,5 and 1'234.5."""

import math
import re

MARKS = (".", ",")
# Typeset minus signs, spaces and apostrophes, and the full-width forms that East Asian keyboards type.
TO_ASCII = str.maketrans("−–\u2009\u202f’", "--  '") | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
THOUSANDS = {".": r"[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}", ",": r"[1-9]\d{0,2}(?:[. ']\d{3})+"}


def _pattern(decimal: str) -> re.Pattern[str]:
    plain = rf"(?:\d+(?:[{decimal}]\d+|\.)?|[{decimal}]\d+)(?:e[+-]?\d+)?"
    grouped = rf"(?:{THOUSANDS[decimal]})(?:[{decimal}]\d+)?"
    return re.compile(rf"[+-]?(?:{plain}|{grouped}|inf(?:inity)?)", re.ASCII | re.IGNORECASE)


PATTERNS = {mark: _pattern(mark) for mark in MARKS}


def as_number(cell: str, decimal: str) -> float:
    """The cell's value if `decimal` is its decimal mark, or NaN if it is then no number."""
    if not cell.isascii():
        cell = cell.translate(TO_ASCII)
    return float(cell.translate(TO_PLAIN[decimal])) if PATTERNS[decimal].fullmatch(cell) else math.nan


def possible_marks(cell: str) -> list[str]:
    """The decimal marks under which the cell is a number: one for 1.5, both for 15 and for 1.500, none for a word."""
    return [mark for mark in MARKS if not math.isnan(as_number(cell, mark))]


def is_number(cell: str) -> bool:
    return bool(possible_marks(cell))
