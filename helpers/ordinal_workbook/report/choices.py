"""Everything that a user decides about an analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..course import MOUSE_LEVELS


@dataclass(frozen=True, kw_only=True)
class Choices:
    """`levels` runs from lowest to highest: values of the `outcome` column or, with none named, columns of counts."""

    levels: Sequence[Any]
    outcome: str | None = None
    count: str | None = None  # how many times each row occurred
    left_out: Sequence[Any] = ()  # values of the outcome that are not on its scale, such as "don't know"
    merged: Sequence[Any] = ()  # each of these levels joins the one below it

    predictors: Sequence[str] = ()
    groups: Sequence[str] = ()  # this and the next three pick from the predictors
    logged: Sequence[str] = ()
    nonparallel: Sequence[str] = ()
    scale: Sequence[str] = ()
    link: str = "logit"
    family: str = "cumulative"
    cluster: str | None = None
    rows_are_clusters: bool = False  # for a column of counts for each level, with a row for each litter

    dose: str | None = None
    limits: Mapping[Any, float] = field(default_factory=dict)
    extra_risk: float = 0.1


def merged_names(levels: Sequence[Any], merged: Sequence[Any]) -> dict[Any, Any]:
    """What each level is called once those in `merged` have joined the level below."""
    runs: list[list[Any]] = []
    for level in levels:
        if runs and level in merged:
            runs[-1].append(level)
        else:
            runs.append([level])
    return {level: _name_of(run) for run in runs for level in run}


def _name_of(run: list[Any]) -> Any:
    return run[0] if len(run) == 1 else f"{run[0]} {'or' if len(run) == 2 else 'to'} {run[-1]}"


EXAMPLES = {
    "mice": Choices(
        levels=MOUSE_LEVELS,
        predictors=["Concentration"],
        dose="Concentration",
        limits={"Nonlive": 0.01, "Malformation": 0.05},
    ),
    "licorice_gargle": Choices(
        outcome="postOp4hour_throatPain", levels=range(8), predictors=["treat", "preOp_calcBMI"], groups=["treat"]
    ),
    "films": Choices(levels=["1", "2", "3", "4", "5"], predictors=["film"], scale=["film"]),
}
