"""Brant's test of proportional odds: fit a binary logit at each cut, and ask whether the slopes agree."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..errors import DataError, listed
from ..models.links import LOGIT
from ..models.model import Model
from ..models.units import Units
from ..tables.levels import Levels
from ..threads import one_thread
from .comparison import wald
from .fit import Fit, require_fit
from .maximum import maximise
from .problem import Problem


@one_thread()
def brant(fit: Fit) -> pd.DataFrame:
    """A chi-squared test for all the slopes together ("omnibus") and for each. A small p-value means they differ."""
    require_fit(fit, "brant")
    model, data = fit.problem.model, fit.problem.data
    if (model.link, model.family) != (LOGIT, "cumulative") or model.by_cut.any() or model.has_scale:
        raise DataError("Brant's test is for a cumulative logit fit with no nonparallel or scale terms. Use compare.")
    if model.cuts < 2 or not len(data.x):
        raise DataError(
            "Brant's test needs a predictor and at least three levels, so that there are slopes to compare."
        )
    fits, slopes = _binary_fits(fit.problem), len(data.x)
    estimates, covariance = np.concatenate([binary.summit.point for binary in fits]), _joint_covariance(fits)
    against_first, each_slope = np.diff(np.eye(model.cuts), axis=0), np.eye(slopes, slopes + 1)
    tests = [np.kron(against_first, chosen) for chosen in [each_slope, *each_slope[:, None]]]
    clusters = data.effective_clusters
    chi2, p_values = zip(*(wald(constraints, estimates, covariance, clusters) for constraints in tests), strict=True)
    return pd.DataFrame({"chi2": chi2, "df": map(len, tests), "p_value": p_values}, ["omnibus", *fit.coef.index])


def _binary_fits(problem: Problem) -> list[Fit]:
    units = Units(
        Model(LOGIT, "cumulative", 1, list(problem.model.by_cut)), problem.units.location, problem.units.scale
    )
    found, separated = [], []
    for cut, name in enumerate(problem.data.levels.cut_names):
        above = (problem.data.y > cut).astype(np.int64)
        binary = Problem(replace(problem.data, y=above, levels=Levels([0, 1], [0, 1])), units)
        try:
            found.append((binary, maximise(binary)))
        except DataError:
            separated.append(name)
    if separated:
        raise DataError(
            f"Brant's test does not exist for these data: the binary fit separates at {listed(separated, 30)}, "
            "where some rows all fall on one side of the cut. Merge the sparse levels and test again."
        )
    return [Fit(*pair) for pair in found]


def _joint_covariance(fits: list[Fit]) -> Floats:
    """The fits share their rows, so their estimates are correlated."""
    if fits[0].clustered:
        influence = np.vstack([binary.influence() for binary in fits])
        return influence @ influence.T
    problem = fits[0].problem
    design = problem.units.design(problem.data.x)
    below = [special.expit(binary.summit.point @ design) for binary in fits]
    blocks = [[binary.covariance] * len(fits) for binary in fits]
    for low, high in combinations(range(len(fits)), 2):
        shared = (design * (problem.data.counts * below[low] * (1 - below[high]))) @ design.T
        blocks[low][high] = fits[low].covariance @ shared @ fits[high].covariance
        blocks[high][low] = blocks[low][high].T
    return np.block(blocks)
