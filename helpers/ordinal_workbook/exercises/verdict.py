"""Judge an answer, and show the outcome with the hints and the solution folded beneath it."""

import copy
import dis
import traceback
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from .exercise import Answer, Exercise, Mistake, folded

Status = Literal["not attempted", "wrong", "right"]
_HEADINGS = {"not attempted": "○ Not attempted.", "wrong": "✗ Not yet.", "right": "✓ Right."}
_BOOKKEEPING = {"RESUME", "NOP", "COPY_FREE_VARS", "RETURN_VALUE"}


@dataclass(frozen=True)
class Verdict:
    exercise: Exercise
    status: Status
    message: str

    def _repr_markdown_(self) -> str:
        help_ = folded("Solution", f"```python\n{self.exercise.solution_source}\n```")
        if self.status != "right":
            for number, hint in reversed(list(enumerate(self.exercise.hints, start=1))):
                help_ = folded(f"Hint {number}", f"{hint}\n\n{help_}")
        return f"**{_HEADINGS[self.status]}** {self.message}\n\n{help_}"

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status]} {self.message}"


def judge(exercise: Exercise, answer: Any) -> Verdict:
    if answer is None or answer is ... or _is_stub(answer):
        return Verdict(exercise, "not attempted", "Replace `...` with your code and run the cell again.")
    if exercise.starter and _steps(answer) == _steps(exercise.starter):
        return Verdict(exercise, "not attempted", "Find the bug, mend it and run the cell again.")
    if not callable(answer):
        return Verdict(exercise, "wrong", f"Pass the function itself, `{exercise.name}`, without calling it.")
    try:
        exercise.judge(_watched(answer))
    except Mistake as mistake:
        return Verdict(exercise, "wrong", str(mistake))
    return Verdict(exercise, "right", exercise.praise)


def _steps(function: Any) -> list[tuple[str, Any]] | None:
    """What a function does, whatever its comments, docstring and layout."""
    if not hasattr(function, "__code__"):
        return None
    return [
        (step.opname, getattr(step.argval, "co_code", step.argval))
        for step in dis.get_instructions(function)
        if step.opname not in _BOOKKEEPING
    ]


def _is_stub(answer: Any) -> bool:
    steps = _steps(answer)
    if steps is None:
        return False
    does_nothing = all(name.endswith("_CONST") and value in (None, ...) for name, value in steps)
    return does_nothing or steps[0] == ("LOAD_GLOBAL", "NotImplementedError")


def _watched(answer: Answer) -> Answer:
    """The answer, with the slips that any exercise can suffer turned into `Mistake`s."""

    def call(*arguments: Any, **options: Any) -> Any:
        lent = [copy.copy(value) if _is_data(value) else value for value in arguments]
        try:
            result = answer(*lent, **options)
        except Mistake:
            raise
        except (Exception, SystemExit) as error:
            raise Mistake(_explain(error, answer)) from error
        if any(_is_data(old) and _differs(old, new) for old, new in zip(arguments, lent, strict=True)):
            raise Mistake("Your function overwrites its input, which the caller still needs. Work on a copy.")
        if result is None:
            raise Mistake("Your function returned nothing. Does it end with `return`?")
        if result is ...:
            raise Mistake("Your function returned `...`: one of the blanks is still to be filled in.")
        return result

    return call


def _is_data(value: Any) -> bool:
    return isinstance(value, np.ndarray | pd.DataFrame | pd.Series)


def _differs(old: Any, new: Any) -> bool:
    return old.tobytes() != new.tobytes() if isinstance(old, np.ndarray) else not old.equals(new)


def _explain(error: BaseException, answer: Answer) -> str:
    """The exception, with the line of the learner's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    filename = answer.__code__.co_filename if hasattr(answer, "__code__") else None
    own = [frame for frame in frames if frame.filename == filename]
    report = f"{type(error).__name__}: {error}"
    if not own:
        return f"Your function could not be called. Keep the arguments that the stub has.\n\n````text\n{report}\n````"
    return f"Your code raised an error on line {own[-1].lineno}.\n\n````text\n{own[-1].line}\n{report}\n````"
