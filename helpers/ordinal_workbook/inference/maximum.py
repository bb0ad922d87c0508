"""Find the maximum of the likelihood, or name the predictors that leave it without one."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Bools, Floats
from ..errors import DataError, listed
from ..models.likelihood import Derivatives, Likelihood
from ..models.newton import Summit, climb
from .problem import Problem

_MOST_SUSPECTS = 8


def maximise(problem: Problem) -> Summit:
    likelihood, model = problem.likelihood, problem.model
    start, free = likelihood.start(), np.ones(model.size, dtype=bool)
    if model.has_scale:  # with no slopes yet, a scale term has nothing to stretch
        free[model.scale] = False
        start = _climb_over(likelihood, start, free).point
        free[model.scale] = True
    summit = _climb_over(likelihood, start, free)
    if not _is_peak(likelihood, summit):
        raise DataError(_explain(problem, summit))
    return summit


def _climb_over(likelihood: Likelihood, start: Floats, free: Bools) -> Summit:
    """Climb with the parameters that are not `free` held where they are."""

    def derivatives(point: Floats) -> Derivatives:
        value, gradient, information = likelihood.derivatives(point)
        return Derivatives(value, gradient * free, np.where(np.outer(free, free), information, np.eye(len(point))))

    return climb(derivatives, start)


def _is_peak(likelihood: Likelihood, summit: Summit) -> bool:
    """Under separation the climb also levels off, but on a plateau: a long stride onward loses nothing."""
    if not summit.settled or _flattest(summit)[0] < 1e-13:
        return False
    if likelihood.model.has_scale:  # its plateaus are curved, so a straight stride would fall off them
        return bool(np.linalg.eigvalsh(summit.at.information)[0] > 1e-7)
    if np.abs(summit.step).max() < 1e-5:
        return True
    stride = summit.step / np.abs(summit.step).max() * (1 + np.abs(summit.point).max())
    return bool(likelihood.values((summit.point + stride)[None])[0] < summit.at.value - 1e-4)


def _flattest(summit: Summit) -> tuple[float, Floats]:
    """The least curvature, once each parameter's own is scaled to 1, and its direction."""
    size = np.sqrt(np.abs(np.diag(summit.at.information)) + 1e-100)
    curvatures, directions = np.linalg.eigh(summit.at.information / np.outer(size, size))
    return curvatures[0], directions[:, 0]


def _explain(problem: Problem, summit: Summit) -> str:
    model = problem.model
    culprits = listed(_culprits(problem, summit))
    remedies = (
        "Use ow.sample, whose prior keeps every effect finite; or merge sparse levels or groups; or leave it out."
    )
    if model.by_cut.any() or model.has_scale:
        return (
            f"There is no single finite estimate for {culprits}: either it separates the levels at some cut, "
            f"or the data cannot tell its effects apart. {remedies}"
        )
    return (
        f"Separation: {culprits} predicts some levels of {problem.data.outcome!r} perfectly, so the likelihood keeps "
        f"rising as the effect grows and no finite estimate exists. {remedies}"
    )


def _culprits(problem: Problem, summit: Summit) -> Iterable[str]:
    """The fewest predictors, taken in order of suspicion, that leave no maximum on their own."""
    likelihood, model, data = problem.likelihood, problem.model, problem.data
    labels = data.location.labels + [f"scale: {label}" for label in data.scale.labels]
    positions = [*model.positions.T[:-1], *np.arange(model.size)[model.scale, None]]
    variances = np.abs(np.diag(np.linalg.pinv(summit.at.information + 1e-11 * np.eye(model.size), 0, hermitian=True)))
    unpinned = [column for column, at in enumerate(positions) if variances[at].max() > min(1e4, variances.max() / 1e3)]
    suspects = sorted(unpinned or range(len(labels)), key=lambda column: -np.abs(summit.point[positions[column]]).max())
    free = np.arange(model.size) >= model.cutpoints.start
    for count, column in enumerate(suspects[:_MOST_SUSPECTS], start=1):
        free[positions[column]] = True
        if count < len(suspects) and not _is_peak(likelihood, _climb_over(likelihood, likelihood.start(), free)):
            return [labels[column] for column in suspects[:count]]
    return [labels[column] for column in suspects]
