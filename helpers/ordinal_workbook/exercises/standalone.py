"""Write out a function from a notebook with everything that it needs, so that it runs from a file."""

import ast
import dis
import inspect
import sys
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from .exercise import Answer

# The functions that `recall` has handed out, by exercise. A file that needs one recalls it too, to get the newest.
RECALLED: WeakKeyDictionary[Answer, str] = WeakKeyDictionary()
_UNREAD_ANNOTATIONS = "from __future__ import annotations\n"
_IMPORT_RECALL = "from ordinal_workbook.exercises import recall"
_USUAL_HOMES = ["numpy", "numpy.random", "scipy.special", "scipy.stats", "math"]


class NotStandalone(Exception):
    """The function leans on something that cannot be written to a file."""


def standalone_source(exercise: str, function: Any) -> str:
    """A module that defines the answer to `exercise`, after the imports, values and other functions that it reads."""
    bindings: set[str] = set()
    recalls: set[str] = set()
    definitions: dict[str, str] = {}

    def define(name: str, function: Any) -> None:
        function = inspect.unwrap(function)
        source = _source_of(name, function)
        definitions[name] = ""  # reserved, in case the function calls itself
        for used, value in _values_read(source, function).items():
            if used in definitions:
                continue
            if isinstance(value, FunctionType) and RECALLED.get(value, exercise) != exercise:
                bindings.add(_IMPORT_RECALL)
                recalls.add(f'[{used}] = recall("{RECALLED[value]}")')
            elif isinstance(value, FunctionType) and inspect.unwrap(value).__globals__ is function.__globals__:
                define(used, value)
            else:
                bindings.add(_binding(used, value))
        del definitions[name]  # so that it follows the functions that it calls
        definitions[name] = source

    define(exercise, function)
    preamble = "\n".join([_UNREAD_ANNOTATIONS, *sorted(bindings), *sorted(recalls)]).rstrip()
    return "\n\n\n".join([preamble, *definitions.values()]) + "\n"


def _source_of(name: str, function: Any) -> str:
    try:
        source = textwrap.dedent(inspect.getsource(function)).rstrip()
    except (OSError, TypeError):
        source = ""
    if not source.startswith("def "):
        raise NotStandalone(f"`{name}` has to be a plain function, written with `def` in a cell.")
    return source if function.__name__ == name else f"{source}\n\n\n{name} = {function.__name__}"


def _values_read(source: str, function: Any) -> dict[str, Any]:
    """What the function takes from the notebook around it."""
    known = function.__globals__ | inspect.getclosurevars(function).nonlocals
    names = set(_names_read(compile(_UNREAD_ANNOTATIONS + source, function.__name__, "exec")))
    return {name: known[name] for name in sorted(names - {function.__name__}) if name in known}


def _names_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _names_read(step.argval)


def _binding(name: str, value: Any) -> str:
    """A line that gives `name` this value."""
    if inspect.ismodule(value):
        return _aliased(f"import {value.__name__}", value.__name__, name)
    if isinstance(value, float | np.floating):
        return f"{name} = float('{value}')"
    if callable(value):
        for home in [*_USUAL_HOMES, getattr(value, "__module__", "")]:
            if originals := _names_in(home, value):
                original = name if name in originals else originals[0]
                return _aliased(f"from {home} import {original}", original, name)
    try:
        return f"{name} = {ast.literal_eval(repr(value))!r}"
    except (ValueError, SyntaxError):
        raise NotStandalone(
            f"It uses `{name}` from elsewhere in the notebook. Define that inside the function."
        ) from None


def _names_in(module: str, value: Any) -> list[str]:
    """The names by which a file could import `value` from this module."""
    if module not in sys.modules or module == "__main__":
        return []
    return [name for name, candidate in vars(sys.modules[module]).items() if candidate is value]


def _aliased(statement: str, original: str, name: str) -> str:
    return statement if name == original else f"{statement} as {name}"
