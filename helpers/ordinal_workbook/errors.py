"""The one error that bad input raises, and the wording that messages share."""

from collections.abc import Iterable


class DataError(ValueError):
    """The input cannot be analysed as given. The message names the cause and says what to do."""


def listed(values: Iterable[object], most: int = 8) -> str:
    """Values for a message: text in quotes, numbers bare, and a long list cut short."""
    words = [repr(str(value)) if isinstance(value, str) else str(value) for value in values]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def full_type_name(value: object) -> str:
    """With its library, since another library's DataFrame has the same name as pandas'."""
    return f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}".removeprefix("builtins.")
