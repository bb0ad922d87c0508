"""Profile-likelihood limits: the greatest value of a smooth function among all plausible parameter vectors.

A vector is plausible if its log-likelihood is within `drop` of the maximum. `heading` is the function's gradient.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..models.likelihood import Derivatives
from ..models.newton import climb, uphill_inverse
from ..models.terrain import Terrain

Height = Callable[[Floats], float]
Heading = Callable[[Floats], Floats]
_MOST_STRIDES = 15
_MOST_HALVINGS = 8


class Edge(NamedTuple):
    """A plausible point. `height` is the limit only if the search `settled`; it is infinite if there is none."""

    point: Floats
    height: float
    settled: bool


@dataclass(frozen=True)
class Search:
    """A local search. With the scale coefficients held the plausible vectors form a convex set, so it cannot stray."""

    terrain: Terrain
    drop: float
    height: Height
    heading: Heading

    @property
    def floor(self) -> float:
        return self.terrain.summit.at.value - self.drop

    def held_edge(self, start: Floats, at: Derivatives) -> Edge:
        """The limit for the scale coefficients of `start`."""
        if not self.heading(start)[self.terrain.unscaled].any():
            return Edge(start, self.height(start), settled=True)
        return self.stride(start, at, self.terrain.unscaled) or self._creep(start, at)

    def half_width(self, point: Floats, at: Derivatives, room: float) -> float:
        """The rise in `room` with the scale held, if the function were linear and the log-likelihood quadratic."""
        direction, inverse = self.heading(point), uphill_inverse(at.information, self.terrain.unscaled)
        return float(np.sqrt(2 * room * (direction @ inverse @ direction)))

    def stride(self, start: Floats, at: Derivatives, free: Bools | None = None) -> Edge | None:
        """The quick way, which gives None if it fails. It moves every parameter, or only the `free` ones.

        Each stride goes to the answer that would be exact if the log-likelihood were quadratic and the function linear
        (Venzon and Moolgavkar 1988).
        """
        point, drop, floor = start, self.drop, self.floor
        for _ in range(_MOST_STRIDES):
            inverse, direction = uphill_inverse(at.information, free), self.heading(point)
            to_peak, outward = inverse @ at.gradient, inverse @ direction
            room = at.value + at.gradient @ to_peak / 2 - floor
            step = to_peak + outward * np.sqrt(2 * np.maximum(room, 0) / (direction @ outward))
            if abs(step @ at.information @ step) < 1e-7 * drop and abs(at.value - floor) < 1e-3 * drop:
                edge = Edge(point + step, self.height(point + step), settled=True)
                return edge if edge.height >= self.height(start) else None
            for _ in range(_MOST_HALVINGS):
                there = self.terrain.likelihood.derivatives(point + step)
                if there.value > min(at.value, floor) - drop and np.isfinite(there.information).all():
                    break
                step = step / 2
            else:
                return None
            point, at = point + step, there
            if free is None and self.terrain.trespass(point).any():
                return None
        return None

    def _creep(self, point: Floats, at: Derivatives) -> Edge:
        """The sure way: maximise weight × log(gain in height) + log(room above the floor), for ever greater weights."""
        base = self.height(point) - self.half_width(point, at, self.drop)
        for weight in 2 * 6.0 ** np.arange(7):
            objective = partial(self._objective, base, weight)
            point, _, _, settled = climb(objective, point, 1e-3 * weight**0.5, self.terrain.unscaled)
            if not settled:
                break
        return Edge(point, self.height(point), settled)

    def _objective(self, base: float, weight: float, point: Floats) -> Derivatives:
        value, gradient, information = self.terrain.likelihood.derivatives(point)
        room, gain = value - self.floor, self.height(point) - base
        if not (0 < gain < np.inf and room > 0):
            return Derivatives(-np.inf, np.zeros_like(point), np.eye(len(point)))
        rise, push = self.heading(point) / gain, gradient / room
        sizes = 1e-6 / np.sqrt(np.abs(np.diag(information)) + 1e-12)
        bend = np.array([self.heading(point + nudge) / gain - rise for nudge in np.diag(sizes)]) / sizes[:, None]
        of_gain = np.outer(rise, rise) - (bend + bend.T) / 2
        of_room = np.outer(push, push) + information / room
        return Derivatives(weight * np.log(gain) + np.log(room), weight * rise + push, weight * of_gain + of_room)
