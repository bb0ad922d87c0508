"""The one likelihood. Every term is log(F(upper) - F(lower)), whatever the family."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .links import SMALL_PROBABILITY
from .rows import distinct
from .tally import Tally
from .units import Units

# Arrays of about this many numbers stay in the processor's cache, where arithmetic is several times faster.
CACHE_SIZE = 32_000
_BLOCK_ROWS = 6_000
_MOST_CELLS = 100


class Derivatives(NamedTuple):
    value: float
    gradient: Floats
    information: Floats  # minus the matrix of second derivatives


@dataclass(frozen=True)
class _Block:
    """Rows whose term lies between the same two cuts."""

    lower: int | None
    upper: int | None
    design: Floats
    x_scale: Floats
    counts: Floats
    clusters: Ints


class _Side(NamedTuple):
    """One finite bound of a block's terms. `pull` is each term's derivative with respect to it."""

    cut: int
    bound: Floats
    pull: Floats


class Likelihood:
    """The log-likelihood of coded observations, as a function of parameter vectors in standard units."""

    def __init__(
        self, units: Units, y: Ints, counts: Floats, x: Floats, x_scale: Floats, clusters: Ints | None = None
    ) -> None:
        self.units, self.model = units, units.model
        self.level_totals = np.bincount(y, counts, minlength=self.model.cuts + 1)
        self.scale_ranges = np.ptp(x_scale, axis=1) / units.scale.spread
        # Which rows of `_moves` differ from one bound to the other.
        self._is_own = np.append(self.model.by_cut, np.ones(1 + len(x_scale), dtype=bool))
        clusters = np.zeros_like(y) if clusters is None else clusters
        self._cluster_count = int(clusters.max()) + 1
        patterns, examples = distinct([*x, *x_scale, y, clusters], len(y))
        merged_counts, merged_y = np.bincount(patterns, counts).astype(float), y[examples]
        self.rows = len(examples)
        self._blocks, self._merged = [], (x, x_scale, examples, merged_y, merged_counts)
        for level in range(self.model.cuts + 1):
            members = np.flatnonzero(merged_y == level)
            for start in range(0, len(members), _BLOCK_ROWS):
                part = members[start : start + _BLOCK_ROWS]
                rows = examples[part]
                shared = units.design(x.take(rows, axis=1)), units.scale.measure(x_scale[:, rows]), merged_counts[part]
                self._blocks += [_Block(*pair, *shared, clusters[rows]) for pair in self.model.intervals(level)]

    def start(self) -> Floats:
        """The maximum when no predictor has any effect."""
        totals, model = self.level_totals, self.model
        if model.family == "cumulative":
            shares = np.cumsum(totals) / totals.sum()
        else:
            shares = totals / np.cumsum(totals[::-1])[::-1]
        return np.append(np.zeros(model.cutpoints.start), model.link.quantile(shares[:-1]))

    @np.errstate(all="ignore")
    def values(self, points: Floats) -> Floats:
        """The log-likelihood at each of many parameter vectors."""
        if not self._tally:
            return self._values_by_block(points)
        values, step = np.empty(len(points)), CACHE_SIZE // len(self._tally.counts)
        for part in (slice(start, start + step) for start in range(0, len(points), step)):
            probabilities = self._tally.probabilities(points[part])
            if probabilities.min() > SMALL_PROBABILITY:
                values[part] = self._tally.counts @ np.log(probabilities, out=probabilities)
            else:
                values[part] = self._values_by_block(points[part])
        return values

    def _values_by_block(self, points: Floats) -> Floats:
        totals = np.zeros(len(points))
        for block in self._blocks:
            step = CACHE_SIZE // len(block.counts)
            for start in range(0, len(points), step):
                lower, upper, _ = self._bounds(block, points[start : start + step])
                totals[start : start + step] += self.model.link.log_between(lower, upper) @ block.counts
        return totals

    @np.errstate(all="ignore")
    def gradients(self, points: Floats) -> Floats:
        """The gradient at each of a few parameter vectors."""
        gradients = np.zeros_like(points)
        for block in self._blocks:
            _, sides, precision = self._terms(block, points)
            self._add_gradients(gradients, block, sides, precision)
        return gradients

    @np.errstate(all="ignore")
    def derivatives(self, point: Floats) -> Derivatives:
        size = self.model.size
        value, gradient, half = 0.0, np.zeros((1, size)), np.zeros((size, size))
        for block in self._blocks:
            logs, sides, precision = self._terms(block, point[None])
            value += logs[0] @ block.counts
            self._add_gradients(gradient, block, sides, precision)
            self._add_half_information(half, block, self._moves(block, sides, precision))
        return Derivatives(value, gradient[0], half + half.T)

    @np.errstate(all="ignore")
    def cluster_gradients(self, point: Floats) -> Floats:
        """Each cluster's share of the gradient, shaped (parameter, cluster)."""
        shares = np.zeros((self.model.size, self._cluster_count))
        for block in self._blocks:
            _, sides, precision = self._terms(block, point[None])
            for side, at, move in self._moves(block, sides, precision):
                for position, row in zip(at, move * (block.counts * side.pull), strict=True):
                    np.add.at(shares[position], block.clusters, row)
        return shares

    def ends(self) -> Iterator[tuple[Ints, int, Floats]]:
        """Each finite bound of the terms: its parameters, -1 for a lower bound or 1 for an upper, and its design."""
        for block in self._blocks:
            for cut, sign in ((block.lower, -1), (block.upper, 1)):
                if cut is not None:
                    yield self.model.positions[cut], sign, block.design

    @cached_property
    def _tally(self) -> Tally | None:
        """Worth having if the table of rows by levels is small, and most of its cells are filled."""
        x, x_scale, examples, y, counts = self._merged
        if self.rows > _MOST_CELLS:
            return None
        x, x_scale = x[:, examples], x_scale[:, examples]
        patterns, firsts = distinct([*x, *x_scale], self.rows)
        table = np.zeros((len(firsts), self.model.cuts + 1))
        if table.size > 1.5 * self.rows:
            return None
        np.add.at(table, (patterns, y), counts)
        return Tally(self.model, self.units.design(x[:, firsts]), self.units.scale.measure(x_scale[:, firsts]), table)

    def _bounds(self, block: _Block, points: Floats) -> tuple[Floats | float, Floats | float, Floats | None]:
        precision = self.model.precision(points, block.x_scale)
        lower = -np.inf if block.lower is None else self.model.bound(block.lower, points, block.design, precision)
        upper = np.inf if block.upper is None else self.model.bound(block.upper, points, block.design, precision)
        return lower, upper, precision

    def _terms(self, block: _Block, points: Floats) -> tuple[Floats, list[_Side], Floats | None]:
        lower, upper, precision = self._bounds(block, points)
        logs = self.model.link.log_between(lower, upper)
        sides = [
            _Side(cut, np.asarray(bound), sign * np.exp(self.model.link.log_density(bound) - logs))
            for cut, bound, sign in ((block.lower, lower, -1), (block.upper, upper, 1))
            if cut is not None
        ]
        return logs, sides, precision

    def _add_gradients(self, gradients: Floats, block: _Block, sides: list[_Side], precision: Floats | None) -> None:
        for side in sides:
            pull = side.pull * block.counts
            if precision is not None:
                gradients[:, self.model.scale] -= (pull * side.bound) @ block.x_scale.T
                pull *= precision
            gradients[:, self.model.positions[side.cut]] += pull @ block.design.T

    def _add_half_information(self, half: Floats, block: _Block, moves: list[tuple[_Side, Ints, Floats]]) -> None:
        """`half` plus its transpose is the information.

        Parallel slopes move both bounds alike, so their part, the largest, needs one matrix product for all the pairs.
        """
        own, total = self._is_own, np.zeros(len(block.counts))
        halved = np.where(own, 0.5, 1)  # the transpose brings these pairs a second time
        for (a, a_at, a_move), (b, b_at, b_move) in product(moves, repeat=2):
            bend = b.pull - self.model.link.log_density_slope(a.bound) if a is b else b.pull
            weights = block.counts * a.pull[0] * bend[0]
            total += weights
            half[a_at[own, None], b_at] += (a_move[own] * weights) @ b_move.T * halved
        at, move = a_at[~own], a_move[~own]
        half[at[:, None], at] += (move * total) @ move.T / 2
        if self.model.has_scale:  # dividing by s makes the bounds themselves curve
            for side, at, move in moves:
                part = (move * (block.counts * side.pull)) @ block.x_scale.T
                part[len(block.design) :] /= 2
                half[at, self.model.scale] += part

    def _moves(self, block: _Block, sides: list[_Side], precision: Floats | None) -> list[tuple[_Side, Ints, Floats]]:
        return [
            (side, *self.model.moves(side.cut, side.bound, block.design, block.x_scale, precision)) for side in sides
        ]
