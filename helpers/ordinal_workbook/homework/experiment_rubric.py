"""The first homework's key and rubric. docs/marking.md states the tolerances, and how often a right run meets them."""

import warnings
from typing import Any

import numpy as np
from scipy.special import betaincinv

from .. import fit, goodness_of_fit, safe_dose, sample, stack_counts
from ..arrays import Floats
from ..course import MOUSE_LEVELS
from ..models.priors import PRIOR_VARIANCE
from ..samplers.diagnostics import MAX_R_HAT, MIN_ESS
from .experiment import DOSE_GROUPS, FETUSES_A_DOSE, Truth, cumulative_risks, experiment_for
from .forms import Choice, Numbers, Prose, written
from .rubric import Answers, Homework, Item, Target, between, by_hand, near, one_of

LIMITS = {"Nonlive": 0.05, "Malformation": 0.15}
TAILS = np.array([0.025, 0.975])
KEY_DRAWS = 5000  # from each of four chains, so that the key's own error is a sixth of a student's

# At the least ESS allowed, a mean's Monte Carlo error is 0.05 sd, and an sd's is 3.5% of itself.
MEAN_TOLERANCE = 0.25  # in posterior standard deviations
SD_TOLERANCE = 0.2  # as a proportion
GRID_TOLERANCE = 0.005  # of the highest dose: a grid of 200 steps, or a dose rounded to two figures
COUNT_TOLERANCE = 1.0  # an expected count may be rounded to whole fetuses
# Tails are judged by what this many independent draws could give, leaving out this chance at each end.
# It is fewer than MIN_ESS, since a slow chain visits its tails less often than the bulk ESS suggests.
TAIL_DRAWS = 250
TAIL_CHANCE = 0.0001

PARAMETERS = Numbers((3,), Truth._fields)
BY_LEVEL = Numbers((3,), MOUSE_LEVELS)
ITEMS = [
    Item("level_counts", 1, BY_LEVEL, "Count the fetuses with y = 0, 1 and 2, where 0 is non-live."),
    Item("mean_doses", 1, BY_LEVEL, "Each element of x must be the dose of the fetus at the same place in y."),
    Item("means", 1, PARAMETERS, "Discard the warm-up, keep the dose in its own units, and give beta, t1, t2."),
    Item("sds", 1, PARAMETERS, "Give the draws' standard deviations: not variances, nor Monte Carlo errors."),
    Item("r_hats", 1, PARAMETERS, "Discard a longer warm-up, or run the chains for longer."),
    Item("effective_sizes", 1, PARAMETERS, "Run the chains for longer, or add lesson 7's moves."),
    Item("dose_estimate", 1, Numbers(), "Take the first dose at which either mean risk reaches its limit."),
    Item("binding_limit", 1, Choice(list(LIMITS)), "The malformation risk is that of exactly the middle level."),
    Item("dose_interval", 1, Numbers((2,)), "Take the 2.5% and 97.5% quantiles of the draws' doses, with 0 for none."),
    Item("no_dose", 1, Numbers(), "Give the proportion of draws, from 0 to 1, in which dose 0 breaks a limit."),
    Item("expected_counts", 2, Numbers((DOSE_GROUPS, 3), MOUSE_LEVELS), "Multiply each level's mean risk by 60."),
    Item("fit_comment", 2, Prose(max_words=80)),
    Item("advice", 3, Prose(max_words=150)),
]


class _Analysis:
    """The right analysis of one student's table."""

    def __init__(self, student_id: str) -> None:
        self.truth, table = experiment_for(student_id)
        self.doses = table["dose"].to_numpy()
        self.counts = table[MOUSE_LEVELS].to_numpy()
        rows = stack_counts(table, MOUSE_LEVELS)
        model: dict[str, Any] = {"formula": "outcome ~ dose", "data": rows, "weights": "count", "link": "probit"}
        self.posterior = sample(**model, prior_variance=PRIOR_VARIANCE, draws=KEY_DRAWS, seed=0)
        # The model is true. Some of its cells are small, and one table in twenty fails the test of fit by chance.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            decision = safe_dose(self.posterior, LIMITS)
            self.g_squared = goodness_of_fit(fit(**model)).deviance
        self.binding_limit = decision.binding
        self.dose = decision.dose
        self.by_draw = decision.by_draw
        self.interval = np.quantile(self.by_draw, TAILS)
        self.no_dose = float(np.mean(self.by_draw == 0))
        self.means = self.posterior.draws.mean(axis=(0, 1))
        self.sds = self.posterior.draws.std(axis=(0, 1))
        self.expected = FETUSES_A_DOSE * self.posterior.predict({"dose": self.doses}).to_numpy()

    def limits_broken_at(self, dose: float) -> list[str]:
        risks = self.posterior.predict({"dose": [dose]}).iloc[0]
        return [level for level, limit in LIMITS.items() if risks[level] >= limit]

    def true_dose(self) -> float:
        grid = np.linspace(0, self.doses[-1], 10_001)
        risks = np.diff(cumulative_risks(self.truth, grid), prepend=0)
        return grid[np.argmin((risks < list(LIMITS.values())).all(axis=1))]


def key_for(student_id: str) -> dict[str, Any]:
    """The true values and the right answers. `dose` is None where no dose qualifies."""
    right = _Analysis(student_id)
    row: dict[str, Any] = {}
    for name, true, mean, sd in zip(Truth._fields, right.truth, right.means, right.sds, strict=True):
        row |= {f"true_{name}": true, f"mean_{name}": mean, f"sd_{name}": sd}
    row["true_dose"] = right.true_dose()
    row["dose"] = right.dose
    row["dose_lower"], row["dose_upper"] = right.interval
    row["g_squared"] = right.g_squared
    row["binding_limit"] = right.binding_limit
    row["no_dose"] = right.no_dose
    for group, counts in enumerate(right.expected, start=1):
        row |= {f"expected_{level.lower()}_{group}": count for level, count in zip(MOUSE_LEVELS, counts, strict=True)}
    return row


def targets(student_id: str, answers: Answers) -> dict[str, Target]:
    right = _Analysis(student_id)
    level_counts = right.counts.sum(axis=0)
    mean_doses = right.doses @ right.counts / level_counts
    grid_step = GRID_TOLERANCE * right.doses[-1]
    dose = right.dose or 0
    dose_tolerance = MEAN_TOLERANCE * right.by_draw.std() + grid_step
    return {
        "level_counts": near(level_counts, 0, written(level_counts)),
        "mean_doses": near(mean_doses, 0.01 * mean_doses),
        "means": near(right.means, MEAN_TOLERANCE * right.sds),
        "sds": near(right.sds, SD_TOLERANCE * right.sds),
        "r_hats": between(0.99, MAX_R_HAT, f"each under {MAX_R_HAT}"),
        "effective_sizes": between(MIN_ESS, np.inf, f"each over {MIN_ESS}"),
        "dose_estimate": between(max(dose - dose_tolerance, 0), dose + dose_tolerance),
        # Where the two limits are reached at nearly the same dose, a right run may find either first.
        "binding_limit": one_of(*right.limits_broken_at(dose + dose_tolerance)),
        "dose_interval": _interval_target(right.by_draw, grid_step),
        "no_dose": _proportion_target(right.no_dose),
        "expected_counts": near(
            right.expected, COUNT_TOLERANCE, f"each within 1 of {written(right.expected.round(1))}"
        ),
        "fit_comment": by_hand(f"G² = {right.g_squared:.1f} on 7 df"),
        "advice": by_hand(f"dose {dose:.3g}, 95% interval {right.interval[0]:.3g} to {right.interval[1]:.3g}"),
    }


def _interval_target(by_draw: Floats, grid_step: float) -> Target:
    """The posterior probability below a sample's quantile has a beta distribution, whatever the posterior's shape."""
    ranks = TAILS * (TAIL_DRAWS + 1)
    low, high = (
        np.quantile(by_draw, betaincinv(ranks, TAIL_DRAWS + 1 - ranks, chance))
        for chance in (TAIL_CHANCE, 1 - TAIL_CHANCE)
    )
    return between(np.maximum(low - grid_step, 0), high + grid_step)


def _proportion_target(proportion: float) -> Target:
    """Four binomial errors, and a hundredth for rounding and for the rare draw where the proportion is near 0."""
    tolerance = 4 * np.sqrt(proportion * (1 - proportion) / TAIL_DRAWS) + 0.01
    return between(max(proportion - tolerance, 0), min(proportion + tolerance, 1))


HOMEWORK = Homework(
    number=1,
    notebook="homework.ipynb",
    title="Homework 1: your own experiment",
    items=ITEMS,
    working={"own_sampler": 1, "traces": 1, "risk_curves": 1},
    key_for=key_for,
    targets=targets,
)
