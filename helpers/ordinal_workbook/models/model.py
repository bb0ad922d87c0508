"""What the parameters mean: where each sits in the vector, and the probabilities that they imply."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..arrays import Bools, Floats, Ints
from .links import Link

FAMILIES = ("cumulative", "continuation")
# A row with a greater log precision is certain of its level either way, and its derivatives would overflow.
_SHARPEST = 150


class Model:
    """The bound at cut j is (t_j - x'b_j) / s, where log s = x_scale'g.

    A parameter vector holds the slopes b, then g, then the cutpoints t. `positions[j]` picks out (b_j, t_j), to be
    multiplied by the design (-x, 1). A slope that all cuts share has the same position in every row of `positions`.
    """

    def __init__(self, link: Link, family: str, cuts: int, by_cut: Sequence[bool], scale_terms: int = 0) -> None:
        self.link, self.family, self.cuts = link, family, cuts
        self.by_cut = np.array(by_cut, dtype=bool)
        widths = np.where(self.by_cut, cuts, 1)
        self.slopes = slice(0, int(widths.sum()))
        self.scale = slice(self.slopes.stop, self.slopes.stop + scale_terms)
        self.size = self.scale.stop + cuts
        self.cutpoints = slice(self.scale.stop, self.size)
        self.unscaled: Bools = np.ones(self.size, dtype=bool)  # picks out all but g
        self.unscaled[self.scale] = False
        firsts = np.append(np.cumsum(widths) - widths, self.scale.stop)
        self.positions: Ints = firsts + np.outer(np.arange(cuts), np.append(self.by_cut, True))

    @property
    def has_scale(self) -> bool:
        return self.scale.stop > self.scale.start

    @property
    def can_cross(self) -> bool:
        return self.family == "cumulative" and self.cuts > 1 and bool(self.by_cut.any())

    def precision(self, points: Floats, x_scale: Floats) -> Floats | None:
        """1 / s for each parameter vector and row, or None where s is always 1."""
        return np.exp(np.minimum(-points[:, self.scale] @ x_scale, _SHARPEST)) if self.has_scale else None

    def bound(self, cut: int, points: Floats, design: Floats, precision: Floats | None) -> Floats:
        """The argument of F at one cut, shaped (parameter vector, row)."""
        bound = points[:, self.positions[cut]] @ design
        return bound if precision is None else bound * precision

    def moves(
        self, cut: int, bound: Floats, design: Floats, x_scale: Floats, precision: Floats | None
    ) -> tuple[Ints, Floats]:
        """At one parameter vector: the parameters that move a cut's bound, and the bound's derivative in each."""
        if precision is None:
            return self.positions[cut], design
        at = np.concatenate([self.positions[cut], np.arange(self.scale.start, self.scale.stop)])
        return at, np.concatenate([design * precision, -bound * x_scale])

    @np.errstate(all="ignore")
    def bounds(self, points: Floats, design: Floats, x_scale: Floats) -> list[Floats]:
        precision = self.precision(points, x_scale)
        return [self.bound(cut, points, design, precision) for cut in range(self.cuts)]

    def intervals(self, level: int) -> list[tuple[int | None, int | None]]:
        """The (lower cut, upper cut) pairs whose probabilities multiply to a level's. None is an open end."""
        upper = level if level < self.cuts else None
        if self.family == "cumulative":
            return [(level - 1 if level else None, upper)]
        passed: list[tuple[int | None, int | None]] = [(stage, None) for stage in range(level)]
        return passed if upper is None else [*passed, (None, upper)]

    @np.errstate(all="ignore")
    def log_interval(self, bounds: list[Floats], lower: int | None, upper: int | None) -> Floats:
        return self.link.log_between(
            -np.inf if lower is None else bounds[lower], np.inf if upper is None else bounds[upper]
        )

    @np.errstate(all="ignore")
    def interval_gradients(
        self, point: Floats, design: Floats, x_scale: Floats, lower: int | None, upper: int | None
    ) -> Floats:
        """The gradient of an interval's probability, shaped (parameter, row)."""
        gradients, precision = np.zeros((self.size, design.shape[1])), self.precision(point[None], x_scale)
        for cut, sign in ((lower, -1), (upper, 1)):
            if cut is not None:
                bound = self.bound(cut, point[None], design, precision)
                at, move = self.moves(cut, bound, design, x_scale, precision)
                density = np.exp(self.link.log_density(bound))
                gradients[at] += np.where(density > 0, sign * density * move, 0)
        return gradients

    def probabilities(self, bounds: list[Floats], only: Sequence[int] | None = None) -> Floats:
        """The probability of every level, or `only` of some, shaped (parameter vector, row, level)."""
        return np.stack([np.exp(log) for log in self._log_levels(bounds, only)], axis=-1)

    @np.errstate(all="ignore")
    def log_odds(self, bounds: list[Floats]) -> Floats:
        """Each level's against all the others, shaped as `probabilities`. Exact even where those round to 0 or 1."""
        logs = np.array(self._log_levels(bounds))
        is_likely = logs > np.log(0.6)
        others = np.where(is_likely, -np.inf, logs)
        greatest = np.maximum(others.max(axis=0), -1e300)
        rest = greatest + np.log(np.exp(others - greatest).sum(axis=0))
        return np.moveaxis(logs - np.where(is_likely, rest, np.log1p(-np.exp(logs))), 0, -1)

    def _log_levels(self, bounds: list[Floats], only: Sequence[int] | None = None) -> list[Floats]:
        levels = [self.intervals(level) for level in only or range(self.cuts + 1)]
        logs = {pair: self.log_interval(bounds, *pair) for pair in set().union(*levels)}
        return [reduce(np.add, (logs[pair] for pair in pairs)) for pairs in levels]
