"""An analysis as a JSON file, beside a copy of any uploaded table. docs/form.md gives the format.

The file holds names and numbers, never a formula, and each is checked against its type as it is opened.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, asdict, fields, is_dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, Unpack, get_args, get_origin, get_type_hints, is_typeddict

from ..copying import write_whole
from ..errors import DataError
from .analysis import Analysis
from .choices import Choices
from .names import plain
from .source import ReadingOptions, Source

FORMAT = "ordinal-workbook analysis"
VERSION = 1
MAX_NAME_LENGTH = 50  # at four bytes a letter, still a legal file name


def analyses_folder() -> Path:
    """Beside the notebook or, where the learner's answers have been sent elsewhere, with those."""
    return Path(os.environ.get("ORDINAL_WORKBOOK_ANSWERS", ""), "my_analyses")


def safe_name(name: str) -> str:
    """A file name that every system accepts, and that cannot leave its folder."""
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name)[-MAX_NAME_LENGTH:].strip(" .") or "_"


def from_upload(name: str, content: bytes, **options: Unpack[ReadingOptions]) -> Source:
    """A file's bytes, kept in my_analyses/tables: `from_upload("survey.csv", content, encoding="cp1252")`."""
    return Source("upload", _keep(name, content, analyses_folder()).as_posix(), options)


def _keep(name: str, content: bytes, folder: Path) -> Path:
    """Each version of a table has its own folder, so a new upload never changes an analysis that was saved."""
    copy = folder / "tables" / hashlib.sha256(content).hexdigest()[:12] / safe_name(name)
    write_whole(copy, content)
    return copy


def save_analysis(analysis: Analysis, path: str | Path, overwrite: bool = False) -> None:
    """Write an analysis, as in `save_analysis(analysis, "rash.json")`. An uploaded table goes in tables/ beside it.

    If `path` exists, raise FileExistsError unless told to overwrite.
    """
    file = Path(path).expanduser()
    if file.exists() and not overwrite:
        raise FileExistsError(file)
    source = analysis.source
    if source.kind == "upload":
        copy = Path(source.place)
        if not copy.is_relative_to(file.parent / "tables"):
            copy = _keep(copy.name, copy.read_bytes(), file.parent)
        source = replace(source, place=copy.relative_to(file.parent).as_posix())
    saved = {"format": FORMAT, "version": VERSION, **asdict(replace(analysis, source=source))}
    write_whole(file, (json.dumps(saved, indent=1, ensure_ascii=False, default=plain) + "\n").encode())


def load_analysis(path: str | Path) -> Analysis:
    """Open a saved analysis, as in `load_analysis("my_analyses/rash.json").report()`. No code in the file is run."""
    file = Path(path).expanduser()
    try:
        saved = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise DataError(f"Cannot open {file.name} as a saved analysis. {error}") from None
    if not isinstance(saved, dict) or saved.pop("format", None) != FORMAT:
        raise DataError(f"{file.name} is not a saved analysis.")
    if (version := saved.pop("version", None)) != VERSION:
        raise DataError(f"{file.name} has format version {version}. Update the workbook to open it.")
    if fault := next(_faults(saved, Analysis, "the file"), None):
        raise DataError(f"Cannot open {file.name}: {fault} is not as the format requires. Correct it in an editor.")
    source = Source(**saved["source"])
    if source.kind == "upload":
        source = replace(source, place=(file.parent / source.place).as_posix())
    saved.update(source=source, choices=Choices(**saved.get("choices", {"levels": []})))
    return Analysis(**saved)


def _faults(value: Any, kind: Any, where: str) -> Iterator[str]:
    """Each entry that is unknown, absent or of the wrong type. The classes' annotations are the schema."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Sequence and isinstance(value, list):
        for item in value:
            yield from _faults(item, arguments[0], where)
    elif origin is Mapping and isinstance(value, dict):
        for item in value.values():
            yield from _faults(item, arguments[1], where)
    elif (is_dataclass(kind) or is_typeddict(kind)) and isinstance(value, dict):
        hints = get_type_hints(kind)
        for name in [*value, *_required(kind)]:
            yield from _faults(value.get(name), hints.get(name), f"“{name}”")
    elif not _is_a(value, kind):
        yield where


def _is_a(value: Any, kind: Any) -> bool:
    if get_origin(kind) in (Union, UnionType):
        return any(not list(_faults(value, option, "")) for option in get_args(kind))
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    return isinstance(value, int | float) if kind is float else type(value) is kind


def _required(kind: Any) -> list[str]:
    declared = fields(kind) if is_dataclass(kind) else ()
    return [field.name for field in declared if field.default is MISSING and field.default_factory is MISSING]
