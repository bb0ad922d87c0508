"""Move the scale coefficients to where a function's limit, found with them held, is greatest."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..models.newton import Summit
from .profile import Edge, Search

# The ascent goes in stages of this length. One that is still gaining two stages past the fence has no end.
_STAGE = 3.0
_MOST_STAGES = 40


class _Reading(NamedTuple):
    """At one place: the held limit, and the ridge's room above the floor, each with its gradient."""

    height: float
    rise: Floats
    room: float
    push: Floats


class _UnreadableError(Exception):
    """At the place that this carries, the rows' spreads differ too much for the arithmetic."""


class Ascent:
    def __init__(self, search: Search, start: Summit) -> None:
        self._search, self._terrain, self._ridges = search, search.terrain, [start]
        self.first = self._best = search.held_edge(start.point, start.at)
        self._path: list[Floats] = []
        self._unreadable = np.outer([-np.inf, np.inf], self._terrain.spans)  # the nearest below, and above

    def run(self, earlier: list["Ascent"]) -> Edge:
        """It stops early if it joins the path of an `earlier` ascent that went on to higher ground."""
        terrain, first = self._terrain, self.first.point
        quick = self._search.stride(first, terrain.likelihood.derivatives(first))
        if quick and quick.height >= self._best.height:
            return quick
        gains = [np.inf]
        for _ in range(_MOST_STAGES):
            base, start = self._best.height, terrain.place(self._best.point)
            if (np.abs(self._unreadable - start) <= np.abs(start) / 10).any():
                return self._beyond_reading(gains[-1])
            bounds = np.clip((self._unreadable + start) / 2, start - _STAGE, start + _STAGE)
            try:
                self._go_as_far_as(bounds)
            except _UnreadableError as error:
                self._keep_away_from(*error.args)
                continue
            gains.append(self._best.height - base)
            if any(other._passes(self._best) for other in earlier):
                return self._best
            is_stopped = np.abs(bounds - terrain.place(self._best.point)) < np.abs(bounds - start) / 100
            if gains[-1] < 1e-5 * self._unit or not is_stopped.any():
                return self._best
            if len(gains) > 2 and np.abs(terrain.trespass(self._best.point)).max() > 1.9 * _STAGE:
                ratio = gains[-1] / gains[-2]  # gains that shrink by a steady ratio add up to a finite limit
                rest = gains[-1] * ratio / (1 - ratio) if ratio < 0.9 else np.inf
                return Edge(self._best.point, self._best.height + rest, settled=True)
        return self._best._replace(settled=False)

    def _passes(self, edge: Edge) -> bool:
        is_near = (self._terrain.distance(edge.point, point) < _STAGE / 3 for point in self._path)
        return self._best.height >= edge.height and any(is_near)

    @property
    def _unit(self) -> float:
        """What counts as a large gain at the best point so far."""
        ridge = self._nearest_ridge(self._terrain.place(self._best.point)).point
        sideways = self._search.heading(ridge)[~self._terrain.unscaled] / self._terrain.spans
        return self._best.height - self._search.height(ridge) + np.abs(sideways).sum() + 1e-300

    def _nearest_ridge(self, place: Floats) -> Summit:
        return min(self._ridges, key=lambda ridge: np.abs(self._terrain.place(ridge.point) - place).sum())

    def _keep_away_from(self, place: Floats) -> None:
        offset = place - self._terrain.place(self._best.point)
        term = np.argmax(np.abs(offset))
        self._unreadable[int(offset[term] > 0), term] = place[term]

    def _beyond_reading(self, last_gain: float) -> Edge:
        """A limit still moving where it can be followed no further is taken as none, which errs on the safe side."""
        if last_gain < 1e-3 * self._unit:
            return self._best
        return Edge(self._best.point, np.inf, settled=self._terrain.is_remote(self._best.point))

    def _go_as_far_as(self, bounds: Floats) -> None:
        from scipy.optimize import minimize  # slow to import, and seldom needed

        read, base, unit = cache(self._read), self._best.height, self._unit

        def loss(place: Floats) -> tuple[float, Floats]:
            """Heights can grow exponentially, so they are put on a scale that is logarithmic far out."""
            reading = read(tuple(place))
            gain = (reading.height - base) / unit
            return -np.arcsinh(gain), -reading.rise / unit / np.hypot(1, gain)

        room = {"type": "ineq", "fun": lambda at: read(tuple(at)).room, "jac": lambda at: read(tuple(at)).push}
        start, options = self._terrain.place(self._best.point), {"ftol": 1e-7, "maxiter": 30}
        minimize(loss, start, method="SLSQP", jac=True, bounds=bounds.T, constraints=room, options=options)

    def _read(self, place: tuple[float, ...]) -> _Reading:
        """A reading also keeps the best edge so far, so the answer is plausible whatever the optimiser does."""
        search, terrain, scale = self._search, self._terrain, ~self._terrain.unscaled
        ridge = terrain.ridge_at(np.array(place), self._nearest_ridge(np.array(place)))
        room = ridge.at.value - search.floor
        edge = Edge(ridge.point, search.height(ridge.point), ridge.settled)
        if room > 0 and ridge.settled:
            edge = search.held_edge(ridge.point, ridge.at)
        if not edge.settled:
            raise _UnreadableError(np.array(place))
        if room > -1e-5:
            self._ridges.append(ridge)
            if edge.height > self._best.height:
                self._best = edge
                self._path.append(edge.point)
        height, rise, push = edge.height, search.heading(edge.point), ridge.at.gradient
        if room < 0:  # the held limit plunges as room runs out; carrying the plunge on turns the optimiser back
            debt = search.half_width(ridge.point, ridge.at, -room)
            height, rise = height - debt, rise - push * debt / (2 * room)
        elif (outward := edge.point - ridge.point).any():  # at the held limit room and height trade at a known rate
            (pull,) = terrain.likelihood.gradients(edge.point[None])
            rise = rise - pull * (rise @ outward) / (pull @ outward)
        return _Reading(height, rise[scale] / terrain.spans, room, push[scale] / terrain.spans)
