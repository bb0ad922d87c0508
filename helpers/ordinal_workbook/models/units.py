"""Inside, every predictor is centred and has spread 1, so no result can depend on the user's units."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .model import Model


@dataclass(frozen=True)
class Ruler:
    """The centre and spread of each row of a matrix of predictors."""

    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, x: Floats, counts: Floats) -> "Ruler":
        shares = counts / counts.sum()
        centre = x @ shares
        return cls(centre, np.sqrt([(row - mean) ** 2 @ shares for row, mean in zip(x, centre, strict=True)]))

    @classmethod
    def of_bulk(cls, x: Floats) -> "Ruler":
        """By medians of the distinct values, so that an outlier does not squeeze the others together."""
        distinct_values = [np.unique(row) for row in x]
        centre = np.array([np.median(values) for values in distinct_values])
        distances = [np.abs(values - middle) for values, middle in zip(distinct_values, centre, strict=True)]
        return cls(centre, np.array([np.median(distance) or 1 for distance in distances]))

    @classmethod
    def trimmed(cls, x: Floats, counts: Floats) -> "Ruler":
        """The bulk's spread, about the mean with outliers drawn in. Unlike medians, that centre lies among the rows."""
        bulk = cls.of_bulk(x)
        drawn_in = np.clip(bulk.measure(x), -8, 8) @ counts / counts.sum()
        return cls(bulk.centre + bulk.spread * drawn_in, bulk.spread)

    @classmethod
    def plain(cls, size: int) -> "Ruler":
        return cls(np.zeros(size), np.ones(size))

    def measure(self, x: Floats) -> Floats:
        return (x - self.centre[:, None]) / self.spread[:, None]


class Units:
    """Carries predictors into the standard units, and parameters back out of them."""

    def __init__(self, model: Model, location: Ruler, scale: Ruler) -> None:
        self.model, self.location, self.scale = model, location, scale
        self._linear = np.eye(model.size)
        self._linear[model.scale, model.scale] /= scale.spread
        for *slopes, cutpoint in model.positions:
            self._linear[slopes, slopes] = 1 / location.spread
            self._linear[cutpoint, slopes] = location.centre / location.spread
        # Centring a scale term multiplies every slope and cutpoint by one common factor.
        self._log_factor = np.zeros(model.size)
        self._log_factor[model.scale] = scale.centre / scale.spread

    def design(self, x: Floats) -> Floats:
        """The rows (-x, 1), with x in standard units."""
        design = np.ones((len(x) + 1, x.shape[1]))
        np.subtract(self.location.centre[:, None], x, out=design[:-1])
        design[:-1] /= self.location.spread[:, None]
        return design

    @np.errstate(over="ignore", invalid="ignore")
    def natural(self, points: Floats) -> Floats:
        """Parameter vectors in the user's units."""
        linear = points @ self._linear.T
        return linear * self._factors(points) if self.model.has_scale else linear

    def log_factors(self, points: Floats) -> Floats:
        """How far `natural` stretches each vector's slopes and cutpoints, to refer them to scale terms of zero."""
        return points @ self._log_factor

    def log_factor_variance(self, covariance: Floats) -> float:
        return float(covariance @ self._log_factor @ self._log_factor)

    def jacobian(self, point: Floats) -> Floats:
        """The derivative of `natural`."""
        through_factor = np.outer(self.natural(point) * self.model.unscaled, self._log_factor)
        return self._factors(point)[:, None] * self._linear + through_factor

    @property
    def coefficient_spreads(self) -> Floats:
        """The spread of the predictor behind each coefficient."""
        return 1 / np.diag(self._linear)[: self.model.cutpoints.start]

    def _factors(self, points: Floats) -> Floats:
        return np.exp(self.log_factors(points)[..., None] * self.model.unscaled)
