"""A mixture of proposals, and one laid out for scale terms, whose posterior can bend and can have several modes."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import special

from ..arrays import Floats
from ..models.newton import Summit, climb, uphill_inverse
from ..models.terrain import Surface, Terrain
from .proposal import StudentT
from .target import Target

_MOST_PARTS = 30
_LEAST_SHARE = 1e-4
# A mode this far below the highest can still hold more of the posterior, by being wider.
_DEPTH = 30.0


@dataclass(frozen=True)
class Mixture:
    """`parts` are in order of their first shares, greatest first."""

    parts: list[StudentT]
    shares: Floats

    @property
    def centre(self) -> Floats:
        return self.parts[0].centre

    def draw(self, count: int, rng: Generator) -> tuple[Floats, Floats]:
        counts = rng.multinomial(count, self.shares)
        by_part = [part.draw(many, rng)[0] for part, many in zip(self.parts, counts, strict=True)]
        points = rng.permutation(np.vstack(by_part))
        return points, self.log_density(points)

    def log_density(self, points: Floats) -> Floats:
        return special.logsumexp(self._log_joint(points), axis=0)

    def refitted(self, points: Floats, weights: Floats) -> "Mixture":
        """One step of expectation-maximisation. No part is starved, since a trial run can miss what it covers."""
        owned = special.softmax(self._log_joint(points), axis=0) * weights
        shares = owned.sum(axis=1)
        parts = [
            part.refitted(points, own / share) if share > 1e-50 else part
            for part, own, share in zip(self.parts, owned, shares, strict=True)
        ]
        shares = 0.7 * shares + 0.25 * self.shares + 0.05 / len(parts)
        return Mixture(parts, shares / shares.sum())

    def _log_joint(self, points: Floats) -> Floats:
        return np.log(self.shares)[:, None] + [part.log_density(points) for part in self.parts]


Proposal = StudentT | Mixture


def surveyed(target: Target, mode: Summit) -> Mixture:
    """A part at every mode, and at each point of the ridge between and beyond them that holds some of the posterior."""
    terrain = _terrain(target, mode)
    modes = [mode, *(climb(target.derivatives, peak.point, 1e-5) for peak in terrain.peaks_within(_DEPTH))]
    ridges = [ridge for ray in terrain.rays for ridge in ray[1:]]
    if (highest := max(modes, key=lambda peak: peak.at.value)) is not mode:
        ridges += [ridge for ray in _terrain(target, highest).rays for ridge in ray[1:]]
    parts = [StudentT.at(peak) for peak in modes] + [_part_of_ridge(terrain, ridge) for ridge in ridges]
    return _covering(parts, np.array([spot.at.value for spot in modes + ridges]))


def _covering(parts: list[StudentT], log_heights: Floats) -> Mixture:
    """Take the part that covers most of what is left of the posterior, which has these heights at their centres."""
    centres, log_volumes = np.array([part.centre for part in parts]), np.array([part.log_volume for part in parts])
    masses, uncovered = special.softmax(log_heights + log_volumes), np.ones(len(parts))
    taken: list[StudentT] = []
    shares: list[float] = []
    while len(taken) < _MOST_PARTS and (left := masses * uncovered).max() > _LEAST_SHARE * sum(shares):
        best = np.argmax(left)
        taken.append(parts[best])
        shares.append(left[best])
        # `relative` is how much of the height at each centre this part supplies, if it supplies all of its own.
        outline = parts[best].log_density(centres)
        relative = np.exp(np.minimum(outline - outline[best] + log_heights[best] - log_heights, 50))
        uncovered = np.maximum(uncovered - uncovered[best] * relative, 0)
    return Mixture(taken, np.array(shares) / sum(shares))


def _terrain(target: Target, mode: Summit) -> Terrain:
    reach = np.minimum(4 * target.scale_prior_spreads * target.likelihood.scale_ranges, 30)
    return Terrain(target.likelihood, mode, Surface(target.derivatives, target.log_densities), reach)


def _part_of_ridge(terrain: Terrain, ridge: Summit) -> StudentT:
    """It lies along the ridge, no farther than the next point, nor than the posterior stays level."""
    scale, (_, gradient, information) = ~terrain.unscaled, ridge.at
    across = uphill_inverse(information, terrain.unscaled)
    tangent = (np.eye(len(scale)) - across @ information)[:, scale]
    rise, steps = gradient @ tangent, np.maximum(0.5, np.abs(terrain.place(ridge.point)) / 5) / terrain.spans
    bend = np.linalg.inv(uphill_inverse(tangent.T @ information @ tangent))
    along = np.linalg.inv(bend + np.outer(rise, rise) + np.diag(steps**-2))
    return StudentT.shaped(ridge.point, across + tangent @ along @ tangent.T)
