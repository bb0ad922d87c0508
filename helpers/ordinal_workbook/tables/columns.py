"""Turn a column of any pandas type into numbers or groups, or say why it is neither."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..arrays import Floats
from ..errors import DataError

_NUMBER_KINDS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
_TEXT_KINDS = {"string", "mixed", "mixed-integer", "categorical"}
_RANGE_LABEL = re.compile(r"[<>≤≥]=?\s*[\d.]+|[\d.]+\s*(\+|or .*|[-–]\s*[\d.]+)")


def tidied(column: pd.Series) -> pd.Series:
    """Numbers as floats; anything else as categories, with stray spaces gone and blanks missing."""
    kind = infer_dtype(column, skipna=True)
    holds_arrow_categories = hasattr(getattr(column.dtype, "pyarrow_dtype", None), "ordered")
    if kind == "unknown-array" and holds_arrow_categories:
        return tidied(column.array.__arrow_array__().to_pandas().set_axis(column.index).rename(column.name))
    if kind in ("mixed", "mixed-integer"):  # perhaps only because blank cells stand among numbers
        column = column.mask(column.map(lambda value: isinstance(value, str) and not value.strip()))
        kind = infer_dtype(column, skipna=True)
    if kind in _NUMBER_KINDS:
        return pd.Series(column.to_numpy(float, na_value=np.nan), column.index, name=column.name, copy=False)
    if kind == "categorical":
        blanks = [label for label in column.cat.categories if isinstance(label, str) and not label.strip()]
        return column.cat.remove_categories(blanks) if blanks else column
    if kind not in _TEXT_KINDS and kind != "interval":
        raise DataError(f"Column {column.name!r} holds {kind} values. Convert it to numbers or to text labels.")
    try:
        codes, values = pd.factorize(column)
    except TypeError:
        raise DataError(f"Column {column.name!r} holds lists or the like. Give each cell one value.") from None
    labels = pd.Categorical([str(value).strip() or None for value in values] + [None])
    return pd.Series(labels.take(codes), column.index, name=column.name)


def holds_text(column: pd.Series) -> bool:
    return infer_dtype(column, skipna=True) in _TEXT_KINDS


def has_groups(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_like_an_id(values: int, rows: float) -> bool:
    """Has a column so many different values that few of its rows share one?"""
    return values > max(10, 0.8 * rows)


def first_cell(column: pd.Series, where: object) -> str:
    """Name the first cell picked out by a mask, for a message."""
    position = int(np.argmax(np.asarray(where)))
    (value,), (row,) = column.iloc[[position]].tolist(), column.index[[position]].tolist()
    return f"column {column.name!r} has {value!r} in row {row!r}"


def finite(column: pd.Series) -> Floats:
    values = column.to_numpy(float)
    if np.isinf(values).any():
        raise DataError(f"Cannot use an infinite value: {first_cell(column, np.isinf(values))}. Correct or remove it.")
    return values


def refuse_numbers_as_text(column: pd.Series) -> None:
    """One typo turns a column of numbers into text, which would then be fitted as unrelated groups."""
    labels = column.cat.categories
    numeric = pd.to_numeric(labels.str.replace(",", "."), errors="coerce").notna()
    if len(labels) <= 2 or column.isin(labels[numeric]).mean() < 0.8:
        return
    advice = f"or write C({column.name}) if its values are groups"
    if numeric.all():
        raise DataError(f"Column {column.name!r} holds numbers as text. Convert it with pd.to_numeric, {advice}.")
    if strays := [label for label in labels[~numeric] if not _RANGE_LABEL.fullmatch(label)]:
        cell = first_cell(column, column.isin(strays))
        raise DataError(f"A column of numbers holds text: {cell}. Correct that cell, {advice}.")


def counts_in(column: pd.Series) -> Floats:
    """A tidied column as counts."""
    values = pd.to_numeric(column.astype(object), errors="coerce") if has_groups(column) else column
    counts = values.to_numpy(float)
    bad = ~(np.isfinite(counts) & (counts >= 0))
    if bad.any():
        raise DataError(f"Weights are counts, zero or more, but {first_cell(column, bad)}. Correct or remove it.")
    return counts
