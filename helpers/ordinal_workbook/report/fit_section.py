"""The fitted model, in words and numbers."""

from collections.abc import Iterator

from .. import Fit
from ..errors import listed
from .model import Model
from .section import Section, next_step, paragraph

MIN_CLUSTERS = 10  # with fewer, limits that allow for them are sound but seldom narrow enough to use
_POSTERIOR = (
    "Maximum likelihood has no answer here, so this is the posterior: the data combined with a weak prior "
    "belief that no effect is enormous. The size of the effect named above owes much to that prior."
)


def fit_section(model: Model) -> Section:
    section = Section("The fit")
    result = model.result
    for refusal in model.refusals:
        section.warn(refusal)
    if result is None:
        section.parts.append(next_step(_few_clusters(model) or "No model was fitted. Change the choices."))
        return section
    if not isinstance(result, Fit):
        section.parts += map(paragraph, [*_separated_groups(model), _POSTERIOR])
        if model.prepared.cluster:
            section.warn("The posterior ignores the clusters, so its limits are likely to be too narrow.")
    if model.choices.family == "continuation":
        first, *later = result.levels
        stages = f"The first stage is {first!r} or not. Those who pass it go on to {listed(later, 20)}, in that order."
        if model.is_reversed:
            stages += " Stages start at the harmful end, so this fit has the levels upside down."
        section.parts.append(paragraph(stages))
    section.parts.append(result.as_html())
    if advice := _few_clusters(model):
        section.parts.append(next_step(advice))
    section.code += [model.fit_code, "print(fit)"]
    return section


def _separated_groups(model: Model) -> Iterator[str]:
    """A refusal names coefficients. If the reference group is the cause, they are those of all the other groups."""
    for predictor in (each for each in model.predictors if each.has_groups):
        for level in (model.levels[0], model.levels[-1]):
            groups = predictor.totals.index[predictor.tally[level] == predictor.totals]
            if len(groups):
                yield f"Where {predictor.name} is {listed(groups)}, every observation is at the level {level}."
            if predictor.reference in groups and len(predictor.totals) > 2:
                yield "Every comparison with that group rests on the prior. Choose another “Reference group”."


def _few_clusters(model: Model) -> str:
    """Advice, if the clusters are too few or kept the model from being fitted. A few sites can be groups instead."""
    cluster = model.prepared.cluster
    if not cluster:
        return ""
    count = model.rows[cluster].nunique()
    if count >= MIN_CLUSTERS and model.result is not None:
        return ""
    names = [predictor.name for predictor in model.predictors if predictor.name != cluster]
    constant = [name for name in names if model.rows.groupby(cluster, observed=True)[name].nunique().max() == 1]
    advice = []
    if constant:
        advice.append(
            f"{listed(constant)} never varies within a cluster, so only the {count} clusters can be compared. If few "
            "of them differ in it, the data say little about it. Do not narrow its limits by ignoring the clusters."
        )
    if len(constant) < len(names) and (count < MIN_CLUSTERS or cluster in model.prepared.groups):
        advice.append(
            f"With {count} clusters, compare within each instead. Set “Cluster column” to (none), untick any "
            f"predictor that never varies within one, and tick {model.choices.cluster!r} under “Predictors” and, if it "
            "holds numbers, under “Treat as groups”. The answer then holds for these clusters alone."
        )
    return " ".join(advice)
