"""Short names for the array types in signatures, and helpers for lists and large arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool]
# Arrays of about this many numbers stay in the processor's cache, where arithmetic is several times faster.
_CACHE_NUMBERS = 32_000


def as_list(values: Any) -> list[Any]:
    """Accept one value in place of a list of one."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def cache_sized(count: int, numbers_each: int) -> list[slice]:
    """Slices that take `count` items a cacheful at a time."""
    step = max(1, _CACHE_NUMBERS // numbers_each)
    return [slice(start, start + step) for start in range(0, count, step)]


def distinct(columns: Iterable[ArrayLike], rows: int) -> tuple[Ints, Ints]:
    """Identical rows need scoring only once. This gives each row its pattern's number, and each pattern a row."""
    patterns, count = np.zeros(rows, dtype=np.int64), 1
    for column in columns:
        # A measured predictor often has no repeats, which sorting shows in a fifth of the time that coding takes.
        if isinstance(column, np.ndarray) and np.diff(np.sort(column)).all():
            return np.arange(rows), np.arange(rows)
        codes, values = pd.factorize(column)
        patterns, combinations = pd.factorize(patterns * len(values) + codes)
        count = len(combinations)
        if count == rows:
            break
    examples = np.empty(count, dtype=np.int64)
    examples[patterns] = np.arange(rows)
    return patterns, examples
