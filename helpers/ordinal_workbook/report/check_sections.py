"""The two checks of a fit, each with what to do next. The advice names the form's controls."""

import math

from .. import Fit, brant, compare, goodness_of_fit
from ..errors import DataError, listed
from ..inference.display import SIGNIFICANCE, p_text
from .choices import Choices
from .model import Model
from .section import Section, caution, next_step, p_cell, paragraph, table

_MERGE = "Use “Merge with the previous” on the rarest levels, or leave out a predictor with tiny groups."
_BY_CUT = "Tick “Slope differs by cut” for a predictor that may matter more at one end of the scale."
_SPREAD = "Tick “Changes the spread” for a predictor that pushes outcomes toward both ends, or toward the middle."
_STAGES = (
    "If the levels are stages, as survival comes before malformation, set “Model” to continuation ratios, with a slope "
    "for each cut. The stages start at the end that part 2 calls harmful."
)
_CURVE = (
    "If the effect of {} may not be a straight line, tick “Take the log” or, for a few coded values, “Treat as groups”."
)
_LINK = "Try another “Link”. The cloglog and loglog links treat the two ends of the scale differently."
_CLUSTERS = "Name any clusters, such as litters. They can make a sound model fail."
_INTERACTION = "One predictor's effect may depend on another. Analyse each group's rows apart, and compare the effects."


def goodness_section(model: Model, fit: Fit) -> Section:
    section = Section("Does the model fit?")
    try:
        test = goodness_of_fit(fit)
    except DataError as crossing:
        section.parts += [caution(crossing), next_step("Untick “Slope differs by cut”, or:", [_STAGES])]
        return section
    by_aic = "Make one change at a time, and prefer a model whose AIC is lower by more than about 2."
    if model.prepared.cluster:
        by_aic = "Make one change at a time. AIC ignores clusters too, so only a large fall in it means much."
    if test.df <= 0:
        advice = next_step("Nothing: this model can match any table of this shape.")
    elif math.isnan(test.p_value):
        advice = next_step(f"An untested model may still be wrong, so try some rivals. {by_aic}", _remedies(model))
    elif test.p_value < SIGNIFICANCE:
        section.has_failed = True
        advice = next_step(f"Do not rely on this model yet. {by_aic}", _remedies(model))
    else:
        advice = next_step("Go on to the next check. With few observations, this test can miss a real misfit.")
    section.parts += [test.as_html(), advice]
    section.code.append("print(ow.goodness_of_fit(fit))")
    return section


def _remedies(model: Model) -> list[str]:
    """The changes that have not been made yet."""
    choices = model.choices
    curved = [each.name for each in model.predictors if len(each.totals) > 2 and not (each.has_groups or each.log)]
    remedies = _relaxations(choices) if len(model.levels) > 2 else []
    if curved:
        remedies.append(_CURVE.format(listed(curved)))
    remedies.append(_LINK)
    if not model.prepared.cluster:
        remedies.append(_CLUSTERS)
    if len(choices.predictors) > 1:
        remedies.append(_INTERACTION)
    return remedies


def _shared(choices: Choices) -> list[str]:
    """The predictors whose effect is the same at every cut."""
    return [name for name in choices.predictors if name not in [*choices.nonparallel, *choices.scale]]


def _relaxations(choices: Choices) -> list[str]:
    advice = []
    if _shared(choices):
        advice += [_BY_CUT, _SPREAD]
    if choices.family == "cumulative":
        advice.append(_STAGES)
    return advice


def slopes_section(model: Model, fit: Fit) -> Section:
    section = Section("Is one slope enough? The proportional-odds check")
    shared = _shared(model.choices)
    if not shared or len(fit.cutpoints) < 2:
        section.parts.append(paragraph("There is nothing to check: no effect is forced to be equal at two cuts."))
        return section
    names = listed(model.prepared.names[column] for column in shared)
    assumption = (
        f"The model takes the effect of {names} to be the same at every cut between levels. "
        "In a cumulative logit model that is called proportional odds. A small p-value is evidence against it."
    )
    section.parts.append(paragraph(assumption))
    p_value = _test_slopes(model, fit, section)
    if p_value is None:
        section.parts.append(next_step(f"The assumption is unchecked. {_MERGE}"))
    elif p_value < SIGNIFICANCE:
        section.has_failed = True
        advice = "The slopes differ. Relax the model, and see whether the probabilities move enough to matter."
        section.parts.append(next_step(advice, _relaxations(model.choices)))
    else:
        section.parts.append(next_step("Keep the shared slopes. The data show no clear sign that they differ."))
    return section


def _test_slopes(model: Model, fit: Fit, section: Section) -> float | None:
    """The p-value of the first test that can be made."""
    if (fit.link, fit.family) == ("logit", "cumulative") and not (model.choices.nonparallel or model.choices.scale):
        with section.attempt():
            return _brant(fit, section)
    with section.attempt():
        return _free_slopes(model, fit, section)
    return None


def _brant(fit: Fit, section: Section) -> float:
    tests = brant(fit)
    overall, each = tests["p_value"].iloc[0], tests["p_value"].iloc[1:]
    verdict = f"Brant's test of all the slopes together (the omnibus row) gives {p_text(overall)}."
    if overall < SIGNIFICANCE and len(each) > 1:
        verdict += f" The evidence is strongest for {each.idxmin()}."
    section.parts += [paragraph(verdict), table(tests.assign(p_value=tests["p_value"].map(p_cell)))]
    section.code.append("print(ow.brant(fit))")
    return float(overall)


def _free_slopes(model: Model, fit: Fit, section: Section) -> float:
    freed = [*model.choices.nonparallel, *_shared(model.choices)]
    try:
        free, code = model.refit("free", nonparallel=model.terms(freed))
    except DataError:
        raise DataError("A model with a slope for each cut cannot be estimated here, so it gives no test.") from None
    test = compare(fit, free)
    section.parts += [paragraph("Against a larger model, with a slope for each cut:"), test.as_html()]
    section.code += [code, "print(ow.compare(fit, free))"]
    return test.p_value
