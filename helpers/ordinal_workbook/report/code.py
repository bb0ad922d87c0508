"""Write the lines that reproduce an analysis. A user's names and labels enter them only through `repr`."""

from typing import Any

_WIDTH = 96


def call(function: str, *written: str, **options: Any) -> str:
    """A call with some arguments already `written` as code, and `options` as values."""
    arguments = [*written, *(f"{name}={value!r}" for name, value in options.items())]
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= _WIDTH:
        return line
    lines = [f"{function}(", *(f"    {argument}," for argument in arguments), ")"]
    return "\n".join(lines)
