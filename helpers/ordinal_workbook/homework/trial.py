"""The second homework's data: a migraine trial for each student. About half break proportional odds.

A trial is simulated again until it shows plainly which kind it is, so that one judgement is right and can be marked.
"""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from ..arrays import Floats, Ints
from .ids import uniforms_for

PAIN_LEVELS = ["none", "mild", "moderate", "severe"]

# How far each cut's log odds ratio lies from their average, for each way in which a drug can act.
DEPARTURES = {
    "one odds ratio": np.zeros(3),
    "helps most at the severe end": np.array([0.65, 0.0, -0.65]),
    "helps most at the mild end": np.array([-0.65, 0.0, 0.65]),
}
MIN_CELL_COUNT = 8  # so that no cut separates, and the chi-squared distribution suits the test
# The test of proportional odds has 2 df, so these statistics are p-values of about 0.3 and 0.0005.
MAX_STATISTIC_IF_IT_HOLDS = 2.4
MIN_STATISTIC_IF_BROKEN = 15.0
# The largest of the cuts' odds ratios over the smallest: what the eye judges by.
MAX_SPREAD_IF_IT_HOLDS = 1.4
MIN_SPREAD_IF_BROKEN = 2.5


class Trial(NamedTuple):
    """The true log odds ratio at each cut, and the patients who were simulated from them."""

    pattern: str
    slopes: Floats
    patients: pd.DataFrame

    @property
    def proportional(self) -> bool:
        return not DEPARTURES[self.pattern].any()


def my_trial(student_id: str) -> pd.DataFrame:
    """The trial that belongs to this ID, with a row for each patient.

    `treat` is 1 for the drug and 0 for placebo. `pain` is "none", "mild", "moderate" or "severe".

    Args:
        student_id: your ID as it is on the class list. Case and surrounding space do not matter; leading zeros do.

    Example:
        trial = my_trial("ab1234")
    """
    return trial_for(student_id).patients


def trial_for(student_id: str) -> Trial:
    # Students and keys hold these trials, so no number in this file may change.
    kind, size, effect, severity = uniforms_for(student_id, 4, "trial:")
    holds, severe_end, mild_end = DEPARTURES
    if kind < 0.5:
        pattern = holds
    elif kind < 0.75:
        pattern = severe_end
    else:
        pattern = mild_end
    slopes = -(0.6 + 0.5 * effect) + DEPARTURES[pattern]
    cutpoints = np.array([-1.9, -0.5, 0.9]) + 0.4 * severity
    treat = np.arange(2 * (200 + int(100 * size))) % 2
    at_or_below = expit(cutpoints - np.outer(treat, slopes))
    for attempt in itertools.count():
        uniforms = uniforms_for(student_id, len(treat), f"trial {attempt}:")
        pain = (uniforms[:, None] > at_or_below).sum(axis=1)
        trial = Trial(pattern, slopes, pd.DataFrame({"treat": treat, "pain": np.array(PAIN_LEVELS)[pain]}))
        if _is_plain(count_table(trial.patients), trial.proportional):
            break
    return trial


def count_table(patients: pd.DataFrame) -> Ints:
    """The count at each level of pain, for placebo and then the drug."""
    return np.array([[np.sum(arm == level) for level in PAIN_LEVELS] for _, arm in patients.groupby("treat")["pain"]])


def cut_log_odds_ratios(counts: Ints) -> tuple[Floats, Floats]:
    """The drug's log odds ratio for pain above each cut, and their covariance."""
    at_or_below = counts.cumsum(axis=1)[:, :-1]
    sizes = counts.sum(axis=1, keepdims=True)
    above = sizes - at_or_below
    placebo, drug = np.log(above / at_or_below)
    # For cuts j <= k, an arm's two logits have the covariance n / (count above j * count at or below k).
    upper = np.triu((sizes / above).T @ (1 / at_or_below))
    return drug - placebo, upper + np.triu(upper, 1).T


def _is_plain(counts: Ints, proportional: bool) -> bool:
    """Whether Brant's test and the eye both give the true verdict. No fit is needed, so none can change a trial."""
    if counts.min() < MIN_CELL_COUNT:
        return False
    log_ratios, covariance = cut_log_odds_ratios(counts)
    contrasts = np.diff(np.eye(len(log_ratios)), axis=0)
    steps = contrasts @ log_ratios
    statistic = steps @ np.linalg.solve(contrasts @ covariance @ contrasts.T, steps)
    spread = np.exp(np.ptp(log_ratios))
    if proportional:
        return bool(statistic < MAX_STATISTIC_IF_IT_HOLDS and spread < MAX_SPREAD_IF_IT_HOLDS)
    return bool(statistic > MIN_STATISTIC_IF_BROKEN and spread > MIN_SPREAD_IF_BROKEN)
