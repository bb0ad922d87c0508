"""What a maximum-likelihood fit and a posterior have in common: estimates, predictions and a description."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import DataError, full_type_name, listed
from ..models.likelihood import CACHE_SIZE
from ..models.rows import distinct
from ..threads import one_thread
from .display import Block, Displayed, figures
from .problem import Problem
from .wording import effects, equation

# Variances hold the square of the factor, and must still be representable.
_MOST_LOG_FACTOR = 300


class Result(Displayed):
    """`points` holds parameter vectors in standard units: the one maximum, or every posterior draw."""

    def __init__(self, problem: Problem, points: Floats, estimates: Floats, names: list[str]) -> None:
        if problem.model.has_scale and not np.abs(problem.units.log_factors(points)).max() < _MOST_LOG_FACTOR:
            raise DataError(
                f"The estimates overflow or vanish, because they refer to zero in {listed(problem.data.scale.labels)}, "
                "which is far from the data. Centre the scale terms, as in scale='center(year)'."
            )
        self.problem, self.points = problem, points
        self.notes = list(problem.data.notes)
        self.levels = list(problem.data.levels.declared)
        total = float(problem.data.counts.sum())
        self.n = int(total) if total.is_integer() else total
        self._estimates = pd.Series(estimates, names)
        self.coef, self.cutpoints = self._parts(estimates)

    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """A row for each parameter."""

    @abstractmethod
    def _band(self, rows: tuple[Floats, Floats], confidence: float) -> Floats:
        """Lower and upper limits of each level's probability, shaped (2, row, level)."""

    @one_thread()
    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The probability of each level for each row of `frame`."""
        return self._tables(frame, lambda rows: self.probabilities(rows).mean(axis=0, keepdims=True))[0]

    @one_thread()
    def bands(self, frame: pd.DataFrame, confidence: float = 0.95) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Lower and upper limits for each probability that `predict` gives."""
        require_share("confidence", confidence)
        lower, upper = self._tables(frame, lambda rows: self._band(rows, confidence), count=2)
        return lower, upper

    def probabilities(self, rows: tuple[Floats, Floats], points: Floats | None = None) -> Floats:
        """The probabilities of the levels seen, shaped (point, row, level)."""
        model = self.problem.model
        return model.probabilities(model.bounds(self.points if points is None else points, *rows))

    def crossing(self, rows: tuple[Floats, Floats], frame: pd.DataFrame) -> str | None:
        """Say where cumulative curves are out of order, if they are at any of these rows."""
        model, data = self.problem.model, self.problem.data
        if not model.can_cross:
            return None
        crossed = (np.diff(model.bounds(self.points, *rows), axis=0) < 0).any(axis=1)
        if not crossed.any():
            return None
        row, cut = np.argwhere(crossed.T)[0]
        values = frame.iloc[row].items()
        place = ", ".join(f"{name} = {_plain(value)}" for name, value in values if name in data.predictors.columns)
        draws = " in some draws" if len(self.points) > 1 else ""
        return (
            f"The cumulative curves on either side of level {data.levels.seen[cut + 1]!r} cross{draws}: at {place} "
            "its probability would be negative. Stay where the curves are in order, or use a scale term or "
            "family='continuation', whose curves cannot cross."
        )

    def checked_rows(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        rows = self.problem.rows(frame)
        for part in self._slices(len(frame)) if self.problem.model.can_cross else []:
            if message := self.crossing((rows[0][:, part], rows[1][:, part]), frame.iloc[part]):
                raise DataError(message)
        return rows

    def warn(self) -> None:
        for note in self.notes:
            warnings.warn(note, stacklevel=4)

    def _slices(self, rows: int) -> list[slice]:
        step = max(1, CACHE_SIZE // len(self.points))
        return [slice(start, start + step) for start in range(0, rows, step)]

    def _tables(
        self, frame: pd.DataFrame, work_out: Callable[[tuple[Floats, Floats]], Floats], count: int = 1
    ) -> list[pd.DataFrame]:
        """`count` tables of rows by levels. Each distinct row is worked out once, a cacheful at a time."""
        frame, seen = _as_frame(frame), self.problem.data.levels.seen
        design, x_scale = self.checked_rows(frame)
        patterns, examples = distinct([*design, *x_scale], len(frame))
        values = np.empty((count, len(examples), len(seen)))
        for part in self._slices(len(examples)):
            values[:, part] = work_out((design.take(examples[part], axis=1), x_scale.take(examples[part], axis=1)))
        tables = (pd.DataFrame(table, frame.index, seen, copy=False) for table in values.take(patterns, axis=1))
        return [table.reindex(columns=self.levels, fill_value=0.0) for table in tables]

    def _parts(self, values: Floats) -> tuple[pd.Series, pd.Series]:
        labelled, split = pd.Series(values, self._estimates.index), self.problem.model.cutpoints.start
        return labelled.iloc[:split], labelled.iloc[split:]

    def _describe(self, kind: str, table: pd.DataFrame, clear: Floats, footer: str) -> list[Block]:
        model = self.problem.model
        family = "cumulative" if model.family == "cumulative" else "continuation-ratio"
        return [
            f"{kind} of a {family} {model.link.name} model: {self.problem.data.formula}",
            equation(self.problem),
            table,
            " ".join(effects(self.problem, self._estimates.to_numpy(), clear)) or "The model has no predictors.",
            f"n = {figures(self.n)}. {footer}",
            *(f"Note: {note}" for note in self.notes),
        ]


def require_share(name: str, value: float) -> None:
    if not isinstance(value, float | np.floating) or not 0 < value < 1:
        raise DataError(f"{name} must lie between 0 and 1, not {value!r}. Write 5% as 0.05 and 95% as 0.95.")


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
