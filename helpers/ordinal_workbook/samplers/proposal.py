"""A multivariate Student-t, whose tails are heavier than the posterior's."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import special

from ..arrays import Floats
from ..models.newton import Summit, uphill_inverse


@dataclass(frozen=True)
class StudentT:
    """Its shape is `root @ root.T`."""

    centre: Floats
    root: Floats
    freedom: float

    @classmethod
    def shaped(cls, centre: Floats, shape: Floats) -> "StudentT":
        root = np.linalg.cholesky(shape + 1e-12 * np.diag(np.diag(shape) + 1e-100))
        return cls(centre, root, freedom=10 + 8 * len(centre))

    @classmethod
    def at(cls, mode: Summit) -> "StudentT":
        return cls.shaped(mode.point, uphill_inverse(mode.at.information))

    @property
    def log_volume(self) -> float:
        return float(np.log(np.diag(self.root)).sum())

    def draw(self, count: int, rng: Generator) -> tuple[Floats, Floats]:
        """Points, and the log density at each."""
        noise = rng.standard_normal((count, len(self.centre))).T.copy()  # NumPy is quicker along long rows
        noise *= np.sqrt(self.freedom / rng.chisquare(self.freedom, count))
        return (self.root @ noise + self.centre[:, None]).T, self._log_density_of(noise)

    def log_density(self, points: Floats) -> Floats:
        return self._log_density_of(np.linalg.inv(self.root) @ (points - self.centre).T)

    def refitted(self, points: Floats, weights: Floats) -> "StudentT":
        """Move toward the weighted mean and covariance, as far as the number of effective points warrants."""
        size, effective, mean = len(self.centre), 1 / (weights @ weights), weights @ points
        covariance = (points - mean).T * weights @ (points - mean)
        trust_mean, trust_shape = effective / (effective + size), effective / (effective + 3 * size**2)
        shape = trust_shape * covariance + (1 - trust_shape) * self.root @ self.root.T
        centre = self.centre + trust_mean * (mean - self.centre)
        return StudentT(centre, StudentT.shaped(centre, shape).root, freedom=4 + size)

    def _log_density_of(self, noise: Floats) -> Floats:
        size, power = len(noise), (self.freedom + len(noise)) / 2
        constant = special.gammaln(power) - special.gammaln(self.freedom / 2) - size / 2 * np.log(np.pi * self.freedom)
        return constant - self.log_volume - power * np.log1p(np.einsum("ij,ij->j", noise, noise) / self.freedom)
