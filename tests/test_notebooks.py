"""What must hold of every saved notebook. Their outputs are checked by nbval."""

import ast
import builtins
import re

import jupytext
import pytest

from authoring.build import sources
from ordinal_workbook.exercises import _tasks, declared
from ordinal_workbook.exercises.exercise import Exercise, Question
from ordinal_workbook.widgets.explorer import Explorer

CLOSING_SECTIONS = ["What you learned", "Open problems", "Further reading"]
every_notebook = pytest.mark.parametrize("source", sources(), ids=lambda source: source.stem)


def saved(source):
    return jupytext.read(source.with_suffix(".ipynb")).cells


def code(source):
    return "\n".join(cell.source for cell in saved(source) if cell.cell_type == "code")


def shown(source, kind):
    return [o.data[kind] for cell in saved(source) for o in cell.get("outputs", []) if kind in o.get("data", {})]


@every_notebook
def test_the_pair_is_in_sync_and_every_cell_was_run(source):
    written = jupytext.read(source, fmt="py:percent").cells
    assert [(c.cell_type, c.source) for c in saved(source)] == [(c.cell_type, c.source) for c in written]
    assert all(cell.execution_count for cell in saved(source) if cell.cell_type == "code")


@every_notebook
def test_it_reads_well_with_no_kernel(source):
    text = source.with_suffix(".ipynb").read_text(encoding="utf-8")
    assert not re.search(r"VBox\(|widget-view|widget-state|image/png\":|ipykernel_\d|site-packages", text)
    pictures = re.findall(r"<img [^>]*>", "".join(shown(source, "text/html")))
    assert all(re.search(r'alt="[^"]{30,}"', picture) for picture in pictures)


@every_notebook
def test_no_exercise_is_done_for_the_learner(source):
    verdicts = [text for text in shown(source, "text/plain") if text.startswith(("○", "✓", "✗"))]
    assert len(verdicts) == len(re.findall(r"^check\(", code(source), flags=re.MULTILINE))
    assert all(verdict.startswith("○ Not attempted") for verdict in verdicts)


def test_no_two_tasks_share_a_name():
    assert len(_tasks()) == len(declared(Exercise)) + len(declared(Question))


@pytest.mark.parametrize("source", [source for source in sources() if source.name[0].isdigit()], ids=lambda s: s.stem)
def test_a_lesson_has_the_standard_parts(source):
    lesson, cells = int(source.name[:2]), saved(source)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert prose.startswith(f"# Lesson {lesson}: ")
    assert re.findall("^## (.*)", prose, flags=re.MULTILINE)[-3:] == CLOSING_SECTIONS
    checks = len(re.findall(r"^check\(", code(source), flags=re.MULTILINE))
    assert re.findall(r"^### Exercise ([\d.]*)", prose, flags=re.MULTILINE) == [
        f"{lesson}.{number + 1}" for number in range(checks)
    ]
    assert code(source).startswith(("import ", "from "))
    assert not re.search(r"noqa|\.\./data/", code(source))
    figures = [cell for cell in cells if "plots.figure(" in cell.source and cell.cell_type == "code"]
    assert all("hide-input" in cell.metadata.get("tags", []) for cell in figures)


def test_every_exercise_question_and_explorer_appears_once():
    lessons = "\n".join(map(code, sources()))
    assert sorted(re.findall(r'\bcheck\("(\w+)"', lessons)) == sorted(declared(Exercise))
    assert sorted(re.findall(r'\bask\("(\w+)"', lessons)) == sorted(declared(Question))
    assert all(lessons.count(f"widgets.{kind.__name__}(") == 1 for kind in Explorer.__subclasses__())


@every_notebook
def test_each_solution_can_be_pasted_into_its_lesson(source):
    for name in re.findall(r'\bcheck\("(\w+)"', code(source)):
        solution = declared(Exercise)[name].solution_source
        earlier = code(source).partition(f"def {name}(")[0]
        assert names(solution, ast.Load) <= bound(earlier) | bound(solution) | set(dir(builtins))
        assert solution.splitlines()[0] in code(source), "the stub's arguments differ from the solution's"


def names(text, context):
    return {
        node.id
        for node in ast.walk(ast.parse(text))
        if isinstance(getattr(node, "ctx", 0), context) and hasattr(node, "id")
    }


def bound(text):
    nodes = list(ast.walk(ast.parse(text)))
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return names(text, ast.Store) | imported | defined | {node.arg for node in nodes if isinstance(node, ast.arg)}


@every_notebook
def test_cells_are_short(source):
    assert max(len(cell.source.splitlines()) for cell in saved(source) if cell.cell_type == "code") <= 25
