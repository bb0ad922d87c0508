"""Scale terms give a small sample several peaks. A general optimiser on a grid of scale coefficients finds all."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import ordinal_workbook as ow
from examples import FAMILIES, NOISE, Plain, estimates, slopes, survey

pytestmark = pytest.mark.filterwarnings("error")
DROP = 1.920729


def digits(**columns):
    return pd.DataFrame({name: [int(digit) for digit in text] for name, text in columns.items()})


TWO_PEAKS = Plain(
    digits(x="12103113132223101312", y="12210111002220102200"), link="cloglog", family="continuation", scale="x"
)
AN_ISLAND = Plain(
    digits(b="11101000111101010010", x="32130130100230210231", y="20204303343114014212"),
    ("b", "x"),
    link="loglog",
    scale="x",
)


def best_with(model, start, held):
    """The greatest log-likelihood, and where it is, with some parameters held at given values."""
    fixed = np.array([held.get(position, 0.0) for position in range(len(start))])
    spread_out = np.delete(np.eye(len(start)), list(held), axis=0)

    def loss(rest):
        return -model.loglik(fixed + rest @ spread_out)

    best = optimize.minimize(loss, spread_out @ start, jac=lambda rest: slopes(loss, rest, 1e-7))
    return -best.fun, fixed + best.x @ spread_out


def ridge(model, reach=7.0, steps=15):
    """The best log-likelihoods and parameters, from equal spreads out to a ratio of e to the `reach` each way."""
    unscaled = replace(model, scale=None).run()
    at, found = len(unscaled.coef), []
    for sign in (-1, 1):
        point = np.insert(estimates(unscaled), at, 0)
        for coefficient in np.linspace(0, sign * reach / np.ptp(model.data[model.scale]), steps):
            found.append(best_with(model, point, {at: coefficient}))
            point = found[-1][1]
    return tuple(map(np.array, zip(*found, strict=True)))


def small_model(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=20), "s": rng.integers(4, size=20)})
    data["y"] = pd.qcut(data["x"] + rng.logistic(size=20), rng.integers(2, 5), labels=False)
    return Plain(
        data, ("x",), str(rng.choice(list(NOISE))), str(rng.choice(FAMILIES)), scale=str(rng.choice(["x", "s"]))
    )


@pytest.mark.parametrize("count", [1, 1000])
def test_the_higher_of_two_peaks_is_reported(count):
    """From equal spreads the nearer peak is at +0.96, where the log-likelihood is lower by 0.37."""
    fit = ow.fit("y ~ x", TWO_PEAKS.data.assign(n=count), link="cloglog", family="continuation", scale="x", weights="n")
    assert fit.coef["scale: x"] == pytest.approx(-2.0384, abs=1e-3)
    assert fit.loglik / count == pytest.approx(ridge(TWO_PEAKS)[0].max(), abs=2e-3)


def answered(call):
    """A hard case may be refused, but only with a pointer to the sampler."""
    try:
        return call()
    except ow.DataError as error:
        if "ow.sample" not in str(error):
            raise
    return None


def test_two_scale_terms_with_rival_peaks_are_refused():
    """A general optimiser from equal spreads stops 0.33 below the highest peak."""
    data = digits(b="101111110001", s="301210130333", y="311201011230")
    data["x"] = [1.28, 0.36, -0.44, 1.06, -0.96, 0.24, 0.15, 1.14, 1.5, 0.1, 0.47, -0.74]
    with pytest.raises(ow.DataError, match="rival peaks.*ow.sample"):
        ow.fit("y ~ x", data, link="cloglog", scale="b + s")
    assert ow.sample("y ~ x", data, link="cloglog", scale="b + s", seed=1).converged


def hundredths(text):
    return np.array(text.split(), dtype=float) / 100


AN_ARM = digits(c="111000011100001101011010010001", y="002220122110121212001110000221").assign(
    a=hundredths(
        "-10 67 -39 -217 -39 49 -59 152 0 -36 -81 -15 63 -74 -84 1 -79 -6 126 -120 -158 189 171 -15 15 200 -67 4 31 12"
    ),
    b=hundredths(
        "118 -102 -27 -17 -144 -97 167 -36 35 92 27 -3 -74 -34 71 23 -10 -108 129 95 38 -35 -73 -59 199 61 "
        "132 82 -61 -236"
    ),
)
A_FAR_CORNER = digits(c="110110010110101111011000101000", y="020241120342134001433134320241").assign(
    a=hundredths(
        "-95 -26 64 72 117 200 207 219 201 1 -21 -41 -63 60 83 110 -125 7 -55 -6 28 57 -154 -168 -48 -65 "
        "-164 177 -7 -127"
    ),
    b=hundredths(
        "-6 82 161 67 -127 -72 38 155 102 38 -147 -40 -54 -43 107 208 -59 46 -49 3 -111 172 27 21 -31 -190 "
        "26 -164 -5 -57"
    ),
)


@pytest.mark.parametrize(
    ("data", "options", "slopes_and_scales", "cutpoints"),
    [
        (AN_ARM, {}, [0.09874, -0.5389, -0.2113, 1.073, -0.9208, -2.341], [-0.812, -0.3845]),
        (
            A_FAR_CORNER,
            {"link": "probit", "family": "continuation"},
            [0.05587, -0.01817, -0.123, 2.067, -0.3134, -4.108],
            [-0.1679, -0.1484, -0.1491, -0.1102],
        ),
    ],
    ids=["arm", "far corner"],
)
def test_limits_hold_a_plausible_point_that_no_axis_leads_to_or_are_refused(
    data, options, slopes_and_scales, cutpoints
):
    """A general optimiser found these points from many starts. Rays along the axes stop at -1.53 and -0.66."""
    slope, scale = np.split(np.array(slopes_and_scales), 2)
    plain = Plain(data.assign(all=data[["a", "b", "c"]] @ scale), ("a", "b", "c"), scale="all", **options)
    fit = answered(lambda: ow.fit("y ~ a + b + c", data, scale="a + b + c", **options))
    if fit and (limits := answered(fit.confint)) is not None:
        assert plain.loglik(np.r_[slope, 1, cutpoints]) > fit.loglik - DROP
        assert ((limits["lower"] < slopes_and_scales) & (slopes_and_scales < limits["upper"])).all()


def test_a_peak_below_an_endless_plateau_is_no_estimate():
    x = [3.73, 3.22, 4.34, 6.38, 3.68, 3.81, 3.42, 5.3, 4.35, 3.57, 3.87, 3.33]
    model = Plain(digits(b="110111110101", y="212132300333").assign(x=x), ("x",), "probit", "continuation", scale="b")
    values, points = ridge(model)
    assert values[-1] > values[np.abs(points[:, 1]) < 1].max() + 1
    with pytest.raises(ow.DataError, match="no single finite estimate for 'scale: b'"):
        model.run()


def test_limits_that_would_miss_a_far_island_are_refused():
    """Between the peak and the island the likelihood is too low, so a search from the peak stops at -0.31."""
    fit = AN_ISLAND.run()
    values, points = ridge(AN_ISLAND, reach=9)
    assert values[np.argmin(np.abs(points[:, 2] + 0.6))] < fit.loglik - DROP < values[np.argmin(points[:, 2])]
    with pytest.raises(ow.DataError, match="too little about the scale terms.*ow.sample"):
        fit.confint()


def test_limits_take_in_both_of_two_peaks():
    """With every count tripled, the valley between the peaks lies outside the confidence region."""
    model = replace(TWO_PEAKS, data=TWO_PEAKS.data.assign(n=3), weights="n")
    fit = model.run()
    values, points = ridge(model, reach=10, steps=21)
    inside = points[values > fit.loglik - DROP, 1]
    if (limits := answered(fit.confint)) is not None:
        assert_allclose(limits.loc["scale: x"], [inside.min(), inside.max()], atol=0.17)
    else:
        assert inside.min() < -3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_nothing_on_the_ridge_beats_the_fit_or_is_plausible_outside_its_limits(seed):
    model = small_model(seed)
    values, points = ridge(model, steps=9)
    try:
        fit = model.run()
    except ow.DataError:
        values, points = ridge(model, reach=14, steps=21)
        assert abs(points[np.argmax(values), 1]) * np.ptp(model.data[model.scale]) > 7, "refused, yet it has a peak"
        return
    assert values.max() < fit.loglik + 1e-6
    if answered(fit.confint) is None:
        values, points = ridge(model, reach=14, steps=21)
        farthest = np.abs(points[values > fit.loglik - DROP, 1]).max()
        assert farthest * np.ptp(model.data[model.scale]) > 7, "refused, yet its profile is not flat"
        return
    limits, plausible = fit.confint().to_numpy(), points[values > fit.loglik - DROP]
    assert ((limits[:, 0] < plausible[:, :2]) & (plausible[:, :2] < limits[:, 1])).all()
    for limit in limits[0]:
        for point in plausible:
            assert best_with(model, point, {0: limit, 1: point[1]})[0] < fit.loglik - DROP + 2e-3


def test_a_benchmark_limit_that_would_miss_a_far_peak_is_refused():
    """Curves near the peak reach the extra risk no sooner than at 0.096, but others in the region do so at 0.045."""
    data = digits(y="01120001012212330012").assign(x=np.repeat([0, 10, 25, 50, 100], 4) / 100)
    fit = Plain(data, link="cloglog", family="continuation", scale="x").run()
    with pytest.raises(ow.DataError, match="too little about the scale terms"):
        ow.benchmark_dose(fit, 3, 0.1)


@pytest.mark.parametrize("outlier", [300, 999_999_999])
def test_a_row_of_endless_spread_leaves_the_scale_coefficient_alone(outlier):
    """With two levels, such a row has probability one half whatever the parameters."""
    data = survey(1000, levels=2)
    expected = ow.fit("y ~ x + b", data, scale="s")
    fit = ow.fit("y ~ x + b", pd.concat([data, data.head(1).assign(s=outlier)]), scale="s")
    assert_allclose(fit.coef, expected.coef, rtol=1e-4)
    assert_allclose(fit.confint().loc["scale: s", "upper"], expected.confint().loc["scale: s", "upper"], rtol=1e-3)


@pytest.mark.parametrize("terms", ["year * b", "year + I(year**2)"])
@pytest.mark.parametrize("levels", [2, 4])
def test_a_far_zero_in_a_slope_neither_hides_a_peak_nor_makes_one_of_a_ridge(terms, levels):
    """With two levels, `year * b` and a spread for b are a ridge: any spread fits as well."""
    data = survey(2000, levels).assign(year=lambda d: d["c"] % 4)
    for seed in range(20):
        rows = data.sample(60, random_state=seed)
        near, far = (
            answered(partial(ow.fit, f"y ~ {terms}", rows.assign(year=rows["year"] + zero), scale="b"))
            for zero in (0, 2000)
        )
        assert (far and far.loglik) == pytest.approx(near and near.loglik, abs=1e-5)


def test_many_scale_terms_with_plenty_of_data_are_answered():
    fit = ow.fit("y ~ x + b", survey(3000), scale="C(c)")
    limits = fit.confint()
    assert_allclose((limits["upper"] - limits["lower"]) / fit.coef_se, 2 * 1.96, rtol=0.05)


def test_a_robust_test_of_scale_terms_does_not_depend_on_their_origins():
    data = survey().assign(both=lambda d: d["s"] + d["x"], rest=lambda d: d["s"] - d["x"])
    smaller = ow.fit("y ~ x + b", data, scale="both", cluster="c")
    expected = ow.fit("y ~ x + b", data, scale="both + rest", cluster="c").summary().loc["scale: rest", "z"] ** 2
    assert_allclose(
        ow.compare(smaller, ow.fit("y ~ x + b", data, scale="s + x", cluster="c")).statistic, expected, 1e-5
    )
