"""Everything that a user decides about a table, once it has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

from ..course import MOUSE_LEVELS
from ..tables.levels import match_labels

Label = str | float


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The model to fit and the questions to put to it. docs/form.md describes each field.

    Args:
        levels: Lowest first: the values of the `outcome` column or, with none named, the columns of counts.
        predictors: Columns that may explain the outcome. `groups`, `logged`, `nonparallel` and `scale` pick from them.
        harmful: Which end of the levels is harmful: "lowest", "highest" or "neither".
        limits: For a `dose`, the most risk of a level that is acceptable. With a harmful end, of that level or worse.

    Example:
        Choices(outcome="rash", levels=["none", "mild", "severe"], harmful="highest", predictors=["dose"])
    """

    levels: Sequence[Label]
    outcome: str | None = None
    count: str | None = None  # how many times each row occurred
    left_out: Sequence[Label] = ()  # values of the outcome that are not on its scale, such as "don't know"
    merged: Sequence[Label] = ()  # each of these levels joins the one below it
    harmful: Literal["lowest", "highest", "neither"] | None = None

    predictors: Sequence[str] = ()
    groups: Sequence[str] = ()
    logged: Sequence[str] = ()
    nonparallel: Sequence[str] = ()
    scale: Sequence[str] = ()
    link: Literal["logit", "probit", "cloglog", "loglog"] = "logit"
    family: Literal["cumulative", "continuation"] = "cumulative"
    cluster: str | None = None
    rows_are_clusters: bool = False  # for a column of counts for each level, with a row for each litter

    names: Mapping[str, str] = field(default_factory=dict)  # this and the next three are by predictor
    units: Mapping[str, float] = field(default_factory=dict)
    references: Mapping[str, Label] = field(default_factory=dict)
    orders: Mapping[str, Sequence[Label]] = field(default_factory=dict)
    risk_level: Label | None = None  # risk differences are for this level and those beyond it

    dose: str | None = None
    limits: Mapping[Label, float] = field(default_factory=dict)
    extra_risk: float = 0.1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, tuple | range):  # so that choices equal their saved copy
                object.__setattr__(self, name, list(value))

    @property
    def level_columns(self) -> list[str]:
        """The columns of counts, if the table has one for each level."""
        return [] if self.outcome else list(map(str, self.levels))

    @property
    def outcome_columns(self) -> list[str]:
        """The columns that hold the outcome or count it."""
        return [name for name in [self.outcome, *self.level_columns, self.count] if name]

    @property
    def columns(self) -> list[str]:
        """Those of the table that the analysis uses."""
        names = [*self.outcome_columns, *self.predictors, self.cluster]
        return [name for name in dict.fromkeys(names) if name]

    @property
    def kept_levels(self) -> list[Label]:
        return [level for level in self.levels if level not in self.left_out]

    @property
    def merged_names(self) -> dict[Label, Label]:
        """What each level that is kept is called, once those in `merged` have joined the level below."""
        runs: list[list[Label]] = []
        for level in self.kept_levels:
            if runs and level in self.merged:
                runs[-1].append(level)
            else:
                runs.append([level])
        return {level: _name_of(run) for run in runs for level in run}

    @property
    def final_levels(self) -> list[Label]:
        return list(dict.fromkeys(self.merged_names.values()))

    @property
    def has_harmful_end(self) -> bool:
        return self.harmful in ("lowest", "highest")

    @property
    def mildest_first(self) -> list[Label]:
        """The final levels, ending with the harmful one or, if none is, with the highest."""
        return self.final_levels[::-1] if self.harmful == "lowest" else self.final_levels

    def or_beyond(self, level: Label) -> str:
        """The words for a level and all that follow it in `mildest_first`."""
        beyond = "worse" if self.has_harmful_end else "higher"
        return str(level) if level == self.mildest_first[-1] else f"{level} or {beyond}"

    def reversed(self) -> "Choices":
        """The levels upside down, with the same ones merged and the same one harmful."""
        merged = [lower for lower, upper in pairwise(self.kept_levels) if upper in self.merged]
        other_end: dict[Any, Any] = {"lowest": "highest", "highest": "lowest"}
        return replace(self, levels=self.levels[::-1], merged=merged, harmful=other_end.get(self.harmful, self.harmful))


def _name_of(run: list[Label]) -> Label:
    if len(run) == 1:
        return run[0]
    joiner = "or" if len(run) == 2 else "to"
    return f"{run[0]} {joiner} {run[-1]}"


def among(wanted: Sequence[Any], found: Sequence[Any]) -> list[Any]:
    """Those of `wanted` that are `found`, as they are spelled there: 2 for "2", and "Mild" for "mild"."""
    return list(dict.fromkeys(found[at] for at in match_labels(wanted, found) if at >= 0))


def in_order(found: Sequence[Any], order: Sequence[Any]) -> list[Any]:
    """What was `found`, in the user's `order`, with anything new at the end."""
    return list(dict.fromkeys([*among(order, found), *found]))


EXAMPLES = {
    "mice": Choices(
        levels=MOUSE_LEVELS,
        harmful="lowest",
        predictors=["Concentration"],
        dose="Concentration",
        limits={"Nonlive": 0.01, "Malformation": 0.05},
    ),
    "licorice_gargle": Choices(
        outcome="postOp4hour_throatPain",
        levels=range(8),
        harmful="highest",
        predictors=["treat", "preOp_calcBMI"],
        groups=["treat"],
        names={"preOp_calcBMI": "BMI"},
        units={"preOp_calcBMI": 5},
    ),
    "films": Choices(levels=["1", "2", "3", "4", "5"], harmful="neither", predictors=["film"], scale=["film"]),
}
