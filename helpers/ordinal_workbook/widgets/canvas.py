"""A figure that redraws quickly, because it keeps the pixels of everything that has not changed."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..plots.picture import Panels, add_panels
from ..plots.style import styled


class LiveCanvas(FigureCanvasAgg):
    """Ticks, labels and legends are most of a figure's cost, so they form a backdrop drawn only when they change."""

    def __init__(self, panels: Panels, height: int, set_up: Callable[[list[Axes]], None]) -> None:
        with styled():
            super().__init__(Figure())
            self.axes = add_panels(self.figure, panels, height)
            set_up(self.axes)
        self._lasting = {artist for ax in self.axes for artist in ax.get_children()}
        self._backdrop: Any = None
        self._backdrop_shows: list[tuple[object, ...]] = []

    def paint(self, draw: Callable[[list[Axes]], str]) -> str:
        """Show what `draw` adds to the axes in place of what it added last time, and return its words."""
        self._wipe()
        with styled():
            words = draw(self.axes)
            added = sorted(self._added(), key=lambda artist: artist.get_zorder())
            for artist in added:
                artist.set_animated(True)
            self._restore_backdrop()
            for artist in added:
                self.figure.draw_artist(artist)
        return words

    def _added(self) -> list[Any]:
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

    def _restore_backdrop(self) -> None:
        shows = [_frame_of(ax) for ax in self.axes]
        if shows == self._backdrop_shows:
            self.restore_region(self._backdrop)
            return
        self.draw()
        self.figure.set_layout_engine("none")  # panels must not jump about under the learner's hand
        self._backdrop, self._backdrop_shows = self.copy_from_bbox(self.figure.bbox), shows


def _frame_of(ax: Axes) -> tuple[object, ...]:
    legend = ax.get_legend()
    entries = [text.get_text() for text in legend.get_texts()] if legend else []
    return ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), ax.get_title("left"), entries
