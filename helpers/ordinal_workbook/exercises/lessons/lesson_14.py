"""Lesson 14: a general sampler."""

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from ...arrays import Floats, Ints
from ...samplers.general import log_likelihood, sample_latent, sample_slopes, update_cuts
from ..comparing import expect, numbers
from ..exercise import Answer, Exercise, Mistake, Question, Workload
from ..randomness import is_uniform, name_the_slip, repeat


def _latent_ranks(z: Floats, y: Ints, mean: Floats, cuts: Floats) -> Floats:
    edges = np.array([-np.inf, *cuts, np.inf])
    return stats.truncnorm.cdf(z, edges[y] - mean, edges[y + 1] - mean, loc=mean)


def judge_sample_latent(answer: Answer, rng: Generator) -> None:
    for cuts in (np.array([-1.4, -0.2, 0.3, 1.9]), np.array([0.4])):
        y, mean = rng.permutation(300) % (len(cuts) + 1), rng.uniform(-1, 2.5, 300)
        z = repeat(lambda: answer(y, mean, cuts, rng), 4, y.shape)  # noqa: B023
        ranks = _latent_ranks(z, y, mean, cuts)
        if is_uniform(ranks) and all(is_uniform(ranks[:, y == level]) for level in np.unique(y)):
            continue
        slips = {
            "Your draws are not truncated. Confine each to the interval of its level.": special.ndtr(z - mean),
            "The intervals are right, but every mean is 0. Use `mean`.": _latent_ranks(z, y, 0 * mean, cuts),
            "`truncnorm` wants its bounds as distances from the mean.": _latent_ranks(z - mean, y, 0 * mean, cuts),
        }
        name_the_slip(slips)
        outside = (np.digitize(z, cuts) != y).any(axis=0)
        if outside.any():
            raise Mistake(
                f"With cutpoints {cuts}, a row at level {y[outside][0]} got a z outside its interval. "
                "Level 0 lies below `cuts[0]`, and level j between `cuts[j - 1]` and `cuts[j]`."
            )
        raise Mistake("Each z is in its interval, but they are not independent draws from N(mean, 1) truncated there.")

    far = rng.choice([-12.0, 12.0], 300)
    if not is_uniform(_latent_ranks(numbers(answer(y, far, cuts, rng), y.shape), y, far, cuts)):
        raise Mistake(
            "Right near the mean, but not far out in a tail, where a chain may start. Use `truncated_normal`, "
            "with `-np.inf` and `np.inf` as the outer bounds."
        )


def _whitened(draws: Floats, mean: Floats, covariance: Floats) -> Floats:
    """Independent standard normals, if the draws have this mean and covariance."""
    return np.linalg.solve(np.linalg.cholesky(covariance), (draws - mean).T).T


def _judge_slopes(draws: Floats, z: Floats, x: Floats, prior_variance: float) -> None:
    identity = np.eye(x.shape[1])

    def under(prior_precision: Floats) -> tuple[Floats, Floats]:
        covariance = np.linalg.inv(x.T @ x + prior_precision)
        return covariance @ x.T @ z, covariance

    mean, covariance = under(identity / prior_variance)
    scores = _whitened(draws, mean, covariance)
    diagonal = scores.sum(axis=1) / np.sqrt(len(mean))  # too wide or too narrow if the scores are correlated
    if all(is_uniform(special.ndtr(column)) for column in [*scores.T, diagonal]):
        return
    factor = np.linalg.cholesky(covariance)
    slips = {
        "The prior is left out. Add the identity matrix over `prior_variance` to `x.T @ x`.": under(0 * identity),
        "You added the prior to every entry of `x.T @ x`. It belongs on the diagonal: use `np.eye`.": under(
            np.ones_like(identity) / prior_variance
        ),
        "The prior's precision is 1 / `prior_variance`. You added its variance.": under(identity * prior_variance),
        "Use the argument `prior_variance` where the formula has 10.": under(identity / 10),
        "You drew each slope alone. They are correlated, so draw them together.": (mean, covariance * identity),
        "You multiplied the noise by V. Use its Cholesky factor.": (mean, covariance @ covariance),
        "The Cholesky factor is transposed. Use `L @ noise`, with L lower triangular.": (mean, factor.T @ factor),
        "You drew with the precision matrix. The covariance is its inverse.": (mean, np.linalg.inv(covariance)),
    }
    name_the_slip({message: special.ndtr(_whitened(draws, *slip)) for message, slip in slips.items()})
    raise Mistake(
        f"Expected multivariate normal draws with means {mean.round(2)} and standard deviations "
        f"{np.sqrt(np.diag(covariance)).round(2)}. Yours have {draws.mean(axis=0).round(2)} and "
        f"{draws.std(axis=0).round(2)}. If those agree, look at the correlations."
    )


def judge_sample_slopes(answer: Answer, rng: Generator) -> None:
    """Few rows of small, correlated predictors, so that the prior and the covariances both count."""
    x = np.array([[0.5, 0.4, 0.1], [0.2, 0.3, -0.3], [-0.6, -0.5, 0.2], [0.3, 0.1, 0.4]])
    z = np.array([1.9, -0.7, -1.2, 2.5])
    _judge_slopes(repeat(lambda: answer(z, x, rng), 600, (3,)), z, x, 10.0)
    _judge_slopes(repeat(lambda: answer(z, x[:, :1], rng, 0.5), 400, (1,)), z, x[:, :1], 0.5)


# One row a level leaves the gaps so uncertain that the Hastings factor matters.
_Y, _MEAN = np.arange(4), np.array([-0.3, 0.2, 0.0, 0.5])
# In standard errors. A right answer passes this about once in a million checks.
_MAX_DRIFT = 5.2
_UNDERFLOW = "The likelihood itself underflows to 0, so subtract the log-likelihoods before any `np.exp`."


def _exact_cuts(count: int, rng: Generator) -> Floats:
    """Draws from the cutpoints' posterior, by rejection from a box that holds all but a trace of it."""
    cuts = np.sort(rng.uniform(-4.5, 4.5, (200_000, 3)))
    below = special.ndtr(cuts - _MEAN[:-1])
    above = special.ndtr(cuts - _MEAN[1:])
    likelihood = below[:, 0] * (below[:, 1] - above[:, 0]) * (below[:, 2] - above[:, 1]) * (1 - above[:, 2])
    return cuts[rng.uniform(0, likelihood.max(), len(cuts)) < likelihood][:count]


def _moved(answer: Answer, starts: Floats, y: Ints, mean: Floats, step: float, rng: Generator) -> Floats:
    ends = np.array([numbers(answer(cuts, y, mean, np.full(3, step), rng), (3,)) for cuts in starts])
    if not (np.diff(ends) > 0).all():
        raise Mistake("Your cutpoints are not always in increasing order. Return either the candidate or `cuts`.")
    return ends


def _drift(before: Floats, after: Floats) -> Floats:
    """The mean change, in standard errors."""
    change = after - before
    return change.mean(axis=0) / np.maximum(change.std(axis=0), 1e-12) * np.sqrt(len(change))


def _gains(starts: Floats, ends: Floats, y: Ints, mean: Floats) -> Floats:
    return np.diff([[log_likelihood(y, mean, cuts) for cuts in pair] for pair in zip(starts, ends, strict=True)])[:, 0]


def _judge_with_many_rows(answer: Answer, rng: Generator) -> None:
    y, mean = np.arange(600) % 4, np.zeros(600)
    best = np.tile(special.ndtri([0.25, 0.5, 0.75]), (80, 1))

    def gains_from(starts: Floats, step: float) -> Floats:
        return _gains(starts, _moved(answer, starts, y, mean, step, rng), y, mean)

    strides = gains_from(best + 0.5, step=0.2)  # about half go far uphill, and half far down
    if strides.all():
        raise Mistake(
            "With 600 rows you accept every candidate. When one is rejected, return the current `cuts`. If you do, "
            f"your ratio may be 0 / 0, and `min(1, np.nan)` is 1. {_UNDERFLOW}"
        )
    if strides.min() < -25:
        raise Mistake("You accept candidates that fit far worse. Is the ratio upside down, or the test backwards?")
    if not strides.any():
        raise Mistake(f"With 600 rows you never move, even to a far better candidate. {_UNDERFLOW}")
    if gains_from(best, step=0.03).min() > -0.2:
        raise Mistake(
            "With short `steps` you should often accept a slightly worse candidate, but you move only uphill. "
            "Compare the *logarithm* of a uniform draw with the log ratio."
        )


def judge_update_cuts(answer: Answer, rng: Generator) -> None:
    """A right step, by any rule, turns exact posterior draws into exact posterior draws."""
    _judge_with_many_rows(answer, rng)
    before = _exact_cuts(1500, rng)
    after = _moved(answer, before, _Y, _MEAN, 0.8, rng)
    gaps = _drift(np.log(np.diff(before)).sum(axis=1), np.log(np.diff(after)).sum(axis=1))
    if gaps < -_MAX_DRIFT:
        raise Mistake(
            "Your step makes the gaps shrink, on average. The Hastings factor is missing, upside down or incomplete: "
            "it should favour a candidate whose gaps are wider, with one ratio for each gap, all multiplied."
        )
    if gaps > _MAX_DRIFT:
        raise Mistake("Your step makes the gaps grow, on average. Is the Hastings factor counted twice, or not logged?")
    fit = _drift(np.zeros(len(before)), _gains(before, after, _Y, _MEAN))
    if np.abs([fit, *_drift(before, after), *_drift(before**2, after**2)]).max() > _MAX_DRIFT:
        raise Mistake(
            "Given exact posterior draws, your step returns something else. The log ratio is the candidate's "
            "log-likelihood, minus the current one, plus the logarithm of the Hastings factor."
        )


def any_pain_difference(beta: Floats, cuts: Floats, treated: Floats, untreated: Floats) -> float:
    risk_treated = special.ndtr(treated @ beta - cuts[0])
    risk_untreated = special.ndtr(untreated @ beta - cuts[0])
    return float(np.mean(risk_treated - risk_untreated))


def judge_any_pain_difference(answer: Answer, rng: Generator) -> None:
    for beta, cuts in [
        (np.array([-0.8, 0.3]), np.array([0.4, 1.1, 2.0])),
        (np.array([0.5, -1.0, 0.2]), np.r_[-0.3, 1]),
    ]:
        others = rng.normal(0, 3, (9, len(beta) - 1))
        treated, untreated = np.insert(others, 0, 0.45, axis=1), np.insert(others, 0, -0.55, axis=1)
        right = any_pain_difference(beta, cuts, treated, untreated)
        slips = {
            "The sign is wrong. Any pain means z *above* the first cutpoint; take treated minus untreated.": -right,
            "That is the effect on one patient with average predictors. Find each patient's risk, then average.": (
                any_pain_difference(beta, cuts, treated.mean(axis=0), untreated.mean(axis=0))
            ),
            "That is the wrong cutpoint. Level 0 ends at `cuts[0]`.": (
                any_pain_difference(beta, cuts[1:], treated, untreated)
            ),
            "That is the sum over the patients. Take the mean.": right * len(others),
            "That is the shift on the latent axis. Turn each latent mean into a risk with Φ first.": beta[0],
        }
        expect(answer(beta, cuts, treated, untreated), right, f"slopes {beta} and cutpoints {cuts}", slips)


# Lesson 15's long run is the most that is asked of these three steps.
_ROWS, _SWEEPS = 932, 35_000
_LEVELS, _CUTS = np.arange(_ROWS) % 4, np.array([-0.7, 0.0, 0.7])

TASKS = [
    Exercise(
        "sample_latent",
        judge_sample_latent,
        sample_latent,
        hints=(
            "Make one array of all the edges: $-\\infty$, then the cutpoints, then $\\infty$.",
            "`edges[y]` is then every row's lower bound, and `edges[y + 1]` its upper bound.",
        ),
        praise="It no longer knows how many levels there are, or where the means came from.",
        workload=Workload(lambda rng: (_LEVELS, np.zeros(_ROWS), _CUTS, rng), _SWEEPS),
    ),
    Exercise(
        "sample_slopes",
        judge_sample_slopes,
        sample_slopes,
        hints=(
            "$X^\\top X$ is `x.T @ x`, $I$ is `np.eye(x.shape[1])`, and `np.linalg.inv` inverts a matrix.",
            "With `L = np.linalg.cholesky(V)`, the draw is `mean + L @ rng.standard_normal(len(mean))`.",
        ),
        praise="With one column, this is your `sample_beta` again.",
        workload=Workload(lambda rng: (np.ones(_ROWS), np.eye(4)[_LEVELS], rng), _SWEEPS),
    ),
    Exercise(
        "update_cuts",
        judge_update_cuts,
        update_cuts,
        hints=(
            "The prior is flat, so the ratio of the posteriors is the ratio of the likelihoods. Work in logarithms.",
            "In $q(t \\mid t') / q(t' \\mid t)$ the normal densities cancel, since the noise that leads back is minus "
            "the noise that led there. What is left of the factors $1 / g'$ and $1 / g$?",
            "The Hastings factor is the product of the new gaps over the product of the old. `np.diff` gives the gaps.",
        ),
        praise="The check gave your step exact posterior draws, and what came out was still the posterior.",
        workload=Workload(lambda rng: (_CUTS, _LEVELS, np.zeros(_ROWS), np.full(3, 0.1), rng), _SWEEPS),
    ),
    Exercise(
        "any_pain_difference",
        judge_any_pain_difference,
        any_pain_difference,
        hints=(
            "A patient has some pain if $z$ is above the first cutpoint. That has probability "
            "$1 - \\Phi(t_1 - x^\\top\\beta)$.",
            "`treated @ beta` gives every patient's latent mean on licorice. Subtract the two risks, and average.",
        ),
        praise="Any function of the parameters gets its posterior this way: work it out for each draw.",
        workload=Workload(lambda rng: (np.ones(2), _CUTS, np.ones((233, 2)), np.zeros((233, 2))), calls=8000),
    ),
    Question(
        "best_acceptance",
        "**Predict.** We can make the steps as long or as short as we like. Which gives the largest ESS?",
        answer="Steps that are accepted about a quarter of the time",
        choices={
            "Steps so short that nearly all of them are accepted": "Then the chain always moves, and gets nowhere.",
            "Steps that are accepted about a quarter of the time": (
                "Most candidates are wasted, but those that succeed go a long way."
            ),
            "Steps so long that one success crosses the posterior": (
                "With seven cutpoints moving at once, such a step almost never succeeds."
            ),
        },
    ),
    Question(
        "order_of_steps",
        "In lesson 3 the updates could come in any order. Now one of these three is wrong. Which?",
        answer="z, then the cutpoints, then the slopes",
        choices={
            "the cutpoints, then z, then the slopes": "This is sound. The z are redrawn to suit the new cutpoints.",
            "z, then the slopes, then the cutpoints": (
                "This is sound. The next sweep begins by redrawing z, so nothing uses the stale ones."
            ),
            "z, then the cutpoints, then the slopes": (
                "The cutpoints moved without looking at z, so some z may now be in the wrong level, and the slopes "
                "would be drawn from them. What a step integrates out must be redrawn before it is used again."
            ),
        },
    ),
    Question(
        "tell_the_surgeon",
        "A surgeon asks what the trial found. Answer in two sentences, without the words *latent* or *probit*.",
        answer=(
            '"Of 100 patients like these, about 24 fewer have a sore throat four hours after surgery if they gargle '
            "with licorice in place of sugar water. Given this trial and our model, there is a 95% probability that "
            'the number is between about 13 and 35."\n\nThe second sentence is one that only a posterior allows. '
            "You may speak of cause because the gargle was assigned at random."
        ),
    ),
]
