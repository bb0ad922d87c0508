"""All the plausible parameter vectors. With scale terms they may lie in several pieces, and may run on for ever."""

from functools import cached_property, partial
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..models.newton import Summit
from ..models.terrain import Ray, Terrain, high_points
from .ascent import Ascent
from .profile import Edge, Heading, Height, Search

_MOST_STARTS, _MOST_TIPS = 8, 60
_SMALL_SWING = 0.5
_NEARBY = 1.0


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
        ascents = self._ascents(search)
        for ascent in ascents:
            found.append(ascent.run(earlier=ascents[: len(found)]))
            if found[-1].height == np.inf:
                break
        return max(found, key=lambda edge: edge.height)

    def _ascents(self, search: Search) -> list[Ascent]:
        """From the summit and the best other starts. A promise can be far out on a plateau, so each is checked."""
        others = (ridge for ridge in self._starts(search) if ridge is not self.terrain.summit)
        ascents = [Ascent(search, ridge) for ridge in islice(others, 3 * _MOST_STARTS)]
        ascents.sort(key=lambda ascent: -ascent.first.height)
        return [*ascents[:_MOST_STARTS], Ascent(search, self.terrain.summit)]

    def _starts(self, search: Search) -> list[Summit]:
        """The points of the ridge from which the function promises to rise highest, best first."""
        summit = self.terrain.summit

        def promise(ridge: Summit) -> float:
            room = ridge.at.value - search.floor
            return search.height(ridge.point) + search.half_width(ridge.point, ridge.at, room) if room > 0 else -np.inf

        ridges = [summit, *high_points(self._rays, promise), *self._peaks, *self._far_ridges]
        promises = sorted(((promise(ridge), ridge) for ridge in ridges), key=lambda pair: -pair[0])
        least = search.height(summit.point)
        return self._apart([ridge for promised, ridge in promises if promised > least])

    def _apart(self, ridges: list[Summit]) -> list[Summit]:
        """Those with no earlier one nearby."""
        kept: list[Summit] = []
        for ridge in ridges:
            if all(self.terrain.distance(ridge.point, other.point) > _NEARBY for other in kept):
                kept.append(ridge)
        return kept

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
        """With one scale term the summit's two rays pass every place.

        With more, the region can have arms between the rays. Branches from where each ray leaves it find them.
        """
        terrain = self.terrain
        if len(terrain.spans) == 1:
            return terrain.rays
        peaks = self._apart(sorted(self._peaks, key=lambda peak: -peak.at.value))[:_MOST_STARTS]
        rays = terrain.rays + [ray for peak in peaks for ray in terrain.rays_from(peak)]
        tips = self._apart([terrain.summit, *([*filter(self._holds, ray)][-1] for ray in rays)])[1:_MOST_TIPS]
        return rays + [branch for tip in tips for branch in terrain.branches_from(tip, self.drop + 1)]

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
