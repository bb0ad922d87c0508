"""Test a model against a larger one that contains it."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Floats
from ..errors import DataError
from ..threads import one_thread
from .display import Block, Displayed, p_text
from .fit import Fit, require_fit
from .problem import Problem


@dataclass(frozen=True, repr=False)
class Comparison(Displayed):
    method: str
    statistic: float
    df: int
    p_value: float

    def blocks(self) -> list[Block]:
        better = "The larger model fits better than chance alone would explain."
        no_better = "The gain from the larger model is within what chance could give."
        return [
            f"{self.method}: {self.statistic:,.2f} on {self.df} df, {p_text(self.p_value)}.",
            better if self.p_value < 0.05 else no_better,
        ]


@one_thread()
def compare(smaller: Fit, larger: Fit) -> Comparison:
    """The likelihood-ratio test of two nested fits. Clustered fits get a robust Wald test, which stays valid."""
    for fit in (smaller, larger):
        require_fit(fit, "compare")
    _require_same_setting(smaller, larger)
    df = larger.problem.model.size - smaller.problem.model.size
    if df <= 0:
        raise DataError("The second model must have more parameters than the first. Put the smaller one first.")
    embedding = _embedding(smaller.problem, larger.problem)
    if not larger.clustered:
        statistic = max(0.0, 2 * (larger.loglik - smaller.loglik))
        return Comparison("Likelihood-ratio test", statistic, df, float(special.chdtrc(df, statistic)))
    constraints = np.linalg.svd(embedding)[0][:, -df:].T
    statistic, p_value = wald(
        constraints, larger.summit.point, larger.covariance, larger.problem.data.effective_clusters
    )
    return Comparison("Robust Wald test", statistic, df, p_value)


def wald(constraints: Floats, estimates: Floats, covariance: Floats, clusters: float | None) -> tuple[float, float]:
    """The statistic and p-value for `constraints @ parameters = 0`.

    A covariance estimated from G clusters is itself uncertain, so the statistic follows Hotelling's T² and not χ².
    With 12 constraints and 30 clusters, χ² would reject two true hypotheses in five.
    """
    departure, spread, df = constraints @ estimates, constraints @ covariance @ constraints.T, len(constraints)
    if clusters is not None and clusters <= df:
        raise DataError(
            f"A test on {df} df needs more than {df} clusters of equal size, and these are worth {clusters:.3g}. "
            "Merge levels, or test fewer terms at a time with compare."
        )
    if np.linalg.matrix_rank(spread, hermitian=True) < df:
        raise DataError(f"The data cannot test {df} constraints at once. Merge levels, or test fewer terms.")
    statistic = float(departure @ np.linalg.solve(spread, departure))
    if clusters is None:
        return statistic, float(special.chdtrc(df, statistic))
    return statistic, float(special.fdtrc(df, clusters - df, statistic * (clusters - df) / (df * (clusters - 1))))


def _require_same_setting(smaller: Fit, larger: Fit) -> None:
    a, b = smaller.problem, larger.problem
    if (a.model.link, a.model.family) != (b.model.link, b.model.family):
        raise DataError("Models with different links or families are not nested. Compare their .aic instead.")
    if not (np.array_equal(a.data.y, b.data.y) and np.array_equal(a.data.counts, b.data.counts)):
        raise DataError(
            f"The fits are not of the same rows and outcome, in the same order (n = {smaller.n:,} and {larger.n:,}). "
            "Drop the rows with missing values first, then fit both models to what is left."
        )
    if a.data.cluster != b.data.cluster:
        raise DataError("Give both fits the same `cluster`, or neither.")


def _embedding(small: Problem, large: Problem) -> Floats:
    """The matrix that rewrites the small model's parameters as the large model's."""
    inner, outer = (problem.standardise(problem.data.x, problem.data.x_scale) for problem in (small, large))
    # A constant in log s only stretches the slopes and cutpoints, so the scale terms' origins need not agree.
    location, scale = _recipe(inner[0], outer[0]), _recipe(inner[1], np.vstack([outer[1], outer[0][-1]]))[:-1]
    embedding = np.zeros((large.model.size, small.model.size))
    embedding[large.model.scale, small.model.scale] = scale
    at_cuts = location @ np.eye(small.model.size)[small.model.positions]
    embedding[large.model.positions] = at_cuts
    if not np.allclose(embedding[large.model.positions], at_cuts, atol=1e-6):
        raise DataError("The models are not nested: a term that is nonparallel in the first is parallel in the second.")
    return embedding


def _recipe(wanted: Floats, given: Floats) -> Floats:
    """How to mix the rows of `given` to make each row of `wanted`."""
    recipe = np.linalg.solve(given @ given.T, given @ wanted.T)
    if not np.allclose(recipe.T @ given, wanted, atol=1e-4):
        raise DataError("The models are not nested: the second lacks a term of the first. Compare their .aic instead.")
    return recipe
