"""A column of text, and whether it is meant to hold numbers or labels."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from .grid import column_letters
from .numbers import MARKS, as_number
from .options import Options

SCALE_POINT = re.compile(
    r"""none | never
    | ([<>≤≥]=? | (more|less|fewer)\ than | under | over | at\ least | up\ to) \ * \d+
    | \d+ \ * (\+ | ([-–]|to) \ * \d+ | (or|and) \ [a-z]+ | [-–=:(] \ * [^\W\d].*)""",
    re.IGNORECASE | re.VERBOSE,
)
MOST_SCALE_POINTS = 12
IDENTIFIER = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its first digits or its last


class Column:
    """Each array has one entry for each distinct label, in order of appearance. `codes` maps rows to labels."""

    def __init__(self, name: str, position: int, cells: pd.Series, options: Options) -> None:
        self.name, self.position, self.rows = name, position, cells.index
        self.codes, used = pd.factorize(cells.cat.codes.to_numpy())
        self.labels = cells.cat.categories.to_numpy()[used]
        self.tally = np.bincount(self.codes)
        self.verbatim = options.keeps_as_text(name)
        missing = {""} if self.verbatim else options.missing
        self.present = np.array([label not in missing for label in self.labels])
        bare = [label.removesuffix("%").rstrip() for label in self.labels]
        self.readings = {
            mark: np.where(self.present, [as_number(label, mark) for label in bare], np.nan) for mark in MARKS
        }
        self.numbers = ~(np.isnan(self.readings["."]) & np.isnan(self.readings[","]))
        self.words = self.present & ~self.numbers

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is meant to hold numbers, whatever slips there are in it."""
        numbers, words = self.labels[self.numbers], self.labels[self.words]
        mostly_numbers = self.tally[self.numbers].sum() >= self.tally[self.words].sum()
        # A stand-in for "no value", such as a dash or "not measured", may fill most of a column of numbers.
        stand_in = len(words) == 1 and len(numbers) > (MOST_SCALE_POINTS if any(map(str.isalpha, words[0])) else 0)
        if self.verbatim or not (mostly_numbers or stand_in):
            return False
        if all(map(str.isdigit, numbers)) and any(map(IDENTIFIER.fullmatch, numbers)):
            return False
        whole = all(value.is_integer() for value in self.readings["."][self.numbers])
        if not self.words.any() or len(numbers) > MOST_SCALE_POINTS or not whole:
            return True
        # A few whole numbers and some words make a scale, unless a word is rare enough to be a slip.
        recurs = (self.tally > 2) & np.array([any(map(str.isalpha, label)) for label in self.labels])
        return bool((self.odd_words & ~recurs).any())

    @cached_property
    def odd_words(self) -> np.ndarray:
        """The words other than those, like 3+ and <5, that are plainly points on a scale of numbers."""
        return self.words & np.array([not SCALE_POINT.fullmatch(label) for label in self.labels])

    def only_with(self, mark: str) -> np.ndarray:
        """The labels that are numbers with this decimal mark and not with the other."""
        return self.numbers & np.isnan(self.readings["," if mark == "." else "."])

    def first(self, among: np.ndarray) -> tuple[int, str]:
        """The row and the text of the first cell whose label is among these."""
        code = among.argmax()
        return self.rows[(self.codes == code).argmax()], self.labels[code]

    def describe(self, among: np.ndarray) -> str:
        """That cell, as the start of a message."""
        row, label = self.first(among)
        return f"Column {self.name!r} has {label!r} in row {row} (cell {column_letters(self.position)}{row})"
