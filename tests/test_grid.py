import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import ordinal_workbook as ow
from ordinal_workbook.samplers.grid import exact_posterior

DOSES = np.array([0, 62.5, 125, 250, 500])
MICE = np.array([[15, 1, 281], [17, 0, 225], [22, 7, 283], [38, 59, 202], [144, 132, 9]])


def rows(doses, counts):
    return np.repeat(np.repeat(doses, 3), np.ravel(counts)), np.repeat(np.tile([0, 1, 2], len(doses)), np.ravel(counts))


@pytest.mark.parametrize(
    ("x", "y"),
    [([0, 1, 2], [2, 1, 0]), ([0, 0.5, 1, 1.5, 2] * 2, [2, 2, 1, 0, 0] * 2), ([0, 0, 1, 1, 2, 2], [2, 2, 1, 0, 0, 0])],
    ids=["three rows", "separated", "one row at level 1"],
)
def test_a_small_skewed_posterior_matches_importance_sampling(x, y):
    """Given beta and z, flat cutpoints that fit y have an area of gap times gap, and are uniform within it."""
    rng, x, y = np.random.default_rng(0), np.array(x), np.array(y)
    beta = rng.normal(0, np.sqrt(10), 600_000)
    z = rng.normal(np.outer(x, beta))
    gaps = [(z[y == level].max(axis=0), z[y == level + 1].min(axis=0)) for level in (0, 1)]
    weights = np.prod([np.maximum(high - low, 0) for low, high in gaps], axis=0)
    draws = np.array([beta, *(low + rng.random(len(beta)) * (high - low) for low, high in gaps)])
    exact = exact_posterior(x, y)
    noise = np.linalg.norm(weights) / weights.sum()  # the Monte Carlo error of a mean, in standard deviations
    assert noise < 0.03
    assert_allclose((exact.mean - np.average(draws, axis=1, weights=weights)) / exact.sd, 0, atol=3 * noise)
    assert_allclose(exact.sd, np.sqrt(np.diag(np.cov(draws, aweights=weights))), rtol=3 * noise)


def test_doses_held_as_objects_are_numbers():
    x, y = [0, 0, 1, 1, 2, 2], [2, 1, 2, 0, 1, 0]
    assert_allclose(exact_posterior(pd.Series(x, dtype=object), y).mean, exact_posterior(x, y).mean)


def test_with_no_doses_it_is_the_prior_and_a_known_integral():
    exact = exact_posterior([0, 0, 0, 0], [0, 1, 2, 2])
    t1, t2 = np.meshgrid(*[np.linspace(-7, 7, 701)] * 2)
    density = stats.norm.cdf(t1) * np.maximum(stats.norm.cdf(t2) - stats.norm.cdf(t1), 0) * stats.norm.sf(t2) ** 2
    assert_allclose(exact.mean, [0, np.average(t1, weights=density), np.average(t2, weights=density)], atol=1e-3)
    assert exact.sd[0] == pytest.approx(np.sqrt(10), rel=1e-4)


@pytest.mark.parametrize("doses", [DOSES, DOSES / 100 + 2010], ids=["large units", "far from zero"])
def test_a_large_sample_gives_the_maximum_likelihood_fit(doses):
    x, y = rows(doses, 100 * MICE)
    fit = ow.fit("y ~ x", pd.DataFrame({"x": x, "y": y}), link="probit")
    exact, errors = exact_posterior(x, y), np.array([*fit.coef_se, *fit.cutpoint_se])
    assert_allclose((exact.mean - [*fit.coef, *fit.cutpoints]) / errors, 0, atol=0.02)
    assert_allclose(exact.sd, errors, rtol=0.01)


@pytest.mark.parametrize(("x", "y"), [([0, 1, 2], [0, 0, 2]), ([0, 1, 2], [1, 2, 3]), ([0, np.nan, 2], [0, 1, 2])])
def test_data_with_no_posterior_are_refused(x, y):
    with pytest.raises(ow.DataError, match="every level|finite numbers"):
        exact_posterior(x, y)
