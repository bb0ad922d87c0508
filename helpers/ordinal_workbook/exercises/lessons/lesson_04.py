"""Lesson 4: recover the truth."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from ...arrays import Floats, Ints
from ...models.priors import PRIOR_VARIANCE
from ..comparing import expect, numbers
from ..exercise import Answer, Exercise, Mistake, Question, Workload


def credible_interval(draws: Floats) -> Floats:
    return np.quantile(draws, [0.025, 0.975])


def judge_credible_interval(answer: Answer, rng: Generator) -> None:
    draws = 1 + rng.gamma(3, size=20_000)
    margin = np.array([-1.96, 1.96]) * draws.std()
    slips = {
        "That holds 90% of the draws. Leave 2.5% in each tail, not 5%.": np.quantile(draws, [0.05, 0.95]),
        "`np.percentile` takes percentages, 2.5 and 97.5.": np.percentile(draws, [0.025, 0.975]),
        "Mean ± 1.96 sd suits only a symmetric posterior, and this one is skewed. Use quantiles.": draws.mean()
        + margin,
        "That is the Monte Carlo error of the mean. Use quantiles of the draws themselves.": (
            draws.mean() + margin / np.sqrt(len(draws))
        ),
    }
    expect(answer(draws), credible_interval(draws), "skewed draws", slips, tolerance=2e-3)


def log_posterior(beta: Floats, t1: Floats, t2: Floats, doses: Floats, counts: Ints) -> Floats:
    total = -(beta**2) / (2 * PRIOR_VARIANCE)
    for dose, (nonlive, malformed, normal) in zip(doses, counts, strict=True):
        below_t1 = stats.norm.cdf(t1 - beta * dose)
        below_t2 = stats.norm.cdf(t2 - beta * dose)
        total += nonlive * np.log(below_t1)
        total += malformed * np.log(below_t2 - below_t1)
        total += normal * np.log(1 - below_t2)
    return total


_DOSES = np.array([0, 0.5, 1.5, 2])
_COUNTS = np.array([[0, 3, 6], [2, 4, 3], [5, 2, 1], [7, 1, 2]])


def judge_log_posterior(answer: Answer, rng: Generator) -> None:
    """Any constant may be added, so each result is measured from its first value. The last two are grid corners."""
    beta, t1, t2 = np.array([[-1, -1.5, -0.5], [0.3, -1, 1], [-2, -2, -1], [-2.8, 0.4, 0.45], [0.6, -3.6, 1.45]]).T
    seen = numbers(answer(beta, t1, t2, _DOSES, _COUNTS), beta.shape)
    if not np.isfinite(seen).all():
        raise Mistake("Your result holds NaN or infinity. Is each level's probability positive before its logarithm?")
    right = log_posterior(beta, t1, t2, _DOSES, _COUNTS)
    log_prior = -(beta**2) / (2 * PRIOR_VARIANCE)
    below_t1, below_t2 = (stats.norm.cdf(cutpoint - np.outer(_DOSES, beta)) for cutpoint in (t1, t2))
    slips = {
        "Your probability of level 1 includes level 0. Subtract the area below t1.": (
            right + _COUNTS[:, 1] @ np.log(below_t2 / (below_t2 - below_t1))
        ),
        "That is the log likelihood. Add the logarithm of the slope's prior.": right - log_prior,
        "The prior belongs in the total once, not once for each dose.": right + (len(_DOSES) - 1) * log_prior,
        "The log prior is −β² / (2 × variance). Yours lacks the 2.": right + log_prior,
        "SciPy wants the prior's standard deviation, which is the square root of its variance.": (
            right - log_prior + log_prior / PRIOR_VARIANCE
        ),
        "The log prior has the wrong sign: a large slope is *less* plausible.": right - 2 * log_prior,
        "The slope has the wrong sign: the area below a cutpoint is Φ(t − βx).": (
            log_posterior(-beta, t1, t2, _DOSES, _COUNTS)
        ),
        "Each cell is counted once. Multiply its log probability by its count.": (
            log_posterior(beta, t1, t2, _DOSES, np.ones_like(_COUNTS))
        ),
        "That is minus the log posterior.": -right,
    }
    relative = {message: wrong - wrong[0] for message, wrong in slips.items()}
    expect(seen - seen[0], right - right[0], "five points, each measured from the first", relative, tolerance=1e-4)


def grid_weights(log_density: Floats) -> Floats:
    density = np.exp(log_density - log_density.max())
    return density / density.sum()


def judge_grid_weights(answer: Answer, rng: Generator) -> None:
    logs = np.log([[[1.0, 2.0], [4.0, 3.0]], [[0.5, 6.0], [2.5, 1.0]]]) - 3
    slips = {
        "These are logarithms. Take `np.exp` before you divide by the sum.": logs / logs.sum(),
        "The weights must add up to 1. Divide by their sum.": np.exp(logs - logs.max()),
        "Divide by the sum of the whole array, not along one axis.": np.exp(logs) / np.exp(logs).sum(axis=0),
    }
    expect(answer(logs), grid_weights(logs), "a small grid", slips)
    far_below = answer(logs - 5000)
    if not np.isfinite(numbers(far_below)).all():
        raise Mistake("With log densities near −5,000, `np.exp` underflows to 0. Subtract the largest one first.")
    expect(far_below, grid_weights(logs), "log densities near −5,000")
    logs[0, 0] = -20_000
    wide = answer(logs)
    if not np.isfinite(numbers(wide)).all():
        raise Mistake("When the log densities span thousands, `np.exp` overflows. Subtract the *largest* one first.")
    expect(wide, grid_weights(logs), "log densities from −20,000 to −1")
    expect(answer(logs.ravel()), grid_weights(logs.ravel()), "an array of one dimension")


def coverage(lower: Floats, upper: Floats, truth: float) -> float:
    return float(np.mean((lower <= truth) & (truth <= upper)))


def judge_coverage(answer: Answer, rng: Generator) -> None:
    lower = np.array([-2.0, -1.2, -0.9, -3.0, -1.5, -0.5, -1.1, -1.8, -1.3, -1.6])
    upper = lower + np.array([1.5, 0.5, 0.4, 1.0, 1.0, 0.2, 0.3, 1.1, 0.6, 0.9])
    for truth in (-1.0, -1.45):
        right = coverage(lower, upper, truth)
        slips = {
            "That is the number of intervals that cover. Return their proportion, between 0 and 1.": right * len(lower),
            "That is the proportion that miss. Return the proportion that cover.": 1 - right,
            "You checked only the lower end. Both ends must hold.": np.mean(lower <= truth),
            "You checked only the upper end. Both ends must hold.": np.mean(truth <= upper),
            "Every interval passes your test. Join the two conditions with `&`, not `|`.": 1.0,
        }
        expect(answer(lower, upper, truth), right, f"ten intervals and a truth of {truth}", slips)


TASKS = [
    Exercise(
        "credible_interval",
        judge_credible_interval,
        credible_interval,
        hints=(
            "Which value has 2.5% of the draws below it? Which has 97.5%?",
            "`np.quantile` takes a list of probabilities.",
        ),
        praise="It needs no formula for the posterior's shape.",
    ),
    Exercise(
        "log_posterior",
        judge_log_posterior,
        log_posterior,
        hints=(
            "The logarithm of the prior is $-\\beta^2 / (2 \\times \\text{variance})$. Start your total from that.",
            "A cell with count $k$ is $k$ independent rows, so it multiplies the likelihood by its probability to the "
            "power $k$. What does it add to the logarithm?",
            "Loop over the doses, not over the points. At each, `stats.norm.cdf(t1 - beta * dose)` is the probability "
            "of level 0 at every point at once.",
        ),
        praise="There is no z in it, and no sampler, so it is an independent check on yours.",
        workload=Workload(lambda rng: (*np.full((100, 3), [-1, -1.5, -0.5]).T, _DOSES, _COUNTS), calls=500),
    ),
    Exercise(
        "grid_weights",
        judge_grid_weights,
        grid_weights,
        hints=(
            "Undo the logarithm, then divide by the total.",
            "Subtracting a constant from every logarithm changes no ratio. Subtract the largest.",
        ),
        praise="It works however small the densities are.",
    ),
    Exercise(
        "coverage",
        judge_coverage,
        coverage,
        hints=(
            "Join two comparisons with `&`, each in its own brackets.",
            "The mean of True/False values is a proportion.",
        ),
        praise="Now put it to work.",
    ),
    Question(
        "short_run",
        "The means are nowhere near the truth. Which single piece of evidence best tells slow mixing from a bug?",
        answer="Whether a long run matches the exact posterior",
        choices={
            "Whether a run with another seed gives the same means": (
                "It will, in both cases: every short run makes the same climb."
            ),
            "Whether a long run matches the exact posterior": (
                "Slowness is cured by patience, and a bug is not. That is the plan for this lesson."
            ),
            "Whether the code runs with no error or warning": (
                "Most bugs in a sampler raise no error. They give wrong numbers."
            ),
        },
    ),
    Question(
        "mean_is_not_truth",
        "The posterior means are not exactly $-1$, $-1.5$ and $-0.5$. What would bring them closer?",
        answer="More fetuses",
        choices={
            "More sweeps": "More sweeps bring them closer to the exact posterior mean, which is not the truth.",
            "More fetuses": "Any one sample falls a little to one side by chance. Only more data can average that out.",
            "Starting the chains at the truth": "A converged chain has forgotten its start.",
        },
    ),
    Question(
        "how_many_miss",
        "**Predict.** With correct code, how many 95% intervals in every 100 should miss the truth?",
        answer="About 5",
        choices={
            "None": "Then the intervals would be too wide to deserve the name 95%.",
            "About 5": "A posterior that is honest about its uncertainty is sometimes wrong.",
            "About 50": (
                "Half of the posterior *means* lie above the truth, but an interval reaches well to both sides."
            ),
        },
    ),
]
