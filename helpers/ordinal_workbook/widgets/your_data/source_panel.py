"""Part 1 of the form: where the table comes from, and how to read it."""

import re
from typing import Any

import ipywidgets as widgets

from ...errors import DataError
from ...report.choices import EXAMPLES
from ...report.section import caution, folded, framed, paragraph, table
from ...report.source import Source, from_example, from_paste, from_path, from_upload
from ..controls import switch
from .fields import heading, look, row, show, text_field

_KINDS = [("an example", "example"), ("an upload", "upload"), ("pasted cells", "paste"), ("a path", "path")]
_ROWS_SHOWN, _COLUMNS_SHOWN = 3, 40


class SourcePanel:
    """`source` is None until a table has been read."""

    def __init__(self) -> None:
        self.kind = widgets.Dropdown(options=_KINDS, description="Table from", **look())
        self.places = {
            "example": widgets.Dropdown(options=list(EXAMPLES), description="Example", **look()),
            "upload": widgets.FileUpload(description="Choose a file", layout={"width": "200px"}),
            "paste": widgets.Textarea(description="Cells", placeholder="with their column names", rows=5, **look(804)),
            "path": text_field("Path", "such as ../data/mice.csv, then Enter", live=False),
        }
        self.options = {
            "encoding": text_field("Encoding", "utf-8, cp1252 or utf-16", live=False),
            "sheet": text_field("Sheet", "its name", live=False),
            "decimal": widgets.Dropdown(options=[("work it out", ""), ("point", "."), ("comma", ",")], **look()),
            "separator": text_field("Separator", "one character", live=False),
            "header_row": text_field("Header row", "such as 3", live=False),
            "skip_rows": text_field("Skip rows", "such as 2; 40", live=False),
            "missing": text_field("Missing values", "such as -99; refused", live=False),
            "text": text_field("Text columns", "such as postcode; site", live=False),
        }
        self.options["decimal"].description = "Decimal mark"
        self.show_options, self.status = switch("Show reading options"), widgets.HTML()
        self.source: Source | None = None
        option_fields = row(*self.options.values())
        widgets.dlink(
            (self.show_options, "value"), (option_fields.layout, "display"), lambda on: None if on else "none"
        )
        title = heading("1. The table.", "CSV, TSV or xlsx. If a large upload does not appear, give its path.")
        chooser = row(self.kind, *self.places.values())
        self.view = widgets.VBox([title, chooser, self.status, self.show_options, option_fields])

    def forget_options(self) -> None:
        """Rows skipped in one file must not be skipped in the next."""
        for field in self.options.values():
            field.value = ""
        self.show_options.value = False

    def read(self) -> None:
        for kind, place in self.places.items():
            show(place, kind == self.kind.value)
        show(self.show_options, self.kind.value != "example")
        self.source, self.status.value = None, ""
        try:
            self.source = self._read(self.places[self.kind.value].value)
        except DataError as refusal:
            self.status.value = framed(caution(refusal))
            if boxes := [f"“{box.description}”" for name, box in self.options.items() if f"{name}=" in str(refusal)]:
                self.show_options.value = True
                advice = f"Give that setting under {' or '.join(boxes)} below, with no quotes or brackets."
                self.status.value += framed(paragraph(advice))
        if self.source:
            self.status.value = _preview(self.source)

    def _read(self, given: Any) -> Source | None:
        if not given:
            return None
        if self.kind.value == "example":
            return from_example(given)
        if self.kind.value == "upload":
            return from_upload(given[0]["name"], bytes(given[0]["content"]), **self._settings())
        if self.kind.value == "paste":
            return from_paste(given, **self._settings())
        return from_path(given.strip().strip('"'), **self._settings())  # Windows copies a path in quotes

    def _settings(self) -> dict[str, Any]:
        settings = {name: field.value for name, field in self.options.items() if field.value}
        for name in settings.keys() & {"missing", "text"}:
            settings[name] = [item.strip() for item in settings[name].split(";")]
        if "skip_rows" in settings:
            settings["skip_rows"] = [_row_number(item) for item in re.findall(r"[^\s,;]+", settings["skip_rows"])]
        if "header_row" in settings:
            settings["header_row"] = _row_number(settings["header_row"])
        return settings


def _row_number(text: str) -> int:
    if not text.strip().isdecimal():
        raise DataError(f"{text!r} is not a row number. Count rows from 1, as a spreadsheet does.")
    return int(text)


def _preview(source: Source) -> str:
    rows, columns = source.table.shape
    corner = source.table.iloc[:_ROWS_SHOWN, :_COLUMNS_SHOWN].astype(str).rename(index=lambda _: "")
    summary = f"{source.name}: {rows:,} rows and {columns:,} columns. See how it begins."
    return framed(folded(summary, table(corner)), *map(caution, source.notes))
