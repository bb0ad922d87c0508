"""A figure that redraws quickly, in two layers. Both are vector pictures, so they are sharp at any size."""

import io
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..plots.picture import LESSON_WIDTH, SHARP_DPI, Panels, add_panels, data_url
from ..plots.style import Panel

_POINTS_PER_INCH = 72
# Where there is room, the picture's 10-point type is a little larger than the words under it.
_POINTS_PER_EM = 8.9


class LiveCanvas:
    """Ticks, labels and legends are most of a figure's cost, so they form a backdrop, drawn only when they change.

    What moves is the `overlay`: the URL of a transparent image, which `backdrop_css` puts the backdrop behind.
    """

    def __init__(self, panels: Panels, height: int, set_up: Callable[[list[Axes]], None]) -> None:
        self._raster = FigureCanvasAgg(Figure())
        self._figure = self._raster.figure
        self.axes = add_panels(self._figure, panels, height, LESSON_WIDTH, subplot_kw={"axes_class": _LivePanel})
        self._figure.set_dpi(_POINTS_PER_INCH)
        set_up(self.axes)
        self._lasting = {artist for ax in self.axes for artist in ax.get_children()}
        self._backdrop_shows: list[tuple[object, ...]] = []
        self.backdrop_css = ""
        self.overlay = ""

    def paint(self, draw: Callable[[list[Axes]], str]) -> str:
        """Show what `draw` adds to the axes in place of what it added last time, and return its words."""
        self._wipe()
        words = draw(self.axes)
        added = sorted(self._added(), key=lambda artist: artist.get_zorder())
        shows = [_frame_of(ax) for ax in self.axes]
        if shows != self._backdrop_shows:
            self._draw_backdrop(without=added)
            self._backdrop_shows = shows
        self.overlay = self._svg(added)
        return words

    @contextmanager
    def flattened(self) -> Iterator[FigureCanvasAgg]:
        """Both layers as pixels, for pages with no kernel."""
        self._figure.set_dpi(SHARP_DPI)
        try:
            self._raster.draw()
            yield self._raster
        finally:
            self._figure.set_dpi(_POINTS_PER_INCH)

    def _added(self) -> list[Artist]:
        return [
            artist
            for ax in self.axes
            for artist in ax.get_children()
            if artist not in self._lasting and artist is not ax.get_legend()
        ]

    def _wipe(self) -> None:
        for artist in self._added():
            artist.remove()
        for ax in self.axes:
            ax.containers.clear()

    def _draw_backdrop(self, without: list[Artist]) -> None:
        shown = [artist for artist in without if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        width, height = self._figure.bbox.size
        shape = f"aspect-ratio:{width:g}/{height:g};max-width:{width / _POINTS_PER_EM:g}em"
        self.backdrop_css = f"{shape};background-image:url({self._svg([self._figure])})"
        self._figure.set_layout_engine("none")  # panels must not jump about under the learner's hand
        for artist in shown:
            artist.set_visible(True)

    def _svg(self, artists: Sequence[Artist]) -> str:
        file = io.StringIO()
        renderer = _Renderer(
            *self._figure.bbox.size, file, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
        for artist in artists:
            artist.draw(renderer)
        renderer.finalize()
        return data_url(file.getvalue().encode(), "svg+xml")


class _LivePanel(Panel):
    def add_line(self, line: Line2D) -> Line2D:
        """Fitting the limits to each new line is a quarter of its cost, and of no use once they are fixed."""
        if self.get_autoscalex_on() or self.get_autoscaley_on():
            return super().add_line(line)
        self.add_artist(line)
        return line


class _Renderer(RendererSVG):
    def _make_id(self, kind: str, content: Any) -> str:
        """Matplotlib's own names are random. With these, the same picture is the same text, and is not sent twice."""
        return f"{kind}{zlib.crc32(str(content).encode())}"


def _frame_of(ax: Axes) -> tuple[object, ...]:
    legend = ax.get_legend()
    entries = [text.get_text() for text in legend.get_texts()] if legend else []
    return ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), ax.get_title("left"), entries
