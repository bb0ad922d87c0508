"""A formula and a table become a model frame: checked, coded observations."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import DataError, full_type_name, listed
from .columns import counts_in, has_groups, holds_text, refuse_numbers_as_text, tidied
from .design import Design
from .levels import Levels, code_outcome, label_key
from .names import Names

Columns = dict[Hashable, pd.Series]


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The usable rows. `x` and `x_scale` are shaped (predictor, observation), so that each predictor is contiguous."""

    formula: str
    outcome: Hashable
    levels: Levels
    y: Ints
    counts: Floats
    predictors: pd.DataFrame
    location: Design
    x: Floats
    scale: Design
    x_scale: Floats
    cluster: Hashable | None
    cluster_codes: Ints | None
    cluster_labels: Sequence[Any]
    notes: list[str]

    @property
    def groups(self) -> dict[Hashable, list[Any]]:
        """The predictors that enter the model as groups, and each one's groups."""
        return self.location.groups | self.scale.groups


def model_frame(
    formula: str,
    data: pd.DataFrame,
    levels: Iterable[Any] | None = None,
    weights: Hashable | None = None,
    scale: str | None = None,
    cluster: Hashable | None = None,
) -> ModelFrame:
    if not isinstance(data, pd.DataFrame):
        advice = "Call its to_pandas()" if hasattr(data, "to_pandas") else "read_table reads a file"
        raise DataError(f"The data must be a pandas DataFrame, not a {full_type_name(data)}. {advice}.")
    for option, value in (("weights", weights), ("cluster", cluster)):
        if not pd.api.types.is_hashable(value):
            raise DataError(f"`{option}` is the name of a column. Add the values to the data and pass that name.")
    if not isinstance(scale, str | None):
        raise DataError(f"`scale` is the right-hand side of a formula, such as 'group + age', not {scale!r}.")
    names = Names(data.columns)
    weights, cluster = (None if name is None else names.find(name) for name in (weights, cluster))
    outcome, right_side = _split(formula, names, reserved=[weights, cluster])
    location, spread = Design(right_side, names), Design(names.hide((scale or "").strip().removeprefix("~")), names)
    variables = list(dict.fromkeys(location.variables + spread.variables))
    if outcome in [*variables, weights]:
        raise DataError(f"{outcome!r} is the outcome, so it cannot also be a predictor or the weights.")

    columns = {name: tidied(data[name]) for name in [outcome, *variables, weights] if name is not None}
    if cluster is not None and cluster not in columns:
        columns[cluster] = tidied(data[cluster]) if holds_text(data[cluster]) else data[cluster]  # IDs stay exact
    columns, counts, notes = _usable_rows(columns, weights)
    if cluster is None and (counts != counts.round()).any():
        notes.append(
            f"{weights!r} holds fractions, which are taken as counts. If they are survey weights, that misstates the "
            "errors: give each respondent a number in a new column, and make that the cluster."
        )
    y, coded, level_notes = code_outcome(columns[outcome], levels, float(counts.sum()))
    for name in variables:
        if has_groups(columns[name]) and not has_groups(data[name]):
            notes += _check_text(columns[name], name in location.declared_groups + spread.declared_groups)
    predictors = pd.DataFrame({name: columns[name].array for name in variables}, columns[outcome].index, copy=False)
    cluster_codes, cluster_labels = (None, []) if cluster is None else pd.factorize(columns[cluster])
    return ModelFrame(
        formula=formula,
        outcome=outcome,
        levels=coded,
        y=y,
        counts=counts,
        predictors=predictors,
        location=location,
        x=location.learn(predictors, counts),
        scale=spread,
        x_scale=spread.learn(predictors, counts),
        cluster=cluster,
        cluster_codes=cluster_codes,
        cluster_labels=cluster_labels,
        notes=notes + level_notes,
    )


def _split(formula: str, names: Names, reserved: list[Hashable]) -> tuple[Hashable, str]:
    """The outcome column, and the aliased right-hand side with any lone dot spelled out."""
    left, tilde, right = names.hide(formula).partition("~") if isinstance(formula, str) else ("", "", "")
    if not tilde or not left.strip() or not right.strip():
        raise DataError(f"Write the formula as 'outcome ~ predictor + predictor', not {formula!r}.")
    outcome = names.find(names.reveal(left.strip()))
    others = (names.alias(name) for name in names.columns if name not in [outcome, *reserved])
    return outcome, re.sub(r"(?<![\w.)'\"])\.(?![\w.'\"])", lambda _: f"({' + '.join(others) or 1})", right)


def _usable_rows(columns: Columns, weights: Hashable | None) -> tuple[Columns, Floats, list[str]]:
    """Those that have no missing value, and a count above zero."""
    missing = {name: pd.isna(column.array) for name, column in columns.items()}
    (rows,) = np.nonzero(~np.any(list(missing.values()), axis=0))
    total = len(next(iter(columns.values())))
    notes = []
    if holed := [name for name in columns if missing[name].any()]:
        notes.append(f"Dropped {total - len(rows):,} of {total:,} rows for missing values in {listed(holed)}.")
    counts = np.ones(len(rows)) if weights is None else counts_in(columns[weights].take(rows))
    if not counts.any():
        raise DataError(" ".join([*notes, "No row is left to analyse. Check the columns that the model uses."]))
    if np.count_nonzero(counts) < total:
        columns = {name: column.take(rows[counts > 0]) for name, column in columns.items()}
    return columns, counts[counts > 0], notes


def _check_text(column: pd.Series, declared_groups: bool) -> list[str]:
    if not declared_groups:
        refuse_numbers_as_text(column)
    labels = column.cat.categories
    twins = labels[labels.map(label_key).duplicated(keep=False)]
    note = f"{column.name!r} has groups that look alike but are kept apart: {listed(twins)}. Correct any typo."
    return [note] if len(twins) else []
