"""Bayesian inference with the fast sampler."""

from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError
from ..models.priors import LOG_SCALE_SD, SLOPE_SD, prior_precisions
from ..samplers.fast import attempts
from ..samplers.target import Target
from ..tables.observations import observe
from ..threads import one_thread
from .posterior import Posterior, generator, require_run_size
from .problem import pose

# Convergence cannot be judged from less, so a smaller request is answered with part of a run this size.
_LEAST_CHAINS, _LEAST_DRAWS = 4, 1000


@one_thread()
def sample(
    formula: str,
    data: pd.DataFrame,
    *,
    levels: Iterable[Any] | None = None,
    weights: Hashable | None = None,
    link: str = "logit",
    family: str = "cumulative",
    nonparallel: Iterable[str] = (),
    scale: str | None = None,
    draws: int = 1000,
    chains: int = 4,
    seed: int | np.random.Generator | None = None,
    prior_variance: float | None = None,
) -> Posterior:
    """Draw from the posterior of the model that `fit` takes. It returns converged draws or raises an error.

    By default each coefficient has a weak normal prior scaled to its predictor's spread, so units do not matter.
    A `prior_variance` gives N(0, that variance) in the data's own units. Cutpoints have a flat prior.
    """
    if prior_variance is not None and not (isinstance(prior_variance, Real) and 1e-100 < prior_variance < 1e100):
        raise DataError(f"`prior_variance` must be a positive, finite number or None, not {prior_variance!r}.")
    observed = observe(formula, data, levels, weights, scale)
    problem = pose(observed, link, family, nonparallel, scale_origin="mean" if prior_variance is None else "zero")
    require_run_size(draws, chains, problem.model.size)
    run_chains, run_draws = max(chains, _LEAST_CHAINS), max(draws, _LEAST_DRAWS)
    require_run_size(run_draws, run_chains, problem.model.size)
    target = Target(problem.likelihood, prior_precisions(problem.units, prior_variance), observed.x)
    prior = _prior_text(prior_variance, problem.model.has_scale)

    for points in attempts(target, run_chains, run_draws, generator(seed)):
        posterior = Posterior(problem, points, problem.names, prior)
        if posterior.converged:
            break
    else:
        ess, r_hat = posterior.diagnostics
        raise DataError(
            f"The chains did not converge: {problem.names[np.argmin(ess)]!r} has an ESS of {ess.min():.0f}, and the "
            f"worst R-hat is {r_hat.max():.2f}. The data say too little for this model and prior. Merge sparse levels, "
            "drop a nonparallel or scale term, or use the default prior."
        )
    if (chains, draws) != points.shape[:2]:
        posterior = Posterior(problem, points[:chains, :: points.shape[1] // draws][:, :draws], problem.names, prior)
        posterior.converged = True
    posterior.warn()
    return posterior


def _prior_text(variance: float | None, has_scale: bool) -> str:
    if variance is not None:
        return f"N(0, variance {variance:g}) on each coefficient"
    scale = f" ({LOG_SCALE_SD} for scale terms)" if has_scale else ""
    return f"normal with sd {SLOPE_SD}{scale} on the effect of one sd of each predictor"
