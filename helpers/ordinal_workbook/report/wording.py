"""Messages as the form's user needs them: the remedy is a control, never an argument or a function."""

from collections.abc import Mapping
from typing import Any

from ..arrays import as_list
from ..errors import DataError
from ..tables.files.advice import Advice
from ..tables.files.options import EVERY_COLUMN

OPTION_LABELS = {
    "missing": "Missing values",
    "skip_rows": "Skip rows",
    "header_row": "Header row",
    "text": "Text columns",
    "encoding": "Encoding",
    "sheet": "Sheet",
    "decimal": "Decimal mark",
    "separator": "Separator",
}


def in_words(message: object) -> str:
    if isinstance(message, Advice):
        return message.worded(lambda option, value: f"put “{as_typed(value)}” in “{OPTION_LABELS[option]}”")
    return message.cause if isinstance(message, DataError) else str(message)


def as_typed(value: Any) -> str:
    """A reading option as it is typed into the form: a list with semicolons, and "age: 999" for one column's code."""
    if not isinstance(value, Mapping):
        return "; ".join(map(str, as_list(value)))
    pairs = [(name, code) for name, codes in value.items() for code in as_list(codes)]
    return "; ".join(str(code) if name == EVERY_COLUMN else f"{name}: {code}" for name, code in pairs)
