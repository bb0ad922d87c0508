"""The one likelihood. With the bound u_j = (t_j - x'b_j) / s at cut j, an observation at level k has probability

    cumulative      F(u_k) - F(u_{k-1})
    continuation    F(u_k) × (1 - F(u_j)) for each j below k

Every factor is the probability of an interval, so the log-likelihood is a sum of *terms* log(F(upper) - F(lower)), each
times its count. `Likelihood.values` is that sum. The rest of this file is its derivatives.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, cache_sized, distinct
from ..errors import DataError
from ..tables.limits import MAX_DESIGN_CELLS
from ..tables.model_frame import ModelFrame
from .model import Interval, Rows
from .units import Units

# Few enough rows that a block's design stays in the processor's cache.
_BLOCK_ROWS = 10_000


class Derivatives(NamedTuple):
    value: float
    gradient: Floats
    information: Floats  # minus the matrix of second derivatives


class Contribution(NamedTuple):
    """What some rows, sorted by cluster, each add to the gradient and the information of the parameters `at`.

    `scores` is shaped (row, parameter), and `left` and `right` (row, side, parameter). Summed over rows and sides,
    their outer product is the information, less any part that comes from the curvature of the bounds themselves.
    """

    clusters: Ints
    at: Ints
    scores: Floats
    left: Floats
    right: Floats


class _Block(NamedTuple):
    """Rows whose term lies between the same two cuts."""

    interval: Interval
    rows: Rows
    counts: Floats
    clusters: Ints


class _Side(NamedTuple):
    """One finite bound of a block's terms. `score` is each term's derivative in it: ±density / probability."""

    cut: int
    bound: Floats
    score: Floats
    inverse_scale: Floats | None


class Likelihood:
    """The log-likelihood of a model frame, as a function of points in standard units."""

    def __init__(self, units: Units, data: ModelFrame) -> None:
        self.units = units
        self.model = units.model
        self.data = data
        self.level_totals = np.bincount(data.y, data.counts, minlength=self.model.cuts + 1)
        # Which rows of a `_jacobian` belong to one cut alone.
        self._is_own = np.append(self.model.by_cut, np.ones(1 + len(data.x_scale), dtype=bool))
        clusters = np.zeros_like(data.y) if data.cluster_codes is None else data.cluster_codes
        # Identical rows become one, with their total count. Each level's rows are then dealt into blocks.
        patterns, examples = distinct([*data.x, *data.x_scale, data.y, clusters], len(data.y))
        counts, levels = np.bincount(patterns, data.counts).astype(float), data.y[examples]
        self.distinct_rows = len(examples)
        self._blocks = []
        for level in range(self.model.cuts + 1):
            members = np.flatnonzero(levels == level)
            members = members[np.argsort(clusters[examples[members]], kind="stable")]
            for part in np.split(members, range(_BLOCK_ROWS, len(members), _BLOCK_ROWS)):
                rows = units.rows(data.x.take(examples[part], axis=1), data.x_scale[:, examples[part]])
                for interval in self.model.intervals(level):
                    self._blocks.append(_Block(interval, rows, counts[part], clusters[examples[part]]))

    def start(self) -> Floats:
        """The maximum when no predictor has any effect."""
        totals = self.level_totals
        if self.model.family == "cumulative":
            shares = np.cumsum(totals) / totals.sum()
        else:
            shares = totals / np.cumsum(totals[::-1])[::-1]
        return np.append(np.zeros(self.model.coefficients), self.model.link.quantile(shares[:-1]))

    def values(self, points: Floats) -> Floats:
        """The log-likelihood at each of many points."""
        values = np.zeros(len(points))
        for block in self._blocks:
            for part in cache_sized(len(points), len(block.counts)):
                values[part] += self.model.log_interval(block.interval, points[part], block.rows) @ block.counts
        return values

    @np.errstate(all="ignore")
    def values_and_gradients(self, points: Floats) -> tuple[Floats, Floats]:
        """The log-likelihood and its gradient, at a few dozen points at most."""
        values, gradients = np.zeros(len(points)), np.zeros_like(points)
        for block in self._blocks:
            logs, sides = self._terms(block, points)
            values += logs @ block.counts
            self._add_gradients(gradients, block, sides)
        return values, gradients

    @np.errstate(all="ignore")
    def derivatives(self, point: Floats) -> Derivatives:
        """The log-likelihood, gradient and information at one point. Newton's method maximises this."""
        value = 0.0
        gradient = np.zeros((1, self.model.size))
        half = np.zeros((self.model.size, self.model.size))
        for block in self._blocks:
            logs, sides = self._terms(block, point[None])
            value += logs[0] @ block.counts
            self._add_gradients(gradient, block, sides)
            self._add_half_information(half, block, sides)
        return Derivatives(value, gradient[0], half + half.T)

    def contributions(self, point: Floats) -> Iterator[Contribution]:
        """The derivatives row by row, for cluster-robust errors."""
        for block in self._blocks:
            with np.errstate(all="ignore"):
                _, sides = self._terms(block, point[None])
                weights = np.array([[self._curvature(a, b) for b in sides] for a in sides]) * block.counts
            jacobians = [self._jacobian(block, side) for side in sides]
            at = np.unique([own for own, _ in jacobians])
            left = np.zeros((len(block.counts), len(sides), len(at)))
            for side, (own, jacobian) in enumerate(jacobians):
                left[:, side, np.searchsorted(at, own)] = jacobian.T
            scores = np.einsum("sr,rsp->rp", [side.score[0] * block.counts for side in sides], left)
            yield Contribution(block.clusters, at, scores, left, weights.T @ left)

    def bound_gradients(self, columns: list[int]) -> Floats:
        """How these columns' slopes and the cutpoints widen each term's interval, shaped (parameter, finite bound)."""
        columns = [*columns, -1]
        positions = self.model.positions[:, columns]
        parameters = np.unique(positions)
        if len(parameters) * sum(len(block.counts) for block in self._blocks) > MAX_DESIGN_CELLS:
            raise DataError("The fit has no clear maximum, and the table is too large to say why. Fit part of it.")
        gradients = []
        for block in self._blocks:
            for cut, sign in zip(block.interval, (-1, 1), strict=True):
                if 0 <= cut < self.model.cuts:
                    gradients.append(np.zeros((len(parameters), len(block.counts))))
                    gradients[-1][np.searchsorted(parameters, positions[cut])] = sign * block.rows.design[columns]
        return np.hstack(gradients)

    def _terms(self, block: _Block, points: Floats) -> tuple[Floats, list[_Side]]:
        model = self.model
        bounds = [model.bound(cut, points, block.rows) for cut in block.interval]
        logs = model.link.log_between(*bounds)
        inverse_scale = model.inverse_scale(points, block.rows) if model.has_scale else None
        sides = [
            _Side(cut, bound, sign * np.exp(model.link.log_density(bound) - logs), inverse_scale)
            for cut, bound, sign in zip(block.interval, bounds, (-1, 1), strict=True)
            if 0 <= cut < model.cuts
        ]
        return logs, sides

    def _add_gradients(self, gradients: Floats, block: _Block, sides: list[_Side]) -> None:
        for side in sides:
            scores = side.score * block.counts
            if side.inverse_scale is not None:
                gradients[:, self.model.scale] -= (scores * side.bound) @ block.rows.x_scale.T
                scores *= side.inverse_scale
            gradients[:, self.model.positions[side.cut]] += scores @ block.rows.design.T

    def _jacobian(self, block: _Block, side: _Side) -> tuple[Ints, Floats]:
        """At one point: the parameters that move a bound, and its derivative in each, shaped (parameter, row)."""
        at = self.model.positions[side.cut]
        if side.inverse_scale is None:
            return at, block.rows.design
        jacobian = np.concatenate([block.rows.design * side.inverse_scale, -side.bound * block.rows.x_scale])
        return np.append(at, np.flatnonzero(~self.model.is_location)), jacobian

    def _curvature(self, a: _Side, b: _Side) -> Floats:
        """At one point: minus each term's second derivative with respect to two bounds."""
        if a is b:
            return a.score[0] * (a.score[0] - self.model.link.log_density_slope(a.bound[0]))
        return a.score[0] * b.score[0]

    def _add_half_information(self, half: Floats, block: _Block, sides: list[_Side]) -> None:
        """`half` plus its transpose is the information.

        Parallel slopes move both bounds alike, so their part, the largest, needs one matrix product for all the pairs.
        """
        own = self._is_own
        halved = np.where(own, 0.5, 1)  # the transpose brings these pairs a second time
        jacobians = [(side, *self._jacobian(block, side)) for side in sides]
        total = np.zeros(len(block.counts))
        for (a, a_at, a_jacobian), (b, b_at, b_jacobian) in product(jacobians, repeat=2):
            weights = block.counts * self._curvature(a, b)
            total += weights
            half[a_at[own, None], b_at] += (a_jacobian[own] * weights) @ b_jacobian.T * halved
        _, at, jacobian = jacobians[0]
        weighted = jacobian * np.sqrt(np.maximum(total, 0))  # every link is log-concave, so only rounding is negative
        half[at[:, None], at] += weighted @ weighted.T * np.outer(~own, ~own) / 2
        if self.model.has_scale:  # dividing by s makes the bounds themselves curve
            for side, at, jacobian in jacobians:
                part = (jacobian * (block.counts * side.score)) @ block.rows.x_scale.T
                part[len(block.rows.design) :] /= 2
                half[at, self.model.scale] += part
