"""Profile-likelihood limits for any smooth function of the parameters."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..models.likelihood import Likelihood
from ..models.newton import Summit, uphill_inverse

_MOST_STEPS = 300


def farthest(likelihood: Likelihood, summit: Summit, drop: float, heading: Callable[[Floats], Floats]) -> Floats | None:
    """Where a function is greatest among all points within `drop` of the maximum log-likelihood.

    `heading` is the function's gradient, up to any positive factor. Each step goes to the answer that would be exact
    if the log-likelihood were quadratic and the function linear (Venzon and Moolgavkar 1988). None means that no
    such point was found.
    """
    point, at, floor = summit.point, summit.at, summit.at.value - drop
    pace, last_step = 1.0, np.zeros_like(point)
    for _ in range(_MOST_STEPS):
        inverse, direction = uphill_inverse(at.information), heading(point)
        to_peak, outward = inverse @ at.gradient, inverse @ direction
        room = at.value + at.gradient @ to_peak / 2 - floor
        step = to_peak + outward * np.sqrt(2 * np.maximum(room, 0) / (direction @ outward))
        if not np.isfinite(step).all():
            return None
        if abs(step @ at.information @ step) < 1e-7 * drop and abs(at.value - floor) < 1e-3 * drop:
            return point + step
        turned_back = step @ at.information @ last_step < 0 and abs(at.value - floor) < drop / 2
        swinging = turned_back and step @ at.information @ step > last_step @ at.information @ last_step / 4
        pace = pace / 2 if swinging else min(1.0, pace * 1.2)
        last_step, step = step, step * pace
        while not (there := likelihood.derivatives(point + step)).value > min(at.value, floor) - drop:
            step = step / 2
        point, at = point + step, there
    return None
