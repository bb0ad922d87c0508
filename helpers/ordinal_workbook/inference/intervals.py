"""Intervals for the coefficients, in the user's units."""

import numpy as np

from ..arrays import Floats
from ..models.units import Units
from .plausible import Plausible


def coefficient_limits(region: Plausible) -> Floats:
    """Profile limits, shaped (coefficient, 2): infinite where the data set none, and NaN where the search failed."""
    rows = range(region.terrain.likelihood.model.cutpoints.start)
    return np.reshape([sign * _greatest(region, row, sign) for row in rows for sign in (-1, 1)], (-1, 2))


@np.errstate(over="ignore")
def wald_limits(units: Units, point: Floats, shape: Floats) -> Floats:
    """Each coefficient's extremes over an ellipsoid in standard units: without scale terms, estimate ± a margin.

    With them a slope is multiplied by a factor that refers it to scale terms of zero, and the factor is uncertain too.
    """
    size, angles = units.model.cutpoints.start, np.linspace(0, 2 * np.pi, 720, endpoint=False)
    deviations = np.sqrt(np.diag(shape))[:size]
    along = units.log_factors(shape)[:size] / deviations
    across = np.sqrt(np.maximum(units.log_factor_variance(shape) - along**2, 0))
    log_factors = units.log_factors(point) + np.outer(np.cos(angles), along) + np.outer(np.sin(angles), across)
    rim = (point[:size] + np.outer(np.cos(angles), deviations)) * np.exp(log_factors * units.model.unscaled[:size])
    return np.column_stack([rim.min(axis=0), rim.max(axis=0)]) / units.coefficient_spreads[:, None]


def _greatest(region: Plausible, row: int, sign: int) -> float:
    units = region.terrain.likelihood.units
    edge = region.edge(lambda point: sign * units.natural(point)[row], lambda point: sign * units.jacobian(point)[row])
    return edge.height if edge.settled else np.nan
