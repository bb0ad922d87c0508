"""What the parameters mean: where each sits in the vector, and the probabilities that they imply."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .links import Link

FAMILIES = ("cumulative", "continuation")
# A row with a greater log(1 / s) is certain of its level either way, and its derivatives would overflow.
_MAX_LOG_INVERSE_SCALE = 150
# The cuts below and above an interval of the latent scale. Its end is open at -1, or one past the last cut.
Interval = tuple[int, int]


class Rows(NamedTuple):
    """Predictors in standard units, shaped (predictor, observation). `design` holds (-x, 1)."""

    design: Floats
    x_scale: Floats

    def take(self, which: Ints | slice) -> "Rows":
        return Rows(self.design[:, which], self.x_scale[:, which])


class Model:
    """The bound at cut j is (t_j - x'b_j) / s, where log s = x_scale'g. `cuts` is the number of cuts.

    A parameter vector, or *point*, holds the slopes b, then g, then the cutpoints t. `positions[j]` picks out
    (b_j, t_j), to be multiplied by the design. With one slope that three cuts share, it is [[0, 1], [0, 2], [0, 3]].
    """

    def __init__(self, link: Link, family: str, cuts: int, by_cut: Sequence[bool], scale_terms: int = 0) -> None:
        self.link = link
        self.family = family
        self.cuts = cuts
        self.by_cut = np.array(by_cut, dtype=bool)
        widths = np.where(self.by_cut, cuts, 1)
        self.coefficients = int(widths.sum()) + scale_terms
        self.scale = slice(self.coefficients - scale_terms, self.coefficients)
        self.has_scale = scale_terms > 0
        self.can_cross = family == "cumulative" and cuts > 1 and bool(self.by_cut.any())
        self.size = self.coefficients + cuts
        self.cutpoints = slice(self.coefficients, self.size)
        self.is_location: Bools = np.ones(self.size, dtype=bool)
        self.is_location[self.scale] = False
        firsts = np.append(np.cumsum(widths) - widths, self.coefficients)
        self.positions: Ints = firsts + np.outer(np.arange(cuts), np.append(self.by_cut, True))

    def intervals(self, level: int) -> list[Interval]:
        """The intervals whose probabilities multiply to a level's."""
        if self.family == "cumulative":
            return [(level - 1, level)]
        passed = [(stage, self.cuts) for stage in range(level)]
        stopped = (-1, level)
        return passed if level == self.cuts else [*passed, stopped]

    def inverse_scale(self, points: Floats, rows: Rows) -> Floats:
        return np.exp(np.minimum(-points[:, self.scale] @ rows.x_scale, _MAX_LOG_INVERSE_SCALE))

    def bound(self, cut: int, points: Floats, rows: Rows) -> Any:
        """The argument of F at one cut, shaped (point, observation); or at an open end, an infinity."""
        if not 0 <= cut < self.cuts:
            return np.inf if cut > 0 else -np.inf
        bound = points[:, self.positions[cut]] @ rows.design  # (b_j, t_j) times (-x, 1)
        return bound * self.inverse_scale(points, rows) if self.has_scale else bound

    @np.errstate(all="ignore")
    def log_interval(self, interval: Interval, points: Floats, rows: Rows) -> Floats:
        lower, upper = (self.bound(cut, points, rows) for cut in interval)
        return self.link.log_between(lower, upper)

    def log_probabilities(self, points: Floats, rows: Rows, levels: Sequence[int] | None = None) -> Floats:
        """The log probability of every level, or of some, shaped (level, point, observation)."""
        by_level = [self.intervals(level) for level in levels or range(self.cuts + 1)]
        logs = {interval: self.log_interval(interval, points, rows) for interval in set().union(*by_level)}
        return np.array([reduce(np.add, (logs[interval] for interval in intervals)) for intervals in by_level])
