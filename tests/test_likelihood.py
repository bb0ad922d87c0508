"""The one likelihood and the sampler's target: values against the plain model, derivatives against differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from examples import Plain, every_model, model_name, slopes, survey
from ordinal_workbook.inference.mcmc.target import Target

pytestmark = pytest.mark.filterwarnings("ignore:The cumulative curves")


@pytest.mark.parametrize("model", every_model(survey()), ids=model_name)
def test_value_and_derivatives_away_from_the_maximum(model):
    fit = model.run()
    likelihood, units = fit.maximum.likelihood, fit.units
    point = fit.point + np.random.default_rng(1).normal(0, 0.05, len(fit.point))
    value, gradient, information = likelihood.derivatives(point)
    assert_allclose([value, *likelihood.values(point[None])], model.loglik(units.natural(point)), rtol=1e-10)
    assert_allclose(gradient, slopes(likelihood.values, point), atol=1e-5)
    assert_allclose(information, -slopes(lambda at: likelihood.values_and_gradients(at)[1], point), atol=1e-5)
    assert_allclose(units.parameter(point[None], np.arange(len(point)))[1], slopes(units.natural, point).T, atol=1e-7)


@pytest.mark.parametrize(
    "model", every_model(survey(400).assign(x=lambda d: d["c"] % 3, s=lambda d: d["c"] % 2)), ids=model_name
)
def test_a_table_of_counts_is_scored_as_its_rows_are(model):
    fit = model.run()
    likelihood = fit.maximum.likelihood
    points = fit.point + np.random.default_rng(1).normal(0, 0.03, (5, len(fit.point)))
    assert_allclose(likelihood.values(points), model.loglik(fit.units.natural(points)), rtol=1e-10)
    in_the_tails = fit.point + 40 * np.eye(len(fit.point))[0]
    assert likelihood.values(in_the_tails[None])[0] == pytest.approx(likelihood.derivatives(in_the_tails).value)


def test_rows_beyond_one_block_are_all_counted():
    model = Plain(survey(rows=30_000, levels=3), ("x", "b"))
    fit = model.run()
    assert_allclose(fit.loglik, model.loglik(np.append(fit.coef, fit.cutpoints)), rtol=1e-11)


@pytest.mark.parametrize("nonparallel", [(), ("x",), ("x", "b"), ("x", "b", "s", "n")])
def test_the_target_keeps_curves_in_order_and_the_prior_flat(nonparallel):
    model = Plain(survey(), ("x", "b", "s", "n"), nonparallel=nonparallel)
    likelihood = model.run().maximum.likelihood
    target = Target(likelihood, np.zeros((1, likelihood.model.size)))
    points = target.start() + np.random.default_rng(2).normal(0, 0.25, (20, target.size))

    def parameters(points):
        return target.unpack(points)[0]

    bounds = model.bounds(likelihood.units.natural(parameters(points)), model.data)
    assert (np.diff(bounds, axis=-1) > 0).all()

    log_jacobians = [np.linalg.slogdet(slopes(parameters, point, 1e-6))[1] for point in points]
    log_priors = target.log_densities(points) - likelihood.values(parameters(points))
    assert np.ptp(log_priors - log_jacobians) < 1e-5
    assert_allclose(
        target.log_densities_and_gradients(points)[1][0], slopes(target.log_densities, points[0], 1e-6), atol=1e-4
    )
