"""The mechanism behind every explorer: controls above, then a picture and a readout that follow them."""

import asyncio
import html
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, ClassVar

import ipywidgets as widgets
from IPython.display import display
from matplotlib.axes import Axes

from ..plots.picture import Panels, image_tag
from .canvas import LiveCanvas
from .controls import BUTTON

Values = SimpleNamespace
SECONDS_BETWEEN_FRAMES = 0.03


class Explorer(ABC):
    """Subclasses give `alt`, `make_controls`, `set_up` and `draw`.

    One that animates also has a control named "running", and `advance`.
    """

    alt: ClassVar[str]
    panels: ClassVar[Panels] = 2
    height: ClassVar[int] = 300
    _on_page: ClassVar[dict[type, "Explorer"]] = {}

    def __init__(self) -> None:
        self.controls = self.make_controls()
        self._defaults, self._handled = vars(self.values), self.values
        self._canvas = LiveCanvas(self.panels, self.height, self.set_up)
        self._changing = False
        self._animation: asyncio.Task[None] | None = None
        self.screen = widgets.HTML()
        self.reset_button = widgets.Button(description="Reset", layout=BUTTON)
        self.reset_button.on_click(lambda _: self.reset())
        for name, control in self.controls.items():
            control.observe(lambda _, name=name: self._moved(name), "value")
        self.on_change("reset")
        self._paint()

    @abstractmethod
    def make_controls(self) -> dict[str, Any]:
        """The controls, under the names that `draw` reads their values by."""

    @abstractmethod
    def set_up(self, axes: list[Axes]) -> None:
        """Draw what never changes: limits, labels, legends."""

    @abstractmethod
    def draw(self, axes: list[Axes], values: Values) -> str:
        """Draw one frame, and return the HTML readout that goes under it."""

    def on_change(self, name: str) -> None:  # noqa: B027
        """Update any state before a redraw. `name` is the control that moved, or "reset", which also comes first."""

    def advance(self, values: Values) -> bool:
        """Do one frame's worth of an animation's work, and say whether any is left."""
        return False

    @property
    def values(self) -> Values:
        return Values(**{name: control.value for name, control in self.controls.items()})

    def reset(self) -> None:
        with self._one_redraw():
            for name, value in self._defaults.items():
                self.controls[name].value = value
            self.on_change("reset")

    def _moved(self, name: str) -> None:
        if self._changing or self.values == self._handled:  # a slider that pushes another reports twice
            return
        with self._one_redraw():
            self.on_change(name)
            if self._running and (self._animation is None or self._animation.done()):
                self._animation = asyncio.get_running_loop().create_task(self._animate())

    @property
    def _running(self) -> bool:
        return "running" in self.controls and self.controls["running"].value

    async def _animate(self) -> None:
        while self._running:
            with self._one_redraw():
                unfinished = False
                try:
                    unfinished = self.advance(self.values)
                finally:
                    self.controls["running"].value = unfinished
            await asyncio.sleep(SECONDS_BETWEEN_FRAMES)

    @contextmanager
    def _one_redraw(self) -> Iterator[None]:
        """Let any number of controls change, then paint once."""
        self._changing = True
        try:
            yield
            self._paint()
        except Exception as error:  # raised from a callback, it would reach only the log console
            problem = html.escape(f"{type(error).__name__}: {error}")
            self.screen.value = f'<p role="alert">This setting could not be drawn. {problem}</p>'
        finally:
            self._changing, self._handled = False, self.values

    def _paint(self) -> None:
        readout = self._canvas.paint(lambda axes: self.draw(axes, self.values))
        picture = image_tag(self._canvas, self.alt, quick=True)
        self.screen.value = f'{picture}<div style="font-size:15px;line-height:1.45;max-width:840px">{readout}</div>'

    def _ipython_display_(self) -> None:
        earlier = self._on_page.get(type(self))
        if earlier and earlier._running:
            earlier.controls["running"].value = False
        self._on_page[type(self)] = self
        layout = {"flex_flow": "row wrap", "max_width": "850px"}
        bar = widgets.Box([*self.controls.values(), self.reset_button], layout=layout)
        show_live(widgets.VBox([bar, self.screen]), still=self.screen.value, text=self.alt)


def show_live(view: Any, still: str, text: str) -> None:
    """Display a widget along with the HTML that stands for it wherever no kernel is running."""
    note = "<p><em>This is a still picture. Run the cell in JupyterLab to get the controls.</em></p>"
    display({**view._repr_mimebundle_(), "text/html": still + note, "text/plain": text}, raw=True)
