"""Turn the user's choices into a formula and a fitted model."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .. import Fit, Posterior, fit, sample
from ..errors import DataError
from ..tables.files.table import Table
from ..tables.levels import match_labels
from ..tables.names import quote
from .choices import Choices
from .code import call
from .predictor import Predictor
from .preparation import Prepared

# The form cannot be interrupted, so it starts nothing that would take minutes.
MAX_SLOPES = 100
MAX_CELLS_SAMPLED = 100_000
MAX_SERIES = 6  # the groups that each get a curve and a dose of their own


class Model:
    """`result` is the maximum-likelihood fit if there is one, else the posterior, else None. `refusals` say why.

    `rows` holds the rows that are analysed, and `counts` their count at each level.
    """

    def __init__(self, table: Table, choices: Choices) -> None:
        self.choices = choices
        self.prepared = prepared = Prepared(table, choices)
        self.rows = prepared.data.dropna().reset_index(drop=True)
        if prepared.weights:
            self.rows = self.rows[self.rows[prepared.weights] > 0]
        self.counts = self._counts()
        self.levels = [level for level in choices.final_levels if self.counts[level].any()]
        if len(self.levels) < 2:
            raise DataError("A model needs observations at two levels or more, in rows with no blank in its columns.")
        self.predictors = [
            Predictor(column, choices, prepared, self.rows, self.counts) for column in choices.predictors
        ]
        self._slopes = sum(len(each.totals) - 1 if each.has_groups else 1 for each in self.predictors)
        if self._slopes > MAX_SLOPES:
            raise DataError(
                f"These predictors need {self._slopes:,} slopes, and a report takes at most {MAX_SLOPES}. "
                "Is an ID or a measurement being treated as groups?"
            )
        right_side = " + ".join(self.terms(choices.predictors)) or "1"
        self.formula = f"{quote(prepared.outcome)} ~ {right_side}"
        # Stages start at the harmful end: first dead or alive, and then, among the living, malformed or not.
        self.is_reversed = choices.family == "continuation" and choices.harmful == "highest"
        self.options = self._options()
        self.refusals: list[DataError] = []
        self.result, self.fit_code = self._estimate()

    def terms(self, columns: Any) -> list[str]:
        return [predictor.term for predictor in self.predictors if predictor.column in columns]

    def refit(self, variable: str, **changes: Any) -> tuple[Fit, str]:
        """The fit with some options changed, and the code that puts it in `variable`."""
        options = self.options | changes
        code = call(f"{variable} = ow.fit", repr(self.formula), "data", **options)
        return fit(self.formula, self.prepared.data, **options), code

    def settings(self, varied: Predictor) -> list[dict[str, Any]]:
        """Where to hold the other predictors: at typical values, but a dose is followed in each of a few groups."""
        others = [predictor for predictor in self.predictors if predictor is not varied]
        typical = {predictor.name: predictor.typical for predictor in others}
        if not varied.has_groups and (varied.is_dose or len(others) == 1):
            for series in others:
                if series.has_groups and len(series.values) <= MAX_SERIES:
                    return [typical | {series.name: group} for group in series.values]
        return [typical]

    def span(self, number: Predictor, held: dict[str, Any]) -> tuple[float, float]:
        """The range of a number within each of the groups that are held."""
        names = [predictor.name for predictor in self.predictors if predictor.has_groups and predictor.name in held]
        columns = [self.rows.loc[self.rows[name] == held[name], number.name] for name in names]
        columns.append(self.rows[number.name])
        return max(column.min() for column in columns), min(column.max() for column in columns)

    def _counts(self) -> pd.DataFrame:
        levels = self.choices.final_levels
        codes, values = pd.factorize(self.rows[self.prepared.outcome])
        level_of_row = match_labels(values, levels)[codes]
        indicators = np.eye(len(levels))[level_of_row]
        weights = self.rows[self.prepared.weights] if self.prepared.weights else 1
        return pd.DataFrame(indicators, self.rows.index, levels).mul(weights, axis="index")

    def _estimate(self) -> tuple[Fit | Posterior | None, str]:
        """The result, and the code that gives it."""
        try:
            return self.refit("fit")
        except DataError as refusal:
            self.refusals.append(refusal)
        options: dict[str, Any] = {**self.options, "seed": 1}
        if options.pop("cluster", None):
            with suppress(DataError):  # if this fits, the clusters are the trouble, and ignoring them is no remedy
                self.refit("fit", cluster=None)
                return None, ""
        if len(self.rows) * self._slopes > MAX_CELLS_SAMPLED:
            self.refusals.append(DataError("A posterior could take minutes for so many rows, so none was drawn."))
            return None, ""
        try:
            posterior = sample(self.formula, self.prepared.data, **options)
        except DataError as refusal:
            self.refusals.append(refusal)
            return None, ""
        return posterior, call("fit = ow.sample", repr(self.formula), "data", **options)

    def _options(self) -> dict[str, Any]:
        """The arguments of `fit`, without those that are empty."""
        choices = self.choices
        options = {
            "levels": choices.final_levels[::-1] if self.is_reversed else choices.final_levels,
            "weights": self.prepared.weights,
            "link": choices.link,
            "family": choices.family,
            "nonparallel": self.terms(choices.nonparallel),
            "scale": " + ".join(self.terms(choices.scale)),
            "cluster": self.prepared.cluster,
        }
        return {name: value for name, value in options.items() if value}
