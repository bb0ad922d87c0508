"""The form: its panels follow one another's choices, and a result is shown only for the choices on the page."""

from collections.abc import Callable
from functools import partial

import ipywidgets as widgets
import pandas as pd

from ...errors import DataError
from ...report.choices import EXAMPLES, Choices
from ...report.document import Report
from ...report.section import STYLE, caution, framed, paragraph
from ..explorer import show_live
from .dose_panel import DosePanel
from .fields import row, show
from .model_panel import ModelPanel
from .outcome_panel import OutcomePanel
from .save_panel import SavePanel
from .source_panel import SourcePanel

_FIT_THE_PAGE = "<style>.ow-form .widget-html-content { min-width: 0; } .ow-form > * { flex-shrink: 0; }</style>"


class YourData:
    """`report` is the report on the page, or None if a choice has changed since Analyse was pressed."""

    def __init__(self) -> None:
        self.source, self.outcome, self.model = SourcePanel(), OutcomePanel(), ModelPanel()
        self.doses, self.saving = DosePanel(partial(self._change, self._offer)), SavePanel()
        self.analyse_button = widgets.Button(description="Analyse", button_style="primary")
        self.reset_button, self.screen = widgets.Button(description="Reset"), widgets.HTML()
        self.report: Report | None = None
        self._changing, self._columns = False, list[str]()
        self._choices = [*self.outcome.controls, *self.model.controls, *self.doses.controls]
        self._blank = {control: control.value for control in self._choices}
        self._steps = widgets.VBox([self.outcome.view, self.model.view, self.doses.view])
        buttons = row(self.analyse_button, self.reset_button)
        buttons.layout.margin = "12px 0 6px"
        parts = [widgets.HTML(STYLE + _FIT_THE_PAGE), self.source.view, self._steps, buttons, self.saving.view]
        self.view = widgets.VBox([*parts, self.screen], layout={"max_width": "845px"}).add_class("ow-form")
        self._connect()
        self.reset()

    def _connect(self) -> None:
        for controls, action in [
            ([self.source.kind, *self.source.places.values()], self._open),
            (list(self.source.options.values()), self._read),
            (self._choices, self._offer),
        ]:
            for control in controls:
                control.observe(lambda _, action=action: self._change(action), "value")
        self.analyse_button.on_click(lambda _: self.analyse())
        self.reset_button.on_click(lambda _: self.reset())

    def analyse(self) -> None:
        self._change(self._analyse)

    def reset(self) -> None:
        """Go back to the first example, analysed."""
        self._change(self._start)
        self.analyse()

    def _change(self, action: Callable[[], None]) -> None:
        """Take down the old result, then do `action`, during which any number of controls may change."""
        if self._changing:
            return
        self._changing = True
        try:
            self._show(None, framed(paragraph("Press Analyse when the choices are ready.")))
            action()
        except DataError as refusal:
            self._show(None, framed(caution(refusal)))
        except Exception as error:  # raised from a callback, it would reach only the log console
            self._show(None, framed(caution(f"These choices could not be used. {type(error).__name__}: {error}")))
        finally:
            self._changing = False

    def _show(self, report: Report | None, page: str) -> None:
        self.report, self.screen.value = report, page
        self.saving.offer(report)

    def _start(self) -> None:
        places = self.source.places
        self.source.kind.index = places["example"].index = 0
        places["upload"].value, places["paste"].value, places["path"].value = (), "", ""
        self.saving.name.value = ""
        self._open()

    def _open(self) -> None:
        self.source.forget_options()
        if self.source.kind.value == "example":
            self._columns = []
            self._read()
            self._fill_in(EXAMPLES[self.source.places["example"].value])
        else:
            self._read()

    def _read(self) -> None:
        """Choices survive a second reading, or a corrected file, for as long as the columns are the same."""
        self.source.read()
        show(self._steps, self.source.source)
        if self.source.source and list(self._table) != self._columns:
            self._columns = list(self._table)
            for control, value in self._blank.items():
                control.value = value
        self._offer()

    @property
    def _table(self) -> pd.DataFrame:
        assert self.source.source
        return self.source.source.table

    def _offer(self) -> None:
        if self.source.source:
            self.outcome.offer(self._table)
            self.model.offer(self._table, self.outcome.columns_taken, self.outcome.wide)
            self.doses.offer(self.model.numbers, self.outcome.final_levels)

    def _fill_in(self, example: Choices) -> None:
        for control, value in [
            (self.outcome.layout, "rows" if example.outcome else "wide"),
            (self.outcome.outcome, example.outcome or ""),
            (self.outcome.level_columns, [] if example.outcome else list(example.levels)),
            (self.outcome.confirmed, True),
            *((self.model.fields[name], list(getattr(example, name))) for name in ("predictors", "groups", "scale")),
            (self.doses.dose, example.dose or ""),
        ]:
            control.value = value
            self._offer()
        for level, limit in example.limits.items():
            self.doses.limits[level].value = f"{100 * limit:g}"

    def _analyse(self) -> None:
        if not self.source.source:
            raise DataError("There is no table yet. Give one in part 1.")
        choices = Choices(**self.outcome.chosen(), **self.model.chosen(), **self.doses.chosen())
        self._show(None, framed(paragraph("Working…")))
        report = Report(self.source.source, choices)
        self._show(report, report._repr_html_())

    def _ipython_display_(self) -> None:
        still = self.report.sections["data"]._repr_html_() if self.report else self.screen.value
        show_live(self.view, still, "A form that takes a table to a checked ordinal model and a report.")
