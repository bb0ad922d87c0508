"""Part 1 of the form: where the table comes from, and how to read it."""

import re
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd

from ...errors import DataError, listed
from ...tables.files.advice import Advice, Remedy
from ...tables.files.cells import column_letters
from ...tables.files.options import EVERY_COLUMN
from ..analysis import Analysis, example
from ..choices import EXAMPLES
from ..names import short_names
from ..section import caution, folded, table
from ..source import Source
from ..wording import OPTION_LABELS, as_typed
from .controls import Controls
from .session import FIRST_EXAMPLE, Session

KINDS = {"example": "an example", "upload": "an upload", "paste": "pasted cells", "path": "a path"}
HINTS = {
    "missing": "such as -99; age: 999",
    "skip_rows": "such as 2; 40",
    "header_row": "such as 3",
    "text": "such as postcode; site",
    "encoding": "utf-8, cp1252 or utf-16",
    "sheet": "its name",
    "decimal": ". or ,",
    "separator": "one character",
}
ROWS_SHOWN = 6
COLUMNS_SHOWN = 40


def source_part(session: Session, controls: Controls, upload: Any) -> list[Any]:
    source = session.analysis.source
    place = upload
    if source.kind == "example":
        examples = {name: name for name in EXAMPLES}
        place = controls.menu("Example", examples, source.place, lambda name: session.edit(example(name)))
    elif source.kind == "paste":
        place = controls.area("Cells", source.place, lambda text: session.set_source(place=text), "with their names")
    elif source.kind == "path":  # Windows copies a path in quotation marks
        hint = "such as trial.csv, then Enter"
        place = controls.text("Path", source.place, lambda path: session.set_source(place=path.strip(' "')), hint)
    kind = controls.menu("Table from", KINDS, source.kind, partial(_change_kind, session))
    parts = [controls.heading("1. The table.", "CSV, TSV or xlsx."), kind, place, *_status(session, controls)]
    if source.kind != "example":
        fields = [
            controls.text(label, as_typed(source.options.get(name, "")), partial(_enter, session, name), HINTS[name])
            for name, label in OPTION_LABELS.items()
        ]
        is_open = bool(source.options or controls.held("Show reading options"))
        if not source.options:  # an option that is set stays in view
            parts.append(controls.tick("Show reading options", is_open, lambda _: None))
        if is_open:
            parts.append(controls.row("options", *fields))
    return parts


def _change_kind(session: Session, kind: Any) -> None:
    """Go back to the last table of this kind. Choices follow a user from one table of their own to the next."""
    analysis = session.analysis
    earlier = next((step.analysis for step in reversed(session.history) if step.analysis.source.kind == kind), None)
    if kind == "example":
        session.edit(example(FIRST_EXAMPLE))
    elif analysis.source.kind != "example":
        session.set_source(kind=kind, place=earlier.source.place if earlier else "")
    elif earlier:
        session.edit(earlier)
    else:
        session.start_afresh(Analysis(Source(kind)))


def _status(session: Session, controls: Controls) -> list[Any]:
    """What the reader said of the file and of the columns in use, with a button for each remedy."""
    notes = list(session.notes)
    if read := session.table:
        for column in session.choices.columns:
            notes += [read.faults[column]] if column in read.faults else read.notes.get(column, [])
        if read.unmet_codes:
            problem = f"No cell holds {listed(read.unmet_codes)}, which “Missing values” lists."
            notes.append(UserWarning(f"{problem} Separate codes with ; and write one column's code as age: 999."))
    is_refused = any(isinstance(note, DataError) for note in notes)
    parts = [controls.html("preview", _preview(session, is_refused))]
    for number, note in enumerate(notes):
        parts.append(controls.html(f"note {number}", caution(note)))
        buttons = [
            controls.button(_label(remedy), partial(_apply, session, remedy), f"note {number}: ", tooltip=remedy.when)
            for remedy in (note.remedies if isinstance(note, Advice) else [])
        ]
        parts.append(controls.row(f"note {number} remedies", *buttons))
    return parts


def _preview(session: Session, is_refused: bool) -> str:
    """The file's first rows, as a spreadsheet shows them."""
    source, rows = session.analysis.source, session.first_rows
    if not rows:
        return ""
    corner = {number: row[:COLUMNS_SHOWN] for number, row in islice(rows.items(), ROWS_SHOWN)}
    cells = pd.DataFrame.from_dict(corner, orient="index").fillna("").map(lambda cell: short_names([cell])[0])
    size = "{:,} rows and {:,} columns".format(*session.frame.shape) if session.table else "not read yet"
    summary = f"{source.name}: {size}. See how it begins."
    return folded(summary, table(cells.rename(columns=column_letters)), unfolded=is_refused)


def _label(remedy: Remedy) -> str:
    return f"{OPTION_LABELS[remedy.option]}: {short_names([as_typed(remedy.value)])[0]}"


def _apply(session: Session, remedy: Remedy) -> None:
    """A remedy adds to a list that is already there."""
    value = remedy.value
    present: Any = session.analysis.source.options.get(remedy.option)
    if isinstance(value, list):
        value = [*(present or []), *value]
    elif isinstance(value, dict):
        if not isinstance(present, dict):
            present = {EVERY_COLUMN: present} if present else {}
        value = present | {name: [*present.get(name, []), *codes] for name, codes in value.items()}
    _set_option(session, remedy.option, value)


def _enter(session: Session, option: str, text: str) -> None:
    _set_option(session, option, _from_typed(option, text))


def _from_typed(option: str, text: str) -> Any:
    """The reverse of `as_typed`."""
    items = [item.strip() for item in text.split(";") if item.strip()]
    if option == "separator":  # it may be a space or a tab
        return text
    if option == "text":
        return items
    if option == "skip_rows":
        return [_row_number(item) for item in re.findall(r"[^\s,;]+", text)]
    if option == "header_row" and text.strip():
        return _row_number(text.strip())
    if option == "missing":
        codes: dict[str, list[str]] = {}
        for item in items:
            column, _, code = item.rpartition(": ")
            codes.setdefault(column or EVERY_COLUMN, []).append(code)
        return codes
    return text.strip()


def _set_option(session: Session, option: str, value: Any) -> None:
    options = {**session.analysis.source.options, option: value}
    session.set_source(options={name: setting for name, setting in options.items() if setting})


def _row_number(text: str) -> int:
    if not text.isdecimal():
        raise DataError(f"{text!r} is not a row number. Count rows from 1, as a spreadsheet does.")
    return int(text)
