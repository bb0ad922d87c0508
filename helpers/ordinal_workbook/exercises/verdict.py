"""Judge an answer, and show the outcome with the hints and the solution folded beneath it."""

import ast
import dis
import inspect
import textwrap
import warnings
from dataclasses import dataclass
from typing import Any, Literal

from .exercise import Exercise, Mistake, folded
from .randomness import global_generator_was_used, seeded
from .watching import Watched

Status = Literal["not attempted", "wrong", "right"]
_HEADINGS = {"not attempted": "○ Not attempted.", "wrong": "✗ Not yet.", "right": "✓ Right."}
_USE_RNG = (
    " But it ignores `rng`, so no seed will repeat your results: call `rng`'s methods, or pass `random_state=rng`."
)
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
    if exercise.starter and _body(answer) == _body(exercise.starter):
        return Verdict(exercise, "not attempted", "Find the bug, mend it and run the cell again.")
    if not callable(answer):
        return Verdict(exercise, "wrong", f"Pass the function itself, `{exercise.name}`, without calling it.")
    try:
        with Watched(answer) as watched, seeded(seed) as rng, warnings.catch_warnings(action="ignore"):
            exercise.judge(watched, rng)
            unrepeatable = global_generator_was_used(seed)
    except Mistake as mistake:
        return Verdict(exercise, "wrong", str(mistake))
    return Verdict(exercise, "right", exercise.praise + _USE_RNG * unrepeatable)


def _body(function: Any) -> list[str] | None:
    """What a function says, whatever its name, comments and layout."""
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return None
    return [ast.dump(statement) for statement in getattr(definition, "body", [])]


def _is_stub(answer: Any) -> bool:
    """Read from the bytecode, because a function's source is not always there to read."""
    if not inspect.isfunction(answer):
        return False
    steps = [(step.opname, step.argval) for step in dis.get_instructions(answer) if step.opname not in _BOOKKEEPING]
    does_nothing = all(name.endswith("_CONST") and value in (None, ...) for name, value in steps)
    return does_nothing or steps[0] == ("LOAD_GLOBAL", "NotImplementedError")
