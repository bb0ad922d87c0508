"""Robust errors and tests where the clusters are few, unequal, or hold an effect by themselves."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import ordinal_workbook as ow
from examples import estimates, slopes, survey


def test_with_equal_clusters_one_constraint_is_a_t_test():
    data = survey(200).assign(c=np.arange(200) % 25)
    larger = ow.fit("y ~ x + s", data, cluster="c")
    t = larger.coef["s"] / larger.coef_se["s"]
    assert_allclose(ow.compare(ow.fit("y ~ x", data, cluster="c"), larger).p_value, 2 * stats.t.sf(abs(t), 24))
    assert_allclose(larger.summary().loc["s", "p_value"], 2 * stats.t.sf(abs(t), 24))


@pytest.mark.filterwarnings("ignore:The cumulative curves")
@pytest.mark.parametrize("sizes", [[20] * 24, [8, 16, 40] * 10], ids=["equal", "unequal"])
def test_a_true_hypothesis_is_seldom_rejected(sizes):
    """Referred to chi-squared, Brant's statistic on 12 df would reject about half the time."""
    rng, clusters, p_values = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes), []
    for _ in range(60):
        x = rng.normal(size=(len(clusters), 4))
        y = np.digitize(0.3 * x.sum(axis=1) + rng.logistic(size=len(x)), [-1.5, -0.5, 0.5, 1.5])
        data = pd.DataFrame(x, columns=list("abde")).assign(y=y, c=clusters)
        fit, free = (ow.fit("y ~ .", data, cluster="c", nonparallel=terms) for terms in ([], ["a", "b"]))
        p_values.append([ow.brant(fit).loc["omnibus", "p_value"], ow.compare(fit, free).p_value])
    assert (np.mean(np.less(p_values, 0.05), axis=0) < 0.14).all()
    assert (np.median(p_values, axis=0) < 0.75).all()


@pytest.mark.filterwarnings("ignore:A few clusters")
def test_a_test_needs_more_clusters_than_constraints():
    data = survey(600).assign(c=np.maximum(np.arange(600) // 10, 35))
    with pytest.raises(ow.DataError, match="4 df needs more than 4 clusters of equal size, and these are worth 2.7"):
        ow.brant(ow.fit("y ~ x + b", data, cluster="c"))


@pytest.mark.parametrize(
    ("formula", "scale", "named"),
    [("y ~ x + lone", None, "'lone'"), ("y ~ x + h", None, r"'h\[T.p\]'"), ("y ~ x", "lone", "'scale: lone'")],
)
def test_an_effect_that_lies_in_one_cluster_has_no_robust_error(formula, scale, named):
    """In the second model it is the reference group that is a single cluster."""
    data = survey(900).assign(lone=lambda d: d["c"] == 0, h=lambda d: d["g"].mask(d["lone"], "a"))
    with pytest.raises(ow.DataError, match=f"No robust error exists for {named}.*single cluster, c = 0,"):
        ow.fit(formula, data, scale=scale, cluster="c")


def test_an_effect_that_lies_in_two_clusters_is_doubted():
    with pytest.warns(UserWarning, match="A few clusters of 'c' settle 'pair'"):
        ow.fit("y ~ x + pair", survey(900).assign(pair=lambda d: d["c"] < 2), cluster="c")


@pytest.mark.filterwarnings("error")
def test_an_outlier_that_the_model_expects_does_not_count_as_holding_the_effect():
    data = survey(300, seed=6)
    expected = ow.fit("y ~ x", data, cluster="c")
    assert expected.coef_se["x"] < 0.89 * ow.fit("y ~ x", data).coef_se["x"], "otherwise the support is not examined"
    fit = ow.fit("y ~ x", pd.concat([data, data.head(1).assign(x=999, y=3)]), cluster="c")
    assert_allclose(fit.coef_se, expected.coef_se, rtol=1e-6)


def test_limits_of_a_scale_model_agree_with_its_test_and_resemble_the_profile():
    """With the scale term's zero far off, estimate ± 1.96 errors would hold zero though z is about 10."""
    data = survey(600).assign(s=lambda d: d["s"] + 15, c=range(600))
    fit = ow.fit("y ~ x", data, scale="s", cluster="c")
    assert fit.coef["x"] < 1.96 * fit.coef_se["x"]
    assert_allclose(fit.confint(), ow.fit("y ~ x", data, scale="s").confint(), rtol=0.25)


def test_a_benchmark_doses_design_effect_is_that_of_leaving_out_each_litter():
    rng, litter = np.random.default_rng(1), np.repeat(range(20), 12)
    data = pd.DataFrame({"litter": litter, "dose": litter // 5})
    data["y"] = 1 * (0.6 * data["dose"] + 1.2 * rng.normal(size=20)[litter] + rng.logistic(size=240) > 1.5)
    plain, found = ow.fit("y ~ dose", data), ow.benchmark_dose(ow.fit("y ~ dose", data, cluster="litter"), 1, 0.1)

    def extra(theta):
        background, risk = (stats.logistic.cdf(theta[..., 0] * dose - theta[..., 1]) for dose in (0, found.dose))
        return (risk - background) / (1 - background)

    heading = slopes(extra, estimates(plain))
    shifts = [heading @ (estimates(ow.fit("y ~ dose", data[litter != out])) - estimates(plain)) for out in range(20)]
    ordinary = heading @ sm.Logit(data["y"], data[["dose"]].assign(cut=-1)).fit(disp=False).cov_params() @ heading
    assert found.design_effect == pytest.approx(np.sum(np.square(shifts)) / ordinary, rel=0.08)
