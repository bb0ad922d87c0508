"""Write out a function from a notebook with everything that it needs, so that it runs from a file."""

import ast
import dis
import inspect
import sys
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_UNREAD_ANNOTATIONS = "from __future__ import annotations\n"
_USUAL_HOMES = ["numpy", "numpy.random", "scipy.special", "scipy.stats", "math"]


class NotStandalone(Exception):
    """The function leans on something that cannot be written to a file."""


def standalone_source(name: str, function: Any) -> str:
    imports: set[str] = set()
    definitions: dict[str, str] = {}

    def define(name: str, function: Any) -> None:
        source = _source_of(name, function)
        definitions[name] = ""  # reserved, in case the function calls itself
        known = function.__globals__ | inspect.getclosurevars(function).nonlocals
        for used in sorted(
            (set(_names_read(compile(_UNREAD_ANNOTATIONS + source, name, "exec"))) & set(known)) - {function.__name__}
        ):
            value = known[used]
            if used in definitions:
                continue
            if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
                define(used, value)
            else:
                imports.add(_binding(used, value))
        del definitions[name]
        definitions[name] = source

    define(name, function)
    return "\n\n\n".join(["\n".join([_UNREAD_ANNOTATIONS, *sorted(imports)]).rstrip(), *definitions.values()]) + "\n"


def _source_of(name: str, function: Any) -> str:
    try:
        source = textwrap.dedent(inspect.getsource(function)).rstrip()
    except (OSError, TypeError):
        source = ""
    if not source.startswith("def "):
        raise NotStandalone(f"`{name}` has to be a plain function, written with `def` in a cell.")
    return source if function.__name__ == name else f"{source}\n\n\n{name} = {function.__name__}"


def _names_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _names_read(step.argval)


def _binding(name: str, value: Any) -> str:
    """A line that gives `name` this value."""
    if inspect.ismodule(value):
        return f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
    if isinstance(value, float | np.floating):
        return f"{name} = float('{value}')"
    for home in [*_USUAL_HOMES, getattr(value, "__module__", None)] if callable(value) else []:
        exported = vars(sys.modules[home]) if home in sys.modules and home != "__main__" else {}
        if originals := [original for original, candidate in exported.items() if candidate is value]:
            return f"from {home} import {name}" if name in originals else f"from {home} import {originals[0]} as {name}"
    try:
        return f"{name} = {ast.literal_eval(repr(value))!r}"
    except (ValueError, SyntaxError):
        raise NotStandalone(
            f"It uses `{name}` from elsewhere in the notebook. Define that inside the function."
        ) from None
