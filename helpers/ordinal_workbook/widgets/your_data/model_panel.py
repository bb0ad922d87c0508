"""Parts 3 and 4 of the form: the predictors, and the changes to the model that the checks may call for."""

from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...models.links import LINKS
from ..controls import switch
from .fields import ColumnMenu, Ticks, heading, look, row, show

_FAMILIES = [("cumulative", "cumulative"), ("continuation ratios", "continuation")]


class ModelPanel:
    """Each of `fields` is named after the choice that it makes."""

    def __init__(self) -> None:
        self.fields = {
            "predictors": Ticks("Predictors"),
            "groups": Ticks("Treat as groups"),
            "rows_are_clusters": switch("Each row is a cluster, such as a litter"),
            "cluster": ColumnMenu("Clusters named in"),
            "family": widgets.Dropdown(options=_FAMILIES, description="Model", **look()),
            "link": widgets.Dropdown(options=list(LINKS), description="Link", **look()),
            "logged": Ticks("Take the log"),
            "nonparallel": Ticks("Slope differs by cut"),
            "scale": Ticks("Changes the spread"),
        }
        self.controls = list(self.fields.values())
        self.fields["rows_are_clusters"].layout.margin = "2px 2px 2px 20px"
        self.numbers: list[str] = []
        predictors, groups, rows_are_clusters, cluster, family, link, *by_predictor = self.controls
        self.view = widgets.VBox(
            [
                heading("3. The predictors.", "Words are always groups. Treat numbers as groups if they are codes."),
                predictors,
                groups,
                row(cluster, rows_are_clusters),
                heading("4. The model.", "Leave these alone at first. The checks will say what to change."),
                row(family, link),
                *by_predictor,
            ]
        )

    def offer(self, table: pd.DataFrame, taken: list[str], wide: bool) -> None:
        fields, free = self.fields, [name for name in table if name not in taken]
        fields["predictors"].offer(free)
        predictors = fields["predictors"].value
        for name in ("groups", "nonparallel", "scale"):
            fields[name].offer(predictors)
        self.numbers = [
            name for name in table[predictors].select_dtypes("number") if name not in fields["groups"].value
        ]
        fields["logged"].offer(self.numbers)
        fields["rows_are_clusters"].value &= wide
        fields["cluster"].offer([] if fields["rows_are_clusters"].value else free)
        fields["cluster"].disabled = fields["rows_are_clusters"].value
        show(fields["rows_are_clusters"], wide)

    def chosen(self) -> dict[str, Any]:
        return {name: field.value for name, field in self.fields.items()} | {
            "cluster": self.fields["cluster"].value or None
        }
