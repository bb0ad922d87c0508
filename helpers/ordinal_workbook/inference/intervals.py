"""Profile-likelihood intervals for the coefficients, in the user's units."""

import numpy as np

from ..arrays import Floats
from .plausible import Plausible


def coefficient_limits(region: Plausible) -> Floats:
    """Shaped (coefficient, 2). A limit is infinite where the data set none, and NaN where the search failed."""
    rows = range(region.terrain.likelihood.model.cutpoints.start)
    return np.reshape([sign * _greatest(region, row, sign) for row in rows for sign in (-1, 1)], (-1, 2))


def _greatest(region: Plausible, row: int, sign: int) -> float:
    units = region.terrain.likelihood.units
    edge = region.edge(lambda point: sign * units.natural(point)[row], lambda point: sign * units.jacobian(point)[row])
    return edge.height if edge.settled else np.nan
