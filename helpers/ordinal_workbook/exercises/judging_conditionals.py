"""Judges for the draws of the slope and the cutpoints."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from ..arrays import Floats, Ints
from ..models.priors import PRIOR_VARIANCE
from .exercise import Answer, Mistake
from .randomness import expect_law, is_uniform, repeat


def judge_beta(answer: Answer, rng: Generator) -> None:
    """With tiny x the prior counts. The last case is an ordinary regression whose x is not centred."""
    cases = [
        (np.array([9.0, -14.0, 5.0, 11.0]), np.array([0.1, -0.15, 0.05, 0.2]), ()),
        (np.array([-6.0, 2.0, -9.0]), np.array([0.9, -0.3, 1.1]), (0.4,)),
        (5 * np.cos(np.arange(40)) - 7, np.arange(40) % 7 * 1.5, ()),
    ]
    ranks = []
    for z, x, prior in cases:
        draws = repeat(partial(answer, z, x, rng, *prior), 1000)
        variance = prior[0] if prior else PRIOR_VARIANCE
        given = f"{len(x)} rows where Σx² = {x @ x:.3g}, Σxz = {x @ z:.3g} and the prior variance is {variance:g}"
        right, slips = _beta_laws(z, x, variance)
        ranks.append(expect_law(draws, right, given, slips))
    if not is_uniform(np.concatenate(ranks)):
        raise Mistake("Expected normal draws. Yours are close, but their shape or spread is off. Use `rng.normal`.")


def _beta_laws(z: Floats, x: Floats, prior: float) -> tuple[Any, dict[str, Any]]:
    def law(precision: float) -> Any:
        return stats.norm(x @ z / precision, abs(precision) ** -0.5)

    squares = float(x @ x)
    variance = 1 / (squares + 1 / prior)
    mean, sd = variance * (x @ z), np.sqrt(variance)
    slips = {
        "You passed the variance where NumPy wants the standard deviation. Take its square root.": stats.norm(
            mean, variance
        ),
        "The prior is left out. Add `1 / prior_variance` to Σx².": law(squares),
        "The prior is left out of the mean, which is V Σxz with the same V as the variance.": stats.norm(
            x @ z / squares, sd
        ),
        "The prior is left out of the variance, which is 1 / (Σx² + 1 / prior_variance).": stats.norm(
            mean, squares**-0.5
        ),
        "You added the prior variance to Σx². Add its reciprocal, `1 / prior_variance`.": law(squares + prior),
        "You squared the prior variance, as if it were a standard deviation.": law(squares + prior**-2),
        "You took the square root of the prior variance. Use it as it is.": law(squares + prior**-0.5),
        "Your function always uses the lesson's prior variance. Use the `prior_variance` argument.": law(
            squares + 1 / PRIOR_VARIANCE
        ),
        "You used (Σx)². Square each x first, then add: `x @ x`.": law(float(x.sum()) ** 2 + 1 / prior),
        "You averaged x² where the formula adds it up.": law(squares / len(x) + 1 / prior),
        "The mean should be Σxz multiplied by the variance V.": stats.norm(x @ z, sd),
        "The standard deviation is √V, where V = 1 / (Σx² + 1 / prior_variance). You left out the `1 /`.": stats.norm(
            mean, 1 / sd
        ),
        "You passed the precision, 1 / V, where NumPy wants the standard deviation, √V.": stats.norm(
            mean, 1 / variance
        ),
        "The mean is right, but the standard deviation is 1. It should be √V.": stats.norm(mean, 1),
    }
    return stats.norm(mean, sd), slips


def judge_cutpoint(answer: Answer, rng: Generator, below: int) -> None:
    """The cutpoint above level `below`. Rows are unsorted, and no level's extreme is its first or last row."""
    y = np.array([1, 0, 2, 1, 2, 0, 0, 1, 2, 1, 0, 2])
    z = np.array([1.6, -0.9, 3.6, 1.2, 3.1, 0.4, -2.0, 2.3, 5.0, 1.9, -0.5, 4.2])
    lone = np.array([0.31, 0.33, 0.3]), np.array([1, 2, 0])
    for latent, levels in [(z, y), (3 * z - 20, y), lone]:
        low, high = latent[levels == below].max(), latent[levels == below + 1].min()
        draws = repeat(partial(answer, latent, levels, rng), 800)
        given = f"a highest z of {low:.3g} at level {below} and a lowest of {high:.3g} at level {below + 1}"
        expect_law(draws, _between(low, high), given, _cutpoint_slips(latent, levels, below))


def _between(low: float, high: float) -> Any:
    return stats.uniform(min(low, high), abs(high - low))


def _cutpoint_slips(z: Floats, y: Ints, below: int) -> dict[str, Any]:
    lower, upper = z[y == below], z[y == below + 1]
    wanted = f"The draw must lie between the max of z at level {below} and the min of z at level {below + 1}."
    slips = {
        f"You took rows by position, as if they were sorted. They are not. {wanted}": _between(lower[-1], upper[0]),
        "`stats.uniform` takes a start and a *width*, not two ends.": stats.uniform(lower.max(), abs(upper.min())),
    }
    extremes = {}  # in rising order
    for level in range(3):
        extremes[level, "min"] = z[y == level].min()
        extremes[level, "max"] = z[y == level].max()
    for (level_a, end_a), (level_b, end_b) in combinations(extremes, 2):
        is_right_pair = (level_a, level_b) == (below, below + 1)
        fault = "Min and max are swapped" if is_right_pair else "Those are the wrong levels"
        message = f"{fault}: you drew from the {end_a} at level {level_a} to the {end_b} at level {level_b}. {wanted}"
        slips[message] = _between(extremes[level_a, end_a], extremes[level_b, end_b])
    return slips
