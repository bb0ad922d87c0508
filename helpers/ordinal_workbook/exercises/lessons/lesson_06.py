"""Lesson 6: the safe dose."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from ...arrays import Bools, Floats
from ..comparing import expect, numbers, parts
from ..exercise import Answer, Exercise, Question, Workload

# For timing an answer: as many draws of beta, t1 and t2 as the lesson keeps.
_DRAWS = np.full((4400, 3), [-0.005, -2.4, -1.7]).T


def risks(dose: float, beta: Floats, t1: Floats, t2: Floats) -> tuple[Floats, Floats]:
    nonlive = stats.norm.cdf(t1 - beta * dose)
    malformed = stats.norm.cdf(t2 - beta * dose) - nonlive
    return nonlive, malformed


def judge_risks(answer: Answer, rng: Generator) -> None:
    beta, t1, t2 = np.array([[-0.004, -0.006, 0.002], [-2.2, -2.6, -2.3], [-1.5, -1.9, -1.4]])
    for dose in (200.0, 0.0):
        nonlive, malformed = risks(dose, beta, t1, t2)
        slips = {
            "Your malformation risk includes the non-live. Subtract the area below t1.": (nonlive, nonlive + malformed),
            "The slope has the wrong sign: the area below a cutpoint is Φ(t − βx).": risks(-dose, beta, t1, t2),
            "You took the size of the slope and dropped its sign. A draw of beta may be of either sign.": (
                risks(dose, -np.abs(beta), t1, t2)
            ),
            "The dose is not used. The mean of z is `beta * dose`.": risks(0, beta, t1, t2),
            "The two are swapped. Return the non-live risk first.": (malformed, nonlive),
            "Return a risk for each draw, not their mean.": (nonlive.mean(), malformed.mean()),
        }
        seen = [numbers(part) for part in parts(answer(dose, beta, t1, t2), "nonlive, malformed")]
        expect(seen, (nonlive, malformed), f"three draws and dose {dose:g}", slips)


def largest_dose(doses: Floats, ok: Bools) -> float:
    largest = np.nan
    for dose, passes in zip(doses, ok, strict=True):
        if not passes:
            break
        largest = dose
    return largest


def judge_largest_dose(answer: Answer, rng: Generator) -> None:
    doses = np.array([0.0, 10, 20, 40, 80, 160])
    cases: dict[str, dict[str, float]] = {
        "111000": {
            "That is the first dose that fails. Return the one before it.": 40,
            "Return the dose, not its position.": 2,
        },
        "110011": {"That dose lies beyond one that fails. Stop at the first failure.": 160},
        "111111": {"When every dose passes, return the highest. `np.argmin` gives 0 if it finds no False.": np.nan},
        "000110": {
            "When dose 0 fails there is no safe dose, so return `np.nan`. Index −1 wraps round to the end.": 160,
            "When dose 0 fails there is no safe dose, so return `np.nan`, not 0.": 0,
        },
    }
    for pattern, slips in cases.items():
        ok = np.array([mark == "1" for mark in pattern])
        expect(answer(doses, ok), largest_dose(doses, ok), f"doses {doses.tolist()} and ok = {ok.tolist()}", slips)


def crossing_dose(beta: Floats, t1: Floats, limit: float) -> Floats:
    room = stats.norm.ppf(limit) - t1  # how far the mean of z may fall
    dose = np.full(len(beta), np.inf)
    dose[beta < 0] = room[beta < 0] / -beta[beta < 0]
    dose[room <= 0] = np.nan
    return dose


def judge_crossing_dose(answer: Answer, rng: Generator) -> None:
    beta, t1 = np.array([-0.005, -0.004, -0.02]), np.array([-2.5, -2.4, -3.0])
    for limit in (0.01, 0.05):
        right = crossing_dose(beta, t1, limit)
        slips = {
            "The sign is wrong. Solve t1 − β × dose = Φ⁻¹(limit).": -right,
            "The limit is a probability. Take it to the latent scale with `stats.norm.ppf`.": (t1 - limit) / beta,
            "Your function always uses 1%. Use the `limit` argument.": crossing_dose(beta, t1, 0.01),
        }
        expect(answer(beta, t1, limit), right, f"three draws and a limit of {limit}", slips, tolerance=1e-4)
    edges = {
        "a draw whose risk is over the limit at dose 0 and rises from there": (-0.005, -2.0),
        "a draw whose risk is under the limit at dose 0 and falls from there": (0.003, -2.6),
        "a draw whose risk is over the limit at dose 0 and falls from there": (0.003, -2.0),
    }
    for given, (slope, cutpoint) in edges.items():
        draw = np.array([slope]), np.array([cutpoint]), 0.01
        expect(answer(*draw), crossing_dose(*draw), given)


def chance_both_hold(nonlive: Floats, malformed: Floats) -> float:
    return float(np.mean((nonlive < 0.01) & (malformed < 0.05)))


def judge_chance_both_hold(answer: Answer, rng: Generator) -> None:
    nonlive = np.array([4, 6, 8, 9, 9, 9, 11, 12, 14, 7]) / 1000
    malformed = np.array([30, 35, 41, 44, 48, 52, 55, 58, 61, 39]) / 1000
    first, second = nonlive < 0.01, malformed < 0.05
    slips = {
        "You multiplied two probabilities, as if the risks were independent. Test both in each draw.": (
            first.mean() * second.mean()
        ),
        "That is the chance that the non-live limit holds, or that either does. Join both with `&`.": first.mean(),
        "That is the number of draws. Return their proportion.": (first & second).sum(),
        "You tested the mean risks. Test each draw, then take the proportion that pass.": 1,
    }
    expect(answer(nonlive, malformed), chance_both_hold(nonlive, malformed), "ten draws", slips)
    expect(answer(nonlive, malformed[::-1]), chance_both_hold(nonlive, malformed[::-1]), "ten other draws")


TASKS = [
    Exercise(
        "risks",
        judge_risks,
        risks,
        hints=(
            "`stats.norm.cdf` works on arrays, so you need no loop.",
            "The non-live risk is the area below $t_1$. Malformation is the area below $t_2$, less that.",
        ),
        praise="Any function of the draws is itself a set of posterior draws.",
        workload=Workload(lambda rng: (20.0, *_DRAWS), calls=2000),
    ),
    Exercise(
        "largest_dose",
        judge_largest_dose,
        largest_dose,
        hints=(
            "Walk up the doses, remembering the last one that passed.",
            "Start by remembering `np.nan`, and `break` at the first failure.",
        ),
        praise="It stops at the first failure, and it can say that there is no such dose.",
    ),
    Exercise(
        "crossing_dose",
        judge_crossing_dose,
        crossing_dose,
        hints=(
            "The risk is $\\Phi(t_1 - \\beta x)$. Set it equal to the limit, apply $\\Phi^{-1}$, and solve for $x$.",
            "Sketch the risk against the dose in four cases: starting above or below the limit, and rising or falling.",
            "Start from the formula. Then overwrite the special cases with masks, as in `dose[beta >= 0] = np.inf`. "
            "Their order matters.",
        ),
        praise="The formula alone would have given some draws a negative dose.",
    ),
    Exercise(
        "chance_both_hold",
        judge_chance_both_hold,
        chance_both_hold,
        hints=(
            "A posterior probability is a proportion of the draws.",
            "Join the two comparisons with `&`, then take the mean.",
        ),
        praise="The two risks rise and fall together, and counting draws allows for that.",
    ),
    Question(
        "tiny_slope",
        "The slope is only about $-0.005$. Does the dose hardly matter?",
        answer="It matters a great deal",
        choices={
            "It hardly matters": "The slope is for 1 mg/kg per day, and the doses run to 500.",
            "It matters a great deal": "Over 500 units, the mean of $z$ falls by 2.6 standard deviations.",
            "We cannot tell without an intercept": "The cutpoints do the intercept's job, and the slope needs neither.",
        },
    ),
    Question(
        "high_dose_safe",
        "Near dose 750 the model's malformation risk falls back under 5%. Why?",
        answer="Nearly all the fetuses are non-live",
        choices={
            "The solvent is harmless at high doses": "Look at what the non-live curve is doing there.",
            "The sampler has not converged": (
                "The exact posterior does the same. A middle level always rises and falls."
            ),
            "Nearly all the fetuses are non-live": (
                "So a safe dose must mean the *first* crossing, coming up from zero."
            ),
        },
    ),
    Question(
        "trust_the_dose",
        "The chains converged, and they match the exact posterior. What has that established?",
        answer="That the computation is right",
        choices={
            "That the dose is safe for mice": "Only if the model describes these mice. Nothing so far has tested that.",
            "That the computation is right": (
                "We know what the model implies. But every check so far took the model for granted."
            ),
            "That the model is right": "A sampler converges just as happily on the posterior of a wrong model.",
        },
    ),
]
