"""Changes to the table that must not change the answer, on seeded random models."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ordinal_workbook as ow
from examples import FAMILIES, NOISE, assert_moments, estimates, survey

pytestmark = pytest.mark.filterwarnings("error")
FORMULA = "y ~ x + b + g"


@pytest.fixture(params=range(8))
def case(request):
    rng = np.random.default_rng(request.param)
    options = {
        "link": list(NOISE)[request.param % 4],
        "family": FAMILIES[request.param // 4],
        "nonparallel": ["b"] * rng.integers(2),
        "scale": rng.choice([None, "s"]),
        "weights": "n",
    }
    return survey(150, rng.integers(3, 6), request.param), options, rng


def assert_same(first, second):
    assert_allclose(first.summary(), second.summary(), rtol=1e-5, atol=1e-6)
    assert_allclose([first.loglik, first.n], [second.loglik, second.n])


def test_row_order(case):
    data, options, rng = case
    assert_same(ow.fit(FORMULA, data.sample(frac=1, random_state=rng), **options), ow.fit(FORMULA, data, **options))


def test_units(case):
    data, options, rng = case
    factor = 10.0 ** rng.integers(-12, 13)
    changed = data.assign(x=(data["x"] + 2000) * factor, s=data["s"] / factor)
    old, new = ow.fit(FORMULA, data, **options), ow.fit(FORMULA, changed, **options)
    assert_allclose(new.predict(changed), old.predict(data), atol=1e-7)
    assert_allclose(new.confint().loc["x"] * factor, old.confint().loc["x"], rtol=1e-4)


def test_relabelling(case):
    data, options, rng = case
    count, expected = data["y"].nunique(), ow.fit(FORMULA, data, **options)
    words, numbers = rng.permutation(list("abcdef"))[:count], np.sort(rng.normal(size=count))
    assert_same(ow.fit(FORMULA, data.assign(y=words[data["y"]]), levels=words, **options), expected)
    assert_same(ow.fit(FORMULA, data.assign(y=numbers[data["y"]]), **options), expected)
    ordered = pd.Categorical.from_codes(data["y"], words, ordered=True)
    assert_same(ow.fit(FORMULA, data.assign(y=ordered), **options), expected)


@pytest.mark.parametrize("formula", [FORMULA, "y ~ scale(x) + b", "y ~ bs(x, df=4) + b"])
def test_counts_against_rows(case, formula):
    data, options, _ = case
    data.loc[:9, "n"] = 0
    rows = data.loc[data.index.repeat(data["n"])].assign(n=1)
    assert_same(ow.fit(formula, data, **options, cluster="c"), ow.fit(formula, rows, **options, cluster="c"))


def test_reversed_order(case):
    data, options, _ = case
    options["family"] = "cumulative"
    mirrored = {**options, "link": {"cloglog": "loglog", "loglog": "cloglog"}.get(options["link"], options["link"])}
    forward, backward = ow.fit(FORMULA, data, **options), ow.fit(FORMULA, data.assign(y=-data["y"]), **mirrored)
    assert_allclose(backward.coef["x"], -forward.coef["x"], rtol=1e-5)
    assert_allclose(backward.predict(data).to_numpy()[:, ::-1], forward.predict(data), atol=1e-6)


def test_the_default_posterior_ignores_units_and_how_rows_are_stored(case):
    data, options, _ = case
    data = data.head(40)
    rows = data.loc[data.index.repeat(data["n"])].assign(n=1, x=lambda d: d["x"] * 1e6)
    first, second = ow.sample(FORMULA, data, **options, draws=4000, seed=1), ow.sample(FORMULA, rows, **options, seed=2)
    factors = np.append(1e-6, np.ones(len(estimates(first)) - 1))
    assert_moments(second, estimates(first) * factors, first.summary()["sd"].to_numpy() * factors, slack=0.06)


def test_a_slopes_test_does_not_depend_on_a_scale_terms_zero():
    data = survey(400)
    centred, shifted = (ow.fit("y ~ x + b", data, scale=scale) for scale in ("center(s)", "I(s + 15)"))
    assert_allclose(shifted.summary()["z"].dropna(), centred.coef / centred.coef_se, rtol=1e-5)


@pytest.mark.parametrize("method", [ow.fit, ow.sample])
@pytest.mark.parametrize("link", ["logit", "loglog"])
def test_a_result_survives_pickling(method, link):
    data = survey()
    result = method("y ~ bs(x, df=4) + g + sqrt(n)", data, link=link, scale="center(s)")
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    assert_allclose(copy.bands(data.head()), result.bands(data.head()))
