"""Find the tails that a proposal would seldom visit. Chains miss such a tail for long stretches, yet look converged."""

import numpy as np
from numpy.random import Generator
from scipy import special

from ..arrays import Floats
from .mixture import Mixture, Proposal
from .proposal import StudentT
from .target import Target

_PROBES = (-5, -3, 3, 5)  # in standard deviations
_MOST_ROUNDS, _MOST_PATCHES, _PATCH_SHARE = 4, 5, 0.03
_NEGLIGIBLE = 5e-4


def reinforced(target: Target, proposal: Proposal, efficiency: float, rng: Generator) -> Proposal:
    """Scout with a wider proposal, and add a part wherever the posterior far outweighs this one."""
    if isinstance(proposal, StudentT) and efficiency > 0.85 and _looks_covered(target, proposal):
        return proposal
    for _ in range(_MOST_ROUNDS):  # a tail may bend, so each round scouts on from the last one's parts
        mixture = Mixture([proposal], np.ones(1)) if isinstance(proposal, StudentT) else proposal
        if not (patches := _patches(target, mixture, efficiency, rng)):
            break
        shares = np.append(mixture.shares, [_PATCH_SHARE] * len(patches))
        proposal = Mixture(mixture.parts + patches, shares / shares.sum())
    return proposal


def _patches(target: Target, mixture: Mixture, efficiency: float, rng: Generator) -> list[StudentT]:
    widening = 1 + 1.5 / np.sqrt(target.size)
    scout = Mixture([StudentT(part.centre, widening * part.root, freedom=4) for part in mixture.parts], mixture.shares)
    points, log_scout = scout.draw(int(np.clip(4e6 / target.likelihood.rows, 1000, 6000)), rng)
    log_posterior = target.log_densities(points)
    log_posterior -= special.logsumexp(log_posterior - log_scout) - np.log(len(points))
    masses, log_proposal = special.softmax(log_posterior - log_scout), mixture.log_density(points)

    patches: list[StudentT] = []
    while len(patches) < _MOST_PATCHES:
        uncovered = masses * (log_posterior - log_proposal > np.log(3 / efficiency))
        if uncovered.sum() < _NEGLIGIBLE:
            break
        patches.append(_patch(mixture, points, uncovered))
        log_proposal = np.logaddexp(log_proposal, np.log(_PATCH_SHARE) + patches[-1].log_density(points))
    return patches


def _looks_covered(target: Target, proposal: StudentT) -> bool:
    """Far out along each parameter, is the posterior no heavier beside the proposal than it is at the centre?"""
    shape = proposal.root @ proposal.root.T
    steps = shape / np.sqrt(np.diag(shape))[:, None]
    points = proposal.centre + np.vstack([0 * steps[:1], *(distance * steps for distance in _PROBES)])
    log_weights = target.log_densities(points) - proposal.log_density(points)
    return bool(log_weights.max() < log_weights[0] + 1)


def _patch(mixture: Mixture, points: Floats, uncovered: Floats) -> StudentT:
    """A part for the heaviest uncovered point and its neighbours, shaped at first like the nearest part."""
    centre = points[np.argmax(uncovered)]
    nearest = max(mixture.parts, key=lambda part: part.log_density(centre[None])[0])
    first = StudentT(centre, nearest.root, freedom=4)
    weights = uncovered * special.softmax(first.log_density(points) / 4)
    return first.refitted(points, weights / weights.sum())
