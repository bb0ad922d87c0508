"""Test a model against a larger one that contains it."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ...arrays import Floats
from ...errors import DataError
from ...threads import one_thread
from ..display import SIGNIFICANCE, Block, Displayed, p_text
from ..fitted import Fit, require_fit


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
            better if self.p_value < SIGNIFICANCE else no_better,
        ]


@one_thread()
def compare(smaller: Fit, larger: Fit) -> Comparison:
    """The likelihood-ratio test of two nested fits. Clustered fits get a robust Wald test instead.

    Args:
        smaller: A result of `fit`.
        larger: A fit to the same rows, whose model contains the smaller one.

    Returns:
        A test with `statistic`, `df` and `p_value`.

    Example:
        ow.compare(ow.fit("pain ~ treat", trial), ow.fit("pain ~ treat", trial, nonparallel=["treat"]))
    """
    for fit in (smaller, larger):
        require_fit(fit, "compare")
    _require_same_setting(smaller, larger)
    df = larger.model.size - smaller.model.size
    if df <= 0:
        raise DataError("The second model must have more parameters than the first. Put the smaller one first.")
    embedding = _embedding(smaller, larger)
    if not larger.clustered:
        statistic = max(0.0, 2 * (larger.loglik - smaller.loglik))
        return Comparison("Likelihood-ratio test", statistic, df, float(special.chdtrc(df, statistic)))
    constraints = np.linalg.svd(embedding)[0][:, -df:].T
    statistic, p_value = larger.wald.test(constraints, larger.point)
    return Comparison("Robust Wald test", statistic, df, p_value)


def _require_same_setting(smaller: Fit, larger: Fit) -> None:
    if (smaller.link, smaller.family) != (larger.link, larger.family):
        raise DataError("Models with different links or families are not nested. Compare their .aic instead.")
    if not (np.array_equal(smaller.data.y, larger.data.y) and np.array_equal(smaller.data.counts, larger.data.counts)):
        raise DataError(
            f"The fits are not of the same rows and outcome, in the same order (n = {smaller.n:,} and {larger.n:,}). "
            "Drop the rows with missing values first, then fit both models to what is left."
        )
    if smaller.data.cluster != larger.data.cluster:
        raise DataError("Give both fits the same `cluster`, or neither.")


def _embedding(small: Fit, large: Fit) -> Floats:
    """The matrix that rewrites the small model's parameters as the large model's."""
    inner, outer = small.fitted_rows(), large.fitted_rows()
    # A constant in log s only stretches the slopes and cutpoints, so the scale terms' origins need not agree.
    scale = _recipe(inner.x_scale, np.vstack([outer.x_scale, outer.design[-1]]))[:-1]
    location = _recipe(inner.design, outer.design)
    embedding = np.zeros((large.model.size, small.model.size))
    embedding[large.model.scale, small.model.scale] = scale
    at_cuts = location @ np.eye(small.model.size)[small.model.positions]
    embedding[large.model.positions] = at_cuts
    if not np.allclose(embedding[large.model.positions], at_cuts, atol=1e-6):
        raise DataError("The models are not nested: a term that is nonparallel in the first is parallel in the second.")
    return embedding


def _recipe(wanted: Floats, given: Floats) -> Floats:
    """How to mix the rows of `given` to make each row of `wanted`."""
    recipe = np.linalg.lstsq(given.T, wanted.T)[0]
    if not np.allclose(recipe.T @ given, wanted, atol=1e-4):
        raise DataError("The models are not nested: the second lacks a term of the first. Compare their .aic instead.")
    return recipe
