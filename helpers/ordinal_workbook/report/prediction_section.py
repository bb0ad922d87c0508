"""Each level's probability along each predictor, drawn only where the data have been."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import Fit, Posterior
from ..errors import DataError, listed
from ..plots.predictors import share_points
from ..plots.shares import observed_shares, percent_axis, share_curves
from ..plots.style import label, literal
from .model import Model
from .names import LABEL_WIDTH, plain, short_names
from .predictor import MAX_VALUES, Predictor
from .section import Section, folded, paragraph, pictures, table

POINTS_ON_A_CURVE = 80
_LOOP = """for setting in settings:
    rows = pd.DataFrame(setting)
    print(rows, fit.predict(rows), *fit.bands(rows), sep='\\n')"""


def prediction_section(model: Model, result: Fit | Posterior) -> Section:
    section = Section("Predicted probabilities")
    predictions = []
    for predictor in model.predictors:
        for held in model.settings(predictor):
            with section.attempt():
                predictions.append(Prediction(model, result, predictor, held))
    if predictions:
        has_dots = any(each.has_dots for each in predictions)
        dots = " Dots on a curve's plot are the observed proportions." if has_dots else ""
        section.parts += [
            paragraph(f"Bands and bars are 95% limits.{dots}"),
            *pictures([(each.sentence(), each.draw) for each in predictions], model.choices.final_levels, height=330),
            *(paragraph(each.sentence()) for each in predictions),
            folded("The probabilities, with their limits", *(each.table() for each in predictions)),
        ]
        section.code += [f"settings = {[each.setting for each in predictions]!r}", _LOOP]
    return section


class Probabilities(NamedTuple):
    """Each table has a row for each value of a predictor, and a column for each level."""

    estimate: pd.DataFrame
    lower: pd.DataFrame
    upper: pd.DataFrame


class Prediction:
    """The probabilities, and their 95% limits, at some values of one predictor while the others are `held`."""

    def __init__(self, model: Model, result: Fit | Posterior, predictor: Predictor, held: dict[str, Any]) -> None:
        self.model = model
        self.result = result
        self.predictor = predictor
        self.held = held
        name = predictor.name
        self.unreached = []
        if predictor.has_groups:
            self.unreached = [group for group in predictor.values if not self._reaches(group)]
            values = drawn = [group for group in predictor.values if group not in self.unreached]
            has_data = len(values) > 1
        else:
            lowest, highest = map(plain, model.span(predictor, held))
            values = [value for value in predictor.values if lowest <= value <= highest]
            if values != predictor.values:  # the group's range is narrower, so its own ends are shown
                values = sorted({lowest, *values, highest})
            drawn = list(np.linspace(lowest, highest, POINTS_ON_A_CURVE))
            has_data = lowest < highest
        if not has_data:
            raise DataError(f"There is no plot across {name}{self._where()}: the data have no such comparison.")
        self.setting = held | {name: values}
        self.tabled = self._predict(values)
        self.drawn = self._predict(drawn)
        alike = (model.rows[list(held)] == pd.Series(held)).all(axis="columns")
        self.observed = model.counts[alike].groupby(model.rows[name][alike].to_numpy()).sum()
        # With a number held still, the observed proportions would not be comparable.
        numbers = [each for each in model.predictors if not each.has_groups]
        self.has_dots = numbers == [predictor] and 0 < len(self.observed) <= MAX_VALUES

    def _reaches(self, group: Any) -> bool:
        """Whether a group's own range takes in each number that is held."""
        numbers = [each for each in self.model.predictors if not each.has_groups]
        spans = {each.name: self.model.span(each, {self.predictor.name: group}) for each in numbers}
        return all(lowest <= self.held[name] <= highest for name, (lowest, highest) in spans.items())

    def _predict(self, values: list[Any]) -> Probabilities:
        rows = pd.DataFrame(self.held | {self.predictor.name: values}, index=values)
        tables = (self.result.predict(rows), *self.result.bands(rows))
        return Probabilities(*(frame[self.model.choices.final_levels] for frame in tables))  # a fit may reverse them

    def _where(self) -> str:
        settings = ", ".join(f"{name} = {value}" for name, value in self.held.items())
        return f" with {settings}" if settings else ""

    def _title(self) -> str:
        """The group that tells this plot from the predictor's other plots."""
        settings = self.model.settings(self.predictor)
        for name, group in self.held.items():
            groups = [setting[name] for setting in settings]
            if len(set(groups)) > 1:
                return short_names(f"{name} = {each}" for each in groups)[groups.index(group)]
        return ""

    def sentence(self) -> str:
        ends = []
        for position in (0, -1):
            chances = self.tabled.estimate.iloc[:, position]
            extremes = chances.iloc[sorted({chances.argmin(), chances.argmax()})]
            span = " to ".join(f"{chance:.1%} at {plain(value)}" for value, chance in extremes.items())
            ends.append(f"{chances.name} ranges from {span}")
        omitted = f" The data do not reach that setting for {listed(self.unreached)}." if self.unreached else ""
        return f"Across {self.predictor.name}{self._where()}, the probability of {', and of '.join(ends)}.{omitted}"

    def table(self) -> str:
        centre, lower, upper = (frame.map("{:.1%}".format) for frame in self.tabled)
        cells = centre + " (" + lower + " to " + upper + ")"
        return paragraph(f"{self.predictor.name}{self._where()}") + table(cells)

    def draw(self, ax: Axes) -> None:
        probabilities, *bands = self.drawn
        if self.predictor.has_groups:
            share_points(ax, probabilities.set_axis(short_names(probabilities.index, LABEL_WIDTH)), bands)
        else:
            share_curves(ax, probabilities.index, probabilities, bands)
        if self.has_dots:
            observed_shares(ax, self.observed.index, self.observed)
        percent_axis(ax, top=min(1.0, ax.get_ylim()[1]))
        label(ax, literal(self.predictor.name), "probability", literal(self._title()))
