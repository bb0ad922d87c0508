"""Whether an estimate exists, against a linear program on the plain model."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import ordinal_workbook as ow
from examples import FAMILIES, NOISE, SEPARATED, TWELVE, Plain, survey

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")


def has_estimate(model, columns):
    """It does if the bounds' gradients span the parameters and some positive weights make them cancel."""
    size = sum(model.data["y"].max() if name in (*model.nonparallel, "y") else 1 for name in [*columns, "y"])
    part = Plain(model.data, columns, nonparallel=model.nonparallel)
    gradients, rows = part.bounds(np.eye(size), model.data).T, []
    for row, level in enumerate(model.data["y"]):
        passed = gradients[:level, row]
        rows += [*gradients[level : level + 1, row], *-(passed[-1:] if model.family == "cumulative" else passed)]
    rows = np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)
    cancel = linprog(np.zeros(len(rows)), A_eq=rows.T, b_eq=np.zeros(size), bounds=(1, None))
    return np.linalg.matrix_rank(rows) == size and cancel.success


def small_model(rng):
    rows = rng.integers(9, 30)
    data = pd.DataFrame(
        {"a": rng.normal(size=rows), "b": rng.permutation(np.arange(rows) < 3) * 1.0, "c": rng.standard_cauchy(rows)}
    )
    z = data.clip(-3, 3) @ rng.normal(0, 2, 3) + rng.logistic(size=rows)
    data["y"] = pd.qcut(z, rng.integers(2, 5), labels=False)
    nonparallel = ("a",) if rng.random() < 0.3 else ()
    return Plain(data, ("a", "b", "c"), str(rng.choice(list(NOISE))), str(rng.choice(FAMILIES)), nonparallel)


def culprits(model):
    try:
        model.run()
    except ow.DataError as error:
        return re.findall(r"'([abc])'", str(error))
    return []


def test_no_miss_no_false_alarm_and_no_innocent_named():
    rng, separated = np.random.default_rng(0), 0
    for _ in range(150):
        model = small_model(rng)
        named = culprits(model)
        assert has_estimate(model, model.columns) == (not named)
        if named:
            separated += 1
            assert not has_estimate(model, named)
            each_alone = not any(has_estimate(model, [name]) for name in named)
            assert each_alone or all(has_estimate(model, [name for name in named if name != out]) for out in named)
    assert 30 < separated < 120


@pytest.mark.parametrize("link", NOISE)
@pytest.mark.parametrize("outlier", [1e4, 999_999_999])
def test_an_outlier_on_the_expected_side_changes_nothing(link, outlier):
    with_outlier = pd.concat([TWELVE, pd.DataFrame({"x": [outlier], "y": [2]})])
    expected = ow.fit("y ~ x", TWELVE, link=link).coef["x"]
    assert ow.fit("y ~ x", with_outlier, link=link).coef["x"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("fill_value", [1e16, 1e20, 9.97e36])
def test_a_value_too_far_out_to_compute_with_is_refused(fill_value):
    """Newton's method would stop at a slope of zero, though the maximum is where it was without that row."""
    with pytest.raises(ow.DataError, match="extreme values in 'x'"):
        ow.fit("y ~ x", pd.concat([TWELVE, pd.DataFrame({"x": [fill_value], "y": [2]})]))


def test_the_slightest_overlap_gives_an_estimate():
    data = SEPARATED.assign(x=SEPARATED["x"].replace({4: 5.0001}))
    assert ow.fit("y ~ x", data).coef["x"] > 5


def test_a_rare_group_in_a_large_table_is_named():
    data = survey(rows=20_000)
    data.loc[data.index[data["y"] == 3][:2], "g"] = "rare"
    with pytest.raises(ow.DataError, match=r"Separation: 'g\[T.rare\]' predicts"):
        ow.fit("y ~ x + g + b", data)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_far_zero_hides_no_separation_and_invents_none(family):
    rng, verdicts = np.random.default_rng(1), set()
    for _ in range(60):
        data = pd.DataFrame({"a": rng.permutation(np.arange(16) % 4), "b": np.arange(16) % 2})
        data["y"] = pd.qcut(data["a"] + rng.logistic(size=16), 3, labels=False)
        exists = has_estimate(Plain(data.assign(c=data["a"] * data["b"]), family=family, nonparallel=("a",)), "abc")
        years = data.assign(a=data["a"] + 2000, c=(data["a"] + 2000) * data["b"])
        assert exists == (not culprits(Plain(years, ("a", "b", "c"), family=family, nonparallel=("a",))))
        verdicts.add(exists)
    assert verdicts == {True, False}


def test_a_table_too_large_to_search_is_refused(monkeypatch):
    monkeypatch.setattr("ordinal_workbook.models.likelihood.MAX_DESIGN_CELLS", 30)
    with pytest.raises(ow.DataError, match="too large to say why"):
        ow.fit("y ~ x", SEPARATED)


def test_a_separated_reference_group_names_its_factor_and_not_the_other_groups():
    data = survey(2000)
    data.loc[data["c"] == data["c"].min(), "y"] = 0
    with pytest.raises(ow.DataError, match=r"Separation: 'C\(c\)' predicts"):
        ow.fit("y ~ x + C(c) + b", data)


@pytest.mark.parametrize("counts", [[0, 9, 0], [4, 0, 5]], ids=["no spread", "endless spread"])
def test_a_spread_that_runs_away_is_named(counts):
    data = pd.DataFrame({"b": [0, 0, 0, 1, 1, 1], "y": [0, 1, 2] * 2, "n": [5, 6, 7, *counts]})
    with pytest.raises(ow.DataError, match="no single finite estimate for 'scale: b'"):
        ow.fit("y ~ b", data, weights="n", scale="b")


def test_two_levels_cannot_tell_a_shift_from_a_spread():
    with pytest.raises(ow.DataError, match="scale: b"):
        ow.fit("y ~ b", survey(levels=2), scale="b")
