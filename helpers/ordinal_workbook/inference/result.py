"""What a maximum-likelihood fit and a posterior have in common: estimates and predictions."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats, cache_sized, distinct
from ..errors import DataError, full_type_name, listed, require_choice, require_proportion, warn
from ..models.model import Rows
from ..models.units import Units
from ..tables.model_frame import ModelFrame
from ..threads import one_thread
from .building import parameter_names
from .display import Displayed

KINDS = ("level", "at_least", "at_most")
# Variances hold the square of the factor, and must still be representable.
_MAX_LOG_FACTOR = 300


class Result(Displayed):
    """`points` holds parameter vectors in standard units: the one maximum, or every posterior draw."""

    def __init__(
        self, data: ModelFrame, units: Units, points: Floats, estimates: Floats, names: list[str] | None = None
    ) -> None:
        if units.model.has_scale and not np.abs(points @ units.log_factor).max() < _MAX_LOG_FACTOR:
            raise DataError(
                f"The estimates overflow or vanish, because they refer to zero in {listed(data.scale.labels)}, "
                "which is far from the data. Centre the scale terms, as in scale='center(year)'."
            )
        self.data = data
        self.units = units
        self.model = units.model
        self.points = points
        self.link = self.model.link.name
        self.family = self.model.family
        self.notes = list(data.notes)
        self.levels = list(data.levels.declared)
        total = float(data.counts.sum())
        self.n = int(total) if total.is_integer() else total
        self.names = names or parameter_names(self.model, data)
        self.estimates = pd.Series(estimates, self.names)
        self.coef, self.cutpoints = self._split(estimates)

    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """A row for each parameter."""

    @abstractmethod
    def interval(self, function: Callable[[Floats], Floats], confidence: float) -> Floats:
        """For a function that gives a row of numbers for each point: rows of estimates, lower and upper limits."""

    @one_thread()
    def predict(self, frame: pd.DataFrame, kind: str = "level") -> pd.DataFrame:
        """Probabilities, with a column for each level. A posterior averages them over its draws.

        Args:
            frame: The predictors' values, as a DataFrame or a dict.
            kind: "level" for exactly that level, "at_least" for it or a higher one, "at_most" for it or a lower one.

        Example:
            fit.predict({"treat": [0, 1], "age": 50}, kind="at_least")
        """
        require_choice("kind", kind, KINDS)

        def means(rows: Rows) -> Floats:
            return self.probabilities(self.points, rows, kind).mean(axis=1)[None]

        return self._tables(frame, means, tables=1, points=len(self.points))[0]

    @one_thread()
    def bands(
        self, frame: pd.DataFrame, confidence: float = 0.95, kind: str = "level"
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Lower and upper limits for each probability that `predict` gives.

        Args:
            frame: The predictors' values, as a DataFrame or a dict.
            confidence: Between 0 and 1.
            kind: "level", "at_least" or "at_most", as in `predict`.

        Example:
            lower, upper = fit.bands({"treat": [0, 1], "age": 50}, kind="at_least")
        """
        require_proportion("confidence", confidence)
        require_choice("kind", kind, KINDS)

        def limits(rows: Rows) -> Floats:
            """They are found as log odds, which keeps them between 0 and 1."""
            log_odds = self.interval(partial(self._log_odds, rows=rows, kind=kind), confidence)[1:]
            return special.expit(log_odds).reshape(2, len(self.levels), -1)

        lower, upper = self._tables(frame, limits, tables=2, points=max(len(self.points), self.model.size))
        return lower, upper

    def probabilities(self, points: Floats, rows: Rows, kind: str = "level") -> Floats:
        """Shaped (level, point, row)."""
        probabilities = np.exp(self._log_probabilities(points, rows))
        if kind == "level":
            return probabilities
        order = slice(None, None, -1 if kind == "at_least" else 1)
        sums = probabilities[order].cumsum(axis=0)
        return (sums / sums[-1])[order]

    def _log_probabilities(self, points: Floats, rows: Rows) -> Floats:
        logs = np.full((len(self.levels), len(points), rows.design.shape[1]), -np.inf)
        logs[[level in self.data.levels.seen for level in self.levels]] = self.model.log_probabilities(points, rows)
        return logs

    @np.errstate(all="ignore")
    def _log_odds(self, points: Floats, rows: Rows, kind: str) -> Floats:
        """Shaped (point, level × row). They are exact even where a probability rounds to 0 or 1."""
        logs = self._log_probabilities(points, rows)
        below, above = np.full((2, *logs.shape), -np.inf)
        below[1:] = np.logaddexp.accumulate(logs[:-1])
        above[:-1] = np.logaddexp.accumulate(logs[:0:-1])[::-1]
        if kind == "level":
            log_odds = logs - np.logaddexp(below, above)
        elif kind == "at_least":
            log_odds = np.logaddexp(logs, above) - below
        else:
            log_odds = np.logaddexp(logs, below) - above
        return np.hstack(np.nan_to_num(log_odds))

    def fitted_rows(self) -> Rows:
        return self.units.rows(self.data.x, self.data.x_scale)

    def rows(self, frame: pd.DataFrame) -> Rows:
        return self.units.rows(self.data.location.apply(frame), self.data.scale.apply(frame))

    def checked_rows(self, frame: pd.DataFrame) -> Rows:
        rows = self.rows(frame)
        if message := self.crossing(rows, frame):
            raise DataError(message)
        return rows

    @np.errstate(all="ignore")
    def crossing(self, rows: Rows, frame: pd.DataFrame) -> str | None:
        """Say where cumulative curves are out of order, if they are at any of these rows."""
        for part in cache_sized(len(frame), len(self.points)) if self.model.can_cross else []:
            bounds = [self.model.bound(cut, self.points, rows.take(part)) for cut in range(self.model.cuts)]
            crossed = (np.diff(bounds, axis=0) < 0).any(axis=1)
            if crossed.any():
                row, cut = np.argwhere(crossed.T)[0]
                values = frame.iloc[part.start + row].items()
                place = ", ".join(f"{name} = {_plain(value)}" for name, value in values if name in self.data.predictors)
                draws = " in some draws" if len(self.points) > 1 else ""
                return (
                    f"The cumulative curves on either side of level {self.data.levels.seen[cut + 1]!r} cross{draws}: "
                    f"at {place} its probability would be negative. Stay where the curves are in order, or use a scale "
                    "term or the continuation-ratio family, whose curves cannot cross."
                )
        return None

    def warn(self) -> None:
        for note in self.notes:
            warn(note)

    def _tables(self, frame: Any, work_out: Callable[[Rows], Floats], tables: int, points: int) -> list[pd.DataFrame]:
        """Each distinct row is worked out once, a cacheful at a time, as an array shaped (table, level, row)."""
        frame = _as_frame(frame)
        rows = self.checked_rows(frame)
        patterns, examples = distinct([*rows.design, *rows.x_scale], len(frame))
        values = np.empty((tables, len(self.levels), len(examples)))
        for part in cache_sized(len(examples), points):
            values[..., part] = work_out(rows.take(examples[part]))
        return [pd.DataFrame(table.T, frame.index, self.levels) for table in values.take(patterns, axis=2)]

    def _split(self, values: Floats) -> tuple[pd.Series, pd.Series]:
        labelled = pd.Series(values, self.estimates.index)
        return labelled.iloc[: self.model.coefficients], labelled.iloc[self.model.cutpoints]


def require_result(result: object, function: str) -> None:
    if not isinstance(result, Result):
        raise DataError(f"{function} takes the result of ow.fit or ow.sample, not a {type(result).__name__}.")


def _plain(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _as_frame(frame: Any) -> pd.DataFrame:
    """A frame as it is; one row given as a Series or a dict, or a dict of columns, as a frame."""
    if isinstance(frame, pd.Series):
        return frame.to_frame().T
    if isinstance(frame, dict):
        lengths = {len(value) for value in frame.values() if np.ndim(value)}
        if len(lengths) > 1:
            raise DataError(f"The columns to predict from have different lengths: {listed(sorted(lengths))}.")
        return pd.DataFrame(frame if lengths else [frame])
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"Predict from a pandas DataFrame of the predictors, not a {full_type_name(frame)}.")
    return frame
