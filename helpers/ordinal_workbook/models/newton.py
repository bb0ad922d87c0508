"""Newton's method, for the maximum of a likelihood or of a posterior."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .likelihood import Derivatives

_MOST_STEPS = 150
_MOST_HALVINGS = 60
# Near enough to count as arrived when rounding allows no further progress.
_NEAR = 1e-7


class Summit(NamedTuple):
    """Where the climb ended, and the `step` that it would have taken next."""

    point: Floats
    at: Derivatives
    step: Floats
    settled: bool


@np.errstate(all="ignore")
def climb(
    derivatives: Callable[[Floats], Derivatives], start: Floats, close_enough: float = 1e-13, free: Bools | None = None
) -> Summit:
    """`close_enough` is the squared distance still to go, in standard errors. Only the `free` parameters move."""
    point, at = start, derivatives(start)
    if not np.isfinite(at.value + at.information.sum()):
        return Summit(point, at._replace(value=-np.inf), np.zeros_like(point), settled=False)
    for _ in range(_MOST_STEPS):
        step = uphill_inverse(at.information, free) @ at.gradient
        to_go = step @ at.gradient
        if to_go < close_enough + 1e-16 * abs(at.value):  # any gain is then lost in rounding
            break
        rounding = 1e-12 * abs(at.value) + 1e-7 * (to_go < _NEAR)  # a tiny gain can be lost among large counts
        for halvings in range(_MOST_HALVINGS):
            trial = point + step / 2**halvings
            there = derivatives(trial)
            if there.value >= at.value - rounding and np.isfinite(there.information).all():
                break
        else:
            break
        if halvings and there.value <= at.value:
            break
        point, at = trial, there
    return Summit(point, at, step, settled=bool(to_go < max(close_enough, _NEAR) + 1e-16 * abs(at.value)))


def uphill_inverse(information: Floats, free: Bools | None = None) -> Floats:
    """The inverse, with wrong-way or vanishing curvature made positive so that a step always climbs.

    It is 0 in the rows and columns of any parameters that are not `free`.
    """
    if free is not None and not free.all():
        inverse, among_free = np.zeros_like(information), np.outer(free, free)
        inverse[among_free] = uphill_inverse(information[free][:, free]).ravel()
        return inverse
    size = np.sqrt(np.abs(np.diag(information)) + 1e-100)
    curvatures, directions = np.linalg.eigh(information / np.outer(size, size))
    directions = directions / size[:, None]
    return (directions / np.maximum(np.abs(curvatures), 1e-14)) @ directions.T
