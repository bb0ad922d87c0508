"""The one error that bad input raises, warnings, and the checks and wording that messages share."""

import inspect
import warnings
from collections.abc import Iterable
from numbers import Integral, Real


class DataError(ValueError):
    """The input cannot be analysed as given. The message names the cause and says what to do.

    `cause` is the message without `in_code`, the advice that only someone writing Python can take.
    """

    def __init__(self, cause: str, in_code: str = "") -> None:
        super().__init__(f"{cause} {in_code}".strip())
        self.cause = cause


class PoorFitWarning(UserWarning):
    """A result rests on a model that fails its test of fit."""


def warn(message: str | Warning, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, so that Python does not hide a later call's warning as a repeat."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("ordinal_workbook", "contextlib", "numpy")):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)


def listed(values: Iterable[object], most: int = 8) -> str:
    """Values for a message: text in quotes, numbers bare, and a long list cut short."""
    words = [repr(str(value)) if isinstance(value, str) else str(value) for value in values]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def full_type_name(value: object) -> str:
    """With its library, since another library's DataFrame has the same name as pandas'."""
    return f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}".removeprefix("builtins.")


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    if value not in list(choices):
        raise DataError(f"Unknown {name} {value!r}. Choose one of {listed(choices)}.")


def require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise DataError(f"`{name}` must be a whole number, {least} or more, not {value!r}.")


def require_proportion(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise DataError(f"{name} must lie between 0 and 1, not {value!r}. Write 5% as 0.05 and 95% as 0.95.")
