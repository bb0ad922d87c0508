"""Have the chains converged? Draws are shaped (chain, draw, parameter)."""

from typing import NamedTuple

import numpy as np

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
    """Each parameter's bulk effective sample size and rank-normalised split R-hat. R-hat needs two chains."""
    from arviz_stats.base import array_stats  # a second's import, which `fit` should not pay

    by_parameter = np.ascontiguousarray(np.moveaxis(draws, -1, 0))
    return Diagnostics(array_stats.ess(by_parameter), array_stats.rhat(by_parameter))
