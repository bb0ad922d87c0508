"""Find the maximum of the likelihood, or say why there is no single one."""

from typing import NamedTuple

import numpy as np

from ...errors import DataError, listed
from ...models.likelihood import Likelihood
from ...models.units import deviations
from .newton import Optimum, inverse_root, is_strict_maximum, newton
from .scale import ScaleProfile, spans
from .separation import separating_predictors

# Beyond this log ratio of two rows' spreads, the smaller is lost in the rounding of the larger.
_LOST_LOG_RATIO = 36
# With several scale coefficients, a second peak this close to the highest is a sign that others may have been missed.
_RIVAL_DEPTH = 3.0
# A value this many median deviations out can stall Newton's method at a slope of zero, as if it had converged.
_MAX_DEVIATIONS = 1e13
_REMEDY = "Merge sparse levels or groups, or leave it out."
USE_A_PRIOR = "Or use ow.sample, whose prior keeps every effect finite."


class Maximum(NamedTuple):
    likelihood: Likelihood
    optimum: Optimum
    scale_profile: ScaleProfile | None


def maximize(likelihood: Likelihood) -> Maximum:
    """Newton's method. Any scale terms are held at zero at first: with no slopes yet, they have nothing to stretch."""
    model, data = likelihood.model, likelihood.data
    optimum = newton(likelihood.derivatives, likelihood.start(), free=model.is_location)
    is_clear = is_strict_maximum(optimum, np.eye(model.size)[:, model.is_location])
    if not is_clear and (culprits := separating_predictors(likelihood, optimum)):
        if model.by_cut.any():
            raise DataError(
                f"There is no single finite estimate for {listed(culprits)}: either it separates the levels at some "
                f"cut, or the data cannot tell its effects apart. {_REMEDY}",
                USE_A_PRIOR,
            )
        raise DataError(
            f"Separation: {listed(culprits)} predicts some levels of {data.outcome!r} perfectly, so the likelihood "
            f"keeps rising as the effect grows and no finite estimate exists. {_REMEDY}",
            USE_A_PRIOR,
        )
    if not is_clear and (not optimum.converged or np.abs(deviations(data.x)).max(initial=0) > _MAX_DEVIATIONS):
        raise DataError(
            f"The fit did not converge. Look for extreme values in {listed(data.location.variables)}, "
            "and correct them or take logarithms."
        )
    if model.has_scale:
        profile = _highest_peak(likelihood, optimum)
        return Maximum(likelihood, profile.optimum, profile)
    return Maximum(likelihood, optimum, None)


def _highest_peak(likelihood: Likelihood, equal_spreads: Optimum) -> ScaleProfile:
    """Profile from the nearest peak, and again from any higher one that shows."""
    # A peak is judged in whitened slopes and cutpoints, so that a predictor's far zero cannot make it look flat.
    basis = np.eye(likelihood.model.size)
    location = np.ix_(likelihood.model.is_location, likelihood.model.is_location)
    basis[location] = inverse_root(equal_spreads.information[location] / likelihood.level_totals.sum())

    def is_estimate(optimum: Optimum) -> bool:
        log_ratio = np.abs(optimum.point * spans(likelihood)).max()
        beside_a_ridge = 10 * np.abs(optimum.gradient @ basis).max()  # a ridge that bends shows up to this curvature
        return is_strict_maximum(optimum, basis, min_curvature=beside_a_ridge) and log_ratio < _LOST_LOG_RATIO

    best = newton(likelihood.derivatives, equal_spreads.point)
    if not is_estimate(best):
        best = max([best, *ScaleProfile(likelihood, equal_spreads).peaks], key=lambda peak: peak.value)
    while is_estimate(best):
        profile = ScaleProfile(likelihood, best)
        rival = max(profile.peaks, key=lambda peak: peak.value, default=None)
        if rival and rival.value > best.value + 1e-6:
            best = rival
        elif len(likelihood.data.x_scale) > 1 and rival and rival.value > best.value - _RIVAL_DEPTH:
            break
        else:
            return profile
    raise DataError(
        f"There is no single finite estimate for {listed(f'scale: {label}' for label in likelihood.data.scale.labels)}"
        ": the likelihood has rival peaks, or is highest where some rows have no spread or an endless one, or the "
        f"data cannot tell a change of spread from a shift. {_REMEDY}",
        USE_A_PRIOR,
    )
