"""Parts 3 to 6 of the form: the predictors, the model, the table for a paper, and the doses."""

import math
from functools import partial
from typing import Any

from ...errors import DataError, listed
from ...models.links import LINKS
from ...tables.files.cells import as_number
from ..analysis import limitable
from ..choices import Choices, among, in_order
from ..model import MAX_SLOPES
from ..names import short_names
from ..preparation import MAX_LEVELS, groups_of
from ..section import caution, paragraph
from .controls import Controls
from .outcome_part import columns
from .session import Session

FAMILIES = {"cumulative": "cumulative", "continuation": "continuation ratios"}


def model_parts(session: Session, controls: Controls) -> list[Any]:
    frame, choices = session.frame, session.choices
    # A column that the table has lost stays on offer for as long as it is chosen, so that it can be taken out.
    free = [name for name in dict.fromkeys([*frame, *choices.columns]) if name not in choices.outcome_columns]
    numeric = [name for name in choices.predictors if name in frame.select_dtypes("number")]
    numbers = [name for name in numeric if name not in choices.groups]

    def ticks(label: str, field: str, options: Any) -> Any:
        return controls.ticks(label, options, getattr(choices, field), partial(session.tick, field))

    def menu(label: str, field: str, options: Any) -> Any:
        return controls.menu(label, options, getattr(choices, field), partial(session.set, field))

    set_by_row = partial(session.set, "rows_are_clusters")
    by_row = controls.tick("Each row is a cluster", choices.rows_are_clusters, set_by_row)
    risk_levels = {level: choices.or_beyond(level) for level in choices.mildest_first[1:]}
    return [
        controls.heading("3. The predictors.", "Words are always groups. Treat numbers as groups if they are codes."),
        ticks("Predictors", "predictors", free),
        ticks("Treat as groups", "groups", numeric),
        None if choices.rows_are_clusters else menu("Cluster column", "cluster", columns(free)),
        by_row if session.analysis.layout == "wide" else None,
        controls.heading("4. The model.", "Leave these alone at first. The checks will say what to change."),
        controls.row("model", menu("Model", "family", FAMILIES), menu("Link", "link", {link: link for link in LINKS})),
        ticks("Take the log", "logged", numbers),
        ticks("Slope differs by cut", "nonparallel", choices.predictors),
        ticks("Changes the spread", "scale", choices.predictors),
        controls.heading("5. The table for a paper.", "What to compare with what. These do not change the model."),
        menu("Risk difference for", "risk_level", risk_levels) if 0 < len(risk_levels) < MAX_LEVELS else None,
        *(part for name in choices.predictors if name in frame for part in _reporting(session, controls, name)),
        controls.heading("6. Doses.", "Only if one of the predictors is a dose or an exposure."),
        menu("Dose column", "dose", columns(numbers)),
        *(_limits(session, controls) if choices.dose else []),
    ]


def _reporting(session: Session, controls: Controls, column: str) -> list[Any]:
    choices = session.choices
    owner = f"{column}: "
    short = short_names(session.frame)[session.frame.columns.get_loc(column)]
    title = controls.html(f"{owner}title", paragraph(column), css="ow-predictor")

    def rename(text: str) -> None:
        session.set_entry("names", column, " ".join(text.split()) or None)

    def set_unit(text: str) -> None:
        session.set_entry("units", column, _positive(text, math.inf, "a number above 0, such as 10"))

    name = controls.text("Call it", choices.names.get(column, ""), rename, short, owner)
    if column in session.numbers and column not in choices.groups:
        unit = f"{choices.units[column]:.12g}" if column in choices.units else ""
        field = controls.text("Odds ratio per", unit, set_unit, "a round number of units", owner)
        return [title, controls.row(f"{owner}row", name, None if column in choices.logged else field)]
    groups = groups_of(session.frame, choices, column)
    if not 0 < len(groups) <= MAX_SLOPES:
        return []
    reorder = partial(session.set_entry, "orders", column)
    chosen = in_order(groups, [choices.references.get(column)])[0]
    set_reference = partial(session.set_entry, "references", column)
    reference = controls.menu("Reference group", {group: group for group in groups}, chosen, set_reference, owner)
    return [
        title,
        controls.row(f"{owner}row", name, reference),
        controls.html(f"{owner}groups", paragraph(f"In order: {', '.join(map(str, groups))}"), css="ow-status"),
        controls.order("Group to move", groups, reorder, partial(reorder, groups[::-1]), owner),
    ]


def _limits(session: Session, controls: Controls) -> list[Any]:
    choices = session.choices
    levels = limitable(choices)[:MAX_LEVELS]

    def set_limit(level: Any, text: str) -> None:
        saved_as = among([level], list(session.analysis.choices.limits))  # perhaps under another spelling
        session.set_entry("limits", saved_as[0] if saved_as else str(level), _proportion(text))

    def set_extra_risk(text: str) -> None:
        session.set("extra_risk", _proportion(text) or Choices.extra_risk)

    fields = []
    for level, short in zip(levels, short_names(levels), strict=True):
        words = f"{short} or worse" if choices.has_harmful_end and level != levels[0] else short
        limit = _percent(choices.limits[level]) if level in choices.limits else ""
        fields.append(controls.text(f"{words} (%)", limit, partial(set_limit, level), "no limit", "Limit: "))
    resting = [key for key in session.analysis.choices.limits if not among([key], levels)]
    return [
        controls.text("Extra risk (%)", _percent(choices.extra_risk), set_extra_risk),
        controls.html("limits hint", paragraph("The most risk that you would accept:"), css="ow-status"),
        controls.row("limits", *fields),
        controls.html("resting", caution(f"Kept, but not in use: the limit on {listed(resting)}.") if resting else ""),
    ]


def _percent(proportion: float) -> str:
    return f"{100 * proportion:.10g}"


def _proportion(text: str) -> float | None:
    percent = _positive(text.rstrip(" %"), 100, "a percentage between 0 and 100, such as 5")
    return None if percent is None else float(f"{percent / 100:.12g}")  # 0.7 is 0.007, not 0.00699…


def _positive(text: str, limit: float, wanted: str) -> float | None:
    if not text.strip():
        return None
    by_decimal_mark = [as_number(text.strip(), mark) for mark in ".,"]
    readings = {number for number in by_decimal_mark if 0 < number < limit}
    if len(readings) != 1:  # 1,000 has two
        raise DataError(f"{text!r} was not used. Give {wanted}, with no thousands separator.")
    return readings.pop()
