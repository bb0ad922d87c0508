"""The four ways in which a table arrives, each with the code that reads it again."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..course import bundled
from ..tables import reading
from .code import call


@dataclass(frozen=True, eq=False)
class Source:
    """`code` makes `table`. `notes` are the warnings that reading it gave."""

    name: str
    table: pd.DataFrame
    code: list[str]
    notes: list[str]


def from_example(name: str) -> Source:
    code = ["from ordinal_workbook.course import bundled", "", f"table = bundled({name!r})"]
    return Source(f"{name}.csv", bundled(name), code, [])


def from_path(path: str | Path, **options: Any) -> Source:
    """`options`, here and below, are those of `read_table`."""
    return _read(Path(path).name, path, repr(str(path)), [], options)


def from_upload(name: str, content: bytes, **options: Any) -> Source:
    reminder = "# An upload is not kept. Put the file beside the notebook, or write its full path here."
    return _read(name, io.BytesIO(content), repr(name), [reminder], options)


def from_paste(text: str, **options: Any) -> Source:
    opening = ["from io import StringIO", "", f"pasted = {text!r}"]
    return _read("pasted cells", io.StringIO(text), "StringIO(pasted)", opening, options)


def _read(name: str, file: reading.Source, written: str, opening: list[str], options: dict[str, Any]) -> Source:
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        table = reading.read_table(file, **options)
    code = [*opening, call("table = ow.read_table", written, **options)]
    return Source(name, table, code, [str(warning.message) for warning in caught])
