"""Judge an answer, and show the outcome with the hints and the solution folded beneath it."""

import dis
import warnings
from dataclasses import dataclass
from typing import Any, Literal

from .exercise import Exercise, Mistake, folded
from .randomness import seeded
from .watching import Watched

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


def judge(exercise: Exercise, answer: Any, seed: int = 0) -> Verdict:
    """The seed is fixed, so the same answer always gets the same verdict."""
    if answer is None or answer is ... or _is_stub(answer):
        return Verdict(exercise, "not attempted", "Replace `...` with your code and run the cell again.")
    if exercise.starter and _steps(answer) == _steps(exercise.starter):
        return Verdict(exercise, "not attempted", "Find the bug, mend it and run the cell again.")
    if not callable(answer):
        return Verdict(exercise, "wrong", f"Pass the function itself, `{exercise.name}`, without calling it.")
    try:
        with Watched(answer) as watched, seeded(seed) as rng, warnings.catch_warnings(action="ignore"):
            exercise.judge(watched, rng)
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
