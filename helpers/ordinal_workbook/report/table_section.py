"""One table for a paper: each effect as an odds ratio and as a risk difference, with limits and a p-value."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
import pandas as pd

from .. import Fit, Posterior, risk_difference
from ..arrays import Floats
from ..errors import listed
from ..inference.display import figures
from .choices import in_order
from .code import call
from .model import Model
from .names import plain
from .predictor import Contrast, Predictor
from .section import Section, caution, p_cell, paragraph, table

RISK_DIFFERENCE = "Risk difference (95% limits)"


def table_section(model: Model, result: Fit | Posterior) -> Section:
    section = Section("A table for a paper")
    with section.attempt():
        Effects(section, model, result).add()
        section.parts += map(caution, _gaps(model))
    return section


def _gaps(model: Model) -> Iterator[str]:
    for grouping, number in permutations(model.predictors, 2):
        if grouping.has_groups and not number.has_groups:
            lowest, highest = model.span(number, {grouping.name: grouping.reference})
            spans = {group: model.span(number, {grouping.name: group}) for group in grouping.values}
            if apart := [plain(group) for group, (low, high) in spans.items() if low > highest or high < lowest]:
                yield (
                    f"For {listed(apart)}, the range of {number.name} does not meet that of the reference group, "
                    "so the comparison rests on the shape of the curve and not on data."
                )


class Effects:
    """Adds the table to a section. Each effect points toward the harmful end or, with none, the highest level."""

    def __init__(self, section: Section, model: Model, result: Fit | Posterior) -> None:
        self.section = section
        self.model = model
        self.result = result
        choices = model.choices
        self.is_ratio = choices.link == "logit" and not choices.scale
        self.heading = f"{'Odds ratio' if self.is_ratio else 'Coefficient'} (95% limits)"
        self.sign = 1 if choices.mildest_first[-1] == result.levels[-1] else -1
        beyond_mildest = [level for level in choices.mildest_first if level in model.levels][1:]
        self.level = in_order(beyond_mildest, [choices.risk_level])[0]
        self._estimates, estimates_code = _estimates(result)
        self._sizes: dict[str, float] = {}  # what each coefficient in the table was multiplied by
        section.code.append(estimates_code)

    def add(self) -> None:
        rows = pd.DataFrame([row for predictor in self.model.predictors for row in self._rows(predictor)])
        self.section.parts += [table(rows.fillna(""), index=False), *map(paragraph, self._caption())]
        scaled = "estimates.loc[sizes.index].mul(sizes, axis=0)"
        self.section.code += [
            f"sizes = pd.Series({self._sizes!r})  # a negative size swaps the limits",
            f"print(np.exp({scaled}))" if self.is_ratio else f"print({scaled})",
        ]

    def _rows(self, predictor: Predictor) -> Iterator[dict[str, str]]:
        for number, contrast in enumerate(predictor.contrasts()):
            row = {"Predictor": "" if number else predictor.name, "Comparison": contrast.words}
            row |= self._observed(predictor.tally.loc[contrast.end] if predictor.has_groups else predictor.tally.sum())
            if contrast.start == contrast.end:
                yield row | {self.heading: "reference"}
                continue
            difference = {RISK_DIFFERENCE: self._risk_difference(predictor, contrast)}
            if contrast.coefficient in self._estimates.index:
                yield row | self._cells(contrast.coefficient, contrast.size) | difference
                continue
            yield row | {self.heading: "", "p": ""} | difference
            for label in self._estimates.index:  # a slope for each cut
                if label.startswith(f"{contrast.coefficient} @ "):
                    cut = label.removeprefix(f"{contrast.coefficient} @ ")
                    yield {"Comparison": f"at {cut}"} | self._cells(label, contrast.size)

    def _observed(self, counts: pd.Series) -> dict[str, str]:
        levels = self.model.choices.mildest_first
        risk = counts.loc[levels[levels.index(self.level) :]].sum() / counts.sum()
        return {"n": figures(counts.sum()), "Observed risk": f"{risk:.1%}"}

    def _cells(self, label: str, size: float) -> dict[str, str]:
        self._sizes[label] = self.sign * size
        estimate, lower, upper, p_value = self._estimates.loc[label]
        numbers = self._sizes[label] * np.array([estimate, lower, upper])
        numbers[1:].sort()  # a negative size swaps the limits
        with_limits = _with_limits(np.exp(numbers) if self.is_ratio else numbers)
        return {self.heading: with_limits, "p": p_cell(p_value)}

    def _risk_difference(self, predictor: Predictor, contrast: Contrast) -> str:
        kind = "at_least" if self.sign > 0 else "at_most"
        arguments = (predictor.name, contrast.start, contrast.end)
        with self.section.attempt():
            row = risk_difference(self.result, *arguments, kind=kind).loc[self.level]
            difference = call("ow.risk_difference", "fit", *map(repr, arguments), kind=kind)
            self.section.code.append(f"print({difference}.loc[{self.level!r}])")
            return "{:+.1f} ({:.1f} to {:.1f})".format(*100 * row[["estimate", "lower", "upper"]])
        return ""

    def _caption(self) -> Iterator[str]:
        choices = self.model.choices
        if choices.family == "cumulative":
            event = "a worse level" if choices.has_harmful_end else "a higher level"
        elif self.sign > 0:
            event = "passing a stage, among those who reach it"
        else:
            event = "each level, among those no worse"
        if self.is_ratio:
            yield f"An odds ratio above 1 means greater odds of {event}, with any other predictors held still."
        else:
            yield f"A positive coefficient points to {event}. Only a logit model with one spread has odds ratios."
        numbers = [(each.name, each.contrasts()[0]) for each in self.model.predictors if not each.has_groups]
        steps = "".join(f" {name} goes from {step.start:,} to {step.end:,}." for name, step in numbers)
        yield (
            f"Risk is the probability of {choices.or_beyond(self.level)}. The observed risk is among all n of its row. "
            "A risk difference is the model's change in risk, in percentage points, with any other predictors as they "
            f"were observed.{steps}"
        )
        if not isinstance(self.result, Fit):
            yield (
                "Estimates are from posterior means under a weak prior, and limits are credible intervals. "
                "Here p is twice the posterior probability that the effect has the other sign."
            )
        elif self.model.prepared.cluster:
            yield "The confidence limits and p-values allow for the clusters."
        else:
            yield "Confidence limits are by profile likelihood, and by the delta method for risks. P-values are Wald's."


def _with_limits(numbers: Floats) -> str:
    """An estimate and its two limits, with as few digits as tell them apart."""
    for digits in range(3, 10):
        texts = [figures(number, digits) for number in numbers]
        if len(set(texts)) == len(texts):
            break
    return "{} ({} to {})".format(*texts)


def _estimates(result: Fit | Posterior) -> tuple[pd.DataFrame, str]:
    """Each coefficient's estimate, limits and p-value, and the code for the first three."""
    summary = result.summary().iloc[: len(result.coef)]
    if isinstance(result, Fit):
        estimates = pd.concat([result.coef, result.confint(), summary["p_value"]], axis="columns")
        return estimates, "estimates = pd.concat([fit.coef, fit.confint()], axis=1)"
    positive = (result.draws[..., : len(summary)] > 0).mean(axis=(0, 1))
    estimates = summary[["mean", "lower", "upper"]].assign(p_value=2 * np.minimum(positive, 1 - positive))
    return estimates, "estimates = fit.summary()[['mean', 'lower', 'upper']]"
