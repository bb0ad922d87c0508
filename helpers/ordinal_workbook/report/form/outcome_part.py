"""Part 2 of the form: the outcome, how it is laid out, and the order of its levels."""

from dataclasses import replace
from functools import partial
from typing import Any

from ..analysis import Analysis, order_in_doubt, values_of
from ..choices import among
from ..preparation import MAX_LEVELS, is_row_total
from ..section import paragraph
from .controls import Controls
from .session import Session

LAYOUTS = {"rows": "one observation", "counted": "an outcome and its count", "wide": "a count for each level"}


def outcome_part(session: Session, controls: Controls) -> list[Any]:
    frame, numbers, choices = session.frame, session.numbers, session.choices
    analysis, layout = session.analysis, session.analysis.layout
    parts = [
        controls.heading("2. The outcome.", "The answer, grade or score that you want to explain."),
        controls.menu("Each row holds", LAYOUTS, layout, lambda new: session.edit(replace(analysis, layout=new))),
    ]
    if layout == "wide":
        parts.append(controls.ticks("Columns of counts", numbers, choices.levels, partial(_tick_column, session)))
        others = [name for name in numbers if name not in choices.levels]
        counts = [name for name in others if not is_row_total(frame, name, choices.levels)]
    else:
        outcomes = columns(frame, "(choose)")
        parts.append(controls.menu("Outcome", outcomes, choices.outcome, partial(_set_outcome, session)))
        counts = [name for name in numbers if name != choices.outcome]
    if choices.count and choices.count not in counts:  # so that one which the table has lost can be taken out
        counts.append(choices.count)
    if layout != "rows":
        label = "Times the row occurred" if layout == "wide" else "Count column"
        parts.append(controls.menu(label, columns(counts), choices.count, partial(session.set, "count")))
    if 0 < len(choices.levels) <= MAX_LEVELS:
        parts += _levels(session, controls)
    return parts


def columns(names: Any, none: str = "(none)") -> dict[str | None, str]:
    return {None: none} | {name: name for name in names}


def _levels(session: Session, controls: Controls) -> list[Any]:
    choices = session.choices
    kept, final = choices.kept_levels, choices.final_levels
    outcome_values = choices.levels if choices.outcome else []
    left_out = controls.ticks("Leave out", outcome_values, choices.left_out, partial(session.tick, "left_out"))
    if not kept:
        return [left_out]

    def reorder(order: list[Any]) -> None:
        """A level that is left out keeps its place."""
        successors = dict(zip(kept, order, strict=True))
        session.choose(levels=[successors.get(level, level) for level in choices.levels])

    def reverse() -> None:
        upside_down = choices.reversed()
        session.choose(levels=upside_down.levels, merged=upside_down.merged, harmful=upside_down.harmful)

    def confirm(is_right: bool) -> None:
        confirmed = list(dict.fromkeys([*session.analysis.confirmed, *kept])) if is_right else []
        session.edit(replace(session.analysis.choose(levels=choices.levels), confirmed=confirmed))

    confirmation = controls.tick("This order is right", session.analysis.confirms(kept), confirm)
    ends = {None: "(choose)", "lowest": f"the lowest: {final[0]}", "highest": f"the highest: {final[-1]}"}
    return [
        controls.html("levels", paragraph(f"Levels, lowest first: {' < '.join(map(str, final))}"), css="ow-status"),
        controls.order("Level to move", kept, reorder, reverse),
        confirmation if order_in_doubt(kept) else None,
        controls.menu("Harmful end", ends | {"neither": "neither"}, choices.harmful, partial(session.set, "harmful")),
        controls.ticks("Merge with the previous", kept[1:], choices.merged, partial(session.tick, "merged")),
        left_out,
    ]


def _tick_column(session: Session, column: str, on: bool) -> None:
    """Levels follow the file's order, until the user gives them another."""
    names, ticked = list(session.frame), list(session.choices.levels)
    if not ticked:
        _forget_another_table(session)
    levels = [*ticked, column] if on else [level for level in ticked if level != column]
    session.choose(levels=among(names, levels) if ticked == among(names, ticked) else levels)


def _set_outcome(session: Session, outcome: str | None) -> None:
    """Another question with the same answers keeps their order. Any other outcome starts afresh."""
    _forget_another_table(session)
    analysis = session.analysis.choose(outcome=outcome)
    values = values_of(session.frame[outcome]) if outcome else []
    if len(among(analysis.choices.levels, values)) < len(values):
        fresh = analysis.choose(levels=[], left_out=[], merged=[], harmful=None, limits={}, risk_level=None)
        analysis = replace(fresh, confirmed=[])
    session.edit(analysis)


def _forget_another_table(session: Session) -> None:
    """Choices outlast a change of table until an outcome is chosen in one that has none of their columns."""
    analysis = session.analysis
    if not any(column in session.frame for column in analysis.choices.columns):
        session.start_afresh(Analysis(analysis.source, layout=analysis.layout))
