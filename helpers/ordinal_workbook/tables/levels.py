"""Put the outcome's levels in order and code them 0, 1, 2, ..."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import DataError, listed
from .columns import finite, first_cell, has_groups, is_like_an_id
from .limits import MAX_LEVELS

# What surveys write for "refused" or "don't know": a negative number, 7 to 9, or the like of 88, 99 and 998.
_MISSING_CODE = re.compile(r"-\d+|[7-9]|[6-9]{2,}")
# Outcomes that agree to this many decimals, or significant figures if they are small, differ by rounding error.
_DECIMALS = 6
# A gap as wide as the rest of the scale is refused, and on a long scale one as wide as from -7 to 0.
_MIN_REFUSED_GAP = 7


@dataclass(frozen=True)
class Levels:
    """`declared` is the user's whole scale. The model has cuts only between the levels that were `seen`."""

    declared: list[Any]
    seen: list[Any]

    @property
    def cut_names(self) -> list[str]:
        return [f"{lower}|{upper}" for lower, upper in pairwise(self.seen)]


def label_key(label: object) -> object:
    """What a label is once case, surrounding space and the difference between 2, 2.0 and "2" are set aside."""
    text = str(label).strip().casefold()
    try:
        return float(text) if np.isfinite(float(text)) else text
    except ValueError:
        return text


def match_labels(labels: Iterable[Any], known: Sequence[Any]) -> Ints:
    """Each label's position in `known`, or -1. A loose match counts only where it is the sole one."""
    exact = {label: position for position, label in enumerate(known)}
    loose: dict[object, int] = {}
    for position, label in enumerate(known):
        loose[label_key(label)] = -1 if label_key(label) in loose else position
    return np.array([exact.get(label, loose.get(label_key(label), -1)) for label in labels], dtype=np.int64)


def code_outcome(column: pd.Series, levels: Iterable[Any] | None, total: float) -> tuple[Ints, Levels, list[str]]:
    """Codes for a tidied outcome column that stands for `total` observations, its levels, and what to tell the user."""
    codes, values = pd.factorize(column)
    if not has_groups(column) and (decimals := _rounding_that_merges(values)):
        column = column.round(decimals) + 0.0  # no level is -0.0
        codes, values = pd.factorize(column)
    declared = _own_order(column, values, total) if levels is None else _checked(levels)
    if len(declared) > MAX_LEVELS:
        raise DataError(f"{column.name!r} has {len(declared):,} levels and the limit is {MAX_LEVELS}. Merge some.")
    positions = match_labels(values, declared)
    if (positions < 0).any():
        raise DataError(
            f"The outcome has values that are not in `levels`: {listed(values[positions < 0])} "
            f"({first_cell(column, positions[codes] < 0)}). Correct them, or add them to {declared}."
        )
    present, ranks = np.unique(positions, return_inverse=True)
    seen = [declared[position] for position in present]
    if len(seen) < 2:
        raise DataError(f"Every row of {column.name!r} is {listed(seen)}. A model needs at least two levels.")
    empty = [level for level in declared if level not in seen]
    notes = []
    if levels is None and not has_groups(column):
        notes += _check_missing_codes(column.name, seen)
        empty = _skipped_codes(seen)
    if empty:
        notes.append(
            f"No row has {column.name} = {listed(empty)}, so the model gives that no cutpoint and no probability."
        )
    return ranks[codes], Levels(declared, seen), notes


def _rounding_that_merges(values: pd.Index) -> int | None:
    """The decimals to round to, if some values differ only by rounding error, as 0.3 - 0.2 and 0.1 do."""
    size = np.abs(values.to_numpy()).max()
    decimals = _DECIMALS - int(np.log10(size)) if 0 < size < 1 else _DECIMALS
    return decimals if values.round(decimals).has_duplicates else None


def _check_missing_codes(name: Hashable, codes: list[Any]) -> list[str]:
    """Look beyond the widest gap for codes such as 99. They are refused if far from the rest, and otherwise named."""
    gaps = np.diff(codes)
    split = int(np.argmax(gaps)) + 1
    strays, rest = (codes[:split], codes[split:]) if codes[split - 1] < 0 else (codes[split:], codes[:split])
    is_regular = gaps.max() < 2 * gaps.min() or codes == [-code for code in reversed(codes)]
    if is_regular or len(rest) < 2 or not all(_MISSING_CODE.fullmatch(str(code)) for code in strays):
        return []
    message = (
        f"{name!r} has {listed(strays)} apart from its other values, {rest[0]} to {rest[-1]}, like a code for a "
        "missing answer. If it is one, mark it as missing. If it is a level, say so by listing all the levels."
    )
    if gaps.max() >= min(rest[-1] - rest[0], _MIN_REFUSED_GAP):
        raise DataError(message, f"That is, levels={codes}.")
    return [message]


def _checked(levels: Iterable[Any]) -> list[Any]:
    if isinstance(levels, str | set | frozenset) or not isinstance(levels, Iterable):
        raise DataError(f"`levels` must be a list, lowest level first, not {levels!r}.")
    declared = pd.Index(list(levels), dtype=object, tupleize_cols=False)
    if declared.hasnans or not all(map(pd.api.types.is_hashable, declared)):
        raise DataError(f"Each of `levels` must be one label, and none can be missing: {listed(declared)}.")
    if declared.has_duplicates:
        raise DataError(f"`levels` repeats {listed(declared[declared.duplicated()])}. Name each level once.")
    return [level.item() if isinstance(level, np.generic) else level for level in declared]


def _own_order(column: pd.Series, values: pd.Index, total: float) -> list[Any]:
    if has_groups(column) and column.cat.ordered:
        return list(column.cat.categories.tolist())
    if len(values) > MAX_LEVELS or is_like_an_id(len(values), total):
        raise DataError(
            f"{column.name!r} has {len(values):,} different values in {total:,.0f} rows, like an ID or a measurement. "
            f"Choose an outcome with a few ordered levels (at most {MAX_LEVELS}).",
            "Or group this one with pd.cut.",
        )
    if has_groups(column) and not pd.api.types.is_numeric_dtype(column.cat.categories):
        raise DataError(
            f"{column.name!r} holds text, which has no order of its own.",
            f"Pass levels=[...] with {listed(values, 30)} arranged from lowest to highest.",
        )
    return [int(value) if value.is_integer() else value for value in np.unique(finite(column)).tolist()]


def _skipped_codes(codes: list[Any]) -> list[int]:
    """The holes in a run such as 0, 1, 2, 4. Codes such as 10, 20, 30 or 2, 9, 10 are not a run."""
    if not all(isinstance(code, int) for code in codes) or min(np.diff(codes)) > 1:
        return []
    is_run = codes[-1] - codes[0] < 2 * len(codes)
    return [code for code in range(codes[0], codes[-1]) if code not in codes] if is_run else []
