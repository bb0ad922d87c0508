"""Keep column names out of the formula's code: each is swapped for an alias before anything is evaluated."""

import ast
import difflib
import re
from collections.abc import Hashable, Iterable

from ..errors import DataError, listed

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_BARE = re.compile(r"[^~+*:]*[^\W\d][^~+*:]*")
# What follows a column is not more of a word, a call or a keyword's "=". It may be a method, as in x.clip(0, 9).
_END_OF_NAME = r"(?:(?![\w.(]|\s*=[^=])|(?<!\bnp)(?<!\bcontr)(?=\.\w+\())"
_ALIAS = re.compile(r"_column(\d+)_")


class Names:
    """The aliases for one table's columns."""

    def __init__(self, columns: Iterable[Hashable]) -> None:
        self.columns = list(columns)
        self._position = {str(column): position for position, column in enumerate(self.columns)}

    def alias(self, column: Hashable) -> str:
        return f"_column{self._position[str(self.find(column))]}_"

    def find(self, column: Hashable) -> Hashable:
        """The table's own label for a column, or an error that suggests the nearest."""
        if str(column) not in self._position:
            close = difflib.get_close_matches(str(column), self._position, n=1)
            guess = f" Did you mean {close[0]!r}?" if close else ""
            raise DataError(f"There is no column {column!r}.{guess} The columns are {listed(self.columns, 20)}.")
        found = self.columns[self._position[str(column)]]
        if [str(other) for other in self.columns].count(str(found)) > 1:
            raise DataError(f"Two columns are named {found!r}. Rename one of them.")
        return found

    def hide(self, formula: str) -> str:
        """Swap in an alias for each name, whether bare, in backticks or in Q("...")."""
        bare = [name for name in self._position if name in formula and _BARE.fullmatch(name) and name == name.strip()]
        choices = "|".join(map(re.escape, sorted(bare, key=len, reverse=True))) or "(?!)"
        pattern = rf"`([^`]*)`|\bQ\(({_STRING})\)|(?<![\w.])({choices}){_END_OF_NAME}|{_STRING}"

        def swap(match: re.Match[str]) -> str:
            name = ast.literal_eval(match[2]) if match[2] else match[1] or match[3]
            return match[0] if name is None else self.alias(name)

        return re.sub(pattern, swap, formula)

    def reveal(self, text: str) -> str:
        return _ALIAS.sub(lambda match: str(self.columns[int(match[1])]), text)

    def used_in(self, aliased: str) -> list[Hashable]:
        return list(dict.fromkeys(self.columns[int(position)] for position in _ALIAS.findall(aliased)))


def quote(column: Hashable) -> str:
    """A column's name as a formula needs it, whatever characters it holds."""
    name = str(column)
    if name.isidentifier():
        return name
    return f"Q({name!r})" if "`" in name or not name else f"`{name}`"
