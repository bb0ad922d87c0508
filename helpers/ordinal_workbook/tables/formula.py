"""A formula's right-hand side: its terms, and what to say when it cannot be used."""

import re
import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from formulaic import Formula
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.parser.algos import tokenize

from ..errors import DataError
from .names import Names

_ADVICE = (
    "Write groups as C(x), a power as I(x**2), a condition as I((a == 1) & (b == 0)), and an awkward name in "
    "`backticks`. A spline covers only the range it was fitted to, unless given lower_bound and upper_bound."
)


class Factor(NamedTuple):
    """One part of a term, as `log(a)` is of `log(a):b`. It is `plain` if it is one column, bare or in C()."""

    text: str
    variables: list[Hashable]
    plain: bool


class RightSide:
    """`aliased` is the text with aliases in place of the column names. `factors` holds each term's, by its name."""

    def __init__(self, aliased: str, names: Names) -> None:
        self._aliased = aliased
        self._names = names
        with self._explained():
            self._refuse_misleading_syntax()
            self._parsed = [term for term in Formula(aliased) if str(term) != "1"] if aliased.strip() else []
        self.factors = {self._name(term): [self._factor(part.expr) for part in term.factors] for term in self._parsed}
        kept = {name for term in self.factors for name in self.variables_in(term)}
        self.variables = [name for name in names.used_in(aliased) if name in kept]
        self.declared_groups = names.used_in(" ".join(re.findall(r"\bC\(\s*(\w+)\s*[,)]", str(self._parsed))))

    def variables_in(self, term: str) -> list[Hashable]:
        return list(dict.fromkeys(name for factor in self.factors[term] for name in factor.variables))

    def _name(self, term: Any) -> str:
        return self._names.reveal(":".join(sorted(factor.expr for factor in term.factors)))

    def _factor(self, aliased: str) -> Factor:
        variables = self._names.used_in(aliased)
        plain = len(variables) == 1 and bool(re.fullmatch(r"\w+|C\(\w+(,.*)?\)", aliased, flags=re.DOTALL))
        return Factor(self._names.reveal(aliased), variables, plain)

    def _refuse_misleading_syntax(self) -> None:
        tokens = list(tokenize(self._aliased))
        operators = "".join(token.token for token in tokens if token.kind.value == "operator")
        if "~" in operators:
            raise DataError(f"Give only the terms, with no outcome or ~, not {self._names.reveal(self._aliased)!r}.")
        if "|" in operators:
            raise DataError("Random effects, written with |, are not supported. For grouped rows pass cluster= to fit.")
        words = [self._names.reveal(token.token) for token in tokens]
        for base, operator, power in zip(words, words[1:], words[2:], strict=False):
            if operator in ("^", "**") and base != ")":
                raise DataError(f"{base}{operator}{power} crosses terms and takes no power. Write I({base}**{power}).")
        for token in tokens:
            if token.kind.value == "name" and not self._names.used_in(token.token):
                self._names.find(token.token)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings(action="error", category=DataMismatchWarning):
                yield
        except DataError:
            raise
        except (FormulaicError, DataMismatchWarning, SyntaxError, TypeError, ValueError) as error:
            formula = self._names.reveal(self._aliased).strip()
            reason = self._names.reveal(str(error).splitlines()[0])
            raise DataError(f"Cannot use the formula {formula!r}: {reason}", _ADVICE) from None
