"""Call a learner's function, and turn the slips that any exercise can suffer into plain messages."""

import copy
import ctypes
import threading
import time
import traceback
from typing import Any

import numpy as np
import pandas as pd

from .exercise import Answer, Mistake

_MOST_SECONDS_A_CALL = 1.2
_CLUES = {
    "zero-size array": "You took the max or min of no rows. Check the category: the levels are coded 0, 1 and 2.",
    "high - low < 0": "The lower bound came out above the upper one. Are min and max, or the categories, swapped?",
    "truth value of an array": (
        "`if`, `and`, `max()` and `a < b < c` take single values, not arrays. "
        "Use `np.where`, `(a < b) & (b < c)` or `.max()`."
    ),
    "out of bounds for axis": "An index ran off the end of an array. Does it have an entry for every level?",
    "bitwise_": "`&` binds tighter than `<`. Put each comparison in its own brackets.",
    "inhomogeneous": "The rows of an array must be of one length. `np.bincount` needs `minlength` for that.",
    "could not be broadcast": "The shapes do not line up. After a sum along an axis, `keepdims=True` often helps.",
    "ellipsis": "One of the `...` blanks is still to be filled in.",
}


class TooSlow(Mistake):
    """The answer was stopped part-way."""


class _Stop(BaseException):
    """Not an `Exception`, so that a learner's `except Exception` cannot swallow it."""


class Watched:
    """Within a `with` block, this is the answer: it gets copies of its inputs, and an endless loop is stopped."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._called_at: float | None = None
        self._finished = threading.Event()

    def __enter__(self) -> "Watched":
        threading.Thread(target=self._patrol, args=[threading.get_ident()], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()

    def __call__(self, *arguments: Any) -> Any:
        lent = [copy.copy(value) if _is_data(value) else value for value in arguments]
        result = self._timed(lent)
        if any(_is_data(old) and _differs(old, new) for old, new in zip(arguments, lent, strict=True)):
            raise Mistake(
                "Your function overwrites its input, and a caller may still need it. Make "
                "a new array: `z = z + 1`, not `z += 1`."
            )
        if result is None:
            raise Mistake("Your function returned nothing. Does it end with `return`?")
        if result is ...:
            raise Mistake(_CLUES["ellipsis"])
        return result

    def _timed(self, arguments: list[Any]) -> Any:
        try:
            self._called_at = time.process_time()
            return self._answer(*arguments)
        except _Stop:
            raise TooSlow(
                "Your function was still running long after it should have finished. Does a loop never end?"
            ) from None
        except (Exception, SystemExit) as error:
            raise Mistake(_explain(error)) from error
        finally:
            self._called_at = None

    def _patrol(self, thread: int) -> None:
        """Processor time, not the clock, so that a busy machine does not change a verdict. Signals are not portable."""
        while not self._finished.wait(0.05):
            called_at = self._called_at
            if called_at is not None and time.process_time() - called_at > _MOST_SECONDS_A_CALL:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stop))


def _is_data(value: Any) -> bool:
    return isinstance(value, np.ndarray | pd.DataFrame | pd.Series)


def _differs(old: Any, new: Any) -> bool:
    return old.tobytes() != new.tobytes() if isinstance(old, np.ndarray) else not old.equals(new)


def _explain(error: BaseException) -> str:
    """The exception, with the line of the learner's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    report = f"{type(error).__name__}: {error}"
    if not frames:
        return f"Your function could not be called. Keep the arguments that the stub has.\n\n````text\n{report}\n````"
    own = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    clue = "".join(f" {clue}" for sign, clue in _CLUES.items() if sign in str(error))
    return f"Your code raised an error on line {own.lineno}.{clue}\n\n````text\n{own.line}\n{report}\n````"
