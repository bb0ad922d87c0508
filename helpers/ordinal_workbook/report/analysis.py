"""The one value that the form's controls edit. A choice that does not apply just now is kept, and is not in force."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..errors import DataError
from ..tables.levels import label_key
from .choices import EXAMPLES, Choices, Label, among, in_order
from .document import Report
from .names import plain
from .preparation import MAX_LEVELS, is_row_total
from .source import Source, from_example


@dataclass(frozen=True)
class Analysis:
    """A table, how to read it, and what to ask of it.

    Args:
        source: Where the table is, with its reading options.
        choices: The outcome, the model and the questions.
        layout: Each row holds one observation ("rows"), an outcome and its count ("counted"), or counts ("wide").
        confirmed: The levels whose place in the order the user has confirmed.

    Example:
        load_analysis("my_analyses/rash.json").choose(link="probit").report()
    """

    source: Source
    choices: Choices = field(default_factory=lambda: Choices(levels=[]))
    layout: Literal["rows", "counted", "wide"] = "rows"
    confirmed: Sequence[Label] = field(default_factory=list)

    def choose(self, **changes: Any) -> "Analysis":
        """A copy with some of its choices changed."""
        return replace(self, choices=replace(self.choices, **changes))

    def report(self) -> Report:
        """Read the table as it is now, and analyse it. A DataError says what is still to be chosen."""
        if not self.source.place:
            raise DataError("There is no table yet. Give one in part 1.")
        choices = self.in_force(self.source.read()[0].frame)
        if self.layout == "wide" and len(choices.levels) < 2:
            raise DataError("Tick the columns of counts in part 2: one for each level, and at least two.")
        if self.layout != "wide" and not choices.outcome:
            raise DataError("Choose the outcome in part 2.")
        if self.layout == "counted" and not choices.count:
            raise DataError("Choose the count column in part 2.")
        if (doubt := order_in_doubt(choices.kept_levels)) and not self.confirms(choices.kept_levels):
            raise DataError(f"{doubt} Then tick “This order is right”.")
        if not choices.harmful and (choices.dose or choices.family == "continuation"):
            raise DataError("Doses and stages depend on which end of the scale is harmful. Say which in part 2.")
        return Report(self.source, choices)

    def confirms(self, levels: Sequence[Label]) -> bool:
        return len(among(self.confirmed, levels)) == len(levels)

    def in_force(self, frame: pd.DataFrame) -> Choices:
        """The choices that apply to this table. A predictor that it lacks stays, to be refused and not forgotten."""
        choices = self._outcome_in_force(frame)
        predictors = [name for name in choices.predictors if name not in choices.outcome_columns]
        numeric = [name for name in predictors if name in frame.select_dtypes("number")]
        numbers = [name for name in numeric if name not in choices.groups]
        rows_are_clusters = choices.rows_are_clusters and self.layout == "wide"
        cluster = None if rows_are_clusters or choices.cluster in choices.outcome_columns else choices.cluster
        limits = {}
        for key, limit in choices.limits.items():
            for level in among([key], limitable(choices)):
                limits[level] = limit
        return replace(
            choices,
            predictors=predictors,
            groups=[name for name in choices.groups if name in numeric],
            logged=[name for name in choices.logged if name in numbers],
            nonparallel=[name for name in choices.nonparallel if name in predictors],
            scale=[name for name in choices.scale if name in predictors],
            rows_are_clusters=rows_are_clusters,
            cluster=cluster,
            dose=choices.dose if choices.dose in numbers else None,
            limits=limits,
        )

    def _outcome_in_force(self, frame: pd.DataFrame) -> Choices:
        wanted = self.choices
        count = None if self.layout == "rows" else wanted.count
        if self.layout == "wide":
            levels = among(wanted.levels, list(frame))
            if count in levels or is_row_total(frame, count, levels):
                count = None
            merged = among(wanted.merged, levels)
            return replace(wanted, outcome=None, count=count, levels=levels, left_out=[], merged=merged)
        outcome = wanted.outcome if wanted.outcome in frame else None
        count = None if count == outcome else count
        levels = _ordered(values_of(frame[outcome]), wanted.levels) if outcome else []
        left_out = among(wanted.left_out, levels)
        merged = among(wanted.merged, levels)
        return replace(wanted, outcome=outcome, count=count, levels=levels, left_out=left_out, merged=merged)


def example(name: str) -> Analysis:
    choices = EXAMPLES[name]
    return Analysis(from_example(name), choices, "rows" if choices.outcome else "wide", choices.levels)


def limitable(choices: Choices) -> list[Label]:
    """The levels that can be given a limit. The mildest level or worse is every level."""
    return choices.mildest_first[:0:-1] if choices.has_harmful_end else choices.final_levels


def order_in_doubt(levels: Sequence[Label]) -> str | None:
    if len(levels) > MAX_LEVELS:  # the report refuses so many
        return None
    if any(isinstance(level, str) for level in levels):
        return "Words have no order of their own. Arrange the levels in part 2, lowest first."
    gaps = np.diff(np.array(levels, dtype=float)).round(9)  # so that steps of 0.1 are equal
    if len(set(gaps)) > 1:
        return "The levels are unevenly spaced. If one is a code, such as 9 for “don't know”, leave it out in part 2."
    return None


def values_of(outcome: pd.Series) -> list[Any]:
    """In order of appearance, with "mild" and "Mild" as the commoner of them."""
    counts = outcome.value_counts(sort=False)
    # The commonest spelling comes last, and so replaces the others.
    commonest = {label_key(value): plain(value) for value in counts.sort_values(kind="stable").index}
    return list(dict.fromkeys(commonest[label_key(value)] for value in counts.index))


def _ordered(found: list[Any], order: Sequence[Label]) -> list[Any]:
    """Numbers take their own place, unless the user has put them out of order."""
    known = among(order, found)
    if not any(isinstance(value, str) for value in found):
        if known == sorted(known):
            return sorted(found)
        if known == sorted(known, reverse=True):
            return sorted(found, reverse=True)
    return in_order(sorted(found, key=_leading_number), order)


def _leading_number(label: Label) -> float:
    """The 2 of "2 = moderate". A label with none sorts last."""
    match = re.match(r"-?\d+", str(label))
    return int(match[0]) if match else np.inf
