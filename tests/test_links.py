"""Each link against SciPy's distribution of the same name, near the centre and far into the tails."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate

from examples import NOISE
from ordinal_workbook.models.links import LINKS

POINTS = np.linspace(-5, 5, 21)


@pytest.mark.parametrize("name", NOISE)
def test_curves_match_scipy(name):
    link, noise, shares = LINKS[name], NOISE[name], np.linspace(0.01, 0.99, 9)
    assert_allclose(link.cdf(POINTS), noise.cdf(POINTS), rtol=1e-12)
    assert_allclose(link.quantile(shares), noise.ppf(shares), atol=1e-12)
    assert_allclose(link.log_cdf(POINTS), noise.logcdf(POINTS), atol=1e-12)
    assert_allclose(link.log_survival(POINTS), noise.logsf(POINTS), atol=1e-12)
    assert_allclose(link.log_density(POINTS), noise.logpdf(POINTS), atol=1e-12)
    slope = (noise.logpdf(POINTS + 1e-6) - noise.logpdf(POINTS - 1e-6)) / 2e-6
    assert_allclose(link.log_density_slope(POINTS), slope, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "low"),
    [(name, low) for name in ("logit", "probit") for low in (-800, -40, -0.2, 9, 40, 800)]
    + [("cloglog", -800), ("cloglog", -30), ("cloglog", 5), ("loglog", 800), ("loglog", 30), ("loglog", -5)],
)
def test_an_interval_keeps_its_digits_in_the_tails(name, low):
    high, log_density = low + 0.1, NOISE[name].logpdf
    peak = max(log_density(low), log_density(high))
    area, _ = integrate.quad(lambda u: np.exp(log_density(u) - peak), low, high)
    with np.errstate(all="ignore"):
        assert_allclose(
            LINKS[name].log_between(np.array([low], float), np.array([high])), peak + np.log(area), rtol=1e-9
        )


@pytest.mark.parametrize("name", NOISE)
def test_bounds_out_of_order_have_no_probability(name):
    with np.errstate(all="ignore"):
        assert (LINKS[name].log_between(np.array([1.0, 0, -3]), np.array([0.5, 0, -4])) == -np.inf).all()
