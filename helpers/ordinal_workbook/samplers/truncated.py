"""Normal draws confined to an interval, right however far into a tail the interval lies."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtri_exp

from ..arrays import Floats


def truncated_normal(mean: ArrayLike, low: ArrayLike, high: ArrayLike, rng: Generator) -> Floats:
    """Draw from N(mean, 1) confined to (low, high). Each may be one number, or an array with one for each draw."""
    mean, low, high = np.broadcast_arrays(np.atleast_1d(mean), low, high)
    # A plain draw that lands inside is already right, and far cheaper than inverting the CDF.
    z = mean + rng.standard_normal(mean.shape)
    missed = ((z < low) | (z > high)).nonzero()
    centre = mean[missed]
    z[missed] = centre + _by_inversion(low[missed] - centre, high[missed] - centre, rng)
    return z


def _by_inversion(low: Floats, high: Floats, rng: Generator) -> Floats:
    """The CDF rounds to 1 in the upper tail, so work in the lower one, by mirror image, and in logarithms."""
    side = np.copysign(1.0, -high - low)
    near, far = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
    return side * ndtri_exp(near + np.log1p(rng.random(len(low)) * np.expm1(far - near)))
