"""Profile-likelihood intervals for the coefficients, in the user's units."""

import numpy as np

from ..arrays import Floats
from ..models.likelihood import Likelihood
from ..models.newton import Summit
from .profile import edge


def coefficient_limits(likelihood: Likelihood, summit: Summit, drop: float) -> Floats:
    """Shaped (coefficient, 2). A limit is infinite where the data set none, and NaN where the search failed.

    Without scale terms the log-likelihood is concave, so one search is enough. With them a slope is its value in
    standard units times a factor, and a search can be lured into only shrinking that factor. So others start from far
    out along the slope and along each scale term.
    """
    model = likelihood.model
    axes = np.eye(model.size)

    def far_along(axis: Floats) -> Floats:
        return edge(likelihood, summit, 0.9 * drop, axis.dot, lambda _: axis).point

    shared = [far_along(sign * axis) for axis in axes[model.scale] for sign in (-1, 1)]
    limits = np.empty((model.cutpoints.start, 2))
    for row in range(len(limits)):
        for side, sign in enumerate((-1, 1)):
            others = [far_along(sign * axes[row]), *shared] if model.has_scale and row < model.scale.start else []
            limits[row, side] = sign * _greatest(likelihood, summit, drop, row, sign, others)
    return limits


def _greatest(likelihood: Likelihood, summit: Summit, drop: float, row: int, sign: int, others: list[Floats]) -> float:
    def height(point: Floats) -> float:
        return sign * likelihood.units.natural(point)[row]

    def heading(point: Floats) -> Floats:
        return sign * likelihood.units.jacobian(point)[row]

    point, settled, endless = edge(likelihood, summit, drop, height, heading, others)
    return np.inf if endless else height(point) if settled else np.nan
