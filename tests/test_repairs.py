from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtr

from ordinal_workbook.samplers.diagnostics import diagnose
from ordinal_workbook.samplers.grid import exact_posterior
from ordinal_workbook.samplers.repairs import repaired_sweep
from ordinal_workbook.samplers.textbook import State, chain

# So few rows, and so small an x, that the prior and the moves' degrees of freedom both matter.
X, Y = np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.1, 0.4]), np.array([2, 1, 2, 0, 1, 0, 2, 1])


@pytest.fixture(scope="module")
def moments():
    beta, t1, t2 = axes = np.meshgrid(np.linspace(-15, 9, 90), *[np.linspace(-7, 4, 120)] * 2, indexing="ij")
    density = np.exp(-(beta**2) / 20)
    for x, y in zip(X, Y, strict=True):
        below = [0, ndtr(t1 - beta * x), ndtr(t2 - beta * x), 1]
        density = density * np.maximum(below[y + 1] - below[y], 0)
    mean = np.array([np.average(axis, weights=density) for axis in axes])
    return mean, np.sqrt([np.average(axis**2, weights=density) for axis in axes] - mean**2)


def test_the_grid_helper_matches_a_plain_grid(moments):
    exact = exact_posterior(X, Y)
    assert_allclose([exact.mean, exact.sd], moments, atol=2e-3)


def test_the_repaired_sampler_keeps_the_posterior(moments):
    sweeps = chain(State(0, -1, 1), X, Y, np.random.default_rng(1), repaired_sweep)
    draws = np.array(list(islice(sweeps, 200, 30_200)))
    mean, sd = moments
    assert (np.abs(draws.mean(axis=0) - mean) < 4 * sd / np.sqrt(diagnose(draws.reshape(2, -1, 3)).ess)).all()
    assert_allclose(draws.std(axis=0), sd, rtol=0.03)
