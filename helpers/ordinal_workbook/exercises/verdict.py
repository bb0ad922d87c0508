"""Judge an answer, and show the outcome with the hints and the solution folded beneath it."""

import time
import warnings
from dataclasses import dataclass
from typing import Any, Literal

from numpy.random import Generator

from .conversion import converted
from .exercise import Exercise, Mistake, Workload, folded
from .randomness import global_generator_was_used, seeded
from .source import is_starter, is_stub
from .watching import Watched

Status = Literal["not attempted", "wrong", "right"]
_HEADINGS = {"not attempted": "○ Not attempted.", "wrong": "✗ Not yet.", "right": "✓ Right."}
_USE_RNG = (
    "But it ignores `rng`, so no seed will repeat your results: call `rng`'s methods, or pass `random_state=rng`."
)
# The longest that a cell may wait for an answer. Vectorised SciPy is well inside it, and a loop over rows far outside.
MAX_CELL_SECONDS = 90
# Windows counts processor time in ticks of 16 ms.
_TIMING_SECONDS = 0.05


@dataclass(frozen=True)
class Verdict:
    """`printed` is what the answer printed on the first call that printed anything."""

    exercise: Exercise
    status: Status
    message: str
    printed: str = ""
    too_slow: bool = False

    def _repr_markdown_(self) -> str:
        help_ = folded("Solution", f"```python\n{self.exercise.solution_source}\n```")
        if self.status != "right":
            for number, hint in reversed(list(enumerate(self.exercise.hints, start=1))):
                help_ = folded(f"Hint {number}", f"{hint}\n\n{help_}")
        paragraphs = [f"**{_HEADINGS[self.status]}** {self.message}"]
        if self.printed:
            paragraphs.append(f"On one of the check's calls, your function printed:\n\n````text\n{self.printed}\n````")
        return "\n\n".join([*paragraphs, help_])

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status]} {self.message}"


def judge(exercise: Exercise, answer: Any, seed: int = 0) -> Verdict:
    """The seed is fixed, so the same answer always gets the same status."""
    if answer is None or answer is ... or is_stub(answer):
        return Verdict(exercise, "not attempted", "Replace `...` with your code and run the cell again.")
    if is_starter(exercise, answer):
        return Verdict(exercise, "not attempted", "Find the bug, mend it and run the cell again.")
    if not callable(answer):
        return Verdict(exercise, "wrong", f"Pass the function itself, `{exercise.name}`, without calling it.")
    watched = Watched(converted(exercise, answer))
    remarks = [exercise.praise]
    try:
        with seeded(seed) as rng, warnings.catch_warnings(action="ignore"):
            exercise.judge(watched, rng)
            seconds = _seconds_for(exercise.workload, watched, rng) if exercise.workload else 0
            if global_generator_was_used(seed):
                remarks.append(_USE_RNG)
    except Mistake as mistake:
        return Verdict(exercise, "wrong", str(mistake), watched.printed)
    too_slow = seconds > MAX_CELL_SECONDS
    if too_slow:
        remarks.append(
            "**But it is too slow for the lessons**, which will run the workbook's version in its place. One cell "
            f"could take {seconds / 60:,.0f} minutes. Work on whole arrays, with no Python loop over the rows, and "
            "draw with `rng`'s own methods where you can."
        )
    return Verdict(exercise, "right", " ".join(remarks), watched.printed, too_slow)


def _seconds_for(workload: Workload, answer: Watched, rng: Generator) -> float:
    """Processor time, not the clock, so that a busy machine does not change a verdict."""
    arguments = workload.arguments(rng)
    calls = 0
    started = time.process_time()
    while (spent := time.process_time() - started) < _TIMING_SECONDS:
        answer.unwatched(*arguments)
        calls += 1
    return workload.calls * spent / calls
