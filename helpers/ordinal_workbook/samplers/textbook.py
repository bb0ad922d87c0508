"""The textbook Gibbs sampler: each full conditional in turn, again and again."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from numpy.random import Generator

from ..arrays import Floats, Ints
from .conditionals import sample_beta, sample_t1, sample_t2, sample_z


class State(NamedTuple):
    beta: float
    t1: float
    t2: float


Sweep = Callable[[State, Floats, Ints, Generator], State]


def sweep(state: State, x: Floats, y: Ints, rng: Generator) -> State:
    """Draw z, then each parameter given that z."""
    beta, t1, t2 = state
    z = sample_z(y, x, beta, t1, t2, rng)
    return State(sample_beta(z, x, rng), sample_t1(z, y, rng), sample_t2(z, y, rng))


def chain(state: State, x: Floats, y: Ints, rng: Generator, step: Sweep = sweep) -> Iterator[State]:
    """The states that follow `state`, without end."""
    while True:
        state = step(state, x, y, rng)
        yield state
