"""The event whose risk a dose is judged by: one level, or any of several."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import DataError, listed
from ...models.model import Rows
from ...tables.levels import match_labels
from ..result import Result


class Risk:
    """`positions` says where the levels stand among those seen. With `by_stage`, one level's risk is its stage's."""

    def __init__(self, result: Result, levels: Any, by_stage: bool = False) -> None:
        self._model = result.model
        self._seen = result.data.levels.seen
        self.is_one_level = isinstance(levels, str) or not isinstance(levels, Iterable)
        self.by_stage = by_stage and self.is_one_level and result.family == "continuation"
        named = [levels] if self.is_one_level else list(levels)
        declared = [result.levels[at] for at in sorted(match_labels(named, result.levels)) if at >= 0]
        self.positions = [at for at, level in enumerate(self._seen) if level in declared]
        if len(declared) < len(named) or not self.positions:
            raise DataError(
                f"{levels!r} is not one of the levels in the data, or a list of them: {listed(self._seen, 30)}."
            )
        self.name = " or ".join(map(str, declared))
        self.is_middle = self.positions[0] > 0 and self.positions[-1] < self._model.cuts

    def __call__(self, points: Floats, rows: Rows) -> Floats:
        """Shaped (point, row)."""
        model = self._model
        if self.by_stage:
            return np.exp(model.log_interval(model.intervals(self.positions[0])[-1], points, rows))
        return np.exp(model.log_probabilities(points, rows, self.positions)).sum(axis=0)

    def sides(self, points: Floats, ends: Rows) -> tuple[list[Any], list[Any]]:
        """For middle levels: those that the outcome leaves between two rows, and those beyond, that it moves to."""
        probabilities = np.exp(self._model.log_probabilities(points, ends)).mean(axis=1)
        gains = probabilities[:, 1] - probabilities[:, 0]
        below, above = slice(self.positions[0]), slice(self.positions[-1] + 1, None)
        behind, beyond = (below, above) if gains[above].sum() > gains[below].sum() else (above, below)
        return self._seen[behind], self._seen[beyond]

    def levels_with(self, others: list[Any]) -> list[Any]:
        return [level for at, level in enumerate(self._seen) if at in self.positions or level in others]
