"""The cell that ends a homework. It shows the answers to the student, and saves them in the notebook for the marker.

What is saved is the output's plain text: HEADING, then JSON with `homework`, `id` and `answers`.
"""

import json
import reprlib
from collections.abc import Iterator, ValuesView
from dataclasses import dataclass
from html import escape
from typing import Any

from ..errors import DataError, listed
from . import experiment_rubric, trial_rubric
from .forms import Prose, is_blank, written
from .ids import is_own, require_id
from .rubric import Answers, Homework, Item

HOMEWORKS = {homework.number: homework for homework in (experiment_rubric.HOMEWORK, trial_rubric.HOMEWORK)}
HEADING = "Ordinal Workbook answers (format 1)"
LAZY = (Iterator, ValuesView)  # such as map(...), which can be read only once


def hand_in(homework: int, student_id: str, **answers: Any) -> "AnswerSheet":
    """Show your ID and answers as the marker will read them. It says which are missing, but not which are right.

    Args:
        homework: 1 or 2.
        student_id: the ID that your data were made from.
        **answers: each answer, under the name that the notebook gives it.

    Example:
        hand_in(2, "ab1234", odds_ratio=0.41, verdict="keep")
    """
    if homework not in HOMEWORKS:
        raise DataError(f"There is no homework {homework!r}. Choose from {listed(HOMEWORKS)}.")
    require_id(student_id)
    names = [item.name for item in HOMEWORKS[homework].items]
    if unknown := [name for name in answers if name not in names]:
        raise DataError(f"No answer is named {listed(unknown)}. The names are {listed(names, len(names))}.")
    answers = {name: list(answer) if isinstance(answer, LAZY) else answer for name, answer in answers.items()}
    return AnswerSheet(HOMEWORKS[homework], str(student_id).strip(), answers)


@dataclass(frozen=True)
class AnswerSheet:
    homework: Homework
    student_id: str
    answers: Answers

    @classmethod
    def from_text(cls, text: str) -> "AnswerSheet":
        """Read back what `repr` wrote."""
        try:
            saved = json.loads(text.removeprefix(HEADING))
            require_id(saved["id"])
            return cls(HOMEWORKS[saved["homework"]], saved["id"].strip(), dict(saved["answers"]))
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            raise DataError("The saved answers are damaged.") from None

    def __repr__(self) -> str:
        answers = {item.name: self._saved(item) for item in self.homework.items}
        saved = {"homework": self.homework.number, "id": self.student_id, "answers": answers}
        return f"{HEADING}\n{json.dumps(saved)}"

    def _saved(self, item: Item) -> Any:
        answer, fault = item.read(self.answers)
        if fault and not is_blank(self.answers.get(item.name)):
            return [f"unreadable: {reprlib.repr(self.answers[item.name])}"]
        return answer

    def _repr_html_(self) -> str:
        rows = [("student ID", self.student_id, "" if is_own(self.student_id) else "replace this with your own")]
        rows += [(item.name, *self._shown(item)) for item in self.homework.items]
        cell = '<td style="text-align:left">'
        lines = [
            f"<tr>{cell}<code>{name}</code></td>{cell}{escape(text)} <b>{escape(fault and f'⚠ {fault}')}</b></td></tr>"
            for name, text, fault in rows
        ]
        unready = any(fault for _, _, fault in rows)
        closing = "Mend each ⚠, and run all the cells again." if unready else "Save the notebook, and hand it in."
        # The classes stop a notebook from reading dollar signs in the student's words as mathematics.
        return f'<table class="mathjax_ignore tex2jax_ignore">{"".join(lines)}</table><p>{closing}</p>'

    def _shown(self, item: Item) -> tuple[str, str]:
        answer, fault = item.read(self.answers)
        if fault:
            return "", fault
        if isinstance(item.form, Prose) and (words := len(answer.split())) > item.form.max_words:
            return answer, f"{words} words, and the limit is {item.form.max_words}"
        return written(answer), ""
