"""Call a learner's function, and turn the slips that any exercise can suffer into plain messages."""

import copy
import inspect
import io
import itertools
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from .exercise import Answer, Mistake

# A judge's inputs are small: the slowest right answers need a few tenths of a second.
_MAX_SECONDS_A_CALL = 2.0
# Reading the processor's clock costs more than most lines of Python do.
_LINES_BETWEEN_LOOKS = 50
_MAX_PRINTED_LINES = 12
_BLANK = "One of the `...` blanks is still to be filled in."
# Hints to add to NumPy's errors, by a pattern of the words that those errors use.
_CLUES = {
    "zero-size array": "You took the max or min of no rows. Check the level: they are coded 0, 1 and 2.",
    "high - low < 0": "The lower bound came out above the upper one. Are min and max, or the levels, swapped?",
    "truth value of an array": (
        "`if`, `and`, `max()` and `a < b < c` take single values, not arrays. "
        "Use `np.where`, `(a < b) & (b < c)` or `.max()`."
    ),
    "out of bounds for axis": "An index ran off the end of an array. Does it have an entry for every level?",
    r"bitwise_(and|or)|for [&|]:": "`&` and `|` bind tighter than `<`. Put each comparison in its own brackets.",
    r"bitwise_xor|for \^:": "In Python a power is `x**2`, not `x^2`.",
    "exceeds valid bounds": "A uniform draw needs finite bounds, and one of yours is infinite or NaN.",
    "inhomogeneous": (
        "The parts of an array must be of one length. Have you put a whole array among single numbers, "
        "or counted without `minlength`?"
    ),
    "could not be broadcast": "The shapes do not line up. After a sum along an axis, `keepdims=True` often helps.",
    "ellipsis": _BLANK,
}


class EndlessLoop(Mistake):
    """The answer was stopped part-way."""


class _Stop(BaseException):
    """Not an `Exception`, so that a learner's `except Exception` cannot swallow it."""


class Watched:
    """The answer as a judge calls it: it gets copies of its inputs, prints once, and cannot loop for ever."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._namespace = getattr(inspect.unwrap(answer), "__globals__", None)
        self.printed = ""

    def __call__(self, *arguments: Any) -> Any:
        lent = [copy.copy(value) if _is_data(value) else value for value in arguments]
        try:
            with _time_limit(self._namespace):
                result = self.unwatched(*lent)
        except _Stop:
            raise EndlessLoop(
                "Your function was still running long after it should have finished. Is it very slow, or does a "
                "loop never end?"
            ) from None
        if any(_is_data(old) and _differs(old, new) for old, new in zip(arguments, lent, strict=True)):
            raise Mistake(
                "Your function overwrites its input, and a caller may still need it. Make "
                "a new array: `z = z + 1`, not `z += 1`."
            )
        if result is None:
            raise Mistake("Your function returned nothing. Does it end with `return`?")
        if result is ...:
            raise Mistake(_BLANK)
        return result

    def unwatched(self, *arguments: Any) -> Any:
        """Call the answer at full speed."""
        page = io.StringIO()
        try:
            with redirect_stdout(page):
                return self._answer(*arguments)
        except (Exception, SystemExit) as error:
            raise Mistake(_explain(error, self._namespace)) from error
        finally:
            self.printed = self.printed or "\n".join(page.getvalue().splitlines()[:_MAX_PRINTED_LINES])


@contextmanager
def _time_limit(namespace: dict[str, Any] | None) -> Iterator[None]:
    """Stop the code that was written in `namespace` if it runs on. A tracer needs neither threads nor signals."""
    deadline = time.process_time() + _MAX_SECONDS_A_CALL
    lines = itertools.count(1)

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals is not namespace:
            return None
        if next(lines) % _LINES_BETWEEN_LOOKS == 0 and time.process_time() > deadline:
            raise _Stop
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _is_data(value: Any) -> bool:
    return isinstance(value, np.ndarray | pd.DataFrame | pd.Series)


def _differs(old: Any, new: Any) -> bool:
    return old.tobytes() != new.tobytes() if isinstance(old, np.ndarray) else not old.equals(new)


def _explain(error: BaseException, namespace: dict[str, Any] | None) -> str:
    """The exception, with the line of the learner's own code that led to it."""
    report = f"{type(error).__name__}: {error}"
    own = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is namespace]
    if not own:
        return f"Your function could not be called. Keep the arguments that the stub has.\n\n````text\n{report}\n````"
    last = traceback.StackSummary.extract(iter(own))[-1]
    clue = "".join(f" {clue}" for sign, clue in _CLUES.items() if re.search(sign, str(error)))
    return f"Your code raised an error on line {last.lineno}.{clue}\n\n````text\n{last.line}\n{report}\n````"
