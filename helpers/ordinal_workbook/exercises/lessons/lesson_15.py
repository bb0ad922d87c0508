"""Lesson 15: repeated measures."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from ...arrays import Floats
from ...samplers.random_intercept import sample_intercepts, sample_sigma, shift_intercepts
from ..comparing import expect, numbers, parts
from ..exercise import Answer, Exercise, Mistake, Question, Workload
from ..randomness import expect_law, is_uniform, name_the_slip, repeat


def _judge_intercepts(answer: Answer, sizes: list[int], sigma: float, rng: Generator) -> None:
    group = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    residuals = rng.normal(np.linspace(-3, 2, len(sizes))[group], 0.3)
    u = repeat(lambda: answer(residuals, group, sigma, rng), 300, (len(sizes),))
    n, total = np.array(sizes), np.bincount(group, residuals)

    def ranks(mean: Floats, variance: Floats) -> Floats:
        return stats.norm.cdf(u, mean, np.sqrt(variance))

    def under(precision: Floats) -> Floats:
        return ranks(total / precision, 1 / precision)

    v = 1 / (n + 1 / sigma**2)
    right = ranks(v * total, v)
    if np.ptp(right, axis=1).max() < 1e-6:
        raise Mistake("The groups share one random number. Each intercept needs its own.")
    if is_uniform(right) and all(is_uniform(column) for column in right.T):
        return
    slips = {
        "You passed the variance where NumPy wants the standard deviation.": ranks(v * total, v**2),
        "The prior is left out, so nothing is pooled. Add its precision, 1 / σ², to the group's size.": under(n),
        "`sigma` is a standard deviation. The prior's precision is 1 / σ², not 1 / σ.": under(n + 1 / sigma),
        "You added the prior's variance to the group's size. Add its precision, 1 / σ².": under(n + sigma**2),
        "The spread is right, but the mean is the group's own mean. It should be pulled toward 0.": ranks(total / n, v),
        "Multiply the variance by the *sum* of the group's residuals, not by their mean.": ranks(v * total / n, v),
        "The groups differ in size. Count each one's rows with `np.bincount`.": under(n.mean() + 1 / sigma**2),
    }
    name_the_slip(slips)
    raise Mistake(
        f"With groups of {sizes} rows and σ = {sigma}, expected independent normal draws with means "
        f"{(v * total).round(2)} and standard deviations {np.sqrt(v).round(2)}. "
        f"Yours have {u.mean(axis=0).round(2)} and {u.std(axis=0).round(2)}."
    )


def judge_sample_intercepts(answer: Answer, rng: Generator) -> None:
    _judge_intercepts(answer, [1, 6, 2, 3], 0.5, rng)
    _judge_intercepts(answer, [2, 1, 9, 4, 1], 2.5, rng)


def judge_sample_sigma(answer: Answer, rng: Generator) -> None:
    for u in (np.array([2.4, -0.3, 1.7, 0.9]), np.array([-0.2, 0.1, -0.5, 0.05, -0.3, 0.15])):
        sigma = repeat(lambda: answer(u, rng), 1000)  # noqa: B023
        squares, df = u @ u, len(u) - 1
        if (sigma > 0).all() and is_uniform(stats.chi2.cdf(squares / sigma**2, df)):
            continue
        slips = {
            "That is σ². Take the square root.": (squares / sigma, df),
            "The degrees of freedom are G − 1, not G.": (squares / sigma**2, df + 1),
            "Divide the sum of squares by the chi-squared draw. You multiplied by it.": (sigma**2 / squares, df),
            "The intercepts' mean is known to be 0. Square them as they are, without subtracting their mean.": (
                len(u) * u.var() / sigma**2,
                df,
            ),
        }
        name_the_slip({message: stats.chi2.cdf(*slip) for message, slip in slips.items()})
        raise Mistake(
            f"With u = {u}, expected draws with a median of {np.sqrt(squares / stats.chi2.median(df)):.2f}, whose "
            f"squares are a scaled inverse chi-squared. Yours are not; their median is {np.median(sigma):.2f}."
        )


def _judge_shift(answer: Answer, u: Floats, cuts: Floats, sigma: float, rng: Generator) -> None:
    def change() -> Floats:
        new_u, new_cuts = parts(answer(u, cuts, sigma, rng), "u, cuts")
        return np.append(numbers(new_u, u.shape) - u, numbers(new_cuts, cuts.shape) - cuts)

    changes = repeat(change, 600, (len(u) + len(cuts),))
    if not np.allclose(changes, changes[:, :1]):
        raise Mistake("Add the same c, drawn once, to every intercept and every cutpoint. Otherwise the fit changes.")
    centre, sd = -u.mean(), sigma / np.sqrt(len(u))
    slips = {
        "The mean of c has the wrong sign. It should cancel the mean intercept.": stats.norm(-centre, sd),
        "Your c is centred on 0. The prior prefers the c that brings the intercepts' mean to 0.": stats.norm(0, sd),
        "You passed the variance where NumPy wants the standard deviation.": stats.norm(centre, sd**2),
        "The intercepts have standard deviation σ, not 1, and c inherits that factor.": stats.norm(centre, sd / sigma),
        "All G intercepts bear on c, so its variance is σ² / G, not σ².": stats.norm(centre, sigma),
    }
    expect_law(changes[:, 0], stats.norm(centre, sd), f"{len(u)} intercepts and σ = {sigma}, for the shift c", slips)


def judge_shift_intercepts(answer: Answer, rng: Generator) -> None:
    _judge_shift(answer, np.array([0.9, -0.1, 0.6, 0.8, 0.2]), np.array([-0.5, 0.7]), 0.6, rng)
    _judge_shift(answer, np.array([-3.0, 1.1, -2.2]), np.array([0.1, 0.4, 1.5, 2.0]), 2.5, rng)


def average_slope(beta: Floats, sigma: Floats) -> Floats:
    """The probit slope of the whole population, whose latent noise includes the intercepts."""
    return beta / np.sqrt(1 + sigma**2)


def judge_average_slope(answer: Answer, rng: Generator) -> None:
    beta, sigma = np.array([-1.0, 0.4, 2.0]), np.array([1.5, 0.5, 3.0])
    slips = {
        "Divide by the standard deviation of the total noise, not by its variance.": beta / (1 + sigma**2),
        "Variances add, and standard deviations do not. The total variance is 1 + σ².": beta / (1 + sigma),
        "`sigma` is a standard deviation. Square it before you add it to 1.": beta / np.sqrt(1 + sigma),
        "The noise is u + ε, and you left out ε, whose variance is 1.": beta / sigma,
        "More noise makes the same shift count for less. Divide, do not multiply.": beta * np.sqrt(1 + sigma**2),
        "The intercepts average to 0, but Φ is curved, so they do not drop out. What is the variance of u + ε?": beta,
    }
    expect(answer(beta, sigma), average_slope(beta, sigma), f"beta = {beta} and sigma = {sigma}", slips)


TASKS = [
    Exercise(
        "sample_intercepts",
        judge_sample_intercepts,
        sample_intercepts,
        hints=(
            "In `sample_beta`, put every $x_i = 1$, the group's residuals for $z$, and $\\sigma^2$ for the 10.",
            "That gives the variance $V_g = 1 / (n_g + 1/\\sigma^2)$, and the mean $V_g \\sum r_i$.",
        ),
        praise="A large group speaks for itself. A small one is pulled toward the rest.",
        workload=Workload(lambda rng: (np.ones(932), np.arange(932) % 233, 1.5, rng), calls=35_000),
    ),
    Exercise(
        "sample_sigma",
        judge_sample_sigma,
        sample_sigma,
        hints=("`u @ u` is the sum of squares, and `rng.chisquare(len(u) - 1)` the draw.", "Return σ, not σ²."),
        praise="The data never enter this step. They reach σ only through the intercepts.",
    ),
    Exercise(
        "shift_intercepts",
        judge_shift_intercepts,
        shift_intercepts,
        hints=(
            "The likelihood depends on cutpoint minus mean, which the shift leaves alone. The cutpoints' prior is "
            "flat. Which factor is left?",
            "$p(c) \\propto \\exp\\big(-\\sum_g (u_g + c)^2 / 2\\sigma^2\\big)$. Complete the square in $c$.",
            "$c \\sim N(-\\bar u,\\ \\sigma^2 / G)$.",
        ),
        praise="The cutpoints can now move as far in one step as the mean of the intercepts can.",
    ),
    Exercise(
        "average_slope",
        judge_average_slope,
        average_slope,
        hints=(
            "For a patient picked at random, $u + \\varepsilon$ is all noise. What is its distribution?",
            "A probit slope is measured in standard deviations of the noise. That is now $\\sqrt{1 + \\sigma^2}$.",
        ),
        praise="The more that patients differ, the further the population's slope falls short of a patient's own.",
    ),
    Question(
        "ignoring_litters",
        "**Predict.** Each mother gets one dose. We fit 400 fetuses from 40 litters as if they were independent. "
        "What goes wrong with the interval for the slope?",
        answer="It is too narrow",
        choices={
            "It is too narrow": "Littermates partly repeat each other, so 400 of them say less than 400 strangers.",
            "It is too wide": "The litters do add noise. But the fit counts each litter's luck ten times, as evidence.",
            "Nothing goes wrong": "That holds only if litters do not differ, with σ = 0.",
        },
    ),
    Question(
        "which_slope_is_larger",
        "**Predict.** An ordinary probit fit, with no intercepts for patients, also estimates a slope for licorice. "
        "How will it compare with ours?",
        answer="It will be nearer to zero",
        choices={
            "It will be about the same": "In a linear model it would be. But a probit slope is in units of the noise.",
            "It will be nearer to zero": "Its noise includes the differences between patients, so its unit is larger.",
            "It will be further from zero": "Its error bar is overconfident, but its estimate is not inflated.",
        },
    ),
    Question(
        "which_effect_to_report",
        "A hospital is deciding whether to give every patient licorice. One patient asks what it would do for her. "
        "Which slope answers which?",
        answer=(
            "The hospital cares how many of its patients will be in pain, which is the population average. The patient "
            "cares about her own risk, with her own $u$ held fixed, which is the conditional effect.\n\nHers is the "
            "harder question. Nobody in the trial tried both gargles, so the answer leans on the model: that the "
            "intercepts are normal, and that licorice shifts everyone alike. And she does not know her $u$. If she "
            "averages her risk over the values that it might have, she is back at the population's answer."
        ),
    ),
]
