"""The sentences in which a fitted model describes itself."""

import re

import numpy as np

from ..arrays import Floats
from ..errors import listed
from ..tables.design import Design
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
    sentences = []
    for column, positions in enumerate(model.positions.T[:-1]):
        signs = {1 if estimate > 0 else -1 for estimate in estimates[positions]}
        way = ends[signs.pop()] if len(signs) == 1 else "higher levels at some cuts and lower levels at others"
        subject = _subject(data.location, column)
        sentences.append(_claim(subject, f"shifts {data.outcome} toward {way}", clear[positions].any()))
    for column, position in enumerate(np.arange(model.size)[model.scale]):
        way = "widens" if estimates[position] > 0 else "narrows"
        sentences.append(_claim(_subject(data.scale, column), f"{way} the latent spread", clear[position]))
    if len(sentences) > _MOST_SENTENCES:
        return [f"A positive slope shifts {data.outcome} toward {ends[1]}, and a negative one toward {ends[-1]}."]
    return sentences


def _claim(subject: str, effect: str, clear: object) -> str:
    return f"{subject} {effect}." if clear else f"{subject} has no clear effect; at its estimate it {effect}."


def _subject(design: Design, column: int) -> str:
    label, term = design.labels[column], design.terms[column]
    if term in design.interactions:
        return f"Beyond the separate effects, the combination {label}"
    partners = [part for parts in design.interactions.values() if term in parts for part in parts if part != term]
    proviso = f", where {' and '.join(dict.fromkeys(partners))} is at zero or its first group," if partners else ""
    for name, groups in design.groups.items():
        if match := re.fullmatch(rf"(?:C\()?{re.escape(str(name))}\)?\[T\.(.*)\]", label, flags=re.DOTALL):
            return f"{name} = {match[1]} (against {groups[0]}){proviso}"
    return f"Higher {label}{proviso}"
