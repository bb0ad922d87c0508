"""Each level's probability along each predictor, with the other predictors held at typical values."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..errors import DataError
from ..inference.result import Result
from ..plots.predictors import share_points, shortened
from ..plots.shares import observed_shares, percent_axis, share_curves
from ..plots.style import label, literal
from .predictor import Predictor, plain
from .section import Section, caution, folded, paragraph, pictures, table

_LOOP = """for name, values in compared.items():
    rows = pd.DataFrame(typical | {name: values}, index=values)
    print(name, fit.predict(rows), *fit.bands(rows), sep='\\n')"""


class Prediction:
    """The probabilities, and their 95% limits, at some values of one predictor."""

    def __init__(self, result: Result, typical: dict[Any, Any], name: Any, values: Any) -> None:
        rows = pd.DataFrame(typical | {name: values}, index=values)
        self.name, self.probabilities, self.bands = name, result.predict(rows), result.bands(rows)

    def sentence(self) -> str:
        ends = []
        for end, position in (("lowest", 0), ("highest", -1)):
            shares = self.probabilities.iloc[:, position]
            extremes = shares.iloc[sorted({shares.argmin(), shares.argmax()})]
            span = " to ".join(f"{share:.1%} at {plain(value)}" for value, share in extremes.items())
            ends.append(f"the {end} level ({shares.name}) goes from {span}")
        return f"Across {self.name}, the probability of {', and that of '.join(ends)}."

    def table(self) -> str:
        centre, lower, upper = (frame.map("{:.1%}".format) for frame in (self.probabilities, *self.bands))
        return table((centre + " (" + lower + " to " + upper + ")").rename_axis(columns=self.name))


def prediction_section(result: Result, predictors: list[Predictor]) -> Section:
    section = Section("Predicted probabilities")
    typical = {predictor.name: predictor.typical for predictor in predictors}
    predictions, panels = [], []
    for predictor in predictors:
        try:
            drawn = listed = Prediction(result, typical, predictor.name, predictor.values)
            if not predictor.has_groups:
                span = np.linspace(predictor.totals.index[0], predictor.totals.index[-1], 80)
                drawn = Prediction(result, typical, predictor.name, span)
        except DataError as crossing:
            section.parts.append(caution(crossing))
            continue
        predictions.append(listed)
        panels.append((listed.sentence(), partial(_draw, predictor, drawn, len(predictors) == 1)))
    if predictions:
        section.parts += [
            paragraph(f"Bands and bars are 95% limits. {_setting(predictors)}"),
            *pictures(panels, result.levels, height=330),
            *(paragraph(prediction.sentence()) for prediction in predictions),
            folded("The probabilities, with their limits", *(prediction.table() for prediction in predictions)),
        ]
        values = {predictor.name: predictor.values for predictor in predictors}
        compared = {prediction.name: values[prediction.name] for prediction in predictions}
        section.code += [f"typical = {typical!r}", f"compared = {compared!r}", _LOOP]
    return section


def _setting(predictors: list[Predictor]) -> str:
    if len(predictors) > 1:
        held = ", ".join(f"{predictor.name} = {predictor.typical}" for predictor in predictors)
        return f"As one predictor varies, the others stay at their median or commonest group: {held}."
    return "Lines are the model, and dots are the observed shares." if _has_dots(predictors[0]) else ""


def _has_dots(predictor: Predictor) -> bool:
    return predictor.has_few_values and not predictor.has_groups


def _draw(predictor: Predictor, prediction: Prediction, alone: bool, ax: Axes) -> None:
    if predictor.has_groups:
        share_points(ax, prediction.probabilities, prediction.bands)
    else:
        share_curves(ax, prediction.probabilities.index, prediction.probabilities, prediction.bands)
    if alone and _has_dots(predictor):  # with other predictors held still, raw shares would not be comparable
        observed_shares(ax, predictor.values, predictor.counts())
    percent_axis(ax, top=min(1.0, ax.get_ylim()[1]))
    label(ax, literal(shortened(predictor.name, 36)), "probability")
