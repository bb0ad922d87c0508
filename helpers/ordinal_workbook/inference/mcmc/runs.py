"""Choose the method: independence Metropolis-Hastings if a good proposal can be found, and otherwise HMC."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy import special

from ...arrays import Floats
from ...progress import progress
from ..optimize.newton import newton
from ..optimize.scale import ScaleProfile
from .hamiltonian import HamiltonianChains
from .independence import IndependenceChains
from .proposal import StudentT, tune
from .target import Target

# A mode with less of the posterior than this changes no summary.
_MIN_MODE_MASS = 1e-4
# Between updates of the progress bar, score about this many terms, in at most this many steps of a chain.
_BATCH_TERMS = 2e7
_MAX_BATCH_STEPS = 10_000
_MIN_BATCH_STEPS = 10
# Many Hamiltonian chains move for little more than the cost of one, so this many are joined end to end to make each.
_RELAY = 8
_HAMILTONIAN_THINNINGS = (1, 4, 16)


def runs(target: Target, chains: int, draws: int, rng: Generator) -> Iterator[Floats]:
    """Runs shaped (chain, draw, parameter), in standard units, until the caller takes one as converged."""
    modes = _modes(target)
    if len(modes) == 1 and (tuned := tune(target, modes[0], rng)):
        proposal, thinning = tuned
        batch = _BATCH_TERMS / chains / target.likelihood.distinct_rows
        yield _run(IndependenceChains(target, proposal, chains, rng), draws, thinning, batch)

    hamiltonian = HamiltonianChains(target, modes, chains * _RELAY, rng)
    for thinning in _HAMILTONIAN_THINNINGS:
        legs = _run(hamiltonian, math.ceil(draws / _RELAY), thinning, _MIN_BATCH_STEPS)
        parameters, _ = target.unpack(legs.reshape(-1, target.size))
        yield parameters.reshape(chains, -1, target.size)[:, :draws]


def _modes(target: Target) -> list[StudentT]:
    """An approximation to each mode, greatest first. Only scale terms can make more than one."""
    peaks = [newton(target.derivatives, target.start(), tolerance=1e-5)]
    if target.likelihood.model.has_scale:
        peaks += ScaleProfile(target.likelihood, peaks[0], target.derivatives).peaks
    modes = [StudentT.at(peak) for peak in peaks]
    masses = special.softmax([peak.value + mode.log_volume for peak, mode in zip(peaks, modes, strict=True)])
    return [modes[at] for at in np.argsort(-masses) if masses[at] > _MIN_MODE_MASS]


def _run(chains: IndependenceChains | HamiltonianChains, draws: int, thinning: int, batch: float) -> Floats:
    """Keep every `thinning`-th state, advancing about `batch` steps at a time."""
    stride = int(np.clip(batch, _MIN_BATCH_STEPS, _MAX_BATCH_STEPS)) // thinning + 1
    parts = [
        np.ascontiguousarray(chains.advance(min(stride, draws - done) * thinning)[:, thinning - 1 :: thinning])
        for done in progress(range(0, draws, stride), desc="Sampling", unit="batch", delay=2, leave=False)
    ]
    return np.concatenate(parts, axis=1)
