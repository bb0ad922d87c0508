"""The largest dose that meets the user's limits, and a benchmark dose for each limited level."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .. import Fit, Posterior, benchmark_dose, safe_dose
from ..errors import DataError
from ..inference.display import figures
from .choices import among
from .code import call
from .model import Model
from .predictor import Predictor
from .section import Section, next_step, paragraph, subheading, table

_TRY_CURVES = "Try changing “Link” and “Take the log” too: a dose that moves far rests on the curve alone."


def dose_section(model: Model, result: Fit | Posterior, dose: Predictor) -> Section:
    section = Section("Doses")
    choices = model.choices
    if not choices.limits:
        section.parts.append(next_step("Give a limit for each harmful level: the most risk that you would accept."))
        return section
    if choices.has_harmful_end:
        meaning = f"Each limit is on the risk of a level or worse, and the worst is {choices.mildest_first[-1]}."
    else:
        meaning = "No end of the scale is taken as harmful, so each risk is for one level alone."
    section.parts.append(paragraph(meaning))
    for held in model.settings(dose):
        if held:
            section.parts.append(subheading(", ".join(f"{name} = {value}" for name, value in held.items())))
        Doses(section, model, result, dose, held).add()
    if isinstance(result, Fit):
        advice = "For a dose with a margin for error, use a benchmark dose's lower limit. A best estimate has none."
    else:
        section.parts.append(paragraph("Benchmark doses need a maximum-likelihood fit, and these data have none."))
        advice = "If it is the dose that has no finite estimate, these doses owe much to the prior."
    section.parts.append(next_step(f"{advice} {_TRY_CURVES}"))
    return section


@dataclass
class Doses:
    """Adds to a section the doses at one setting of the other predictors."""

    section: Section
    model: Model
    result: Fit | Posterior
    dose: Predictor
    held: dict[str, Any]

    def add(self) -> None:
        choices = self.model.choices
        parts = self.section.parts
        limits: dict[Any, float] = {}
        for level, limit in choices.limits.items():
            risk = self._risk_of(level)
            limits[risk] = min(limit, limits.get(risk, limit))  # a level that nobody had shares the next one's risk
        if largest := self._ask(safe_dose, limits):
            answer = largest.blocks()[: 3 if largest.whole_range else 2]  # the rest is advice on code
            parts.append(paragraph(" ".join(answer)))
        if isinstance(self.result, Fit) and (rows := self._benchmarks(list(limits))):
            parts.append(paragraph(f"Benchmark doses, for an extra risk of {100 * choices.extra_risk:g}%:"))
            parts.append(table(pd.DataFrame(rows), index=False))
        span = self.model.span(self.dose, self.held)
        tested = self.model.rows[self.dose.name]
        lowest = tested[tested.between(*span) & tested.gt(0)].min()
        untested = "" if span[0] <= 0 else " That includes the risk at dose 0, which was not tested."
        reach = f"The lowest dose above 0 was {lowest:g}. Below it, the risks rest on the curve's shape."
        parts.append(paragraph(reach + untested))
        if choices.has_harmful_end:
            self._question_the_harmful_end(span)

    def _risk_of(self, level: Any) -> Any:
        """The level or, with a harmful end, a tuple of those seen in the data that are as bad or worse."""
        levels = self.model.choices.mildest_first
        found = among([level], levels)
        if not found or not self.model.choices.has_harmful_end:
            return level
        worse = tuple(each for each in levels[levels.index(found[0]) :] if each in self.model.levels)
        if not worse:
            return level
        return worse if len(worse) > 1 else worse[0]

    def _questions(self, risks: list[Any]) -> dict[str, Any]:
        """What to ask `benchmark_dose`, in words. A list asks for a total risk, and a bare level for its stage's."""
        has_stages = self.model.choices.family == "continuation"
        questions: dict[str, Any] = {}
        for risk in risks:
            if isinstance(risk, tuple):
                questions[f"{risk[0]} or worse"] = list(risk)
                if has_stages:
                    questions[f"{risk[0]}, among those no worse"] = risk[0]
            elif has_stages and risk != self.result.levels[0]:
                questions[f"{risk}, among those who reach its stage"] = risk
            else:
                questions[str(risk)] = [risk]
        return questions

    def _benchmarks(self, risks: list[Any]) -> list[dict[str, str]]:
        rows = []
        for words, risk in self._questions(risks).items():
            if answer := self._ask(benchmark_dose, risk, self.model.choices.extra_risk):
                row = {
                    "Risk of": words,
                    "Risk at dose 0": f"{answer.background:.1%}",
                    "Benchmark dose": _in_words(answer.dose),
                    "One-sided 95% lower limit": _in_words(answer.lower),
                }
                rows.append(row)
        return rows

    def _ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The answer, whose code joins the section. Or None, and the reason joins it."""
        where = {"dose": self.dose.name, "at": self.held} if self.held else {}
        with self.section.attempt():
            answer = function(self.result, *arguments, **where)
            code = call(f"ow.{function.__name__}", "fit", *map(repr, arguments), **where)
            self.section.code.append(f"print({code})")
            return answer
        return None

    def _question_the_harmful_end(self, span: tuple[float, float]) -> None:
        with suppress(DataError):  # the curves cross, as the doses have said
            ends = self.result.predict(pd.DataFrame(self.held | {self.dose.name: span}))
            at_lowest, at_highest = ends[self.model.choices.mildest_first[-1]]
            if at_highest < at_lowest:
                self.section.warn("The worst level grows rarer as the dose rises. Is the harmful end the right one?")


def _in_words(dose: float | None) -> str:
    return "above the highest tested" if dose is None else figures(dose, 3)
