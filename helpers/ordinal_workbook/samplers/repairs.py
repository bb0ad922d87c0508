"""Two exact moves that free the textbook sampler's cutpoints, by carrying the latent responses along with them."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from .conditionals import sample_beta, sample_t1, sample_t2, sample_z
from .textbook import State

FullState = tuple[Floats, float, float, float]


def shift(z: Floats, beta: float, t1: float, t2: float, x: Floats, rng: Generator) -> FullState:
    """Add one amount to every z and to both cutpoints."""
    residuals = z - beta * x
    c = rng.normal(-residuals.mean(), 1 / np.sqrt(len(z)))
    return z + c, beta, t1 + c, t2 + c


def rescale(z: Floats, beta: float, t1: float, t2: float, x: Floats, rng: Generator) -> FullState:
    """Multiply every z, the slope and both cutpoints by one factor."""
    residuals = z - beta * x
    squares = residuals @ residuals + beta**2 / 10
    h = np.sqrt(rng.chisquare(len(z) + 3) / squares)
    return h * z, h * beta, h * t1, h * t2


def repaired_sweep(state: State, x: Floats, y: Ints, rng: Generator) -> State:
    z = sample_z(y, x, state.beta, state.t1, state.t2, rng)
    shifted = shift(z, sample_beta(z, x, rng), sample_t1(z, y, rng), sample_t2(z, y, rng), x, rng)
    return State(*rescale(*shifted, x, rng)[1:])
