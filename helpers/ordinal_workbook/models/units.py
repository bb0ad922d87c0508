"""In *standard units* each predictor is centred and divided by its spread, so no result depends on the user's."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .model import Model, Rows

# A value is an outlier beyond this many median deviations, which is over five standard deviations of a normal sample.
OUTLIER_DEVIATIONS = 8.0


@dataclass(frozen=True)
class Standardizer:
    """A centre and a spread for each predictor of a matrix shaped (predictor, observation)."""

    centre: Floats
    spread: Floats

    @classmethod
    def by_medians(cls, x: Floats) -> "Standardizer":
        """Medians of the distinct values: an outlier does not move them, and a rare group is no outlier."""
        distinct_values = [_distinct_values(row) for row in x]
        centre = np.array([np.median(values) for values in distinct_values])
        distances = [np.abs(values - middle) for values, middle in zip(distinct_values, centre, strict=True)]
        return cls(centre, np.array([np.median(distance) or 1 for distance in distances]))

    @classmethod
    def winsorized(cls, x: Floats, counts: Floats) -> "Standardizer":
        """The same spread, with the centre at the observations' mean once outliers are drawn in."""
        bulk = cls.by_medians(x)
        drawn_in = np.clip(bulk.apply(x), -OUTLIER_DEVIATIONS, OUTLIER_DEVIATIONS) @ counts / counts.sum()
        return cls(bulk.centre + bulk.spread * drawn_in, bulk.spread)

    def apply(self, x: Floats) -> Floats:
        return (x - self.centre[:, None]) / self.spread[:, None]


def deviations(x: Floats) -> Floats:
    """Each value's signed distance from its predictor's median, in median deviations."""
    return Standardizer.by_medians(x).apply(x)


def _distinct_values(values: Floats) -> Floats:
    """Rounding error makes no new value: beside 0.3 and 0.1 + 0.2, a third value would pass for an outlier."""
    values = np.unique(values)
    rounding = 1e-13 * np.maximum(np.abs(values), np.ptp(values).clip(max=1))
    return values[np.diff(values, prepend=-np.inf) > rounding]


class Units:
    """Carries predictors into standard units, and parameters back out of them."""

    def __init__(self, model: Model, location: Standardizer, scale: Standardizer) -> None:
        self.model = model
        self.location = location
        self.scale = scale
        self.linear = np.eye(model.size)
        self.linear[model.scale, model.scale] /= scale.spread
        for *slopes, cutpoint in model.positions:
            self.linear[slopes, slopes] = 1 / location.spread
            self.linear[cutpoint, slopes] = location.centre / location.spread
        # Centring a scale term multiplies every slope and cutpoint by one factor, exp(point @ log_factor).
        self.log_factor = np.zeros(model.size)
        self.log_factor[model.scale] = scale.centre / scale.spread

    def rows(self, x: Floats, x_scale: Floats) -> Rows:
        design = np.ones((len(x) + 1, x.shape[1]))
        np.subtract(self.location.centre[:, None], x, out=design[:-1])
        design[:-1] /= self.location.spread[:, None]
        return Rows(design, self.scale.apply(x_scale))

    @np.errstate(over="ignore", invalid="ignore")
    def natural(self, points: Floats) -> Floats:
        """Points in the user's units."""
        linear = points @ self.linear.T
        if not self.model.has_scale:
            return linear
        return linear * np.exp((points @ self.log_factor)[..., None] * self.model.is_location)

    def parameter(self, points: Floats, which: Ints) -> tuple[Floats, Floats]:
        """One parameter of each point, in the user's units, and its gradient in standard units."""
        log_factors = np.outer(self.model.is_location[which], self.log_factor)
        through_linear = self.linear[which] * np.exp((points * log_factors).sum(axis=1, keepdims=True))
        values = (points * through_linear).sum(axis=1)
        return values, through_linear + values[:, None] * log_factors
