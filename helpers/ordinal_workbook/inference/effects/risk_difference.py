"""The effect of a predictor on the scale of probability, averaged over the rows that were fitted."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, cache_sized, distinct
from ...errors import DataError, listed, require_choice, require_proportion
from ...threads import one_thread
from ..result import KINDS, Result, require_result


@one_thread()
def risk_difference(
    result: Result, predictor: Hashable, reference: Any, value: Any, *, kind: str = "level", confidence: float = 0.95
) -> pd.DataFrame:
    """How each level's probability changes if every fitted row has `value` in place of `reference`.

    Args:
        result: A result of `fit`, whose limits come from the delta method, or of `sample`.
        predictor: The name of a column in the model.
        reference: The value to compare with, such as the control group.
        value: The value whose effect is wanted.
        kind: "level" for exactly that level, "at_least" for it or a higher one, "at_most" for it or a lower one.
        confidence: Between 0 and 1.

    Returns:
        `estimate`, `lower` and `upper` for each level, averaged over the rows by their counts.

    Example:
        ow.risk_difference(fit, "treat", 0, 1, kind="at_least")
    """
    require_result(result, "risk_difference")
    require_choice("kind", kind, KINDS)
    require_proportion("confidence", confidence)
    predictors = result.data.predictors
    if predictor not in list(predictors):
        raise DataError(f"{predictor!r} is not in the model, whose predictors are {listed(predictors) or 'none'}.")
    if np.ndim(reference) or np.ndim(value):
        raise DataError(f"Give one reference and one value of {predictor!r}, not {reference!r} and {value!r}.")
    patterns, examples = distinct((column for name, column in predictors.items() if name != predictor), len(predictors))
    weights = np.bincount(patterns, result.data.counts) / result.n

    def mean_risks(points: Floats, setting: Any) -> Floats:
        frame = predictors.iloc[examples].copy()
        frame[predictor] = setting
        rows = result.checked_rows(frame)
        parts = cache_sized(len(frame), len(points))
        return np.transpose(sum(result.probabilities(points, rows.take(part), kind) @ weights[part] for part in parts))

    table = result.interval(lambda points: mean_risks(points, value) - mean_risks(points, reference), confidence)
    return pd.DataFrame(table.T.clip(-1, 1), result.levels, ["estimate", "lower", "upper"])
