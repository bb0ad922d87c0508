"""The judges for a truncated-normal draw, and for the latent responses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy import stats

from ..arrays import Floats, Ints
from .exercise import Answer, Mistake
from .randomness import is_uniform, name_the_slip, repeat
from .watching import EndlessLoop

_FAR_TAILS = "Right near the mean, but not in the far tails"


@dataclass(frozen=True)
class LatentCase:
    y: Ints
    x: Floats
    beta: float
    t1: float
    t2: float

    @property
    def mean(self) -> Floats:
        return self.beta * self.x

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        edges = np.array([-np.inf, self.t1, self.t2, np.inf])
        return edges[self.y], edges[self.y + 1]

    def draws(self, answer: Answer, calls: int, rng: Generator) -> Floats:
        return repeat(lambda: answer(self.y, self.x, self.beta, self.t1, self.t2, rng), calls, self.y.shape)

    def ranks(self, z: Floats, mean: Floats | float | None = None) -> Floats:
        """Where each z stands in the normal with this mean, truncated to its level's interval."""
        mean = self.mean if mean is None else mean
        low, high = self.bounds
        return stats.truncnorm.cdf(z, low - mean, high - mean, loc=mean)

    def is_right(self, z: Floats) -> bool:
        ranks = self.ranks(z)
        return is_uniform(ranks) and all(is_uniform(ranks[:, self.y == level]) for level in range(3))


def judge_latent(answer: Answer, rng: Generator) -> None:
    y = rng.permutation(np.arange(300) % 3)
    ordinary = [
        (LatentCase(y, rng.uniform(-1.2, 1.8, 300), -0.9, -0.8, 1.1), 4),
        (LatentCase(y, rng.uniform(0.2, 1.4, 300), 1.7, 1.2, 1.7), 2),
        (LatentCase(y, rng.uniform(-1, 1, 300), 1, -1, 1), 2),  # a chain's start is often typed as integers
        (LatentCase(y, 1 + 4 * y + rng.uniform(-0.3, 0.3, 300), 1.3, 3.9, 9.1), 4),  # barely truncated
    ]
    for case, calls in ordinary:
        if not case.is_right(z := case.draws(answer, calls, rng)):
            _name_the_mistake(case, z)

    far = LatentCase(y, rng.choice([-20, -4.5, 4.5, 20], 300), 2.0, -1.0, 0.5)
    z = _unless_endless(partial(far.draws, answer, 3, rng))
    if not far.is_right(z):
        seen = "have the wrong distribution" if np.isfinite(z).all() else "are not all finite"
        raise Mistake(
            f"{_FAR_TAILS}, with the interval 9 or 40 standard deviations away. There the normal CDF rounds to 0 or 1, "
            f"and your draws {seen}. Use `truncated_normal` or `stats.truncnorm`, which work in logarithms."
        )


def judge_truncated(answer: Answer, rng: Generator) -> None:
    """In the order of the three ideas that a right answer needs: inversion, the mirror, and logarithms."""
    mean = rng.uniform(0.5, 3, 400)

    def expect_right(a: Floats, b: Floats, complaint: str) -> None:
        z = _unless_endless(partial(repeat, partial(answer, mean, mean + a, mean + b, rng), 3, mean.shape))
        ranks = stats.truncnorm.cdf(z - mean, a, b)
        if is_uniform(ranks) and all(is_uniform(ranks[:, interval::4]) for interval in range(4)):
            return
        if ranks.std(axis=1).max() < 1e-6 and ((ranks > 0) & (ranks < 1)).all():
            raise Mistake("The elements share one random number. Each needs its own: ask for `len(mean)` of them.")
        slips = {
            "Your bounds are measured from the mean, but the mean was never added back.": stats.truncnorm.cdf(z, a, b),
            "The mean is ignored. Subtract it from both bounds, and add it to the draw.": (
                stats.truncnorm.cdf(z, mean + a, mean + b)
            ),
            "The bounds must be measured from the mean: use `low - mean` and `high - mean`.": (
                stats.truncnorm.cdf(z - mean, mean + a, mean + b)
            ),
        }
        name_the_slip(slips)
        raise Mistake(complaint)

    a, b = np.resize([[-np.inf, -0.5], [-1.0, 0.4], [0.6, 1.9], [0.3, np.inf]], (len(mean), 2)).T
    expect_right(a, b, "Near the mean, your draws are not normal ones confined to (low, high). Is each one inside?")
    a, b = np.resize([[9.0, np.inf], [12.0, 12.5], [-np.inf, -9.0], [-12.5, -12.0]], (len(mean), 2)).T
    expect_right(a, b, f"{_FAR_TAILS}, 9 or more from it. Φ(9) rounds to 1: mirror such intervals into the lower tail.")
    a, b = np.resize([[40.0, np.inf], [45.0, 45.5], [-np.inf, -40.0], [-45.5, -45.0]], (len(mean), 2)).T
    expect_right(a, b, "Right 12 standard deviations out, but not 40. Φ(−40) rounds to 0, so work in logarithms.")


def _unless_endless(draw: Callable[[], Floats]) -> Floats:
    try:
        return draw()
    except EndlessLoop:
        raise Mistake(f"{_FAR_TAILS}: there, drawing again until a value lands inside never ends.") from None


def _name_the_mistake(case: LatentCase, z: Floats) -> None:
    low, high = case.bounds
    mean = case.mean
    landed = np.digitize(z, [case.t1, case.t2])
    if not np.isfinite(z).all():
        raise Mistake(
            "Some of your draws are NaN or infinite. Check that each row's lower bound is below its upper bound."
        )
    if (z == z.round()).all():
        raise Mistake(
            "Your draws were rounded to whole numbers. An array made like `y` holds integers; make one of floats."
        )
    on_a_cutpoint = np.isclose(z, case.t1, atol=1e-3) | np.isclose(z, case.t2, atol=1e-3)
    if on_a_cutpoint.mean() > 0.1:
        raise Mistake(
            "Many draws sit on a cutpoint. Clipping piles them up there; truncating spreads them over the interval."
        )
    if (landed == np.sort(case.y)).all():
        raise Mistake(
            "Your draws come back grouped by level. Keep the rows in their order, so that z[i] belongs to y[i]."
        )
    has_strays = (landed != case.y).any()
    if has_strays and all(np.ptp(landed[:, case.y == level]) == 0 for level in range(3)):
        raise Mistake(
            "Each draw lands at the wrong level. Level 0 is below t1, level 1 between t1 and t2, level 2 above t2."
        )
    if not has_strays and case.ranks(z)[:, case.y == 1].std(axis=1).max() < 1e-6:
        raise Mistake("The rows share one random number. Each needs its own: ask for `len(y)` of them.")
    name_the_slip(
        {
            "`truncnorm` wants its bounds standardised, as distances from the mean: `low - mean` and `high - mean`.": (
                case.ranks(z - mean, 0)
            ),
            "Your bounds are measured from the mean, but the mean was never added back. With `truncnorm`, pass "
            "`loc=mean`.": case.ranks(z + mean),
            "Your draws are not truncated. Confine each to the interval of its level.": stats.norm.cdf(z - mean),
            "The intervals are right, but the mean is 0. It should be `beta * x`.": case.ranks(z, 0),
            "The intervals are right, but the mean is `beta`. It should be `beta * x`.": case.ranks(z, case.beta),
            "The intervals are right, but the mean is `x`. It should be `beta * x`.": case.ranks(z, case.x),
            "The intervals are right, but the mean has the wrong sign. It is `beta * x`.": case.ranks(z, -mean),
        }
    )
    if has_strays:
        call, row = np.argwhere(landed != case.y)[0]
        raise Mistake(
            f"Expected the z of a row at level {case.y[row]} to lie between {low[row]} and {high[row]}, "
            f"but got {z[call, row]:.3g}. Check that level's bounds."
        )
    faulty_levels = (level for level in range(3) if not is_uniform(case.ranks(z)[:, case.y == level]))
    level = next(faulty_levels, 0)
    rows = case.y == level
    wanted = stats.truncnorm((low - mean)[rows], (high - mean)[rows], loc=mean[rows])
    misses = (z[:, rows] - wanted.mean()) / wanted.std()
    outer_bound = "" if level == 1 else " Is that level's outer bound infinite? A number such as 10 is not far enough."
    raise Mistake(
        f"Your draws are in the right intervals, but at level {level} they are not independent draws from "
        "N(beta x, 1) truncated there. Standardised, they were expected to have mean 0 and standard deviation 1; "
        f"yours have {misses.mean():.2f} and {misses.std():.2f}.{outer_bound}"
    )
