"""The analysis on the page, the ones before it, and its copy on disk."""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...errors import DataError
from ...tables.files.cells import Rows
from ...tables.files.table import Table
from ..analysis import Analysis, example
from ..choices import among
from ..saving import analyses_folder, load_analysis, safe_name, save_analysis
from ..source import Source

FIRST_EXAMPLE = "mice"
AUTOSAVED = " (autosaved)"


class Autosave(NamedTuple):
    """A file that may be written over, by an analysis of a table that still has these columns."""

    file: Path
    outcome_columns: list[str]


class Step(NamedTuple):
    """An earlier analysis, and the files that were its own."""

    analysis: Analysis
    autosaves: dict[str, Autosave]


class Session:
    """`table` is the source as it was last read, or None. `notes` are the reader's warnings, or its refusal.

    `choices` are those in force. An edit starts from `analysis.choices`, which also holds the rest.
    """

    def __init__(self) -> None:
        self.analysis = example(FIRST_EXAMPLE)
        self.history: list[Step] = []
        self._saved = self.analysis
        self._autosaves: dict[str, Autosave] = {}  # by the title of the table
        self.read()

    def read(self) -> None:
        self.table: Table | None = None
        self.notes: list[Exception] = []
        self.first_rows: Rows = {}
        if self.analysis.source.place:
            self._read(self.analysis.source)
        self.frame = self.table.frame if self.table else pd.DataFrame()
        faulty: list[str] = list(self.table.faults) if self.table else []  # numbers, once a cell is mended
        self.numbers = [name for name, dtype in self.frame.dtypes.items() if dtype.kind in "if" or name in faulty]
        self.choices = self.analysis.in_force(self.frame)

    def _read(self, source: Source) -> None:
        try:
            self.table, notes = source.read()
            self.notes += notes
            self.first_rows = self.table.first_rows
        except DataError as refusal:
            self.notes.append(refusal)
            with suppress(DataError):
                self.first_rows = source.open().rows

    def edit(self, analysis: Analysis) -> None:
        if analysis != self.analysis:
            self.history.append(Step(self.analysis, self._autosaves))
            self._show(analysis)

    def undo(self) -> None:
        analysis, self._autosaves = self.history.pop()
        self._show(analysis)

    def _show(self, analysis: Analysis) -> None:
        is_new_source = analysis.source != self.analysis.source
        self.analysis = analysis
        if is_new_source:
            self.read()
        else:
            self.choices = analysis.in_force(self.frame)

    def choose(self, **changes: Any) -> None:
        self.edit(self.analysis.choose(**changes))

    def set(self, field: str, value: Any) -> None:
        self.choose(**{field: value})

    def set_entry(self, field: str, key: Any, value: Any) -> None:
        """Change one entry of a choice such as `units`. None removes it."""
        entries = {**getattr(self.analysis.choices, field), key: value}
        self.set(field, {name: entry for name, entry in entries.items() if entry is not None})

    def tick(self, field: str, option: Any, on: bool) -> None:
        """Add to a choice such as `predictors`, or take from it under any spelling."""
        ticked = getattr(self.analysis.choices, field)
        if on:
            self.set(field, [*ticked, option])
        else:
            self.set(field, [item for item in ticked if item not in among([option], ticked)])

    def set_source(self, **changes: Any) -> None:
        self.edit(replace(self.analysis, source=replace(self.analysis.source, **changes)))

    def start_afresh(self, analysis: Analysis) -> None:
        """Begin another analysis, which must not be saved over those of other tables."""
        self.edit(analysis)
        title = _title(analysis.source)
        self._autosaves = {title: self._autosaves[title]} if title in self._autosaves else {}

    def open(self, file: Path) -> None:
        self._saved = load_analysis(file)
        self.edit(self._saved)
        self._autosaves = {}
        if file.stem.endswith(AUTOSAVED):
            self._claim(file)
        if file.parent == analyses_folder():
            with suppress(OSError):
                file.touch()  # the newest file is the one that is opened next time

    def autosave(self) -> None:
        """Each table has a file of its own, so a look at another loses nothing."""
        if self.analysis == self._saved or not self.table:
            return
        file = self._own_file() or _new_file(self.analysis.source)
        save_analysis(self.analysis, file, overwrite=True)
        self._claim(file)
        self._saved = self.analysis

    def _claim(self, file: Path) -> None:
        columns = [column for column in self.choices.outcome_columns if column in self.frame]
        self._autosaves[_title(self.analysis.source)] = Autosave(file, columns)

    def _own_file(self) -> Path | None:
        last = self._autosaves.get(_title(self.analysis.source))
        if last and all(column in self.frame for column in last.outcome_columns):
            return last.file
        return None


def _title(source: Source) -> str:
    """An example is not the user's own table of the same name."""
    return f"{source.place} example" if source.kind == "example" else source.name


def _new_file(source: Source) -> Path:
    """A name that is free. An example has only one."""
    stem = safe_name(_title(source))
    file = analyses_folder() / f"{stem}{AUTOSAVED}.json"
    numbers = count(2)
    while file.exists() and source.kind != "example":
        file = file.with_name(f"{stem} {next(numbers)}{AUTOSAVED}.json")
    return file


def saved_analyses() -> list[Path]:
    """The latest first."""
    return sorted(analyses_folder().glob("*.json"), key=lambda file: file.stat().st_mtime_ns, reverse=True)
