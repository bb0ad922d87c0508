"""Controls that hold no state of their own. Each is told what to show, and what to call when the user changes it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets

from ...errors import DataError
from ..names import short_names
from ..section import caution, framed

MAX_BOXES = 60  # a longer list of ticks is searched
OPTION_WIDTH = 70  # in letters
LABELS_ARE_HTML = not hasattr(widgets.Checkbox, "description_allow_html")  # in ipywidgets 7, which Colab has
Action = Callable[[Any], None]


class Controls:
    """Keeps each widget under its key, so that drawing the form again leaves the focus where it was.

    A user's change is passed to `respond(key, action)`. A key is a control's label, after its `owner` if it has one.
    """

    def __init__(self, respond: Callable[[str, Callable[[], None]], None]) -> None:
        self.widgets: dict[str, Any] = {}
        self.is_drawing = False
        self.questions: list[str] = []  # long names, each of which must be told from the others wherever it is shown
        self.mistakes: dict[str, DataError] = {}
        self._actions: dict[str, Action] = {}
        self._respond = respond

    def _widget(self, key: str, kind: Any, action: Action | None = None, css: str = "", **traits: Any) -> Any:
        if key not in self.widgets:
            widget = self.widgets[key] = kind()
            if css:
                widget.add_class(css)
            if kind is widgets.Button:
                widget.on_click(lambda _: self._changed(key, None))
            elif action:
                widget.observe(lambda change: self._changed(key, change.new), "value")
        if action:
            self._actions[key] = action
        widget = self.widgets[key]
        with widget.hold_sync():
            for name, value in traits.items():
                if getattr(widget, name) != value:
                    setattr(widget, name, value)
        return widget

    def _changed(self, key: str, value: Any) -> None:
        if not self.is_drawing:
            self._respond(key, partial(self._actions[key], value))

    def _words(self, options: Sequence[Any]) -> list[str]:
        others = [question for question in self.questions if question not in options]
        return short_names([*options, *others], OPTION_WIDTH)[: len(options)]

    def row(self, key: str, *children: Any, css: str = "ow-row") -> Any:
        return self._widget(key, widgets.Box, css=css, children=tuple(filter(None, children)))

    def html(self, key: str, *parts: str, css: str = "") -> Any:
        return self._widget(key, widgets.HTML, css=css, value=framed(*parts)) if any(parts) else None

    def heading(self, title: str, hint: str) -> Any:
        return self.html(title, f"<p><strong>{escape(title)}</strong> {escape(hint)}</p>", css="ow-heading")

    def button(self, label: str, press: Callable[[], None], owner: str = "", **traits: Any) -> Any:
        return self._widget(owner + label, widgets.Button, lambda _: press(), description=label, **traits)

    def tick(self, label: str, value: bool, action: Action, owner: str = "", css: str = "ow-tick") -> Any:
        traits = {"description": _literal(label), "indent": False, "value": value}
        return self._widget(owner + label, widgets.Checkbox, action, css, **traits)

    def menu(self, label: str, options: Mapping[Any, Any], value: Any, action: Action, owner: str = "") -> Any:
        """`options` gives the words for each value. A `value` that is not among them shows as the first."""
        values = dict(zip(self._words(list(options.values())), options, strict=True))
        index = list(options).index(value) if value in options else 0
        traits = {"description": label, "options": tuple(values), "index": index}
        return self._widget(owner + label, widgets.Dropdown, lambda words: action(values[words]), "ow-field", **traits)

    def text(self, label: str, value: str, action: Action, hint: str = "", owner: str = "") -> Any:
        """It acts on Enter and on leaving the field. What it refuses is explained under it."""
        key = owner + label
        traits = {"description": _literal(label), "placeholder": hint, "continuous_update": False, "value": value}
        field = self._widget(key, widgets.Text, action, "ow-field", **traits)
        mistake = self.html(f"{key} mistake", caution(self.mistakes[key]) if key in self.mistakes else "")
        return self.row(f"{key} field", field, mistake, css="ow-column")

    def area(self, label: str, value: str, action: Action, hint: str) -> Any:
        return self._widget(
            label, widgets.Textarea, action, "ow-area", description=label, placeholder=hint, rows=5, value=value
        )

    def ticks(self, label: str, options: Sequence[Any], ticked: Sequence[Any], action: Action) -> Any:
        """A box for each option. `action` is given the option, and whether it is now ticked."""
        if not options:
            return None
        search, found = None, list(options)
        if len(options) > MAX_BOXES:
            hint = f"{MAX_BOXES} are shown; type to find others"
            search = self._widget(f"{label}: find", widgets.Text, lambda _: None, description="Find", placeholder=hint)
            found = [option for option in options if search.value.casefold() in str(option).casefold()][:MAX_BOXES]
        boxes = [
            self.tick(words, option in ticked, partial(action, option), f"{label}: ", "ow-box")
            for option, words in zip(options, self._words(options), strict=True)
            if option in found or option in ticked
        ]
        title = self._widget(f"{label} title", widgets.Label, css="ow-label", value=label)
        return self.row(label, title, self.row(f"{label} boxes", search, *boxes), css="ow-ticks")

    def order(
        self, label: str, items: Sequence[Any], action: Action, reverse: Callable[[], None], owner: str = ""
    ) -> Any:
        """`action` is given the new order. A menu picks the item, since JupyterLab takes a list's arrow keys."""
        words = self._words(items)
        picked = self.held(owner + label)
        place = words.index(picked) if picked in words else 0

        def move_to(target: int) -> None:
            moved = list(items)
            moved.insert(max(target, 0), moved.pop(place))
            action(moved)

        return self.row(
            f"{owner}{label} row",
            self.menu(label, {item: item for item in items}, items[place], lambda _: None, owner),
            self.button("Move earlier", partial(move_to, place - 1), owner),
            self.button("Move later", partial(move_to, place + 1), owner),
            self.button("Move to end", partial(move_to, len(items)), owner),
            self.button("Reverse all", reverse, owner),
        )

    def held(self, key: str) -> Any:
        """The value of a control that is no part of the analysis, or None if it has not been drawn."""
        return self.widgets[key].value if key in self.widgets else None


def _literal(label: str) -> str:
    """A label that holds a user's words, so written that it is read as neither mathematics nor HTML."""
    text = label.replace("\\", "\\\\").replace("$", r"\$")
    return escape(text, quote=False) if LABELS_ARE_HTML else text
