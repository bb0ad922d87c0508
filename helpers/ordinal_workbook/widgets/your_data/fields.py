"""The controls that the form is made of. Those that list a user's names are told of them with `offer`."""

from collections.abc import Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
import traitlets

from ...report.section import framed

_MOST_BOXES = 60
LABEL_WIDTH = 170


def look(width: int = 400) -> dict[str, Any]:
    return {"style": {"description_width": f"{LABEL_WIDTH}px"}, "layout": {"width": f"{width}px"}}


def as_label(name: object) -> str:
    """A control's label is searched for mathematics, so a user's dollar signs and backslashes are escaped."""
    return str(name).replace("\\", "\\\\").replace("$", r"\$")


def row(*children: Any) -> Any:
    return widgets.Box(children, layout={"flex_flow": "row wrap"})


def heading(title: str, hint: str) -> Any:
    return widgets.HTML(framed(f'<p style="margin-top:1em"><strong>{escape(title)}</strong> {escape(hint)}</p>'))


def show(control: Any, visible: object) -> None:
    control.layout.display = None if visible else "none"


def text_field(name: str, example: str = "", live: bool = True, width: int = 400) -> Any:
    """Its value follows each key press or, if not `live`, Enter and leaving the field."""
    return widgets.Text(description=name, placeholder=example, continuous_update=live, **look(width))


class ColumnMenu(widgets.Dropdown):
    """One column, or "" for none."""

    options: Sequence[tuple[str, str]]
    value: str

    def __init__(self, name: str, none: str = "(none)") -> None:
        super().__init__(options=[(none, "")], description=name, **look())

    def offer(self, columns: Sequence[str]) -> None:
        options, chosen = (self.options[0], *((column, column) for column in columns)), self.value
        if options != tuple(self.options):
            self.options = options
            self.value = chosen if chosen in columns else ""


class Ticks(widgets.HBox):
    """A tick box for each option, hidden when there are none. A long list gets a search field."""

    value = traitlets.List[Any]()

    def __init__(self, name: str) -> None:
        self.options: list[Any] = []
        self.boxes: dict[Any, Any] = {}
        self.search = widgets.Text(description="Find", placeholder=f"{_MOST_BOXES} are shown; type to find others")
        self._shelf = row()
        title = widgets.Label(
            name, layout={"min_width": f"{LABEL_WIDTH}px", "display": "flex", "justify_content": "flex-end"}
        )
        super().__init__([title, widgets.VBox([self.search, self._shelf], layout={"margin": "0 0 0 6px"})])
        self.search.observe(lambda _: self._lay_out(), "value")
        self.observe(lambda _: self._lay_out(), "value")
        self._lay_out()

    def offer(self, options: Sequence[Any]) -> None:
        self.options = list(options)
        self.value = [option for option in self.value if option in options]
        self._lay_out()

    def _lay_out(self) -> None:
        searchable = len(self.options) > _MOST_BOXES
        if not searchable:
            self.search.value = ""
        wanted = self.search.value.casefold()
        found = [option for option in self.options if wanted in str(option).casefold()][:_MOST_BOXES]
        listed = [option for option in self.options if option in found or option in self.value]
        self.boxes = {option: self.boxes.get(option) or self._box(option) for option in listed}
        for option, box in self.boxes.items():
            box.value = option in self.value
        self._shelf.children = list(self.boxes.values())
        show(self.search, searchable)
        show(self, self.options)

    def _box(self, option: Any) -> Any:
        layout = {"width": "auto", "max_width": "640px", "margin": "2px 14px 2px 0"}
        box = widgets.Checkbox(description=as_label(option), indent=False, layout=layout)
        box.observe(lambda change: self._tick(option, change.new), "value")
        return box

    def _tick(self, option: Any, on: bool) -> None:
        if on != (option in self.value):
            self.value = [*self.value, option] if on else [other for other in self.value if other != option]


class Order(widgets.HBox):
    """Buttons that reorder a list. The item is picked from a menu, since JupyterLab takes a list box's arrow keys."""

    value = traitlets.List[Any]()

    def __init__(self, name: str) -> None:
        self.menu = widgets.Dropdown(description=name, **look())
        moves = {
            "Move earlier": lambda: self._move(-1),
            "Move later": lambda: self._move(1),
            "Reverse all": self._reverse,
        }
        self.buttons = {text: widgets.Button(description=text, layout={"width": "130px"}) for text in moves}
        for button in self.buttons.values():
            button.on_click(lambda pressed: moves[pressed.description]())
        super().__init__([self.menu, *self.buttons.values()])
        self.observe(lambda _: self._lay_out(), "value")

    def offer(self, items: Sequence[Any]) -> None:
        """Keep the order of the items already listed, and put new ones last."""
        self.value = [item for item in self.value if item in items] + [item for item in items if item not in self.value]
        show(self, items)

    def _lay_out(self) -> None:
        selected = self.menu.value
        self.menu.options = [(str(item), item) for item in self.value]
        self.menu.value = selected if selected in self.value else next(iter(self.value), None)

    def _move(self, step: int) -> None:
        items, place = list(self.value), self.menu.index
        items.insert(max(place + step, 0), items.pop(place))
        self.value = items

    def _reverse(self) -> None:
        self.value = self.value[::-1]
