"""The form: it draws its parts from the analysis, and shows a report only for the analysis on the page."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ...errors import DataError
from ...plots.live import show_live, style_sheet
from ..analysis import Analysis, example
from ..document import Report
from ..saving import analyses_folder, from_upload, safe_name, save_analysis
from ..section import STYLE, caution, framed, paragraph
from .controls import OPTION_WIDTH, Controls
from .model_parts import model_parts
from .outcome_part import outcome_part
from .session import FIRST_EXAMPLE, Session, saved_analyses
from .source_part import source_part
from .upload import Upload

_CSS = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
DESCRIPTION = "A form that takes a table to a checked ordinal model and a report."


class YourData:
    """A form that takes your own table to a checked model and a report. It saves each change in my_analyses/.

    `analysis` is what the form holds. `report` is the report on the page, or None once a choice has changed.

    Args:
        file: A saved analysis to open. By default, the one last worked on or, at first, an example.

    Example:
        widgets.YourData()
    """

    def __init__(self, file: str | Path | None = None) -> None:
        self.report: Report | None = None
        self.controls = Controls(self._respond)
        self.upload = Upload(self._await_upload, self._take_upload)
        self.screen = widgets.HTML()
        self.view = widgets.VBox().add_class("ow-form")
        self._styles = [style_sheet(_CSS), widgets.HTML(STYLE, layout={"display": "none"})]
        self._session = Session()
        self._lock = threading.RLock()  # some versions of JupyterLab answer controls on several threads
        self._notice = ""
        self._replace: Callable[[], None] | None = None
        files = [file] if file else saved_analyses()
        if files:
            self._respond("", partial(self._open, Path(files[0])))
            self._session.history.clear()
        else:
            self._respond("", self._analyse)

    @property
    def analysis(self) -> Analysis:
        return self._session.analysis

    def _respond(self, key: str, action: Callable[[], None]) -> None:
        """Do what a control asks, save the analysis if it changed, and draw the form again."""
        with self._lock:
            before, report = self.analysis, self.report
            self._notice = ""
            self._replace = None
            if key != "Analyse":  # a mistake stays in view beside the report that went without it
                self.controls.mistakes.clear()
            try:
                action()
            except DataError as refusal:
                if isinstance(self.controls.widgets.get(key), widgets.Text):
                    self.controls.mistakes[key] = refusal
                else:
                    self._notice = caution(refusal)
            except OSError as error:
                self._notice = caution(f"Cannot write {error.filename}: {error.strerror}.")
            except Exception as error:  # raised from a callback, it would reach only the log console
                self._notice = caution(f"These choices could not be used. {type(error).__name__}: {error}")
            if self.analysis != before and self.report is report:
                self._show(None, "Press Analyse when the choices are ready.")
            self._autosave()
            self._draw()

    def _autosave(self) -> None:
        try:
            self._session.autosave()
        except OSError as error:
            self._notice += caution(f"This analysis is not being saved in {analyses_folder()}: {error.strerror}.")

    def _draw(self) -> None:
        session, controls = self._session, self.controls
        controls.is_drawing = True
        controls.questions = [name for name in session.frame if len(name) > OPTION_WIDTH]
        try:
            parts = [self._opener(), *source_part(session, controls, self.upload.view)]
            if session.table:
                parts += [*outcome_part(session, controls), *model_parts(session, controls)]
            self.view.children = [*self._styles, *filter(None, [*parts, *self._buttons()]), self.screen]
        finally:
            controls.is_drawing = False

    def _opener(self) -> Any:
        files = {file: file.stem for file in sorted(saved_analyses())}
        options = {None: "(choose one to open)" if files else "(none yet)"} | files
        return self.controls.menu("Saved analyses", options, None, self._open)

    def _buttons(self) -> list[Any]:
        session, controls = self._session, self.controls
        name = controls.held("File name") or ""
        return [
            controls.row(
                "buttons",
                controls.button("Analyse", self._analyse, button_style="primary"),
                controls.button("Undo", session.undo, disabled=not session.history),
                controls.button("Reset", self._reset),
                css="ow-buttons",
            ),
            controls.row(
                "saving",
                controls.text("File name", name, lambda _: None, "such as rash"),
                controls.button("Save analysis", self._save_analysis, disabled=not self.analysis.source.place),
                controls.button("Save report", self._save_report, disabled=self.report is None),
                self._replace and controls.button("Replace it", self._replace),
            ),
            controls.html("notice", self._notice),
        ]

    def _show(self, report: Report | None, words: str = "") -> None:
        self.report = report
        self.screen.value = report._repr_html_() if report else framed(paragraph(words))

    def _analyse(self) -> None:
        self._show(None, "Working…")
        try:
            if self.analysis.source.kind == "path":  # the file may have changed
                self._session.read()
            self._show(self.analysis.report())
        finally:
            if self.report is None:
                self._show(None)

    def _open(self, file: Path) -> None:
        self._session.open(file)
        self._analyse()
        self._notice = paragraph(f"Opened {file.name}.")

    def _reset(self) -> None:
        self._session.edit(example(FIRST_EXAMPLE))
        self._analyse()
        self._notice = paragraph("This is the first example again. Press Undo to go back.")

    def _await_upload(self) -> None:
        """The old table must not stand for the one that is on its way."""
        self._respond("", lambda: self._session.set_source(kind="upload", place=""))

    def _take_upload(self, name: str, content: bytes) -> None:
        self._respond("", lambda: self._session.set_source(kind="upload", place=from_upload(name, content).place))

    def _save_analysis(self) -> None:
        name = safe_name(self._file_name("analysis").removesuffix(".json"))
        self._write(partial(save_analysis, self.analysis), analyses_folder() / f"{name}.json")

    def _save_report(self) -> None:
        if self.report:
            self._write(self.report.save, Path(f"{self._file_name('report').removesuffix('.html')}.html"))

    def _file_name(self, default: str) -> str:
        return self.controls.held("File name").strip() or default

    def _write(self, save: Callable[[Path, bool], None], file: Path, overwrite: bool = False) -> None:
        if file.expanduser().exists() and not overwrite:
            self._replace = partial(self._write, save, file, True)
            raise DataError(f"{file} already exists. Give another name, or replace it.")
        save(file, overwrite)
        self._notice = paragraph(f"Saved {file}.")

    def _ipython_display_(self) -> None:
        # The still is stored in the notebook, which may be shared, so it never holds a user's own data.
        still = paragraph(DESCRIPTION)
        if self.report and self.analysis.source.kind == "example":
            still = self.report.sections["data"]._repr_html_()
        show_live(self.view, still, DESCRIPTION)
