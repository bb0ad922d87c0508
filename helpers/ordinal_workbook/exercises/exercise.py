"""What a lesson's file declares: exercises, answered in code, and questions, answered on the page."""

import ast
import inspect
import re
import textwrap
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.random import Generator

Answer = Callable[..., Any]


class Mistake(Exception):
    """Raised by a judge, with the sentence that the learner will read."""


class Workload(NamedTuple):
    """What a lesson's longest cell asks of an answer: this many calls, on arguments of this size."""

    arguments: Callable[[Generator], tuple[Any, ...]]
    calls: int


@dataclass(frozen=True)
class Exercise:
    """`judge` calls the learner's function and raises `Mistake` if it is wrong.

    A bug hunt has a `starter`: the faulty function as the lesson prints it. An answer too slow for the `workload`
    is right, but the lessons run the solution in its place. `uses` names the saved exercises that the solution calls:
    when `recall` falls back on the solution, it calls the learner's versions of those.
    """

    name: str
    judge: Callable[[Answer, Generator], None]
    solution: Answer
    hints: tuple[str, ...]
    praise: str
    starter: Answer | None = None
    workload: Workload | None = None
    uses: tuple[str, ...] = ()

    @property
    def solution_source(self) -> str:
        """The solution with no type annotations or named numbers, so that it runs when pasted into the lesson."""
        source = textwrap.dedent(inspect.getsource(self.solution))
        for name, value in self.solution.__globals__.items():
            if name.isupper() and isinstance(value, float):
                source = re.sub(rf"\b{name}\b", repr(value), source)
        lines = source.splitlines()
        definitions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
        definitions[0].name = self.name
        for definition in sorted(definitions, key=lambda node: node.lineno, reverse=True):
            for argument in definition.args.args:
                argument.annotation = None
            header = f"{' ' * definition.col_offset}def {definition.name}({ast.unparse(definition.args)}):"
            lines[definition.lineno - 1 : definition.body[0].lineno - 1] = [header]
        return "\n".join(lines)


@dataclass(frozen=True)
class Question:
    """`choices` maps each choice to its explanation. With no choices, `answer` is a worked answer to unfold."""

    name: str
    prompt: str
    answer: str
    choices: dict[str, str] = field(default_factory=dict)

    @property
    def ordered_choices(self) -> list[str]:
        """The question's name decides the right choice's place, so an author's habits cannot give it away."""
        choices = [choice for choice in self.choices if choice != self.answer]
        choices.insert(zlib.crc32(self.name.encode()) % len(self.choices), self.answer)
        return choices

    def _repr_markdown_(self) -> str:
        if not self.choices:
            return f"{self.prompt}\n\n{folded('Think it through, then open the answer', self.answer)}"
        options = []
        for letter, choice in zip("ABCDEF", self.ordered_choices, strict=False):
            mark = "✓ Yes." if choice == self.answer else "✗ No."
            options.append(folded(f"{letter}. {choice}", f"**{mark}** {self.choices[choice]}"))
        return "\n\n".join([f"{self.prompt} *Click your answer.*", *options])

    def __repr__(self) -> str:
        return self.prompt


def folded(title: str, markdown: str) -> str:
    """Markdown that stays hidden until its title is clicked. It needs no kernel."""
    return f"<details><summary>{title}</summary><blockquote>\n\n{markdown}\n\n</blockquote></details>"
