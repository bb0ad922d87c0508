"""Normal priors on the coefficients. Cutpoints are flat.

A prior is given as a matrix R, for which R @ point is standard normal, with the point in standard units.
"""

from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..tables.columns import has_groups
from ..tables.design import Design
from ..tables.model_frame import ModelFrame
from .units import OUTLIER_DEVIATIONS, Units, deviations

# The lessons' prior on the slope is N(0, this variance).
PRIOR_VARIANCE = 10.0

# The default prior's standard deviations, for the effect of one *step* in a predictor: the distance between its values
# if it has two, and about 2.5 standard deviations if it is normal. 4 leaves room for an odds ratio of 1,000.
SLOPE_SD = 4.0
LOG_SCALE_SD = 1.0


def fixed_prior(units: Units, variance: float) -> Floats:
    """N(0, variance) on each coefficient, in the user's units."""
    return units.linear[: units.model.coefficients] / np.sqrt(variance)


def default_prior(units: Units, data: ModelFrame) -> Floats:
    """A weak prior that depends on no predictor's zero or unit, and does not widen as a value gets rarer."""
    model = units.model
    weights = _without_outliers(data.predictors) * data.counts
    slope_effects = _effects(data.location, units.location.apply(data.x), weights) / SLOPE_SD
    scale_effects = _effects(data.scale, units.scale.apply(data.x_scale), weights) / LOG_SCALE_SD
    prior = np.zeros((model.coefficients, model.size))
    prior[model.scale, model.scale] = scale_effects
    for positions in model.positions[:, :-1]:
        # A parallel slope has one effect, which is the average over the cuts.
        prior[positions[:, None], positions] += slope_effects / np.where(model.by_cut, 1, model.cuts)[:, None]
    return prior


def _without_outliers(predictors: pd.DataFrame) -> Floats:
    """Weights that are 1 except for outliers, which would stretch a step and so shrink a real effect away."""
    numbers = [column for _, column in predictors.items() if not has_groups(column)]
    x = np.reshape(numbers, (len(numbers), len(predictors)))
    farthest = np.abs(deviations(x)).max(axis=0, initial=OUTLIER_DEVIATIONS)
    return (OUTLIER_DEVIATIONS / farthest) ** 4  # steep enough to tame a square


def _effects(design: Design, x: Floats, weights: Floats) -> Floats:
    """The matrix that turns the coefficients of the columns `x` into effects of one step.

    A new zero for `year` adds a multiple of `treat` to `treat:year`, and of `year` to its square. So each column is
    first replaced by its residual from the simpler terms in its own variables, which no zero can change.
    """
    weights = weights / weights.sum()
    columns = x - (x @ weights)[:, None]
    effects = np.zeros((len(x), len(x)))
    value_counts = np.array([len(np.unique(column)) for column in x])
    done: dict[int, set] = {}
    for term in sorted(set(design.terms), key=partial(_complexity, design)):
        own = [column for column, its_term in enumerate(design.terms) if its_term == term]
        variables = set(design.variables_in(term))
        # A square keeps at least half its variable's values. A term that keeps fewer, such as I(x > 5), is no power.
        simpler = [
            column
            for column, theirs in done.items()
            if theirs < variables or (theirs == variables and 2 * value_counts[own].min() >= value_counts[column])
        ]
        basis = columns[simpler] * np.sqrt(weights)
        effects[np.ix_(simpler, own)] = np.linalg.lstsq(basis.T, (columns[own] * np.sqrt(weights)).T)[0]
        residuals = columns[own] - effects[np.ix_(simpler, own)].T @ columns[simpler]
        # Variance over mean deviation is half the range of two values, however rare one of them is.
        steps = 2 ** len(variables) * (residuals**2 @ weights) / (np.abs(residuals) @ weights)
        effects[own, own] = steps
        columns[own] = residuals / steps[:, None]
        done.update(dict.fromkeys(own, variables))
    return effects


def _complexity(design: Design, term: str) -> tuple[int, int, str]:
    """Terms in fewer variables come first, and a bare x before its powers."""
    return len(design.variables_in(term)), sum(not factor.plain for factor in design.factors[term]), term
