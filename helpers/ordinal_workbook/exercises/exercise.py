"""What a lesson's file declares: exercises, answered in code, and questions, answered on the page."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numpy.random import Generator

Answer = Callable[..., Any]


class Mistake(Exception):
    """Raised by a judge, with the sentence that the learner will read."""


@dataclass(frozen=True)
class Exercise:
    """`judge` calls the learner's function and raises `Mistake` if it is wrong.

    A bug hunt has a `starter`: the faulty function as the lesson prints it.
    """

    name: str
    judge: Callable[[Answer, Generator], None]
    solution: Answer
    hints: tuple[str, ...]
    praise: str
    starter: Answer | None = None

    @property
    def solution_source(self) -> str:
        """The solution without its type annotations, so that it runs when pasted into the lesson."""
        source = textwrap.dedent(inspect.getsource(self.solution))
        (definition,) = ast.parse(source).body
        assert isinstance(definition, ast.FunctionDef)
        for argument in definition.args.args:
            argument.annotation = None
        body = source.splitlines()[definition.body[0].lineno - 1 :]
        return "\n".join([f"def {self.name}({ast.unparse(definition.args)}):", *body])


@dataclass(frozen=True)
class Question:
    """`choices` maps each choice to its explanation. With no choices, `answer` is a worked answer to unfold."""

    name: str
    prompt: str
    answer: str
    choices: dict[str, str] = field(default_factory=dict)

    def _repr_markdown_(self) -> str:
        if not self.choices:
            return f"{self.prompt}\n\n{folded('Think it through, then open the answer', self.answer)}"
        options = [
            folded(f"{letter}. {choice}", f"**{'✓ Yes.' if choice == self.answer else '✗ No.'}** {explanation}")
            for letter, (choice, explanation) in zip("ABCDEF", self.choices.items(), strict=False)
        ]
        return "\n\n".join([f"{self.prompt} *Click your answer.*", *options])

    def __repr__(self) -> str:
        return self.prompt


def folded(title: str, markdown: str) -> str:
    """Markdown that stays hidden until its title is clicked. It needs no kernel."""
    return f"<details><summary>{title}</summary><blockquote>\n\n{markdown}\n\n</blockquote></details>"
