"""The sentences in which a fitted model describes itself."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np

from ..arrays import Floats
from ..errors import listed
from ..tables.design import Design
from ..tables.formula import Factor
from .problem import Problem

_MOST_SENTENCES = 12


def equation(problem: Problem) -> str:
    model, outcome = problem.model, problem.data.outcome
    event = f"{outcome} ≤ ℓ_j" if model.family == "cumulative" else f"{outcome} = ℓ_j | {outcome} ≥ ℓ_j"
    bound = "t_j − x·β_j" if model.by_cut.any() else "t_j − x·β"
    if model.has_scale:
        bound = f"({bound}) / s, where log s depends on {listed(problem.data.scale.variables)}"
    order = " < ".join(map(str, problem.data.levels.declared))
    return f"{model.link.name} P({event}) = {bound}. Levels ℓ_j: {order}."


def effects(problem: Problem, estimates: Floats, clear: Floats) -> list[str]:
    """Which way each coefficient points. `clear` says whether its 95% interval leaves out zero."""
    data, model = problem.data, problem.model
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
    if len(sentences) > _MOST_SENTENCES:
        sentences = [f"A positive slope shifts {shifted} toward {ends[1]}, and a negative one toward {ends[-1]}."]
    if in_both:
        sentences.append(
            f"A predictor of both centre and spread ({', '.join(map(str, in_both))}) can matter even where neither "
            "part is clear. See its whole effect with predict, and test it with compare."
        )
    return sentences


def _sentences(design: Design, claims: Iterable[tuple[str, object]], affected: str, aspect: str) -> list[str]:
    curved, sentences = _curved(design), []
    for label, term, (effect, clear) in zip(design.labels, design.terms, claims, strict=True):
        factors = design.side.factors[term]
        if bent := [name for factor in factors for name in factor.variables if name in curved]:
            sentences += [
                f"{name} acts on {affected} through several columns, so no one coefficient gives its direction: "
                "compare its values with predict."
                for name in bent
            ]
            continue
        subject = _subject(design, label, factors)
        sentences.append(
            f"{subject} {effect}." if clear else f"{subject} has no clear effect{aspect}; at its estimate it {effect}."
        )
    sentences += [
        f"The formula lacks a main effect within {term}, so that term's columns need not measure an interaction."
        for term, factors in design.side.factors.items()
        if not _has_its_margins(design, factors)
    ]
    return list(dict.fromkeys(sentences))


def _curved(design: Design) -> set[Hashable]:
    """The variables whose columns cannot move one at a time, as in x + I(x**2) or a spline."""
    factors = {factor.text: factor for parts in design.side.factors.values() for factor in parts}
    uses = Counter(name for factor in factors.values() for name in factor.variables)
    for term, width in Counter(design.terms).items():
        if width > 1 and term in factors and not factors[term].plain:
            uses.update(factors[term].variables)
    return {name for name, count in uses.items() if count > 1}


def _has_its_margins(design: Design, factors: list[Factor]) -> bool:
    terms = [{factor.text for factor in parts} for parts in design.side.factors.values()]
    texts = {factor.text for factor in factors}
    return len(texts) == 1 or all(texts - {text} in terms for text in texts)


def _subject(design: Design, label: str, factors: list[Factor]) -> str:
    if not _has_its_margins(design, factors):
        return f"The column {label}"
    wider = (parts for parts in design.side.factors.values() if all(factor in parts for factor in factors))
    baselines = {part.text: _baseline(design, part) for parts in wider for part in parts if part not in factors}
    proviso = f", where {' and '.join(filter(None, baselines.values()))}," if baselines else ""
    if not all(baselines.values()):
        proviso = f", apart from its interaction with {' and '.join(baselines)},"
    if len(factors) > 1:
        return f"Beyond the separate effects, the combination {label}{proviso}"
    if not design.is_grouping(factors[0]):
        return f"Higher {label}{proviso}"
    if reference := _reference(design, factors[0]):
        group = label.removeprefix(f"{factors[0].text}[T.").removesuffix("]")
        return f"{factors[0].variables[0]} = {group} (against {reference}){proviso}"
    return f"The contrast {label}{proviso}"


def _baseline(design: Design, factor: Factor) -> str | None:
    """Where a factor's columns are all zero, if there is such a place."""
    if not design.is_grouping(factor):
        return None if _curved(design) & {*factor.variables} else f"{factor.text} = 0"
    reference = _reference(design, factor)
    return f"{factor.variables[0]} = {reference}" if reference else None


def _reference(design: Design, factor: Factor) -> str | None:
    """The one group with no column of its own, if the others are compared with it."""
    groups = design.groups[factor.variables[0]]
    unlisted = [str(group) for group in groups if f"{factor.text}[T.{group}]" not in design.labels]
    return unlisted[0] if len(unlisted) == 1 else None
