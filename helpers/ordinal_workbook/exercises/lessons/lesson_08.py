"""Lesson 8: model checking."""

import numpy as np
from numpy.random import Generator
from scipy import optimize, special, stats

from ...arrays import Floats, Ints
from ...course import MOUSE_LEVELS, bundled
from ..comparing import expect, numbers, parts
from ..exercise import Answer, Exercise, Mistake, Question
from ..randomness import is_uniform, repeat

# Optimisers stop at slightly different places. Each foreseen mistake is off by far more than this.
_OPTIMISER_TOLERANCE = 2e-3


def replicate(totals: Ints, probabilities: Floats, rng: Generator) -> Ints:
    return rng.multinomial(totals, probabilities)


def judge_replicate(answer: Answer, rng: Generator) -> None:
    totals = np.array([40, 25, 30, 12, 20])
    chances = np.array([[0.1, 0.3, 0.6], [0.5, 0.35, 0.15], [0.01, 0.04, 0.95], [0.3, 0.6, 0.1], [0.2, 0.2, 0.6]])
    tables = repeat(lambda: answer(totals, chances, rng), 1000, chances.shape)
    if (tables.sum(axis=2) != totals).any() or (tables != tables.round()).any():
        raise Mistake(
            f"Expected whole counts whose rows add up to {totals.tolist()}, but yours do not. Each fetus is "
            "at exactly one level, so the three counts cannot be drawn separately. Use a multinomial draw."
        )
    law = stats.binom(totals[:, None], chances)
    ranks = law.cdf(tables - 1) + rng.random(tables.shape) * law.pmf(tables)  # spread over each count's step
    for row, level in np.ndindex(chances.shape):
        if not is_uniform(ranks[:, row, level]):
            seen = tables[:, row, level]
            raise Mistake(
                f"With {totals[row]} fetuses and probability {chances[row, level]}, expected counts with mean "
                f"{law.mean()[row, level]:.1f} and standard deviation {law.std()[row, level]:.1f}. Yours have "
                f"{seen.mean():.1f} and {seen.std():.1f}. Does each row use its own probabilities?"
            )


def g_squared(observed: Floats, expected: Floats) -> float:
    seen = observed > 0
    return float(2 * np.sum(observed[seen] * np.log(observed[seen] / expected[seen])))


def judge_g_squared(answer: Answer, rng: Generator) -> None:
    observed, expected = np.array([[[6, 1, 13], [3, 9, 8]], [[2.5, 4.5, 13], [5, 6, 9]]])
    right = g_squared(observed, expected)
    slips = {
        "You left out the factor of 2.": right / 2,
        "The ratio is upside down: observed goes on top.": -right,
        "Use the natural logarithm, `np.log`.": right / np.log(10),
        "That is Pearson's statistic, a cousin of G². Use the formula with the logarithm.": (
            (observed - expected) ** 2 / expected
        ).sum(),
    }
    expect(answer(observed, expected), right, "a table of six cells", slips)
    observed[0] = 7, 0, 13
    result = answer(observed, expected)
    if np.isnan(numbers(result, ())):
        raise Mistake("An empty cell gives 0 × log 0, which NumPy makes NaN. Such a cell should add nothing.")
    expect(result, g_squared(observed, expected), "a table with an empty cell")


def stage_counts(counts: Ints, stage: int) -> tuple[Ints, Ints]:
    stopped = counts[:, stage]
    reached = counts[:, stage:].sum(axis=1)
    return stopped, reached


def judge_stage_counts(answer: Answer, rng: Generator) -> None:
    three_levels = np.array([[4, 1, 20], [9, 6, 12], [15, 8, 2], [3, 0, 30], [7, 5, 11]])
    four_levels = np.array([[3, 5, 7, 11], [8, 6, 1, 2]])
    for counts, stage in [(three_levels, 1), (three_levels, 0), (four_levels, 1), (four_levels, 2)]:
        stopped, reached = stage_counts(counts, stage)
        slips = {
            "Return `stopped` first, then `reached`.": (reached, stopped),
            "Not everyone reaches this stage. Leave out those who stopped earlier.": (stopped, counts.sum(axis=1)),
            "Those who stop at this stage have reached it too. Count them in.": (stopped, reached - stopped),
            "Count everyone at this level *or any later one*, not just the next.": (
                stopped,
                stopped + counts[:, stage + 1],
            ),
            "You counted everyone up to this level. Only those *at* it stop here.": (
                counts[:, : stage + 1].sum(axis=1),
                counts.sum(axis=1),
            ),
        }
        result = parts(answer(counts, stage), "stopped, reached")
        expect(result, (stopped, reached), f"counts {counts.tolist()} and stage {stage}", slips)


def fit_stage(x: Floats, stopped: Ints, reached: Ints) -> tuple[float, float]:
    def minus_log_likelihood(parameters: np.ndarray) -> float:
        t, beta = parameters
        risk = special.expit(t - beta * x)
        return -stats.binom.logpmf(stopped, reached, risk).sum()

    t, beta = optimize.minimize(minus_log_likelihood, [0, 0], method="Nelder-Mead").x
    return t, beta


def judge_fit_stage(answer: Answer, rng: Generator) -> None:
    table = bundled("mice")
    x, counts = table["Concentration"].to_numpy() / 100, table[MOUSE_LEVELS].to_numpy()
    stages = [stage_counts(ordered, stage) for ordered in (counts, counts[:, ::-1]) for stage in (0, 1)]
    for stopped, reached in stages:
        t, beta = fit_stage(x, stopped, reached)
        slips = {
            "Return `t` first, then `beta`.": (beta, t),
            "The search never left its start. Check two things: `f` must return *minus* the log-likelihood, and it "
            "needs the *logarithm*, since the likelihood itself is too near 0 to climb.": (0, 0),
            "The slope has the wrong sign. The logit of the risk is t − βx, with a minus.": (t, -beta),
            "You modelled the chance of going on. Model the risk of *stopping*.": (-t, -beta),
            "`reached` includes those who stopped, so `reached - stopped` go on.": fit_stage(
                x, stopped, reached + stopped
            ),
            "That is least squares on the observed logits, which trusts every dose equally and fails on a count "
            "of 0. Maximise the binomial likelihood.": _line_through_logits(x, stopped / reached),
        }
        given = f"x = {x.tolist()}, stopped = {stopped.tolist()} and reached = {reached.tolist()}"
        expect(answer(x, stopped, reached), (t, beta), given, slips, tolerance=_OPTIMISER_TOLERANCE)


def _line_through_logits(x: Floats, proportions: Floats) -> tuple[float, float]:
    line = stats.linregress(x, special.logit(proportions))
    return line.intercept, -line.slope


def from_stages(dies: float, malformed_if_live: float) -> Floats:
    lives = 1 - dies
    return np.array([dies, lives * malformed_if_live, lives * (1 - malformed_if_live)])


def judge_from_stages(answer: Answer, rng: Generator) -> None:
    for dies, malformed in [(0.2, 0.3), (0.6, 0.9)]:
        slips = {
            "Only a live fetus can be counted as malformed. Multiply by the probability of living.": [
                dies,
                malformed,
                1 - dies - malformed,
            ],
            "A normal fetus must pass both stages. Multiply by the probability of living.": [
                dies,
                (1 - dies) * malformed,
                1 - malformed,
            ],
            "The order is reversed. Non-live comes first.": from_stages(dies, malformed)[::-1],
        }
        expect(answer(dies, malformed), from_stages(dies, malformed), f"stage risks {dies} and {malformed}", slips)


TASKS = [
    Exercise(
        "replicate",
        judge_replicate,
        replicate,
        hints=(
            "`rng.multinomial(n, p)` shares `n` fetuses among the levels, with probabilities `p`.",
            "Call it for each row, or pass it all the totals and all the rows at once.",
        ),
        praise="Each table has the same doses and group sizes as the real one.",
    ),
    Exercise(
        "g_squared",
        judge_g_squared,
        g_squared,
        hints=(
            "`observed > 0` picks out the cells that count.",
            "Index both arrays with that mask, then use the formula.",
        ),
        praise="It handles the empty cell, which the mouse table has.",
    ),
    Exercise(
        "stage_counts",
        judge_stage_counts,
        stage_counts,
        hints=(
            "Those who stop at a stage are one column of the table.",
            "Those who reach it are in that column or a later one: `counts[:, stage:]`. Add along each row.",
        ),
        praise="Each stage is now an ordinary yes-or-no experiment.",
    ),
    Exercise(
        "fit_stage",
        judge_fit_stage,
        fit_stage,
        hints=(
            "At each dose, `stopped` is a binomial count out of `reached`. What is its probability, given t and β?",
            "Inside `fit_stage`, define a function of the pair `(t, beta)` that returns *minus* the log-likelihood. "
            "`stats.binom.logpmf(stopped, reached, risk)` has a term for each dose.",
            '`optimize.minimize(your_function, [0, 0], method="Nelder-Mead").x` is the best pair.',
        ),
        praise="You have written logistic regression, and that is all that a continuation-ratio model needs.",
    ),
    Exercise(
        "from_stages",
        judge_from_stages,
        from_stages,
        hints=(
            "Draw a tree with two forks.",
            "Multiply the probabilities along each path. The three must add up to 1.",
        ),
        praise="Any two risks between 0 and 1 give valid probabilities, so the stages may have any slopes.",
    ),
    Question(
        "simulated_controls",
        "**Predict.** Of the 297 untreated fetuses, 15 were non-live. The model was fitted to these very data. How "
        "often will a table simulated from it have 15 or more?",
        answer="Hardly ever",
        choices={
            "About half the time": (
                "That would be so if the model matched this cell. But it has three parameters for ten free counts."
            ),
            "About one time in twenty": "That would be a mild surprise. Recall the risk that it gave at dose 0.",
            "Hardly ever": "It puts the risk at dose 0 under 1%, so it expects 2 or 3. Fitted is not the same as fits.",
        },
    ),
    Question(
        "why_it_fails",
        "Why can the ordered probit not simply lower its malformation curve at dose 0?",
        answer="The same two cutpoints must serve every dose",
        choices={
            "The prior on the slope holds the curve back": (
                "N(0, 10) is all but flat over the slopes that these data allow. Maximum likelihood misses as badly."
            ),
            "The same two cutpoints must serve every dose": (
                "High doses need a wide gap between $t_1$ and $t_2$ to hold all the malformations. At dose 0 the "
                "bell's tail then puts more in that gap than beyond it."
            ),
            "The sampler has not yet reached the posterior's peak": (
                "The fault is in the model. Its exact posterior has the same misfit."
            ),
        },
    ),
    Question(
        "passing_the_test",
        "The two-stage model has $p = 0.066$. What may you conclude?",
        answer="The evidence against it is weak",
        choices={
            "It is the process that made these data": "Many different curves would pass too. Lesson 11 shows some.",
            "It has a 6.6% chance of being right": (
                "A p-value is a probability of data, given the model, not the reverse."
            ),
            "The evidence against it is weak": (
                "A check can reject a model, but never prove one. This pass is narrow, and we chose the model after "
                "looking at the table, which flatters it. On the other side, litters tend to inflate G²."
            ),
        },
    ),
    Question(
        "reversed_stages",
        "**Predict.** Read the levels from the other end. Stage 1: is the fetus normal? Stage 2: if not, is it "
        "malformed rather than dead? What happens to the fit?",
        answer="It is a new model, with its own G²",
        choices={
            "The slopes change sign, and G² stays the same": (
                "That is true of the ordered probit. Here the stages ask different questions."
            ),
            "It is a new model, with its own G²": (
                "It puts straight lines through two different logits, and those need not be straight."
            ),
            "The two slopes swap places, and G² stays the same": (
                '"Malformed, among the living" is not one of the new stages, so its slope appears nowhere.'
            ),
        },
    ),
    Question(
        "which_to_report",
        "Your client likes the answer 16, and points out that both analyses are computed correctly. What do you say?",
        answer=(
            "Both are computed correctly, but only one describes the mice. You need no curve to see it: 15 of 297 "
            "untreated fetuses were non-live, where a risk of 1% would give about 3. Even if littermates correlate "
            "at 0.2, that happens about once in 200 experiments. Offer a question that the data can answer: how "
            "much risk does the solvent *add*?"
        ),
    ),
]
