"""A formula's right-hand side, learned from one table and then applied to any other."""

import math
import re
from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula

from ..arrays import Floats, Ints
from ..errors import DataError, listed
from .columns import finite, first_cell, has_groups, is_like_an_id, tidied
from .formula import Factor, RightSide
from .levels import match_labels
from .limits import MAX_COEFFICIENTS, MAX_DESIGN_CELLS
from .names import Names

_FUNCTIONS = {"np": np, "sqrt": np.sqrt, "log1p": np.log1p}
_BASIS = re.compile(r"(?:bs|cr|cs|cc|poly)\((.*)\)")
_NESTED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SIZE_ARGUMENT = re.compile(r",\s*(?:(?:df|degree)\s*=\s*)?(\d[\d_]*)")
# Rows are repeated by their counts to learn a mean or a knot, up to this many cells.
_MAX_REPEATED_CELLS = 10_000_000


class Design(RightSide):
    """Turns a frame into a matrix shaped (label, observation), with no intercept."""

    def __init__(self, aliased: str, names: Names) -> None:
        super().__init__(aliased, names)
        self.groups: dict[Hashable, list[Any]] = {}
        self._categorical: list[Hashable] = []
        self.labels: list[str] = []
        self.terms: list[str] = []
        self._spec: Any = None
        self._witnesses: list[tuple[pd.DataFrame, Floats]] = []

    def learn(self, frame: pd.DataFrame, counts: Floats | None = None) -> Floats:
        """Fix the groups and any transform's constants from tidied, complete data, and return its matrix."""
        if not self._parsed:
            return np.empty((0, len(frame)))
        for name in self.variables:
            if has_groups(frame[name]):
                self._categorical.append(name)
                self.groups[name] = frame[name].cat.remove_unused_categories().cat.categories.tolist()
            elif name in self.declared_groups:
                self.groups[name] = [int(v) if v.is_integer() else v for v in np.unique(frame[name]).tolist()]
        self._refuse_oversize(len(frame))
        if not self.groups and [str(term) for term in self._parsed] == list(map(self._names.alias, self.variables)):
            self.labels = self.terms = list(map(str, self.variables))
            return self._matrix(frame)
        built = self._build(frame)
        self._spec, matrix = built.model_spec, _as_rows(built)
        if counts is not None and (counts != 1).any() and any(self._spec.transform_state.values()):
            # A mean or a knot must be that of the observations, however many of them share a row.
            self._spec = self._build(frame.iloc[_one_each(counts, len(matrix))]).model_spec
            matrix = self._matrix(frame)
        for term, _, labels in self._spec.structure[1:]:
            if not labels:
                raise DataError(f"{self._names.reveal(str(term))!r} is the same in every row. Leave it out.")
            self.labels += [self._names.reveal(label) for label in labels]
            self.terms += [self._name(term)] * len(labels)
        self._witnesses = [(frame.iloc[[row]], matrix[:, row].copy()) for row in self._extreme_rows(frame, matrix)]
        return self._checked(matrix, frame)

    def apply(self, frame: pd.DataFrame) -> Floats:
        """The matrix for new rows."""
        if not self._parsed:
            return np.empty((0, len(frame)))
        names = Names(frame.columns)
        frame = pd.DataFrame({name: tidied(frame[names.find(name)]) for name in self.variables})
        for _, column in frame.items():
            if column.isna().any():
                raise DataError(f"Cannot predict from a missing value: {first_cell(column, column.isna())}.")
        if not self._goes_row_by_row:
            raise DataError(
                "Cannot predict: a term of the formula depends on other rows, as np.mean(x) does, and would change "
                "with them. Use center(x) or scale(x), or add the transformed column to the data."
            )
        return self._checked(self._matrix(frame), frame) if len(frame) else np.empty((len(self.labels), 0))

    def terms_in(self, text: str) -> list[str]:
        """The terms that `text` spells, however it is spaced, provided that the formula has them."""
        terms = list(RightSide(self._names.hide(text), self._names).factors)
        if not terms or not set(terms) <= set(self.terms):
            raise DataError(
                f"{text!r} is not a term of the formula. Its terms are {listed(dict.fromkeys(self.terms))}."
            )
        return terms

    def _build(self, frame: pd.DataFrame) -> Any:
        with self._explained():
            return Formula(["1", *self._parsed]).get_model_matrix(
                self._under_aliases(frame), context=_FUNCTIONS, output="numpy", na_action="ignore"
            )

    def _matrix(self, frame: pd.DataFrame) -> Floats:
        if self._spec is None:  # a plain sum of numeric columns, which formulaic would only copy, slowly
            return np.array([self._as_learned(frame[name]) for name in self.variables])
        with self._explained():
            return _as_rows(self._spec.get_model_matrix(self._under_aliases(frame), context=_FUNCTIONS))

    def _extreme_rows(self, frame: pd.DataFrame, matrix: Floats) -> set[int]:
        """Where a computed term, or a variable in it, is least and greatest. A mean or a quantile shows up there."""
        columns = []
        for term, factors in self.factors.items():
            if computed := [name for factor in factors if not factor.plain for name in factor.variables]:
                columns += [
                    matrix[self.terms.index(term)],
                    *(frame[name].array for name in computed if name not in self.groups),
                ]
        return {int(row) for column in columns for row in (column.argmin(), column.argmax())}

    @cached_property
    def _goes_row_by_row(self) -> bool:
        """Do rows of the data, taken alone, get the values that they got among the others?"""
        return all(
            np.allclose(self._matrix(row)[:, 0], learned, rtol=1e-8, atol=1e-12 * np.abs(learned).max())
            for row, learned in self._witnesses
        )

    def _under_aliases(self, frame: pd.DataFrame) -> pd.DataFrame:
        columns = {self._names.alias(name): self._as_learned(frame[name]) for name in self.variables}
        return pd.DataFrame(columns, index=pd.RangeIndex(len(frame)), copy=False)

    def _as_learned(self, column: pd.Series) -> Any:
        if column.name not in self.groups:
            if has_groups(column):
                cell = first_cell(column, pd.to_numeric(column.astype(object), errors="coerce").isna())
                raise DataError(f"The model was fitted to numbers, but {cell}. Convert it with pd.to_numeric.")
            return finite(column)
        groups = self.groups[column.name]
        codes, values = pd.factorize(column)
        codes = match_labels(values, groups)[codes]
        if (codes < 0).any():
            cell = first_cell(column, codes < 0)
            raise DataError(f"The model has not seen this group: {cell}. It knows {listed(groups)}.")
        return pd.Categorical.from_codes(codes, groups) if column.name in self._categorical else np.array(groups)[codes]

    def _refuse_oversize(self, rows: int) -> None:
        for name, groups in self.groups.items():
            if is_like_an_id(len(groups), rows) and name not in self.declared_groups:
                raise DataError(
                    f"{name!r} has {len(groups):,} different values in {rows:,} rows, like an ID, and each would need "
                    f"its own coefficient. Leave it out.",
                    f"If these really are groups, write C({name}).",
                )
        widths = {term: math.prod(map(self._width, factors)) for term, factors in self.factors.items()}
        width, widest = sum(widths.values()), max(widths, key=widths.__getitem__)
        if width > MAX_COEFFICIENTS or width * rows > MAX_DESIGN_CELLS:
            raise DataError(
                f"The formula needs {width:,} columns for {rows:,} rows, {widths[widest]:,} of them for {widest!r}. "
                f"The limits are {MAX_COEFFICIENTS:,} columns and {MAX_DESIGN_CELLS:,} cells. Merge groups, "
                "use a smaller spline, or leave out an ID or a measurement that is being treated as groups."
            )

    def _width(self, factor: Factor) -> int:
        """About how many columns a factor will have, before they are built."""
        if basis := _BASIS.fullmatch(factor.text):
            return max(map(int, _SIZE_ARGUMENT.findall(_NESTED.sub("", basis[1]))), default=1)
        return math.prod(max(1, len(self.groups.get(name, [])) - 1) for name in factor.variables)

    def _checked(self, matrix: Floats, frame: pd.DataFrame) -> Floats:
        if not np.isfinite(matrix).all():
            column, row = np.argwhere(~np.isfinite(matrix))[0]
            raise DataError(
                f"{self.labels[column]} is {matrix[column, row]} in row {frame.index.tolist()[row]!r}. "
                "Change the transform: for a column with zeros, try log1p in place of log."
            )
        return matrix


def _as_rows(built: Any) -> Floats:
    """Formulaic's matrix without its intercept, and with each label's values side by side in memory."""
    return np.ascontiguousarray(np.asarray(built).T[1:], dtype=float)


def _one_each(counts: Floats, width: int) -> Ints:
    """Each row's position, repeated by its count. Fractions and huge counts are matched in proportion."""
    most = max(_MAX_REPEATED_CELLS // max(width, 10), len(counts))
    if counts.sum() > most or (counts % 1).any():
        counts = np.ceil(counts * most / counts.sum())
    return np.repeat(np.arange(len(counts)), counts.astype(np.int64))
