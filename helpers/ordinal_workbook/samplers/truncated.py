"""Normal draws confined to an interval, right however far into a tail the interval lies (lesson 2).

With a and b the bounds' distances from the mean, pick a probability p uniformly between Φ(a) and Φ(b), and return
mean + Φ⁻¹(p). Φ rounds to 1 beyond 8 and to 0 beyond -38, so work in the lower tail, and in logarithms.
`scipy.stats.truncnorm` draws from the same distribution, but far more slowly.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Floats


def truncated_normal(mean: ArrayLike, low: ArrayLike, high: ArrayLike, rng: Generator) -> Floats:
    """Draw from N(mean, 1) confined to (low, high). Arrays give a draw for each element, and numbers give a number.

    Example:
        truncated_normal(np.zeros(5), 2.0, np.inf, rng)
    """
    a = np.subtract(low, mean)
    b = np.subtract(high, mean)
    mirror = np.where(a > -b, -1.0, 1.0)  # -1 where the interval lies mostly above the mean
    log_cdf_a = special.log_ndtr(np.minimum(mirror * a, mirror * b))
    log_cdf_b = special.log_ndtr(np.maximum(mirror * a, mirror * b))
    u = rng.random(mirror.shape)
    log_p = log_cdf_b + np.log(1 - u * (1 - np.exp(log_cdf_a - log_cdf_b)))  # p = Φ(b) - u (Φ(b) - Φ(a))
    return np.add(mean, mirror * special.ndtri_exp(log_p))
