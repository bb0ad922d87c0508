"""Lesson 0: why not just average the scores?"""

import numpy as np
from numpy.random import Generator
from scipy import stats

from ...arrays import Floats, Ints
from ..comparing import expect
from ..exercise import Answer, Exercise, Question


def mean_score(counts: Ints, codes: Ints) -> float:
    return float((counts * codes).sum() / counts.sum())


def judge_mean_score(answer: Answer, rng: Generator) -> None:
    for counts, codes in map(np.array, [([5, 1, 2], [0, 1, 4]), ([2, 0, 9, 4, 1], [-1, 2, 3, 5, 6])]):
        ranks = np.arange(len(codes))
        slips = {
            "That is the total score. Divide it by the number of patients.": counts @ codes,
            "You divided by the number of levels. Divide by the number of patients.": counts @ codes / len(codes),
            "That is the mean of the codes. Weight each code by its count.": codes.mean(),
            "You scored the levels 0, 1, 2. Use the `codes` that are passed in.": counts @ ranks / counts.sum(),
        }
        expect(answer(counts, codes), mean_score(counts, codes), f"counts {counts} and codes {codes}", slips)


def difference_range(first: Ints, second: Ints) -> tuple[float, float]:
    first_above = 1 - np.cumsum(first)[:-1] / first.sum()
    second_above = 1 - np.cumsum(second)[:-1] / second.sum()
    differences = first_above - second_above  # one for each coding that jumps from 0 to 1 in a single step
    return differences.min(), differences.max()


def judge_difference_range(answer: Answer, rng: Generator) -> None:
    groups = [
        ([10, 25, 15], [40, 24, 16]),
        ([30, 2, 3, 15], [4, 14, 16, 6]),
        ([278, 278, 973, 3196, 9172], [180, 60, 48, 120, 793]),
    ]
    for first, second in map(np.array, groups):
        low, high = difference_range(first, second)
        by_level = first / first.sum() - second / second.sum()
        by_count = (first - second)[::-1].cumsum()[:-1]
        slips = {
            "Return the smallest first.": (high, low),
            "The sign is reversed. A mean rises with the proportion *above* a level, and we want first minus second.": (
                -high,
                -low,
            ),
            "You allowed codes that are all equal, which give a difference of 0. They must run from 0 to 1.": (
                min(low, 0),
                max(high, 0),
            ),
            "You compared one level at a time. If a level has code 1, so has every level above it.": (
                by_level.min(),
                by_level.max(),
            ),
            "The groups differ in size. Divide each group's counts by its own total.": (by_count.min(), by_count.max()),
        }
        expect(answer(first, second), (low, high), f"counts {first.tolist()} and {second.tolist()}", slips)


def level_probabilities(mean: float, t1: float, t2: float) -> Floats:
    below_t1 = stats.norm.cdf(t1 - mean)
    below_t2 = stats.norm.cdf(t2 - mean)
    return np.array([below_t1, below_t2 - below_t1, 1 - below_t2])


def judge_level_probabilities(answer: Answer, rng: Generator) -> None:
    for mean, t1, t2 in [(0.7, -0.4, 1.1), (-2.0, -1.5, 0.25)]:
        right = level_probabilities(mean, t1, t2)
        slips = {
            "The mean is not used. Measure each cutpoint from it: `t1 - mean`.": level_probabilities(0, t1, t2),
            "The mean has the wrong sign: subtract it from each cutpoint.": level_probabilities(-mean, t1, t2),
            "The subtraction is backwards: the area below a cutpoint is Φ(t − mean).": [
                1 - right[0],
                -right[1],
                1 - right[2],
            ],
            "Your middle value is all the area below t2. Take away the area below t1.": [
                right[0],
                1 - right[2],
                right[2],
            ],
            "These are running totals. Each level gets only the area between its own cutpoints.": right.cumsum(),
            "The order is reversed. Level 0, the area below t1, comes first.": right[::-1],
        }
        expect(answer(mean, t1, t2), right, f"mean {mean}, t1 = {t1} and t2 = {t2}", slips)


def standardise(intercept: float, slope: float, sd: float, t1: float, t2: float) -> tuple[float, float, float]:
    return slope / sd, (t1 - intercept) / sd, (t2 - intercept) / sd


def judge_standardise(answer: Answer, rng: Generator) -> None:
    for intercept, slope, sd, t1, t2 in [(50.0, 6.0, 10.0, 45.0, 70.0), (-1.0, -3.0, 0.4, -2.0, 0.5)]:
        right = standardise(intercept, slope, sd, t1, t2)
        slips = {
            "The cutpoints are right, but the slope is in the units of z too. Divide it by `sd`.": (slope, *right[1:]),
            "The cutpoints must shift too: subtract the intercept first.": standardise(0, slope, sd, t1, t2),
            "Subtract the intercept from the cutpoints; you added it.": standardise(-intercept, slope, sd, t1, t2),
            "Divide by the standard deviation, not the variance.": standardise(intercept, slope, sd**2, t1, t2),
            "A shift leaves the slope alone: only divide it by `sd`.": ((slope - intercept) / sd, *right[1:]),
        }
        given = f"intercept {intercept}, slope {slope}, sd {sd} and cutpoints {t1} and {t2}"
        expect(answer(intercept, slope, sd, t1, t2), right, given, slips)


TASKS = [
    Exercise(
        "mean_score",
        judge_mean_score,
        mean_score,
        hints=("`counts * codes` is the total score at each level.", "Add those up, and divide by `counts.sum()`."),
        praise="Now see what the choice of codes does to it.",
    ),
    Exercise(
        "difference_range",
        judge_difference_range,
        difference_range,
        hints=(
            "With codes 0, $c$, 1, the difference in means is a straight line in $c$. Where is a line most extreme?",
            "The same holds for each middle code. So try only codes such as 0, 0, 1, 1, which jump once from 0 to 1.",
            "Under such codes, a group's mean is the proportion of it above the jump. `np.cumsum` will help.",
        ),
        praise="Endless codings came down to one for each place where the scale can be split in two.",
    ),
    Exercise(
        "level_probabilities",
        judge_level_probabilities,
        level_probabilities,
        hints=(
            "The area to the left of `t1` is `stats.norm.cdf(t1 - mean)`. Find the area to the left of `t2` likewise.",
            "The middle level gets the difference of those two areas, and the top level gets what is left of 1.",
        ),
        praise="Most models in this workbook are variations on these three lines.",
    ),
    Exercise(
        "standardise",
        judge_standardise,
        standardise,
        hints=(
            "Relabel the axis: the new z is (z − intercept) / sd. What is its mean at x?",
            "The cutpoints are points on the same axis, so they get the same treatment as z.",
        ),
        praise="Five numbers went in and three came out. The data can tell you only those three.",
    ),
    Question(
        "which_is_ordinal",
        "Which of these outcomes is ordinal?",
        answer="Tumour stage: I, II, III or IV",
        choices={
            "Blood group: A, B, AB or O": "These are categories with no order. Such an outcome is called *nominal*.",
            "Tumour stage: I, II, III or IV": "Stage III is worse than stage II, but nobody can say by how much.",
            "Nights spent in hospital: 0, 1, 2, 3": "Nights are ordered, but they have a unit too: four are twice two.",
        },
    ),
    Question(
        "recoding",
        "**Predict.** Severe pain is far worse than mild, so a colleague scores "
        "the levels 0, 1, 5. What can that change?",
        answer="Which drug has the lower mean",
        choices={
            "Nothing, since the order of the levels is the same": "The order is the same, but a mean uses distances.",
            "Both means, but not which is lower": "That holds if all the gaps are stretched alike. Here only one is.",
            "Which drug has the lower mean": "Drug A has more severe cases, and they now count for more.",
        },
    ),
    Question(
        "middle_level",
        "With the cutpoints held still, the mean of $z$ rises from far below $t_1$ to far above $t_2$. "
        "What happens to the probability of the middle level?",
        answer="It rises, then falls",
        choices={
            "It rises all the way": "Only the top level does that. Slide the mean past $t_2$ and watch.",
            "It stays the same, since the cutpoints are the same distance apart": (
                "The width is fixed, but the height of the curve over it is not."
            ),
            "It rises, then falls": "It peaks with the mean midway between the cutpoints. This matters in lesson 6.",
        },
    ),
    Question(
        "which_drug",
        "Drug C is not on the market. A doctor asks which is better, A or B. What do you say?",
        answer=(
            "Neither is simply better, since their cumulative curves cross. Give both ends of the scale: on A, 55% "
            "have no pain, against 20% on B; but 30% have severe pain, against 10%. A patient to whom severe pain is "
            "more than 2.75 times as bad as mild should take B, and any other should take A. Codes that state "
            "someone's values in this way are called *utilities*, and averaging those is sound. The mistake is to "
            "let 0, 1, 2 stand in for them unasked."
        ),
    ),
    Question(
        "one_shift",
        "Two drugs share the same cutpoints, and their bells differ only in the mean. Which pair could they be?",
        answer="Only a pair like drugs A and C",
        choices={
            "Only a pair like drugs A and C": (
                "Sliding the bell to the left adds area below *every* cutpoint, so a shift always gives stochastically "
                "ordered groups. To describe A and B, the bells must also differ in spread, as in the films below."
            ),
            "Only a pair like drugs A and B": (
                "A has more patients than B at both ends. Can you make both end bars grow by moving only the mean?"
            ),
            "Any pair, if the cutpoints are well chosen": (
                "Wherever the cutpoints are, a shift that raises one end bar lowers the other. A tops B at both ends."
            ),
        },
    ),
    Question(
        "films",
        "The mean rating favours B, and the latent mean favours A. So is film A the better film?",
        answer=(
            "We have no grounds to say so. At every split of the scale, viewers rate B at least as highly, give or "
            "take a hair. A's higher latent mean comes from admirers placed far past the five-star cutpoint, and "
            "nobody saw them there: a five is a five. They were put there by the assumption that the two bells have "
            "one shape, so that the film which reaches further to the left must reach further to the right too."
        ),
    ),
]
