"""Lesson 13: priors."""

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from ...arrays import Floats
from ...samplers.proper_prior import draw_cutpoints, log_cutpoint_prior, sample_cutpoints
from ..comparing import expect, numbers, parts
from ..exercise import Answer, Exercise, Mistake, Question, Workload
from ..randomness import expect_law, is_uniform, name_the_slip, repeat


def slope_prior_sd(dose: float, background: float, worst: float) -> float:
    largest_shift = special.ndtri(worst) - special.ndtri(background)
    return largest_shift / dose / 2


def judge_slope_prior_sd(answer: Answer, rng: Generator) -> None:
    for dose, background, worst in [(40.0, 0.1, 0.8), (500.0, 0.02, 0.3)]:
        right = slope_prior_sd(dose, background, worst)
        slips = {
            "That is the largest plausible slope. It should lie two standard deviations from 0.": 2 * right,
            "That is the variance. Return the standard deviation.": right**2,
            "A standard deviation is positive, even though a harmful slope is negative.": -right,
            "That is a shift of the latent mean at this dose. The slope is the shift for one unit.": right * dose,
            "The slope acts on the latent axis, not on the risk. Put both risks on that axis with Φ⁻¹.": (
                (worst - background) / dose / 2
            ),
        }
        given = f"a risk that goes from {background} to {worst} at dose {dose:g}"
        expect(answer(dose, background, worst), right, given, slips, tolerance=0.025)  # 1.96 will do for 2


def _pairs(answer: Answer, *arguments: object) -> Floats:
    """Many draws of t1, and as many of t2."""
    return repeat(lambda: [numbers(cut, ()) for cut in parts(answer(*arguments), "t1, t2")], 500, (2,)).T


def _dirichlet_ranks(below_t1: Floats, below_t2: Floats, alpha: Floats) -> Floats:
    """The first level's probability is a beta variable, and so, independently, is the second's share of the rest."""
    first = stats.beta.cdf(below_t1, alpha[0], alpha[1] + alpha[2])
    second = stats.beta.cdf((below_t2 - below_t1) / (1 - below_t1), alpha[1], alpha[2])
    return np.array([first, second])


def judge_draw_cutpoints(answer: Answer, rng: Generator) -> None:
    for alpha in np.array([[2.0, 5.0, 1.0], [1.0, 1.5, 6.0]]):
        cuts = _pairs(answer, alpha, rng)
        p1, p2 = special.ndtr(cuts)
        if all(is_uniform(ranks) for ranks in _dirichlet_ranks(p1, p2, alpha)):
            continue
        slips = {
            "Those are the cumulative probabilities. Turn them into cutpoints with Φ⁻¹.": (*cuts, alpha),
            "Below t2 lie two levels, so Φ(t2) is the sum of the first two probabilities.": (p1, p1 + p2, alpha),
            "Your probabilities ignore `alpha`. Pass it to `rng.dirichlet`.": (p1, p2, np.ones(3)),
            "The levels are reversed. The first probability belongs below t1.": (p1, p2, alpha[::-1]),
            "You used the logit. This is a probit model, so use Φ⁻¹.": (*special.expit(cuts), alpha),
        }
        name_the_slip({message: _dirichlet_ranks(*slip) for message, slip in slips.items()})
        seen = np.mean([p1, p2 - p1, 1 - p2], axis=1)
        raise Mistake(
            f"With alpha = {alpha}, expected the levels' probabilities to be Dirichlet, with means "
            f"{(alpha / alpha.sum()).round(2)}. Those from your cutpoints are not; their means are {seen.round(2)}."
        )


def judge_log_cutpoint_prior(answer: Answer, rng: Generator) -> None:
    t1, t2 = np.array([-0.5, -2.4, 0.3, -1.0, 1.2]), np.array([0.5, -1.7, 0.6, 2.5, 4.0])
    log_jacobian = stats.norm.logpdf(t1) + stats.norm.logpdf(t2)
    for alpha in np.array([[2.0, 0.5, 4.0], [1.0, 1.0, 1.0]]):
        right = log_cutpoint_prior(t1, t2, alpha)
        slips = {
            "That is the density of the probabilities. For that of the cutpoints, multiply by the Jacobian.": (
                right - log_jacobian
            ),
            "The Jacobian is upside down. You need the change in the probabilities for a change in the cutpoints.": (
                right - 2 * log_jacobian
            ),
            "You added the Jacobian itself to a log density. Add its logarithm.": (
                right - log_jacobian + np.exp(log_jacobian)
            ),
            "Each probability is raised to the power alpha − 1, not alpha.": log_cutpoint_prior(t1, t2, alpha + 1),
            "That is right only when every alpha is 1. Include the Dirichlet density.": log_jacobian,
            "The middle level's probability is Φ(t2) − Φ(t1), not Φ(t2).": (
                (alpha - 1) @ special.log_ndtr([t1, t2, -t2]) + log_jacobian
            ),
        }
        seen = numbers(answer(t1, t2, alpha), t1.shape)
        if np.allclose(seen / seen[0], np.exp(right - right[0])):
            raise Mistake("That is the density. Return its logarithm.")
        given = f"alpha = {alpha}, t1 = {t1} and t2 = {t2}, and the first result subtracted from all"
        expect(seen - seen[0], right - right[0], given, {text: slip - slip[0] for text, slip in slips.items()})


def _judge_gaps(answer: Answer, z: Floats, y: list[int], gaps: list[tuple[float, float]], rng: Generator) -> None:
    for name, draws, (low, high) in zip(["t1", "t2"], _pairs(answer, z, np.array(y), rng), gaps, strict=True):
        given = f"z = {z} and y = {y}"
        if not ((low < draws) & (draws < high)).all():
            raise Mistake(f"With {given}, {name} must lie in the gap from {low:g} to {high:g}, but yours does not.")
        uniform = "Your draws are uniform on the gap, as under the flat prior. The new prior favours values near 0."
        slips = {uniform: stats.uniform(low, high - low)} if np.isfinite(high - low) else {}
        expect_law(draws, stats.truncnorm(low, high), f"{given}, for {name}", slips)


def judge_sample_cutpoints(answer: Answer, rng: Generator) -> None:
    z = np.array([0.4, -2.6, 3.0, -0.3, -3.1, 8.6])  # a mean far from 0, the centre of the prior
    _judge_gaps(answer, z, [1, 0, 2, 1, 0, 2], [(-2.6, -0.3), (0.4, 3.0)], rng)
    empty_levels = {
        2: (np.array([0.2, -1.5, -0.4]), [1, 0, 1], [(-1.5, -0.4), (0.2, np.inf)]),
        0: (np.array([2.0, -0.6, 0.7]), [2, 1, 1], [(-np.inf, -0.6), (0.7, 2.0)]),
    }
    for level, case in empty_levels.items():
        try:
            _judge_gaps(answer, *case, rng)
        except Mistake as mistake:
            raise Mistake(
                f"Right when every level has rows, but not when level {level} is empty. Then nothing bounds the "
                f"cutpoint on that side, so its gap runs to infinity.\n\n{mistake}"
            ) from None


TASKS = [
    Exercise(
        "draw_cutpoints",
        judge_draw_cutpoints,
        draw_cutpoints,
        hints=(
            "`rng.dirichlet(alpha)` gives the three probabilities.",
            "$\\Phi(t_1)$ is the first of them and $\\Phi(t_2)$ the sum of the first two. `special.ndtri` undoes Φ.",
        ),
        praise="The cutpoints come out in order, with no need to sort them.",
    ),
    Exercise(
        "slope_prior_sd",
        judge_slope_prior_sd,
        slope_prior_sd,
        hints=(
            "The risk at dose $d$ is $\\Phi(t_1 - \\beta d)$. What is $t_1$, if the risk at dose 0 is `background`?",
            "To reach `worst`, $-\\beta d$ must be $\\Phi^{-1}(\\text{worst}) - \\Phi^{-1}(\\text{background})$. "
            "That slope is two standard deviations.",
        ),
        praise="Change the unit of dose, and this prior changes with it.",
    ),
    Exercise(
        "log_cutpoint_prior",
        judge_log_cutpoint_prior,
        log_cutpoint_prior,
        hints=(
            "Work out the three probabilities. The log Dirichlet density is the sum of `(alpha[j] - 1) * np.log(p_j)`.",
            "Differentiate $p_0 = \\Phi(t_1)$ and $p_1 = \\Phi(t_2) - \\Phi(t_1)$ by $t_1$ and $t_2$. "
            "One of the four derivatives is 0.",
            "The determinant is $\\phi(t_1)\\,\\phi(t_2)$, where $\\phi$ is the normal density. Add its logarithm.",
        ),
        praise="With every alpha at 1 only the Jacobian is left: two standard normals, kept in order.",
    ),
    Exercise(
        "sample_cutpoints",
        judge_sample_cutpoints,
        sample_cutpoints,
        hints=(
            "Two factors contain $t_2$: the one that confines it to its gap, and now its prior, $\\phi(t_2)$.",
            "So it is a standard normal, truncated to the gap. With arrays of the two lower and the two upper ends, "
            "`truncated_normal(np.zeros(2), low, high, rng)` draws both cutpoints.",
            "`z[y == 2].min(initial=np.inf)` is infinite when no row is at level 2.",
        ),
        praise="A uniform draw needs both ends of the gap. A truncated normal can do without one.",
        workload=Workload(lambda rng: (np.linspace(-2, 1, 30), np.arange(30) // 15, rng), calls=30_000),
    ),
    Question(
        "prior_in_grams",
        "**Predict.** You record the doses in g/kg in place of mg/kg, and keep $\\beta \\sim N(0, 10)$. What happens "
        "to the largest dose, once you have converted it back?",
        answer="It falls, because the prior is now tighter",
        choices={
            "Nothing, because the mice are the same": (
                "The likelihood is the same. But the slope is now about −5, and N(0, 10) has an opinion about that."
            ),
            "It falls, because the prior is now tighter": (
                "The slope is 1,000 times as large and the prior has not grown with it. It flattens the curve, which "
                "raises the risk at low doses. The table below has the figure."
            ),
            "It rises, because the prior shrinks the slope": (
                "The slope does shrink. But the curve pivots about the middle doses, so the risk near dose 0 goes up."
            ),
        },
    ),
    Question(
        "vague_predictions",
        "**Predict.** We draw a slope from $N(0, 10)$ and simulate the 285 fetuses at the top dose. What share of "
        "them will be non-live?",
        answer="Nearly always none or all",
        choices={
            "Anything from 0 to 100%, evenly": "That would be vague about the risk. This prior is vague about β.",
            "Usually close to a third": "That is the average at dose 0, where the slope plays no part.",
            "Nearly always none or all": "The latent mean lands hundreds of units from the cutpoints, on either side.",
        },
    ),
    Question(
        "mild_prior",
        "**Predict.** We swap the flat prior on the cutpoints for Dirichlet(1, 1, 1), which favours no set of "
        "probabilities over another. With 1,435 fetuses, what becomes of the dose of 16?",
        answer="It moves by about a quarter",
        choices={
            "It moves by less than 1%": "The parameters move by about 1%. But the dose hangs on a thin margin of risk.",
            "It moves by about a quarter": "From 16 to 12, though no parameter moves by a third of its posterior sd.",
            "No dose qualifies any more": "That takes a stronger prior, which you can find in the explorer below.",
        },
    ),
    Question(
        "which_prior_to_report",
        "Reasonable priors give doses from about 9 to 16. What do you write in the report?",
        answer=(
            "Give the result under the prior that you chose *before* seeing the data, say what that prior is and in "
            "what units, and show the others beside it. Then say what the table means: the prior alone can halve the "
            "dose, and lesson 6's credible interval, from 0 to over 40, is wider still. "
            "Do not pick the prior whose dose you like. "
            "And none of this mends the model's poor fit, which is the larger problem: no prior here brings the risk "
            "at dose 0 near the 5% that was observed."
        ),
    ),
]
