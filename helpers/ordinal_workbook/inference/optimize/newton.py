"""Newton's method, for the maximum of a likelihood or of a posterior."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...models.likelihood import Derivatives

_MAX_STEPS = 150
_MAX_HALVINGS = 60
# A decrement this small counts as converged when rounding allows no further progress.
_NEAR = 1e-7
# In standard units. The next step is far shorter than this at a peak, and far longer on a plateau.
_MAX_PEAK_STEP = 1e-3


class Optimum(NamedTuple):
    """Where Newton's method stopped, and the derivatives there."""

    point: Floats
    value: float
    gradient: Floats
    information: Floats
    converged: bool


@np.errstate(all="ignore")
def newton(
    derivatives: Callable[[Floats], Derivatives], start: Floats, tolerance: float = 1e-13, free: Bools | None = None
) -> Optimum:
    """Maximise over the `free` parameters, until the squared distance to go, in standard errors, is `tolerance`."""
    point, here = start, derivatives(start)
    if not np.isfinite(here.value + here.information.sum()):
        return Optimum(point, -np.inf, here.gradient, here.information, converged=False)
    for _ in range(_MAX_STEPS):
        step = positive_inverse(here.information, free) @ here.gradient
        decrement = step @ here.gradient - 1e-16 * abs(here.value)  # less than that is lost in rounding
        if decrement < tolerance:
            break
        rounding = 1e-12 * abs(here.value) + (_NEAR if decrement < _NEAR else 0)
        for halvings in range(_MAX_HALVINGS):
            trial = point + step / 2**halvings
            there = derivatives(trial)
            if there.value >= here.value - rounding and np.isfinite(there.information).all():
                break
        else:
            break
        if halvings and there.value <= here.value:
            break
        point, here = trial, there
    return Optimum(point, *here, converged=bool(decrement < max(tolerance, _NEAR)))


def inverse_root(information: Floats) -> Floats:
    """R such that R @ R.T is the inverse, once wrong-way or vanishing curvature has been made positive."""
    size = np.sqrt(np.abs(np.diag(information)) + 1e-100)
    curvatures, directions = np.linalg.eigh(information / np.outer(size, size))
    return directions / size[:, None] / np.sqrt(np.maximum(np.abs(curvatures), 1e-14))


def positive_inverse(information: Floats, free: Bools | None = None) -> Floats:
    """An inverse that always gives a step uphill. It is 0 for any parameters that are not `free`."""
    if free is None or free.all():
        root = inverse_root(information)
        return root @ root.T
    inverse = np.zeros_like(information)
    inverse[np.ix_(free, free)] = positive_inverse(information[np.ix_(free, free)])
    return inverse


def is_strict_maximum(optimum: Optimum, basis: Floats, min_curvature: float = 0) -> bool:
    """Is this a peak, in the directions of the columns of `basis`? On a plateau, one is flat and steps stay long."""
    if not optimum.converged:
        return False
    curvatures, directions = np.linalg.eigh(basis.T @ optimum.information @ basis)
    slopes = np.abs(optimum.gradient @ basis @ directions)
    rounding = 1e-8 + 1e-14 * np.abs(optimum.information).max() * (basis**2).sum()
    return bool(curvatures[0] > rounding + min_curvature and (slopes < _MAX_PEAK_STEP * curvatures).all())
