"""Imports run one way, and the engine loads nothing that it does not need."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import ordinal_workbook as ow

PACKAGE = Path(ow.__file__).parent
HEIGHT = {"models": 0, "tables": 0, "samplers": 1, "inference": 2, "plots": 3, "widgets": 4, "exercises": 4}
DRAWING = {"matplotlib", "ipywidgets"}
PEERS = {"statsmodels", "pymc", "nutpie", "numba", "rpy2"}


def imports_in(layer):
    """Each (file, dotted name split into parts) that the layer imports, at the top or within a function."""
    for path in (PACKAGE / layer).rglob("*.py"):
        package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path.name, [*module.split("."), alias.name]) for alias in node.names)


@pytest.mark.parametrize("layer", HEIGHT)
def test_a_layer_imports_nothing_above_it(layer):
    banned = PEERS | (DRAWING if HEIGHT[layer] < HEIGHT["plots"] else set())
    for file, (top, *rest) in imports_in(layer):
        assert top not in banned, file
        if top == PACKAGE.name and rest:
            assert HEIGHT.get(rest[0], 0) <= HEIGHT[layer], file


def test_importing_the_package_is_light():
    code = "import sys, ordinal_workbook; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert PACKAGE.name in loaded
    assert not (DRAWING | PEERS | {"arviz_stats"}) & set(loaded)
