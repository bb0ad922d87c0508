"""`check` judges an exercise and `ask` puts a question. Each lesson declares its own in `lessons/`."""

import importlib
import pkgutil
from dataclasses import replace
from functools import cache, update_wrapper
from types import FunctionType
from typing import Any, TypeVar

from ..errors import DataError, listed
from . import lessons
from .choosing import load, pick
from .exercise import Answer, Exercise, Question
from .saved import save
from .source import show_source
from .standalone import RECALLED
from .verdict import Verdict, judge

__all__ = ["ask", "check", "choose", "recall", "show_source"]
Kind = TypeVar("Kind", Exercise, Question)


def check(name: str, answer: Any, keep: bool = False) -> Verdict:
    """Judge your answer to an exercise. The verdict's `.status` is "not attempted", "wrong" or "right".

    Args:
        name: the exercise.
        answer: your function itself, not its result.
        keep: save a right answer in the folder `my_answers`, for `recall` in later lessons.

    Example:
        check("sample_t1", sample_t1, keep=True)
    """
    verdict = judge(_find(Exercise, name), answer)
    if keep and (report := save(verdict, answer)):
        return replace(verdict, message=f"{verdict.message}\n\n{report}")
    return verdict


def choose(name: str, answer: Any) -> Answer:
    """Your function if it is right, and otherwise the workbook's. Prints whose it is.

    Args:
        name: the exercise.
        answer: your function.

    Example:
        cut = choose("to_levels", to_levels)
    """
    function, whose = pick(_find(Exercise, name), answer)
    print(f"{name}: {whose}")
    return function


def recall(*names: str, mine: bool = True) -> list[Answer]:
    """For each name, your saved answer if it is right, and otherwise the workbook's. Prints whose each is.

    Args:
        names: exercises that you checked with `keep=True`.
        mine: False gives the workbook's, whatever you have saved.

    Example:
        sample_t1, sample_t2 = recall("sample_t1", "sample_t2")
        [gibbs] = recall("gibbs")
    """
    return [_recall(_find(Exercise, name), mine) for name in names]


def ask(name: str) -> Question:
    """A question, to be answered by clicking.

    Args:
        name: the question.

    Example:
        ask("sign_of_beta")
    """
    return _find(Question, name)


def declared(kind: type[Kind]) -> dict[str, Kind]:
    """Every lesson's exercises, or every lesson's questions, by name."""
    return {task.name: task for task in _tasks() if isinstance(task, kind)}


def _recall(exercise: Exercise, mine: bool) -> Answer:
    if not mine:
        print(f"{exercise.name}: the workbook's, as you asked")
        return exercise.solution
    function, whose = load(exercise)
    if function is exercise.solution and exercise.uses:
        function = _calling(function, dict(zip(exercise.uses, recall(*exercise.uses), strict=True)))
    print(f"{exercise.name}: {whose}")
    RECALLED[function] = exercise.name
    return function


def _calling(function: Answer, replacements: dict[str, Answer]) -> Answer:
    """A copy of a function that finds these in place of its module's own."""
    copy = FunctionType(function.__code__, function.__globals__ | replacements, argdefs=function.__defaults__)
    return update_wrapper(copy, function)


@cache
def _tasks() -> list[Exercise | Question]:
    files = pkgutil.iter_modules(lessons.__path__, prefix=f"{lessons.__name__}.")
    return [task for file in files for task in importlib.import_module(file.name).TASKS]


def _find(kind: type[Kind], name: str) -> Kind:
    tasks = declared(kind)
    if name not in tasks:
        raise DataError(f"No {kind.__name__.lower()} is named {name!r}. The names are {listed(tasks, len(tasks))}.")
    return tasks[name]
