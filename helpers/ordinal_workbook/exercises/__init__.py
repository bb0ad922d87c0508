"""`check` judges an exercise and `ask` puts a question. Each lesson declares its own in a `lesson_NN` file."""

import importlib
import pkgutil
from functools import cache
from typing import Any, TypeVar

from ..errors import DataError, listed
from .exercise import Exercise, Question
from .verdict import Verdict, judge

__all__ = ["ask", "check"]
Kind = TypeVar("Kind", Exercise, Question)


def check(name: str, answer: Any) -> Verdict:
    """Judge the function `answer`. The verdict's `.status` is "not attempted", "wrong" or "right"."""
    return judge(_find(Exercise, name), answer)


def ask(name: str) -> Question:
    """The question of that name, to be answered by clicking."""
    return _find(Question, name)


def declared(kind: type[Kind]) -> dict[str, Kind]:
    """Every lesson's exercises, or every lesson's questions, by name."""
    return {task.name: task for task in _tasks() if isinstance(task, kind)}


@cache
def _tasks() -> list[Exercise | Question]:
    lessons = [module.name for module in pkgutil.iter_modules(__path__) if module.name.startswith("lesson_")]
    return [task for lesson in lessons for task in importlib.import_module(f".{lesson}", __name__).TASKS]


def _find(kind: type[Kind], name: str) -> Kind:
    tasks = declared(kind)
    if name not in tasks:
        raise DataError(f"No {kind.__name__.lower()} is named {name!r}. The names are {listed(tasks, most=99)}.")
    return tasks[name]
