"""Labelled controls of one size and style. Each has a `value`."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import traitlets


def _look() -> dict[str, Any]:
    return {"style": {"description_width": "initial"}, "layout": {"width": "274px"}}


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


def run_button() -> Any:
    """Starts an animation, and stops it. An explorer must name it "running"."""
    button = widgets.ToggleButton(description="Run", icon="play")
    widgets.dlink((button, "value"), (button, "description"), lambda running: "Stop" if running else "Run")
    widgets.dlink((button, "value"), (button, "icon"), lambda running: "stop" if running else "play")
    return button


def cutpoint_sliders(t1: float, t2: float, prefix: str = "") -> dict[str, Any]:
    """Sliders named "t1" and "t2". Each pushes the other ahead of it, so that t1 < t2 always holds."""
    step = 0.1
    lower, upper = slider(f"{prefix}t₁", t1, -3, 3 - step, step), slider(f"{prefix}t₂", t2, -3 + step, 3, step)
    lower.observe(lambda _: upper.set_trait("value", max(upper.value, round(lower.value + step, 1))), "value")
    upper.observe(lambda _: lower.set_trait("value", min(lower.value, round(upper.value - step, 1))), "value")
    return {"t1": lower, "t2": upper}
