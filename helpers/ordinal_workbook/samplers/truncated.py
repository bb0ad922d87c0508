"""Normal draws confined to an interval, right however far into a tail the interval lies."""

import numpy as np
from numpy.random import Generator
from scipy.special import log_ndtr, ndtri_exp

from ..arrays import Floats


def truncated_normal(mean: Floats, low: Floats, high: Floats, rng: Generator) -> Floats:
    """Draw from N(mean, 1) confined to (low, high), once for each element of three arrays of one length."""
    # A plain draw that lands inside is already right, and far cheaper than inverting the CDF.
    z = mean + rng.standard_normal(len(mean))
    (missed,) = ((z < low) | (z > high)).nonzero()
    centre = mean[missed]
    z[missed] = centre + _by_inversion(low[missed] - centre, high[missed] - centre, rng)
    return z


def _by_inversion(low: Floats, high: Floats, rng: Generator) -> Floats:
    """The CDF rounds to 1 in the upper tail, so work in the lower one, by mirror image, and in logarithms."""
    side = np.copysign(1.0, -high - low)
    near, far = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
    return side * ndtri_exp(near + np.log1p(rng.random(len(low)) * np.expm1(far - near)))
