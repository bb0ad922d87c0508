"""Allow for a cluster's leverage: the fit leans toward it, and may rest on it alone."""

import numpy as np

from ..arrays import Floats
from ..errors import DataError, listed
from ..models.likelihood import Likelihood
from ..models.newton import Summit, uphill_inverse
from .problem import Problem

_NEARLY_ALL, _A_FEW = 0.8, 4
_NUDGE = 1e-4  # in standard errors


def check_support(problem: Problem, point: Floats, positions: list[int]) -> list[str]:
    """Refuse any of these coefficients that one cluster settles, and return a note on those that a few do.

    Such a cluster fits the coefficient perfectly, and the sandwich takes that for precision.
    """
    data, doubtful = problem.data, []
    for position, shares in zip(positions, _cluster_shares(problem, point, positions), strict=True):
        if shares.max() > _NEARLY_ALL:
            raise DataError(
                f"No robust error exists for {problem.names[position]!r}: it rests on a single cluster, "
                f"{data.cluster} = {listed([data.cluster_labels[int(shares.argmax())]])}, so the effect cannot be told "
                "from that cluster's own. Merge a rare group, take the log of a skewed predictor, or drop the term."
            )
        if 1 / (shares @ shares) < _A_FEW:
            doubtful.append(problem.names[position])
    note = f"A few clusters of {data.cluster!r} settle {listed(doubtful)}, so the robust error may be far too small."
    return [note] if doubtful else []


def _cluster_shares(problem: Problem, point: Floats, positions: list[int]) -> list[Floats]:
    """For each of these coefficients, roughly what share of the information on it each cluster holds.

    A row counts by how unsure its level is, and by the part of the predictor that the others do not explain.
    """
    data, model = problem.data, problem.model
    assert data.cluster_codes is not None
    design, x_scale = problem.standardise(data.x, data.x_scale)
    probabilities = model.probabilities(model.bounds(point[None], design, x_scale))[0]
    root_weights = np.sqrt(data.counts * np.abs(1 - (probabilities**3).sum(axis=1)))
    x_scale = np.vstack([x_scale, design[-1]]) * root_weights
    design *= root_weights
    unexplained = [np.linalg.pinv(rows @ rows.T, hermitian=True) for rows in (design, x_scale)]
    shares = []
    for position in positions:
        if model.unscaled[position]:
            own = unexplained[0][np.argwhere(model.positions == position)[0, 1]] @ design
        else:
            own = unexplained[1][position - model.scale.start] @ x_scale
        shares.append(np.bincount(data.cluster_codes, own**2) / (own @ own))
    return shares


def jackknife_design_effect(likelihood: Likelihood, summit: Summit, heading: Floats) -> float:
    """For a function with gradient `heading`: its variance from leaving out each cluster, over its ordinary variance.

    The fit leans toward each cluster, so the sandwich runs low. This adds the first-order term for that leverage.
    """
    inverse = uphill_inverse(summit.at.information)
    direction = inverse @ heading
    direction /= np.sqrt(heading @ direction)
    scores, nudged = (likelihood.cluster_gradients(summit.point + step * direction) for step in (0, _NUDGE))
    shifts = direction @ scores + ((scores - nudged) / _NUDGE * (inverse @ scores)).sum(axis=0)
    return float(shifts @ shifts)
