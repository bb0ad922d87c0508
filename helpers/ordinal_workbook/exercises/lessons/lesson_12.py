"""Lesson 12: your own data."""

import numpy as np
import pandas as pd
from numpy.random import Generator

import ordinal_workbook as ow

from ...arrays import Floats
from ..comparing import expect, numbers
from ..exercise import Answer, Exercise, Mistake, Question


def ratio_for(odds_ratio: float, units: float) -> float:
    return odds_ratio**units


def judge_ratio_for(answer: Answer, rng: Generator) -> None:
    for ratio, units in [(1.03, 10), (0.8, 2.5)]:
        slips = {
            "Each unit multiplies the odds again, so raise the ratio to a power.": ratio * units,
            "You added the percentages. They compound, like interest.": 1 + (ratio - 1) * units,
            "That is the slope for so many units. Take its `np.exp`.": np.log(ratio) * units,
        }
        expect(answer(ratio, units), ratio_for(ratio, units), f"an odds ratio of {ratio} and {units} units", slips)


def at_least(probabilities: Floats, level: int) -> Floats:
    return probabilities[:, level:].sum(axis=1)


def judge_at_least(answer: Answer, rng: Generator) -> None:
    table = np.array([[0.5, 0.25, 0.15, 0.1], [0.05, 0.15, 0.35, 0.45], [0.2, 0.42, 0.3, 0.08]])
    for level in (2, 1, 0, 3):
        right = at_least(table, level)
        slips = {
            "That is the level alone. Add the levels above it.": table[:, level],
            "You left out the level itself. Start the slice at `level`.": at_least(table, level + 1),
            "That is this level or lower. Add up the other end.": table[:, : level + 1].sum(axis=1),
            "You added down the columns. Add along each row, with `axis=1`.": table[:, level:].sum(axis=0),
            "You added all the rows together. Keep a total for each, with `axis=1`.": right.sum(),
            "At level 0 everyone counts, but `level - 1` is then −1, which NumPy takes for the last column.": (
                1 - table.cumsum(axis=1)[:, level - 1]
            ),
        }
        expect(answer(table, level), right, f"three rows of four levels, and level {level}", slips)


def dose_slope(table: pd.DataFrame) -> float:
    fit = ow.fit("rash ~ dose", table, levels=["none", "mild", "severe"], weights="patients")
    return float(fit.coef["dose"])


def judge_slope(answer: Answer, rng: Generator) -> None:
    rashes = ["mild", "none", "severe", "none", "severe", "mild", "severe", "mild"]
    table = pd.DataFrame({"dose": [0, 0, 1, 1, 0, 1, 3, 3], "rash": rashes, "patients": [6, 22, 5, 13, 2, 11, 19, 9]})
    right, by_spelling = dose_slope(table), table.replace({"rash": {"none": "mild", "mild": "none"}})
    slips = {
        'Each row was counted once. Pass `weights="patients"`.': dose_slope(table.assign(patients=1)),
        "The levels are upside down. List the lowest first.": -right,
        "The levels are in alphabetical order. Put none before mild.": dose_slope(by_spelling),
        "That is the odds ratio. Return the slope itself, from `fit.coef`.": np.exp(right),
    }
    slope = answer(table)
    if isinstance(slope, ow.Fit):
        raise Mistake('That is the whole fit. Return only its slope, `fit.coef["dose"]`.')
    expect(numbers(slope, ()), right, "a table of eight rows", slips, tolerance=1e-4)


def difference_bounds(treated: Floats, control: Floats, level: int) -> tuple[float, float]:
    treated_least = np.mean(treated >= level)
    treated_most = treated_least + np.mean(np.isnan(treated))
    control_least = np.mean(control >= level)
    control_most = control_least + np.mean(np.isnan(control))
    return float(treated_least - control_most), float(treated_most - control_least)


def judge_bounds(answer: Answer, rng: Generator) -> None:
    treated = np.array([0, 2, np.nan, 1, 0, 3, np.nan, 0, np.nan, 2])
    control = np.array([1, 3, 2, np.nan, 0, 2, 2, 3])
    for level in (2, 1):
        right = difference_bounds(treated, control, level)
        both_low = np.mean(treated >= level) - np.mean(control >= level)
        both_high = np.mean(~(treated < level)) - np.mean(~(control < level))
        dropped = difference_bounds(treated[~np.isnan(treated)], control[~np.isnan(control)], level)
        slips = {
            "You gave the missing of both arms the same fate. Send them opposite ways.": (
                both_low,
                both_high,
            ),
            "You dropped the missing patients. They stay in each arm's total, on one side or the other.": dropped,
            "Count the level itself as well as those above it.": difference_bounds(treated, control, level + 1),
            "That is control minus treated. Subtract the other way.": difference_bounds(control, treated, level),
            "Return the smaller bound first.": right[::-1],
        }
        expect(answer(treated, control, level), right, f"arms of 10 and 8 patients, and level {level}", slips)
    complete = np.array([0.0, 1, 1, 2])
    expect(answer(complete, complete - 1, 1), (0.5, 0.5), "two arms with no score missing", {})


TASKS = [
    Exercise(
        "ratio_for",
        judge_ratio_for,
        ratio_for,
        hints=("Two units multiply the odds by the ratio twice.", "A power is written `**`."),
        praise="An odds ratio of 1.03 a year is 1.34 a decade. Report the unit that your reader thinks in.",
    ),
    Exercise(
        "at_least",
        judge_at_least,
        at_least,
        hints=("`probabilities[:, level:]` keeps that level's column and those after it.", "Sum with `axis=1`."),
        praise="A reader often wants this number more than any coefficient.",
    ),
    Exercise(
        "dose_slope",
        judge_slope,
        dose_slope,
        hints=(
            'Start from `ow.fit("rash ~ dose", table, ...)`. It must be told the order of the words, and the counts.',
            'The two arguments are `levels` and `weights`. The slope is `fit.coef["dose"]`.',
        ),
        praise="Change the names, and that line fits your own table.",
    ),
    Exercise(
        "difference_bounds",
        judge_bounds,
        difference_bounds,
        hints=(
            "Take one arm first. What are the least and the most that its proportion could be?",
            "A difference is smallest when its first term is least and its second is most.",
            "`np.isnan(scores)` finds the missing. `scores >= level` is False for them.",
        ),
        praise="These bounds assume nothing about why a score is missing. Any narrower answer does.",
    ),
    Question(
        "harmful_end",
        "Lesions are graded none, mild or severe. At the top dose nearly all are severe. Its risk of *mild* is:",
        answer="Low, though the dose is at its most harmful",
        choices={
            "High, since the risk of every harmful grade rises with the dose": (
                "The grades' probabilities add up to 1. As *severe* takes over, *mild* must fall."
            ),
            "Low, though the dose is at its most harmful": (
                "The harm has moved past that grade. So a limit belongs on *mild or worse*, and the form must know "
                "which end is worse."
            ),
            "The same as at dose 0": "It may be by chance. It rises at first, and then falls as *severe* takes over.",
        },
    ),
    Question(
        "dont_know",
        "A survey codes answers from 1 (disagree) to 5 (agree), with 9 for *don't know*. What do you do with the 9s?",
        answer="Leave them out, and say how many there were",
        choices={
            "Keep them, since the form puts numbers in order": "It would rank *don't know* as stronger than *agree*.",
            "Merge them with the 5s": "That counts people with no opinion as agreeing.",
            "Leave them out, and say how many there were": (
                "They have no place on the scale. Tick 9 under *Leave out*. The result then describes only the people "
                "who had an opinion."
            ),
        },
    ),
    Question(
        "small_study",
        "With 25 patients, the proportional-odds check gives $p = 0.4$. What have you learned?",
        answer="Little: so few patients could hide a real difference",
        choices={
            "The slopes are the same at every cut": "No difference was found. That does not mean that there is none.",
            "Little: so few patients could hide a real difference": (
                "Keep the simple model, since the data cannot support more, but do not claim to have proved it. With "
                "25,000 patients the trouble is the reverse: a difference too small to matter gives a tiny p-value."
            ),
            "There is a 40% chance that the model is right": (
                "The p-value is the chance of slopes at least this far apart *if* the model is right."
            ),
        },
    ),
]
