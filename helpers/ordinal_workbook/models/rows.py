"""Find identical rows, which a likelihood need score only once."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Ints


def distinct(columns: Iterable[ArrayLike], rows: int) -> tuple[Ints, Ints]:
    """A pattern number for each row, and one row that shows each pattern."""
    patterns, count = np.zeros(rows, dtype=np.int64), 1
    for column in columns:
        codes, values = pd.factorize(column)
        if len(values) == rows:
            return np.arange(rows), np.arange(rows)
        patterns, combinations = pd.factorize(patterns * len(values) + codes)
        count = len(combinations)
        if count == rows:
            break
    examples = np.empty(count, dtype=np.int64)
    examples[patterns] = np.arange(rows)
    return patterns, examples
