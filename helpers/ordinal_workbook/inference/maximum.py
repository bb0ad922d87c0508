"""Find the maximum of the likelihood, or name the predictors that leave it without one."""

from collections.abc import Collection

import numpy as np

from ..arrays import Bools, Floats
from ..errors import DataError, listed
from ..models.likelihood import Derivatives, Likelihood
from ..models.newton import Summit, climb
from ..models.separation import Margins
from ..models.units import Ruler, Units
from .problem import Problem

_MOST_SUSPECTS = 30
_REMEDIES = "Use ow.sample, whose prior keeps every effect finite; or merge sparse levels or groups; or leave it out."


def maximise(problem: Problem) -> Summit:
    """Scale terms are held at zero at first: with no slopes yet, they have nothing to stretch."""
    likelihood, model = problem.likelihood, problem.model
    free = np.ones(model.size, dtype=bool)
    free[model.scale] = False
    summit = _climb_over(likelihood, likelihood.start(), free)
    if not _is_clear_peak(summit) and (culprits := _separating(problem, summit)):
        raise DataError(_explain(problem, culprits))
    if model.has_scale:
        summit = climb(likelihood.derivatives, summit.point)
        if not _is_clear_peak(summit, longest_step=1e-3):
            raise DataError(_explain(problem, _loose_scale_terms(problem, summit)))
    if not summit.settled:
        raise DataError(
            f"The fit did not converge. Look for extreme values in {listed(problem.data.location.variables)}, "
            "and correct them or take logarithms."
        )
    return summit


def _climb_over(likelihood: Likelihood, start: Floats, free: Bools) -> Summit:
    """Climb with the parameters that are not `free` held where they are."""

    def derivatives(point: Floats) -> Derivatives:
        value, gradient, information = likelihood.derivatives(point)
        return Derivatives(value, gradient * free, np.where(np.outer(free, free), information, np.eye(len(point))))

    return climb(derivatives, start)


def _is_clear_peak(summit: Summit, longest_step: float = 1e-6) -> bool:
    """A climb also levels off on a plateau or a ridge, but there some direction is flat and its steps stay long."""
    if not summit.settled or np.abs(summit.step).max() > longest_step:
        return False
    curvatures = np.linalg.eigvalsh(summit.at.information)
    return bool(curvatures[0] > 1e-8 + 1e-13 * curvatures[-1] + 10 * np.abs(summit.at.gradient).max())


def _separating(problem: Problem, summit: Summit) -> list[str]:
    """The predictors that each leave no maximum or, failing that, a set that does so together with none to spare."""
    model, data = problem.model, problem.data
    units = Units(model, Ruler.of_bulk(data.x), problem.units.scale)
    margins, positions = Margins(Likelihood(units, data.y, data.counts, data.x, data.x_scale)), model.positions.T

    def separate(columns: Collection[int]) -> bool:
        return margins.leave_no_maximum(np.isin(np.arange(model.size), positions[[*columns, -1]]))

    variances = _variances(summit)
    suspicion = (np.abs(summit.point) + 1e-3) * np.minimum(variances, 1e4)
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
    variances = _variances(summit)[problem.model.scale]
    return [problem.names[problem.model.scale][term] for term in np.flatnonzero(variances >= variances.max() / 100)]


def _variances(summit: Summit) -> Floats:
    """Huge, but finite, for a parameter that the data do not pin down."""
    curvatures, directions = np.linalg.eigh(summit.at.information)
    return directions**2 @ (1 / (np.abs(curvatures) + 1e-11))


def _explain(problem: Problem, culprits: list[str]) -> str:
    if problem.model.by_cut.any() or problem.model.has_scale:
        return (
            f"There is no single finite estimate for {listed(culprits)}: either it separates the levels at some cut, "
            f"or the data cannot tell its effects apart. {_REMEDIES}"
        )
    return (
        f"Separation: {listed(culprits)} predicts some levels of {problem.data.outcome!r} perfectly, so the likelihood "
        f"keeps rising as the effect grows and no finite estimate exists. {_REMEDIES}"
    )
