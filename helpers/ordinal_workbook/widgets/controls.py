"""Labelled controls of one size and style. Each has a `value`."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import traitlets


def _look() -> dict[str, Any]:
    return {"style": {"description_width": "initial"}, "layout": {"width": "280px"}}


def slider(name: str, value: float, low: float, high: float, step: float, digits: str = ".1f") -> Any:
    """A number in a range, shown in the format `digits`."""
    return widgets.FloatSlider(value, min=low, max=high, step=step, description=name, readout_format=digits, **_look())


def ladder(name: str, value: Any, rungs: Sequence[Any]) -> Any:
    """A slider over a few chosen values, such as sample sizes."""
    return widgets.SelectionSlider(options=list(rungs), value=value, description=name, **_look())


def menu(name: str, options: Sequence[Any]) -> Any:
    """One of several named choices; the first is the default."""
    return widgets.Dropdown(options=list(options), description=name, **_look())


def switch(name: str, value: bool = False) -> Any:
    """On or off."""
    return widgets.Checkbox(value, description=name, indent=False, layout={"width": "auto"})


class Counter(widgets.Button):
    """A button whose value is the number of times it has been pressed: a seed for new data, or a step."""

    value = traitlets.Int(0)

    def __init__(self, name: str) -> None:
        super().__init__(description=name)
        self.on_click(lambda _: self.set_trait("value", self.value + 1))


def keep_apart(lower: Any, upper: Any, moved: Any) -> None:
    """Hold `lower` a step below `upper` by pushing the slider that was not moved."""
    if upper.value - lower.value < lower.step / 2:
        if moved is lower:
            upper.value = lower.value + lower.step
            lower.value = upper.value - lower.step
        else:
            lower.value = upper.value - lower.step
            upper.value = lower.value + lower.step
