"""The second homework's key and rubric. Its analysis is not random, so the tolerances allow only for rounding."""

from typing import Any

import numpy as np

from .. import Fit, compare, fit, risk_difference
from ..arrays import Floats
from .forms import Choice, Numbers, Prose, written
from .rubric import Answers, Homework, Item, Target, by_hand, near, one_of
from .trial import PAIN_LEVELS, count_table, cut_log_odds_ratios, trial_for

CUTS = PAIN_LEVELS[:-1]  # each cut is named by the level just below it
RATIO_TOLERANCE = 0.01  # two decimals will do, and Wald and profile limits both pass
STATISTIC_TOLERANCE = 0.06  # one decimal
P_TOLERANCE = 0.006  # two decimals
RISK_TOLERANCE = 0.001  # three decimals, which is enough to tell the two models apart

ITEMS = [
    Item("counts", 1, Numbers((2, 4), PAIN_LEVELS), "Put placebo first, and the levels in their order from none."),
    Item("cut_ratios", 2, Numbers((3,)), "Divide the odds of pain above the cut on the drug by those on placebo."),
    Item("odds_ratio", 2, Numbers(), "Give exp(beta) from a logit fit whose levels run from none to severe."),
    Item("odds_ratio_interval", 1, Numbers((2,)), "Give 95% limits for exp(beta), the lower first."),
    Item("statistic", 2, Numbers(), "The statistic is twice the gain in log-likelihood from a slope for each cut."),
    Item("p_value", 1, Numbers(), "Three slopes in place of one is 2 df, and the p-value is the upper tail."),
    Item("verdict", 3, Choice(["keep", "reject"]), "Weigh the spread of the cuts' odds ratios, and the test."),
    Item("reason", 2, Prose(max_words=80)),
    Item("risk_differences", 2, Numbers((3,)), "Give drug minus placebo, as proportions, from the model you chose."),
    Item("advice", 3, Prose(max_words=150)),
]


class _Analysis:
    """The right analysis of one student's trial."""

    def __init__(self, student_id: str) -> None:
        self.trial = trial_for(student_id)
        self.counts = count_table(self.trial.patients)
        self.cut_ratios = np.exp(cut_log_odds_ratios(self.counts)[0])
        common = fit("pain ~ treat", self.trial.patients, levels=PAIN_LEVELS)
        by_cut = fit("pain ~ treat", self.trial.patients, levels=PAIN_LEVELS, nonparallel=["treat"])
        self.odds_ratio = np.exp(common.coef["treat"])
        self.interval = np.exp(common.confint().loc["treat", ["lower", "upper"]].to_numpy())
        self.test = compare(common, by_cut)
        self.verdict = "keep" if self.trial.proportional else "reject"
        self.risk_differences = {"keep": _risk_differences(common), "reject": _risk_differences(by_cut)}


def _risk_differences(model: Fit) -> Floats:
    return risk_difference(model, "treat", 0, 1, kind="at_least")["estimate"].to_numpy()[1:]  # all have at least none


def key_for(student_id: str) -> dict[str, Any]:
    """The true values and the right answers."""
    right = _Analysis(student_id)
    row: dict[str, Any] = {"true_pattern": right.trial.pattern}
    row |= _by_cut("true_ratio", np.exp(right.trial.slopes))
    for arm, counts in zip(["placebo", "drug"], right.counts, strict=True):
        row |= {f"{arm}_{level}": count for level, count in zip(PAIN_LEVELS, counts, strict=True)}
    row |= _by_cut("ratio", right.cut_ratios)
    row["odds_ratio"] = right.odds_ratio
    row["odds_ratio_lower"], row["odds_ratio_upper"] = right.interval
    row |= {"statistic": right.test.statistic, "p_value": right.test.p_value, "verdict": right.verdict}
    return row | _by_cut("risk_difference", right.risk_differences[right.verdict])


def _by_cut(name: str, values: Floats) -> dict[str, float]:
    return {f"{name}_above_{level}": value for level, value in zip(CUTS, values, strict=True)}


def targets(student_id: str, answers: Answers) -> dict[str, Target]:
    right = _Analysis(student_id)
    # A wrong verdict costs its own points only: the risks are marked by the model that the student chose.
    risk_differences = right.risk_differences[answers["verdict"] or right.verdict]
    return {
        "counts": _rounded(right.counts, 0),
        "cut_ratios": _rounded(right.cut_ratios, RATIO_TOLERANCE),
        "odds_ratio": _rounded(right.odds_ratio, RATIO_TOLERANCE),
        "odds_ratio_interval": _rounded(right.interval, RATIO_TOLERANCE),
        "statistic": _rounded(right.test.statistic, STATISTIC_TOLERANCE),
        "p_value": _rounded(right.test.p_value, P_TOLERANCE),
        "verdict": one_of(right.verdict),
        "reason": by_hand(f"ratios {written(right.cut_ratios.round(2))}; p = {right.test.p_value:.2g}"),
        "risk_differences": _rounded(risk_differences, RISK_TOLERANCE),
        "advice": by_hand(f"{right.trial.pattern}; risk differences {written(risk_differences.round(2))}"),
    }


def _rounded(value: Any, tolerance: float) -> Target:
    return near(value, tolerance, written(value))


HOMEWORK = Homework(
    number=2,
    notebook="homework_2.ipynb",
    title="Homework 2: one odds ratio, or three?",
    items=ITEMS,
    working={"figure": 1},
    key_for=key_for,
    targets=targets,
)
