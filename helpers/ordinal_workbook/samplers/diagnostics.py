"""Have the chains converged? Draws are shaped (chain, draw, parameter)."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..arrays import Floats

MOST_R_HAT = 1.01
LEAST_ESS = 400


class Diagnostics(NamedTuple):
    ess: Floats
    r_hat: Floats

    @property
    def converged(self) -> bool:
        return bool((self.r_hat < MOST_R_HAT).all() and (self.ess > LEAST_ESS).all())


@np.errstate(all="ignore")
def diagnose(draws: Floats) -> Diagnostics:
    """Each parameter's bulk effective sample size and rank-normalised split R-hat. R-hat needs two chains.

    These are ArviZ's defaults. Ranking takes most of their time, so it is done here, once for both.
    """
    from arviz_stats.base import array_stats  # a second's import, which `fit` should not pay

    if draws.shape[1] < 4:
        return Diagnostics(*np.full((2, draws.shape[2]), np.nan))
    if draws.shape[1] % 2:  # the middle draw belongs to neither half of a split chain
        draws = np.delete(draws, draws.shape[1] // 2, axis=1)
    by_parameter = np.ascontiguousarray(np.moveaxis(draws, -1, 0))
    count = by_parameter[0].size
    scores = special.ndtri((np.arange(1, count + 0.5, 0.5) - 3 / 8) / (count + 1 / 4))
    bulk = np.array([_ranked(values, scores) for values in by_parameter])
    tails = np.array([_ranked(np.abs(values - np.median(values)), scores) for values in by_parameter])
    r_hat = np.maximum(array_stats.rhat(bulk, method="split"), array_stats.rhat(tails, method="split"))
    return Diagnostics(array_stats.ess(bulk, method="mean"), r_hat)


def _ranked(values: Floats, scores: Floats) -> Floats:
    """The normal score of each value's rank. Ties share their mean rank, so `scores` goes in half ranks."""
    _, position, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, scores[2 * np.cumsum(ties) - ties - 1][position])
