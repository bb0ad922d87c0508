"""Find the maximum of the likelihood, or name the predictors that leave it without one."""

from collections.abc import Collection

import numpy as np

from ..arrays import Bools, Floats
from ..errors import DataError, listed
from ..models.likelihood import Likelihood
from ..models.newton import Summit, climb
from ..models.separation import Margins
from ..models.terrain import Terrain
from ..models.units import Ruler, Units
from .problem import Problem

_MOST_SUSPECTS = 30
# Beyond this log ratio of two rows' spreads, the smaller is lost in the rounding of the larger.
_WIDEST_LOG_RATIO = 36
_REMEDIES = "Use ow.sample, whose prior keeps every effect finite; or merge sparse levels or groups; or leave it out."


def maximise(problem: Problem) -> Terrain:
    """Scale terms are held at zero at first: with no slopes yet, they have nothing to stretch."""
    likelihood, free = problem.likelihood, problem.model.unscaled
    summit = climb(likelihood.derivatives, likelihood.start(), free=free)
    if not _is_clear_peak(summit, free, longest_step=1e-6) and (culprits := _separating(problem, summit)):
        raise DataError(_explain(problem, culprits))
    if problem.model.has_scale:
        return _highest_peak(problem, summit)
    if not summit.settled:
        raise DataError(
            f"The fit did not converge. Look for extreme values in {listed(problem.data.location.variables)}, "
            "and correct them or take logarithms."
        )
    return Terrain(likelihood, summit)


def _highest_peak(problem: Problem, equal_spreads: Summit) -> Terrain:
    """Survey the terrain from the nearest peak, and move to any higher ground that shows."""
    likelihood = problem.likelihood
    summit = climb(likelihood.derivatives, equal_spreads.point)
    terrain = Terrain(likelihood, summit if _is_estimate(likelihood, summit) else equal_spreads)
    while rivals := [peak for peak in terrain.peaks if peak.at.value > summit.at.value + 1e-6]:
        summit = climb(likelihood.derivatives, max(rivals, key=lambda peak: peak.at.value).point)
        if not _is_estimate(likelihood, summit):
            break
        terrain = Terrain(likelihood, summit)
    if terrain.summit is not summit:
        raise DataError(
            f"There is no single finite estimate for {listed(_loose_scale_terms(problem, summit))}: either the "
            "likelihood is highest where some rows have no spread or an endless one, or the data cannot tell a change "
            f"of spread from a shift. {_REMEDIES}"
        )
    return terrain


def _is_estimate(likelihood: Likelihood, summit: Summit) -> bool:
    log_ratio = float(np.abs(Terrain(likelihood, summit).place(summit.point)).max())
    everything = np.ones_like(likelihood.model.unscaled)
    return _is_clear_peak(summit, everything, longest_step=1e-3) and log_ratio < _WIDEST_LOG_RATIO


def _is_clear_peak(summit: Summit, free: Bools, longest_step: float) -> bool:
    """A climb also levels off on a plateau or a ridge, but there some direction is flat and its steps stay long."""
    if not summit.settled or np.abs(summit.step).max() > longest_step:
        return False
    curvatures = np.linalg.eigvalsh(summit.at.information[free][:, free])
    return bool(curvatures[0] > 1e-8 + 1e-13 * curvatures[-1] + 10 * np.abs(summit.at.gradient[free]).max())


def _separating(problem: Problem, summit: Summit) -> list[str]:
    """The predictors that each leave no maximum or, failing that, a set that does so together with none to spare."""
    model, data = problem.model, problem.data
    units = Units(model, Ruler.of_bulk(data.x), problem.units.scale)
    margins, positions = Margins(Likelihood(units, data.y, data.counts, data.x, data.x_scale)), model.positions.T

    def separate(columns: Collection[int]) -> bool:
        return margins.leave_no_maximum(np.isin(np.arange(model.size), positions[[*columns, -1]]))

    suspicion = np.abs(summit.point) + 1e-3
    suspicion[model.unscaled] *= np.minimum(_variances(summit.at.information[model.unscaled][:, model.unscaled]), 1e4)
    suspects = np.argsort(-suspicion[positions[:-1]].max(axis=1)).tolist()
    if not separate(suspects):
        return []
    culprits = [column for column in suspects[:_MOST_SUSPECTS] if separate([column])]
    if not culprits:
        culprits = suspects[:_MOST_SUSPECTS] if separate(suspects[:_MOST_SUSPECTS]) else suspects
        for column in reversed(suspects[:_MOST_SUSPECTS]):
            if separate(others := [other for other in culprits if other != column]):
                culprits = others
    return [data.location.labels[column] for column in suspects if column in culprits]


def _loose_scale_terms(problem: Problem, summit: Summit) -> list[str]:
    variances = _variances(summit.at.information)[problem.model.scale]
    return [problem.names[problem.model.scale][term] for term in np.flatnonzero(variances >= variances.max() / 100)]


def _variances(information: Floats) -> Floats:
    """Huge, but finite, for a parameter that the data do not pin down."""
    curvatures, directions = np.linalg.eigh(information)
    return directions**2 @ (1 / (np.abs(curvatures) + 1e-11))


def _explain(problem: Problem, culprits: list[str]) -> str:
    if problem.model.by_cut.any():
        return (
            f"There is no single finite estimate for {listed(culprits)}: either it separates the levels at some cut, "
            f"or the data cannot tell its effects apart. {_REMEDIES}"
        )
    return (
        f"Separation: {listed(culprits)} predicts some levels of {problem.data.outcome!r} perfectly, so the likelihood "
        f"keeps rising as the effect grows and no finite estimate exists. {_REMEDIES}"
    )
