"""All the plausible parameter vectors. With scale terms they may lie in several pieces, and may run on for ever."""

from functools import cached_property, partial

import numpy as np

from ..arrays import Floats
from ..models.newton import Summit
from ..models.terrain import Ray, Terrain, high_points
from .ascent import Ascent
from .profile import Edge, Heading, Height, Search

_MOST_STARTS = 8
_SMALL_SWING = 0.5


class Plausible:
    def __init__(self, terrain: Terrain, drop: float) -> None:
        self.terrain, self.drop = terrain, drop

    @np.errstate(all="ignore")
    def edge(self, height: Height, heading: Heading) -> Edge:
        """Where a function is greatest. `heading` is its gradient."""
        terrain, search = self.terrain, Search(self.terrain, self.drop, height, heading)
        if not terrain.likelihood.model.has_scale:
            return search.held_edge(terrain.summit.point, terrain.summit.at)
        if self._is_tight and (only := search.stride(terrain.summit.point, terrain.summit.at)):
            return only
        found: list[Edge] = []
        for ridge in self._starts(search)[:_MOST_STARTS]:
            ascent = Ascent(search, ridge)
            if not any(ascent.leads_to(edge) for edge in found):
                found.append(ascent.run())
            if found[-1].height == np.inf:
                break
        return max(found, key=lambda edge: edge.height)

    def _starts(self, search: Search) -> list[Summit]:
        """The points of the ridge from which the function promises to rise highest, best first."""
        summit = self.terrain.summit

        def promise(ridge: Summit) -> float:
            room = ridge.at.value - search.floor
            return search.height(ridge.point) + search.half_width(ridge.point, ridge.at, room) if room > 0 else -np.inf

        ridges = [summit, *high_points(self._rays, promise), *self._peaks, *self._far_ridges]
        promises = sorted(((promise(ridge), ridge) for ridge in ridges), key=lambda pair: -pair[0])
        least = search.height(summit.point)
        return [ridge for promised, ridge in promises if promised > least or ridge is summit]

    @cached_property
    def _is_tight(self) -> bool:
        """Is the region one small piece, in which the spread hardly varies, either in the data or at zero?"""
        terrain, ruler = self.terrain, self.terrain.likelihood.units.scale
        extents = terrain.likelihood.scale_ranges + np.abs(ruler.centre / ruler.spread)
        swings = np.sqrt(2 * self.drop) * terrain.errors * extents
        others = [*terrain.peaks, *(ridge for ray in terrain.rays for ridge in ray[1:])]
        return swings.max() < _SMALL_SWING and not any(map(self._holds, others))

    def _holds(self, ridge: Summit) -> bool:
        return ridge.at.value > self.terrain.summit.at.value - self.drop

    @cached_property
    def _peaks(self) -> list[Summit]:
        return list(filter(self._holds, self.terrain.peaks))

    @cached_property
    def _rays(self) -> list[Ray]:
        """With one scale term the summit's two rays pass every place."""
        terrain = self.terrain
        others = self._peaks if len(terrain.spans) > 1 else []
        return terrain.rays + [ray for peak in others for ray in terrain.rays_from(peak)]

    @cached_property
    def _far_ridges(self) -> list[Summit]:
        """Nearly the farthest plausible point along each loose term, which may be short of a ray's first step."""
        terrain, ridges = self.terrain, []
        for axis in np.eye(len(terrain.unscaled))[~terrain.unscaled][terrain.loose_terms]:
            for way in (-axis, axis):
                search = Search(terrain, 0.9 * self.drop, way.dot, partial(_constant, way))
                if edge := search.stride(terrain.summit.point, terrain.summit.at):
                    ridges.append(terrain.ridge_at(terrain.place(edge.point), terrain.summit))
        return ridges


def _constant(heading: Floats, _: Floats) -> Floats:
    return heading
