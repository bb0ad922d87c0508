"""Data from the latent-variable probit model with three levels."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints


def simulate(x: Floats, beta: float, t1: float, t2: float, rng: Generator) -> tuple[Floats, Ints]:
    """Draw the latent response z for each x, and the level y (0, 1 or 2) that it falls in."""
    z = rng.normal(beta * x, 1)
    y = np.searchsorted([t1, t2], z)
    return z, y


def even_doses(rows: int) -> Floats:
    """The lessons' simulated experiment: rows dealt in turn to doses 0, 0.5, 1, 1.5 and 2."""
    return np.arange(rows) % 5 / 2
