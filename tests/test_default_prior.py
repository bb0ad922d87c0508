"""The default prior of `sample` is weak, whatever a predictor's zero, unit, rarity or outliers."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ordinal_workbook as ow
from examples import SEPARATED, Plain, assert_moments, grid, moments, step, survey

pytestmark = pytest.mark.filterwarnings("error")


def test_it_is_the_prior_that_the_reference_states():
    data = SEPARATED.assign(y=np.repeat([0, 1], 6), x=SEPARATED["x"] - 6.5)
    points = grid(np.linspace(-1, 4.5, 200), np.linspace(-12, 12, 200))
    reference = moments(points, Plain(data).log_posterior(points, (4 / step(data["x"])) ** 2))
    assert_moments(ow.sample("y ~ x", data, draws=4000, seed=1), *reference)


@pytest.mark.parametrize("common", [20, 2000, 200_000])
@pytest.mark.parametrize("values", [["a", "b"], [0, 1], [0, 250], [2015, 2014]], ids=str)
def test_a_rare_value_gets_the_same_prior_however_rare(common, values):
    """Three rows of one level say only that the effect is not far above 0, so the prior's sd of 4 shows."""
    data = pd.DataFrame({"g": np.repeat(values, [2, 1]), "y": [0, 1, 0], "n": [0.7 * common, 0.3 * common, 3]})
    effect = ow.sample("y ~ g", data, weights="n", seed=1).draws[..., 0]
    if not isinstance(values[0], str):
        effect = effect * (values[1] - values[0])
    assert_allclose([effect.mean(), effect.std()], [-3.3, 2.5], atol=0.25)
    assert np.quantile(effect, 0.975) > 0


@pytest.mark.parametrize("error", [0.1 + 0.2 - 0.3, 10.3 - 10 - 0.3])
@pytest.mark.parametrize("dose", [0, 0.3])
def test_rounding_error_in_a_predictor_changes_nothing(error, dose):
    clean = survey().assign(b=lambda d: 0.3 * d["b"])
    noisy = clean.assign(b=clean["b"] + error * (clean["b"] == dose) * (clean.index % 2))
    for run in (ow.fit, partial(ow.sample, seed=1)):
        assert_allclose(run("y ~ x + b", noisy, scale="b").coef, run("y ~ x + b", clean, scale="b").coef, atol=0.02)


@pytest.mark.parametrize("term", ["I(x > 5)", "spike", "b * rare", "x + I(x > 5)"])
def test_no_effect_is_invented_for_three_ordinary_rows(term):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=2000), "y": 1 * (rng.random(2000) < 0.3), "spike": 0.0})
    data = data.assign(b=np.arange(2000) % 2, rare=1 * ((data.index % 4 == 0) | data.index.isin([1, 3, 5])))
    data.loc[[1, 3, 5], ["x", "y", "spike"]] = [[6, 0, 1], [7, 0, 2.5], [8, 0, 1.5]]
    row = ow.sample(f"y ~ {term}", data, seed=1).summary().iloc[-2]
    assert -12 < row["lower"] < 0 < row["upper"]


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        ("x * b", {}),
        ("I(x**3) + I(x**2) + x", {}),
        ("g * (x + I(x**2))", {}),
        ("x * s * b", {}),
        ("b * log(w)", {}),
        ("x * b", {"nonparallel": ["x * b"], "family": "continuation"}),
        ("x + b", {"scale": "x * b"}),
    ],
    ids=str,
)
def test_no_zero_or_unit_changes_a_prediction(terms, options):
    data = survey(30, 3).assign(w=lambda d: np.exp(d["s"]))
    moved = data.assign(x=3 * data["x"] + 60, b=2 - data["b"], s=data["s"] / 1000 - 0.02, w=data["w"] * 1e6)
    first, second = (ow.sample(f"y ~ {terms}", each, **options, seed=1).predict(each) for each in (data, moved))
    assert_allclose(first, second, atol=0.025)


@pytest.mark.parametrize(
    ("terms", "mean"),
    [
        ("b * year", lambda d: 0.33 * d["b"] * (d["year"] - 2015)),
        ("year + I(year**2)", lambda d: -0.1 * (d["year"] - 2015) ** 2),
        ("income", lambda d: 0.3 * d["income"]),
        ("b * typo", lambda d: d["b"] * d["typo"]),
    ],
    ids=["interaction", "square", "skewed", "outlier"],
)
def test_a_clear_effect_is_not_shrunk_away(terms, mean):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"b": np.arange(500) % 2, "year": rng.integers(2010, 2021, 500)})
    data = data.assign(income=rng.lognormal(0, 2, 500), typo=np.append(rng.normal(size=499), 999))
    data["y"] = np.digitize(mean(data) + rng.logistic(size=500), [-1, 0, 1])
    fit, posterior = ow.fit(f"y ~ {terms}", data), ow.sample(f"y ~ {terms}", data, seed=1)
    assert ((posterior.coef - fit.coef).abs() / fit.coef_se).max() < 0.3
