"""The lie of the log-likelihood around a summit.

Without scale terms it is concave, so there is nothing to find but the summit. With them it can have other peaks, and
plateaus that run on for ever. But it is still concave for fixed scale coefficients, where its one maximum is a point of
the *ridge*. So the terrain is surveyed by walking the ridge along rays of scale coefficients.

A point's *place* is each scale coefficient times its term's span: the log ratio of spreads in rows that far apart.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .likelihood import Derivatives, Likelihood
from .newton import Summit, climb, uphill_inverse

Ray = list[Summit]
_REACH, _MARGIN = 9.0, 3.0
_FIRST_STEP = 0.5
# A term's span is its range without outliers: at most this many median deviations, which are its standard units.
_WIDEST_SPAN = 8.0
# A ray is given up in a valley this deep, plus so much for each distinct row.
_DEEP, _DEEP_EACH = 10.0, 0.15
_MOST_TERMS_TO_MIX, _MOST_TERMS_TO_CORNER, _MOST_TERMS_TO_FOLLOW = 2, 4, 6


class Surface(NamedTuple):
    """A function to survey in place of the log-likelihood, such as a log posterior."""

    derivatives: Callable[[Floats], Derivatives]
    values: Callable[[Floats], Floats]


class Terrain:
    """`fence` holds the least and the greatest place surveyed, which leave a margin beyond the summit's."""

    def __init__(
        self, likelihood: Likelihood, summit: Summit, surface: Surface | None = None, reach: Floats | float = 0
    ) -> None:
        self.likelihood, self.summit, self._surface = likelihood, summit, surface or likelihood
        self._scale, self.spans = likelihood.model.scale, np.minimum(likelihood.scale_ranges, _WIDEST_SPAN)
        self._mean_count = likelihood.level_totals.sum() / likelihood.rows
        self.unscaled: Bools = likelihood.model.unscaled
        place, reach = self.place(summit.point), np.maximum(reach, _REACH)
        self.fence = np.minimum(place - _MARGIN, -reach), np.maximum(place + _MARGIN, reach)

    def place(self, point: Floats) -> Floats:
        return point[self._scale] * self.spans

    def distance(self, one: Floats, other: Floats) -> float:
        return float(np.abs(self.place(one) - self.place(other)).max())

    def trespass(self, point: Floats) -> Floats:
        return self.place(point) - np.clip(self.place(point), *self.fence)

    def is_remote(self, point: Floats) -> bool:
        """Do the spreads of some two rows, outliers included, differ by more than the usual reach of the fence?"""
        return bool(np.abs(point[self._scale] * self.likelihood.scale_ranges).max() > _REACH)

    @np.errstate(all="ignore")
    def ridge_at(self, place: Floats, near: Summit, close_enough: float = 1e-8) -> Summit:
        """A move chiefly stretches the best slopes and cutpoints. Guesses are stretched, or follow the tangent."""
        move, information = place - self.place(near.point), near.at.information
        tangent = -uphill_inverse(information, self.unscaled) @ information[:, self._scale] @ (move / self.spans)
        logs = np.abs(move).sum() * np.array([[-1], [0], [1]])
        vector = near.point * self.unscaled
        along = (vector @ information @ tangent) / (vector @ information @ vector)
        guesses = np.vstack([near.point * np.exp(logs), (near.point * (1 - along) + tangent) * np.exp(along)])
        guesses[:, self._scale] = place / self.spans
        start = guesses[np.argmax(np.fmax(self._surface.values(guesses), -np.inf))]
        return climb(self._surface.derivatives, start, close_enough, self.unscaled)

    @cached_property
    def errors(self) -> Floats:
        """The standard error of each scale coefficient."""
        return np.sqrt(np.diag(uphill_inverse(self.summit.at.information))[self._scale])

    @property
    def loose_terms(self) -> Ints:
        """The scale terms to follow: of many, those that the data pin down least."""
        return np.sort(np.argsort(-self.errors * self.spans)[:_MOST_TERMS_TO_FOLLOW])

    @property
    def _axes(self) -> Floats:
        return np.eye(len(self.spans))[self.loose_terms]

    def rays_from(self, start: Summit) -> list[Ray]:
        is_vague = (self.errors * self.spans).max() * np.sqrt(self._mean_count) > _FIRST_STEP
        return [[start, *self._walk(start, *course)] for course in _courses(self._axes, is_vague)]

    def branches_from(self, start: Summit, depth: float) -> list[Ray]:
        """Bending rays that stop as soon as they lie `depth` below the summit."""
        floor = self.summit.at.value - depth
        walks = (self._walk(start, way, bending=True) for way in [*self._axes, *-self._axes])
        return [[start, *takewhile(lambda ridge: ridge.at.value > floor, walk)] for walk in walks]

    @cached_property
    def rays(self) -> list[Ray]:
        return self.rays_from(self.summit)

    @cached_property
    def peaks(self) -> list[Summit]:
        return self.peaks_within(_DEEP)

    def peaks_within(self, depth: float) -> list[Summit]:
        """The other local maxima, inside the fence or on it, down to this far below the summit."""
        peaks, top = [self.summit], self.summit.at.value
        for start in high_points(self.rays, lambda ridge: ridge.at.value):
            rough = climb(self._fenced, start.point, close_enough=max(top - depth - start.at.value, 2e-5) / 20)
            if rough.at.value > top - depth:
                peak = climb(self._fenced, rough.point, close_enough=1e-6)
                if not any(self._coincide(peak, known) for known in peaks):
                    peaks.append(peak)
        return peaks[1:]

    def _coincide(self, one: Summit, other: Summit) -> bool:
        return self.distance(one.point, other.point) < _FIRST_STEP / 10 and abs(one.at.value - other.at.value) < 1e-4

    def _fall(self, ridge: Summit) -> float:
        """How far a point lies below the summit. Multiplying all the counts changes no shape, so it changes no fall."""
        return (self.summit.at.value - ridge.at.value) / self._mean_count

    def _fenced(self, point: Floats) -> Derivatives:
        """The log-likelihood, bent down outside the fence."""
        value, gradient, information = self._surface.derivatives(point)
        trespass = self.trespass(point)
        gradient[self._scale] -= trespass * self.spans
        information[self._scale, self._scale] += np.diag(self.spans**2 * (trespass != 0))
        return Derivatives(value - float(trespass @ trespass) / 2, gradient, information)

    def _walk(self, ridge: Summit, direction: Floats, bending: bool) -> Iterator[Summit]:
        """Steps lengthen away from the start and from equal spreads. Far below the summit, a rough ridge will do."""
        likelihood, place, moving = self.likelihood, self.place(ridge.point), direction != 0
        length = ((np.where(direction > 0, self.fence[1], self.fence[0]) - place) * direction)[moving].min()
        shortest = _FIRST_STEP * self.spans / likelihood.scale_ranges
        deep, gone = _DEEP + _DEEP_EACH * likelihood.rows, 0.0
        while gone < length - 1e-9 and (fall := self._fall(ridge)) < deep:
            step = min(*np.maximum(shortest, np.abs(place) / 4)[moving], max(_FIRST_STEP, gone / 4))
            step = min(step * (1 if fall < _DEEP else 2), length - gone)
            gone, place = gone + step, place + step * direction
            if bending:
                bend = np.clip(self._sideways(ridge, step * direction), -2 * step, 2 * step)
                place = np.clip(place + bend, *self.fence)
            ridge = self.ridge_at(place, ridge, self._mean_count * (1e-4 + max(fall, 0) / 20))
            if not ridge.settled:  # the spreads differ too much for the arithmetic
                return
            yield ridge

    def _sideways(self, ridge: Summit, move: Floats) -> Floats:
        """Newton's step for the other scale coefficients, once some have made a `move`."""
        free, (_, gradient, information) = self.unscaled.copy(), ridge.at
        free[self._scale] = move == 0
        gradient = gradient - information[:, self._scale] @ (move / self.spans)
        return self.place(uphill_inverse(information, free) @ gradient)


def high_points(rays: list[Ray], score: Callable[[Summit], float]) -> Iterator[Summit]:
    """The points that outscore their neighbours along a ray, other than where it starts."""
    for ray in rays:
        scores = [*map(score, ray), -np.inf]
        yield from (ray[at] for at in range(1, len(ray)) if scores[at - 1] < scores[at] >= scores[at + 1])


def _courses(axes: Floats, is_vague: bool) -> list[tuple[Floats, bool]]:
    """Each ray's direction, and whether it bends to keep to high ground in the other scale terms."""
    terms = axes.shape[1]
    if terms <= _MOST_TERMS_TO_MIX:
        straight = [np.array(signs) for signs in product((-1.0, 0.0, 1.0), repeat=terms) if any(signs)]
    elif terms <= _MOST_TERMS_TO_CORNER and is_vague:
        straight = [*axes, *-axes, *map(np.array, product((-1.0, 1.0), repeat=terms))]
    else:  # all the terms together set a factor's first group apart
        straight = [sign * direction for direction in [*axes, np.ones(terms)] for sign in (-1, 1)]
    bent = [sign * axis for axis in axes for sign in (-1, 1) if terms > 1]
    return [(direction, False) for direction in straight] + [(direction, True) for direction in bent]
