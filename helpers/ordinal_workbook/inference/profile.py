"""Profile-likelihood limits: the greatest value of a smooth function among all plausible parameter vectors.

A vector is plausible if its log-likelihood is within `drop` of the maximum. `heading` is the function's gradient.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..models.likelihood import Derivatives, Likelihood
from ..models.newton import Summit, climb, uphill_inverse

Height = Callable[[Floats], float]
Heading = Callable[[Floats], Floats]
_MOST_STRIDES = 15
_MOST_HALVINGS = 8
# With scale terms the plausible vectors may run on for ever. The search stops first where a term has changed the ratio
# of two rows' spreads by e to the first of these powers, then by the second, and sees whether it gained in between.
_FENCES = (6.0, 9.0)


class Edge(NamedTuple):
    """A plausible point. It is the best only if the search `settled`, and if the function is not `endless`."""

    point: Floats
    settled: bool
    endless: bool = False


@np.errstate(all="ignore")
def edge(
    likelihood: Likelihood, summit: Summit, drop: float, height: Height, heading: Heading, others: Sequence[Floats] = ()
) -> Edge:
    """Search from the summit, and from any `others` among the plausible points."""
    found = []
    for start in [summit.point, *others]:
        point = farthest(likelihood, summit, drop, heading, start)
        if point is not None and height(point) >= height(start):
            found.append(Edge(point, settled=True))
        else:
            found.append(_InnerSearch(likelihood, summit, drop, height, heading, start).run())
        if found[-1].endless:
            break
    best = max(found, key=lambda candidate: (candidate.endless, height(candidate.point)))
    # A search that did not settle is confirmed by one that did, if they reached the same height.
    margin = 1e-3 * (height(best.point) - height(summit.point))
    confirmed = any(other.settled and height(other.point) > height(best.point) - margin for other in found)
    return best._replace(settled=best.settled or confirmed)


def farthest(
    likelihood: Likelihood, summit: Summit, drop: float, heading: Heading, start: Floats | None = None
) -> Floats | None:
    """The quick way, which gives None if it fails.

    Each stride goes to the answer that would be exact if the log-likelihood were quadratic and the function linear
    (Venzon and Moolgavkar 1988).
    """
    point, floor = summit.point if start is None else start, summit.at.value - drop
    at = summit.at if point is summit.point else likelihood.derivatives(point)
    for _ in range(_MOST_STRIDES):
        inverse, direction = uphill_inverse(at.information), heading(point)
        to_peak, outward = inverse @ at.gradient, inverse @ direction
        room = at.value + at.gradient @ to_peak / 2 - floor
        step = to_peak + outward * np.sqrt(2 * np.maximum(room, 0) / (direction @ outward))
        if abs(step @ at.information @ step) < 1e-7 * drop and abs(at.value - floor) < 1e-3 * drop:
            return point + step
        for _ in range(_MOST_HALVINGS):
            there = likelihood.derivatives(point + step)
            if there.value > min(at.value, floor) - drop and np.isfinite(there.information).all():
                break
            step = step / 2
        else:
            return None
        point, at = point + step, there
        if (np.abs(point - summit.point) * likelihood.scale_spans).max() > _FENCES[0]:
            return None
    return None


@dataclass(frozen=True)
class _InnerSearch:
    """The sure way: maximise weight × log(gain in height) + log(room above the floor), for ever greater weights."""

    likelihood: Likelihood
    summit: Summit
    drop: float
    height: Height
    heading: Heading
    start: Floats

    def run(self) -> Edge:
        point, gains = self.start, []
        for fence in _FENCES:
            for weight in 2 * 6.0 ** np.arange(7):
                objective = partial(self._objective, weight, fence)
                point, _, _, settled = climb(objective, point, close_enough=1e-3 * weight**0.5)
                if not settled:
                    break
            if not self._trespass(point, fence).any():
                return Edge(point, settled)
            gains.append(self.height(point) - self._base)
        endless = gains[1] > 1.1 * gains[0]
        return Edge(point, settled or endless, endless)

    @cached_property
    def _base(self) -> float:
        """About one interval's half-width below the start."""
        direction = self.heading(self.start)
        variance = direction @ uphill_inverse(self.summit.at.information) @ direction
        return self.height(self.start) - float(np.sqrt(2 * self.drop * variance))

    def _trespass(self, point: Floats, fence: float) -> Floats:
        change = (point - self.summit.point) * self.likelihood.scale_spans
        return change - np.clip(change, -fence, fence)

    def _objective(self, weight: float, fence: float, point: Floats) -> Derivatives:
        value, gradient, information = self.likelihood.derivatives(point)
        trespass, spans = self._trespass(point, fence), self.likelihood.scale_spans
        room = value - trespass @ trespass / 2 - (self.summit.at.value - self.drop)
        gain = self.height(point) - self._base
        if not (0 < gain < np.inf and room > 0):
            return Derivatives(-np.inf, np.zeros_like(point), np.eye(len(point)))
        rise, push = self.heading(point) / gain, (gradient - trespass * spans) / room
        bend = np.array([self.heading(point + nudge) / gain - rise for nudge in 1e-6 * np.eye(len(point))]) / 1e-6
        of_gain = np.outer(rise, rise) - (bend + bend.T) / 2
        of_room = np.outer(push, push) + (information + np.diag(spans**2 * (trespass != 0))) / room
        return Derivatives(weight * np.log(gain) + np.log(room), weight * rise + push, weight * of_gain + of_room)
