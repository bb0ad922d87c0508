"""The four full conditionals of the latent-variable probit model, with y coded 0, 1, 2."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from .truncated import truncated_normal


def sample_beta(z: Floats, x: Floats, rng: Generator, prior_variance: float = 10.0) -> float:
    """Draw the slope: z is a normal regression on x, through the origin."""
    variance = 1 / (x @ x + 1 / prior_variance)
    mean = variance * (x @ z)
    return float(rng.normal(mean, np.sqrt(variance)))


def sample_t1(z: Floats, y: Ints, rng: Generator) -> float:
    """Draw t1 from the gap between the highest z at level 0 and the lowest at level 1."""
    return rng.uniform(z[y == 0].max(), z[y == 1].min())


def sample_t2(z: Floats, y: Ints, rng: Generator) -> float:
    """Draw t2 from the gap between the highest z at level 1 and the lowest at level 2."""
    return rng.uniform(z[y == 1].max(), z[y == 2].min())


def sample_z(y: Ints, x: Floats, beta: float, t1: float, t2: float, rng: Generator) -> Floats:
    """Draw each latent response from N(beta x, 1), confined to the interval of its level."""
    low = np.array([-np.inf, t1, t2])[y]
    high = np.array([t1, t2, np.inf])[y]
    return truncated_normal(beta * x, low, high, rng)
