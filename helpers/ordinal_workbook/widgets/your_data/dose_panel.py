"""Part 5 of the form: the dose column, and the risks that the user would accept."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ...errors import DataError
from .fields import ColumnMenu, as_label, heading, row, show, text_field


class DosePanel:
    """`limits` holds a field for each level, and calls `changed` when one is typed in."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.dose, self.extra_risk = ColumnMenu("Dose column"), text_field("Extra risk (%)")
        self.extra_risk.value = "10"
        self.controls = [self.dose, self.extra_risk]
        self.limits: dict[Any, Any] = {}
        self._changed, self._limit_fields = changed, row()
        hint = heading("", "Give each harmful level a limit: the most risk that you would accept, in percent.")
        self._limit_panel = widgets.VBox([hint, self._limit_fields])
        title = heading("5. Doses.", "Only if one of the predictors is a dose or an exposure.")
        self.view = widgets.VBox([title, row(*self.controls), self._limit_panel])

    def offer(self, numbers: list[str], levels: list[Any]) -> None:
        self.dose.offer(numbers)
        self.limits = {level: self.limits.get(level) or self._field(level) for level in levels if self.dose.value}
        self._limit_fields.children = list(self.limits.values())
        show(self.extra_risk, self.dose.value)
        show(self._limit_panel, self.limits)

    def _field(self, level: Any) -> Any:
        field = text_field(f"{as_label(level)} (%)", "no limit", width=265)
        field.observe(lambda _: self._changed(), "value")
        return field

    def chosen(self) -> dict[str, Any]:
        if not self.dose.value:
            return {}
        typed = {level: field.value for level, field in self.limits.items() if field.value.strip()}
        return {
            "dose": self.dose.value,
            "limits": {level: _share(text, f"The limit for {level!r}") for level, text in typed.items()},
            "extra_risk": _share(self.extra_risk.value, "The extra risk"),
        }


def _share(percent: str, name: str) -> float:
    try:
        share = float(percent.replace(",", ".").strip(" %") + "e-2")  # dividing by 100 would turn 0.7 into 0.00699…
    except ValueError:
        share = 0
    if not 0 < share < 1:
        raise DataError(f"{name} must be a percentage between 0 and 100, such as 5, not {percent!r}.")
    return share
