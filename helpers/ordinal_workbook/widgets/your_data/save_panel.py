"""Save the report, asking before any file is replaced."""

import ipywidgets as widgets

from ...report.document import Report
from ...report.section import caution, framed, paragraph
from .fields import row, show, text_field


class SavePanel:
    def __init__(self) -> None:
        self.name, self.status = text_field("Report's file name", "report.html"), widgets.HTML()
        self.save, self.replace = widgets.Button(description="Save report"), widgets.Button(description="Replace it")
        self.save.on_click(lambda _: self._write(overwrite=False))
        self.replace.on_click(lambda _: self._write(overwrite=True))
        self.name.observe(lambda _: self._say(""), "value")
        self.view = widgets.VBox([row(self.name, self.save, self.replace), self.status])
        self.offer(None)

    def offer(self, report: Report | None) -> None:
        self._report = report
        show(self.view, report)
        self._say("")

    def _write(self, overwrite: bool) -> None:
        if self._report is None:
            return
        name = self.name.value.strip() or self.name.placeholder
        if not name.lower().endswith((".html", ".htm")):
            name += ".html"
        try:
            self._report.save(name, overwrite)
        except FileExistsError:
            self._say(caution(f"{name} already exists. Give another name, or replace it."), asking=True)
        except (OSError, ValueError, RuntimeError) as error:
            self._say(caution(f"Cannot write {name}: {getattr(error, 'strerror', error)}. Give another name."))
        else:
            self._say(paragraph(f"Saved {name}. A name with no folder is saved beside this notebook."))

    def _say(self, words: str, asking: bool = False) -> None:
        self.status.value = words and framed(words)
        show(self.replace, asking)
