"""The sentences in which a fitted model describes itself."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..errors import listed
from ..tables.design import Design
from .display import Block, Equation, figures
from .result import Result

# Nobody reads more, so one sentence on the sign takes their place.
_MAX_SENTENCES = 12


def describe(result: Result, kind: str, table: pd.DataFrame, clear: Bools, footer: str) -> list[Block]:
    """`clear` says whether each parameter's 95% interval leaves out zero."""
    family = "cumulative" if result.family == "cumulative" else "continuation-ratio"
    return [
        f"{kind} of a {family} {result.link} model: {result.data.formula}",
        Equation(_equation(result)),
        table,
        " ".join(_directions(result, clear)) or "The model has no predictors.",
        f"n = {figures(result.n)}. {footer}",
        *(f"Note: {note}" for note in result.notes),
    ]


def _equation(result: Result) -> str:
    outcome = result.data.outcome
    event = f"{outcome} ≤ ℓ_j" if result.family == "cumulative" else f"{outcome} = ℓ_j | {outcome} ≥ ℓ_j"
    bound = "t_j − x·β_j" if result.model.by_cut.any() else "t_j − x·β"
    if result.model.has_scale:
        bound = f"({bound}) / s, where log s depends on {listed(result.data.scale.variables)}"
    return f"{result.link} P({event}) = {bound}. Levels ℓ_j: {' < '.join(map(str, result.levels))}."


def _directions(result: Result, clear: Bools) -> list[str]:
    data, model, estimates = result.data, result.model, result.estimates.to_numpy()
    ends = {1: f"higher levels ({data.levels.seen[-1]})", -1: f"lower levels ({data.levels.seen[0]})"}
    in_both = [name for name in data.location.variables if name in data.scale.variables]
    shifted = f"the latent centre of {data.outcome}" if in_both else str(data.outcome)
    shifts = []
    for positions in model.positions.T[:-1]:
        signs = {1 if estimate > 0 else -1 for estimate in estimates[positions]}
        way = ends[signs.pop()] if len(signs) == 1 else "higher levels at some cuts and lower levels at others"
        shifts.append((f"shifts {shifted} toward {way}", clear[positions].any()))
    spreads = [
        (f"{'widens' if estimates[position] > 0 else 'narrows'} the latent spread", clear[position])
        for position in np.arange(model.size)[model.scale]
    ]
    sentences = _sentences(data.location, shifts, shifted, " on the centre" if in_both else "")
    sentences += _sentences(data.scale, spreads, "the latent spread", " on the spread")
    if len(sentences) > _MAX_SENTENCES:
        sentences = [f"A positive slope shifts {shifted} toward {ends[1]}, and a negative one toward {ends[-1]}."]
    if in_both:
        sentences.append(
            f"A predictor of both centre and spread ({', '.join(map(str, in_both))}) can matter even where neither "
            "part is clear. Its predictions show its whole effect, and a model without it tests that."
        )
    return sentences


def _sentences(design: Design, claims: Iterable[tuple[str, object]], affected: str, aspect: str) -> list[str]:
    """A direction for each column that can move alone. Those of a curve or an interaction cannot."""
    sentences, entangled = [], []
    terms_using = Counter(name for term in design.factors for name in design.variables_in(term))
    for label, term, (effect, clear) in zip(design.labels, design.terms, claims, strict=True):
        variables = design.variables_in(term)
        stands_alone = len(design.factors[term]) == 1 and all(terms_using[name] == 1 for name in variables)
        if stands_alone and (subject := _subject(design, label, term)):
            doubt = "" if clear else f" has no clear effect{aspect}; at its estimate it"
            sentences.append(f"{subject}{doubt} {effect}.")
        else:
            entangled += variables
    if entangled:
        sentences.append(
            f"No one coefficient gives the effect of {' or '.join(map(str, dict.fromkeys(entangled)))} on {affected}. "
            "Compare predictions at several values."
        )
    return sentences


def _subject(design: Design, label: str, term: str) -> str | None:
    name = design.variables_in(term)[0]
    if name not in design.groups:
        return f"Higher {label}" if design.terms.count(term) == 1 else None
    by_label = {f"{term}[T.{group}]": group for group in design.groups[name]}
    references = [group for own, group in by_label.items() if own not in design.labels]
    return f"{name} = {by_label[label]} (against {references[0]})" if len(references) == 1 else None
