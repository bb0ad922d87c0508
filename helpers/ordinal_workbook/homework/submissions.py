"""Read the saved answers from a file that was handed in. The file is data: nothing in it is run."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DataError
from .answers import HEADING, AnswerSheet
from .forms import is_blank
from .ids import is_own, normalised

MAX_NOTEBOOK_BYTES = 100_000_000
WORKED_SOLUTION = "ordinal_workbook_worked_solution"  # the notebook metadata that ordinal-workbook-solution sets
TYPED_ID = re.compile(r"""^student_id *= *(?P<quote>["'])(?P<id>.*?)(?P=quote)""", re.MULTILINE)


class Submission(NamedTuple):
    """`sheet` is None if the file holds no answers, and `status` and `notes` then say why."""

    status: str
    notes: list[str]
    student_id: str = ""
    sheet: AnswerSheet | None = None


class _Cell(NamedTuple):
    source: str
    run: int | None  # the execution count
    texts: list[str]
    errors: list[str]


def files_in(folder: Path) -> list[Path]:
    """Every file at any depth, but for hidden ones such as Jupyter's checkpoints."""
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder. Put the notebooks in one, unzipped, and name that.")
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    if not files:
        raise DataError(f"There are no files in {folder}.")
    return sorted(files)


def read_submission(file: Path) -> Submission:
    try:
        cells, metadata = _read_notebook(file)
        saved = [(cell, text) for cell in cells for text in cell.texts if text.startswith(HEADING)]
        if not saved:
            return _without_answers(cells)
        answers_cell, text = saved[-1]
        sheet = AnswerSheet.from_text(text)
    except DataError as fault:
        return Submission("broken", [str(fault)])
    if not is_own(sheet.student_id) and all(map(is_blank, sheet.answers.values())):
        return _without_answers(cells)  # the output that the notebook came with
    notes = _errors(cells)
    if (typed := _typed_id(cells)) and normalised(typed) != normalised(sheet.student_id):
        notes.append(f"The ID was changed to {typed} after the answers cell was run.")
    if any((cell.run or 0) > (answers_cell.run or 0) for cell in cells[: cells.index(answers_cell)]):
        notes.append("Other cells were run after the answers cell, so the answers may be out of date.")
    if WORKED_SOLUTION in metadata:
        notes.append("This notebook was written by ordinal-workbook-solution.")
    if not is_own(sheet.student_id):
        return Submission("no ID", ["The student ID was left as the example's.", *notes], "", sheet)
    return Submission("marked", notes, sheet.student_id, sheet)


def _read_notebook(file: Path) -> tuple[list[_Cell], dict[str, Any]]:
    try:
        if not file.is_file() or file.stat().st_size > MAX_NOTEBOOK_BYTES:
            raise DataError(f"This is not a file of at most {MAX_NOTEBOOK_BYTES // 10**6} MB.")
        content = file.read_bytes()
    except OSError as error:
        raise DataError(f"The file cannot be read: {error.strerror}.") from None
    try:
        notebook = json.loads(content)
        cells = [_cell(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]
        return cells, dict(notebook["metadata"])
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        if file.suffix.lower() == ".ipynb":
            raise DataError("The notebook is damaged or cut short.") from None
        raise DataError("This is not a notebook. The .ipynb file itself is needed, and not zipped.") from None


def _cell(cell: dict[str, Any]) -> _Cell:
    """A notebook stores text either whole or as a list of lines, and `join` takes both."""
    outputs = cell.get("outputs", [])
    texts = ["".join(output.get("text") or output.get("data", {}).get("text/plain", "")) for output in outputs]
    errors = [str(output["ename"]) for output in outputs if output["output_type"] == "error"]
    run = cell.get("execution_count")
    return _Cell("".join(cell["source"]), run if isinstance(run, int) else None, texts, errors)


def _errors(cells: list[_Cell]) -> list[str]:
    """A sentence on the first error, if there is one."""
    for number, cell in enumerate(cells, start=1):
        if cell.errors:
            return [f"Code cell {number} stopped with {cell.errors[0]}."]
    return []


def _typed_id(cells: list[_Cell]) -> str:
    """The ID in the notebook's code, or "" if there is none or it is the example's."""
    typed = [match["id"].strip() for cell in cells for match in TYPED_ID.finditer(cell.source)]
    return typed[-1] if typed and is_own(typed[-1]) else ""


def _without_answers(cells: list[_Cell]) -> Submission:
    code = "\n".join(cell.source for cell in cells)
    student_id = _typed_id(cells)
    if "hand_in(" in code:
        reason = "The answers cell shows no answers. The notebook must be run to its end, and then saved."
        return Submission("unrun", [*_errors(cells), reason], student_id)
    if "my_experiment(" in code or "my_trial(" in code:
        reason = "The answers cell was deleted, or this copy is from version 0.2.0. It needs marking by hand."
        return Submission("no answers cell", [reason], student_id)
    return Submission("not a homework", ["This notebook is neither of the homeworks."])
