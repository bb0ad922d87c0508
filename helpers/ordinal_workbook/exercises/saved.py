"""A learner's right answers, kept as plain Python files so that they outlive the kernel."""

import inspect
import itertools
import os
from datetime import datetime
from pathlib import Path
from typing import Any

from ..copying import write_whole
from .standalone import NotStandalone, standalone_source
from .verdict import Verdict

_HEADER = "# Your answer, saved by the Ordinal Workbook (format 1). You may edit it: it is checked before each use.\n"
_NOT_SAVED = "Your latest attempt was wrong or could not be saved, so the lessons run the earlier one in {}.\n"


def answer_file(name: str) -> Path:
    return Path(os.environ.get("ORDINAL_WORKBOOK_ANSWERS", "my_answers"), f"{name}.py")


def save(verdict: Verdict, answer: Any) -> str:
    """Save an answer if it is right, and say which version the later lessons will run."""
    name = verdict.exercise.name
    path = answer_file(name)
    failure = ""
    if inspect.unwrap(answer) is verdict.exercise.solution:
        return "This is the workbook's own function, so it was not saved as yours."
    if verdict.status == "right":
        try:
            return _write(path, (_HEADER + standalone_source(name, answer)).encode())
        except (NotStandalone, OSError) as error:
            failure = f"**It could not be saved for later lessons.** {error}"
    if not path.exists():
        return failure
    if verdict.status != "not attempted" and os.access(path.parent, os.W_OK):
        _marker(path).write_text(_NOT_SAVED.format(path.name), encoding="utf-8")
    return f"{failure} Later lessons still run the earlier version in `{path.as_posix()}`, saved {_date(path)}.".strip()


def version(path: Path) -> str:
    """Which of the learner's attempts a file holds."""
    marker = _marker(path)
    if marker.exists() and marker.stat().st_mtime >= path.stat().st_mtime:
        return f"an earlier version of yours, saved {_date(path)} in {path.as_posix()} (your latest was not saved)"
    return f"yours, from {path.as_posix()}"


def _write(path: Path, content: bytes) -> str:
    """A different answer that is already there is set aside, never lost."""
    report = f"Saved in `{path.as_posix()}` for later lessons."
    if not path.exists() or path.read_bytes() != content:
        if path.exists():
            names = (path.with_stem(f"{path.stem}_earlier_{number}") for number in itertools.count(1))
            earlier = next(name for name in names if not name.exists())
            write_whole(earlier, path.read_bytes())
            report += f" Your earlier version is now `{earlier.name}`."
        write_whole(path, content)
    _marker(path).unlink(missing_ok=True)
    return report


def _marker(path: Path) -> Path:
    return path.with_name(f"{path.stem}_not_latest.txt")


def _date(path: Path) -> str:
    return f"on {datetime.fromtimestamp(path.stat().st_mtime):%d %b at %H:%M}"
