"""A learner's right answers, kept as plain Python files so that they outlive the kernel."""

import itertools
import os
import runpy
from pathlib import Path
from typing import Any

from .exercise import Answer, Exercise
from .standalone import NotStandalone, standalone_source
from .verdict import judge

_HEADER = "# Your answer, saved by the Ordinal Workbook (format 1). You may edit it: it is checked before each use.\n"


def _path(name: str) -> Path:
    return Path(os.environ.get("ORDINAL_WORKBOOK_ANSWERS", "my_answers"), f"{name}.py")


def _is_workbooks(answer: Any) -> bool:
    return getattr(answer, "__module__", "").startswith(__name__.partition(".")[0])


def save(name: str, answer: Answer) -> str:
    """Write an answer to its file, setting aside any different one already there, and say what was done."""
    if _is_workbooks(answer):
        return "This is the workbook's own function, so it was not saved as yours."
    path, aside = _path(name), ""
    try:
        content = (_HEADER + standalone_source(name, answer)).encode()
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                free = (path.with_stem(f"{name}_earlier_{number}") for number in itertools.count(1))
                earlier = path.rename(next(candidate for candidate in free if not candidate.exists()))
                aside = f" Your earlier version is now `{earlier.name}`."
            path.write_bytes(content)
    except (NotStandalone, OSError) as error:
        return f"**It could not be saved for later lessons.** {error}{aside}"
    return f"Saved in `{path.as_posix()}` for later lessons.{aside}"


def load(exercise: Exercise) -> tuple[Answer, str]:
    """The saved answer if there is one and it is right, or else the solution; and whose it is."""
    path = _path(exercise.name)
    if not path.exists():
        return exercise.solution, "the workbook's (you have not saved one)"
    try:
        answer = runpy.run_path(str(path))[exercise.name]
    except Exception as error:  # the learner may have edited the file into any state
        return exercise.solution, f"the workbook's, because {path.as_posix()} does not run ({error!r})"
    return pick(exercise, answer, f"yours, from {path.as_posix()}")


def pick(exercise: Exercise, answer: Any, yours: str = "yours") -> tuple[Answer, str]:
    """The answer if it is right, or else the solution; and whose it is."""
    verdict = judge(exercise, answer)
    summary = verdict.message.partition("\n")[0]
    if verdict.status == "right":
        return answer, "the workbook's" if _is_workbooks(answer) else yours
    reason = "you have not attempted it" if verdict.status == "not attempted" else f"yours is not right yet: {summary}"
    return exercise.solution, f"the workbook's ({reason})"
