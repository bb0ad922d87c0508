"""Lesson 5: the mouse data."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from ...arrays import Floats, Ints
from ..comparing import expect, numbers, parts
from ..exercise import Answer, Exercise, Mistake, Question

_DOSES = np.array([0, 2.5, 10, 40])
_COUNTS = np.array([[1, 0, 5], [2, 1, 3], [0, 4, 3], [6, 2, 0]])


def to_rows(doses: Floats, counts: Ints) -> tuple[Floats, Ints]:
    x, y = [], []
    for dose, row in zip(doses, counts, strict=True):
        for level, count in enumerate(row):
            x += [dose] * count
            y += [level] * count
    return np.array(x), np.array(y)


def judge_to_rows(answer: Answer, rng: Generator) -> None:
    x, y = (numbers(part) for part in parts(answer(_DOSES, _COUNTS), "x, y"))
    if x.shape == (_COUNTS.size,):
        raise Mistake("You made one row for each cell. Repeat each cell's row as many times as its count.")
    x, y = (numbers(column, (int(_COUNTS.sum()),)) for column in (x, y))
    if set(y) != {0, 1, 2}:
        raise Mistake(f"Expected y, the second array, to be coded 0, 1, 2, but it holds {np.unique(y).tolist()}.")
    if set(x) != set(_DOSES):
        raise Mistake(f"Expected x to hold the doses {_DOSES.tolist()}, but it holds {np.unique(x).tolist()}.")
    table = to_table(x, y.astype(int))
    if (table != _COUNTS).any() and (table.sum(axis=0) == _COUNTS.sum(axis=0)).all():
        raise Mistake("Each level has the right total, but x and y do not line up. Build both in the same order.")
    slips = {"The levels are reversed. The first column is level 0.": _COUNTS[:, ::-1]}
    expect(table, _COUNTS, "your rows counted back into a table", slips)
    x, y = parts(answer(_DOSES[:2], _COUNTS[:2]), "x, y")
    expect(to_table(x, y), _COUNTS[:2], "a table of two doses, counted back")


def to_table(x: Floats, y: Ints) -> Ints:
    return np.array([np.bincount(y[x == dose], minlength=3) for dose in np.unique(x)])


def judge_to_table(answer: Answer, rng: Generator) -> None:
    x, y = (column[(10 * np.arange(27) + 14) % 27] for column in to_rows(_DOSES, _COUNTS))
    first_seen = np.argsort(np.unique(x, return_index=True)[1])
    slips = {
        "The table is transposed. Give a row for each dose and a column for each level.": _COUNTS.T,
        "The doses are in the order in which they first appear. Sort them: `np.unique` does.": _COUNTS[first_seen],
        "No count is above 1. `table[rows, y] += 1` adds once to each cell; use a loop or `np.add.at`.": _COUNTS > 0,
    }
    result = answer(x, y)
    if isinstance(result, list) and len({np.size(row) for row in result}) > 1:
        raise Mistake("The rows differ in length. A level with no fetuses still needs its 0: try `minlength=3`.")
    expect(result, _COUNTS, "shuffled rows", slips)
    expect(answer(*to_rows(np.arange(5.0), np.eye(5, 3, dtype=int) + 1)), np.eye(5, 3) + 1, "five doses")


def shares(counts: Ints) -> Floats:
    return counts / counts.sum(axis=1, keepdims=True)


def buggy_shares(counts: Ints) -> Floats:
    return counts / counts.sum(axis=0, keepdims=True)


def judge_shares(answer: Answer, rng: Generator) -> None:
    slips = {
        "Each column adds up to 1. It is each row, one dose, that should.": buggy_shares(_COUNTS),
        "The whole table adds up to 1. Each row should.": _COUNTS / _COUNTS.sum(),
    }
    expect(answer(_COUNTS), shares(_COUNTS), f"counts {_COUNTS.tolist()}", slips)
    expect(answer(_COUNTS[1:]), shares(_COUNTS[1:]), f"counts {_COUNTS[1:].tolist()}")


def rough_fit(doses: Floats, below: Floats) -> tuple[float, float, float]:
    probits = stats.norm.ppf(below)
    slopes = np.polyfit(doses, probits, 1)[0]
    beta = -slopes.mean()
    t1, t2 = probits.mean(axis=0) + beta * doses.mean()
    return beta, t1, t2


def judge_rough_fit(answer: Answer, rng: Generator) -> None:
    """First on proportions that follow the model exactly, so that any sound method gives the truth back."""

    def fitted(below: Floats) -> Floats:
        return np.array([numbers(part, ()) for part in parts(answer(_DOSES, below), "beta, t1, t2")])

    beta, t1, t2 = -0.05, -1.4, -0.6
    slips = {
        "The lines rise with slope −β, so the slope of the model has the other sign.": (-beta, t1, t2),
        "Return them in the order `beta, t1, t2`.": (t1, t2, beta),
    }
    exact = stats.norm.cdf(np.array([t1, t2]) - beta * _DOSES[:, None])
    expect(fitted(exact), (beta, t1, t2), "proportions that follow the model exactly", slips, tolerance=1e-3)
    noisy = np.array([[0.10, 0.15], [0.08, 0.30], [0.25, 0.40], [0.50, 0.97]])
    slopes, intercepts = np.polyfit(_DOSES, stats.norm.ppf(noisy), 1)
    slips = {
        "Those intercepts belong to lines with their own slopes. With the slope shared, each line still passes "
        "through the mean of its points.": (-slopes.mean(), *intercepts)
    }
    given = "proportions off the lines (fit by least squares, with one slope for both)"
    expect(fitted(noisy), rough_fit(_DOSES, noisy), given, slips, tolerance=1e-3)


TASKS = [
    Exercise(
        "to_rows",
        judge_to_rows,
        to_rows,
        hints=(
            "Loop over the doses, and inside that over the three levels.",
            "For a cell with count 4, add `[dose] * 4` to one list and `[level] * 4` to another.",
        ),
        praise="Any order of rows will do, so long as x and y stay paired.",
    ),
    Exercise(
        "to_table",
        judge_to_table,
        to_table,
        hints=(
            "`np.unique(x)` gives the doses in order, and `y[x == dose]` the levels at one dose.",
            "`np.bincount(levels, minlength=3)` counts the 0s, 1s and 2s, even when there are none.",
        ),
        praise="It copes with shuffled rows and empty cells.",
    ),
    Exercise(
        "shares",
        judge_shares,
        shares,
        starter=buggy_shares,
        hints=("Which totals of the result should be 1?", "`sum(axis=0)` adds down the columns."),
        praise='The faulty version answered another question: "what proportion of the non-live had this dose?"',
    ),
    Exercise(
        "rough_fit",
        judge_rough_fit,
        rough_fit,
        hints=(
            "Apply `stats.norm.ppf` to both sides of the formula. What is left is a straight line in the dose.",
            "`np.polyfit(doses, column, 1)` gives a line's slope and intercept. Both columns have the same doses, so "
            "the best shared slope is the mean of their two.",
            "A least-squares line passes through the mean of its points. Use that to find each intercept.",
        ),
        praise="It is crude, since it weighs every point alike, but it tells you where the sampler should end up.",
    ),
    Question(
        "how_many_rows",
        "**Predict.** How many rows of $x$ and $y$ will the sampler need?",
        answer="1,435: one for each fetus",
        choices={
            "5: one for each dose": "Then each row would have three outcomes. The model gives each fetus its own $z$.",
            "15: one for each cell of the table": (
                "The sampler would take a cell of 281 and a cell of 0 as one fetus each."
            ),
            "1,435: one for each fetus": "Each fetus has its own latent response, so each needs its own row.",
        },
    ),
    Question(
        "alphabetical",
        "A shortcut: `pd.Categorical(levels).codes` numbers the levels for you. What would it do here?",
        answer="Give a wrong order, with no error",
        choices={
            "Give the right codes": "It cannot know what the words mean.",
            "Raise an error, since the levels are text": "If only it did. It sorts them by spelling.",
            "Give a wrong order, with no error": (
                "It sorts by spelling: Malformation, Nonlive, Normal. Death would count as milder than malformation. "
                "Always state the order yourself."
            ),
        },
    ),
    Question(
        "what_stands_out",
        "The goal is a non-live risk under 1%. Look at the enlarged panel. What should worry you?",
        answer=(
            "The non-live proportion is about 5% *at dose 0*, and its interval is nowhere near 1%. Fetuses die "
            "without any solvent. Keep this in mind when lesson 6 produces a dose."
        ),
    ),
]
