"""Turn axes into a picture with alt text, which JupyterLab keeps only in an HTML image."""

import base64
import html
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .style import styled

DOTS_PER_INCH = 90
FULL_WIDTH = 840
Panels = int | str | Sequence[float]


def add_panels(sheet: Figure, panels: Panels, height: int, **options: Any) -> list[Axes]:
    """Size a figure and lay out its panels: a number in a row, a row of relative widths, or a mosaic like "AB;CC"."""
    sheet.set_dpi(DOTS_PER_INCH)
    sheet.set_size_inches((680 if panels == 1 else FULL_WIDTH) / DOTS_PER_INCH, height / DOTS_PER_INCH)
    sheet.set_layout_engine("constrained")
    if isinstance(panels, str):
        return list(sheet.subplot_mosaic(panels, **options).values())
    widths = [1.0] * panels if isinstance(panels, int) else list(panels)
    return list(sheet.subplots(1, len(widths), width_ratios=widths, squeeze=False, **options)[0])


def image_tag(canvas: FigureCanvasAgg, alt: str, quick: bool = False) -> str:
    """The canvas's pixels as a self-contained HTML image. A `quick` one has 256 colours, and is a third the size."""
    png = io.BytesIO()
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    if quick:
        pixels.quantize().save(png, "png", compress_level=1)
    else:
        pixels.convert("RGB").save(png, "png")
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{html.escape(alt)}" src="{source}" style="max-width:100%">'


@contextmanager
def figure(alt: str, panels: Panels = 1, height: int = 310, **options: Any) -> Iterator[Any]:
    """Give axes to draw on, and show them when the `with` block ends. `alt` states the figure's point."""
    with styled():
        canvas = FigureCanvasAgg(Figure())
        axes = add_panels(canvas.figure, panels, height, **options)
        yield axes if len(axes) > 1 else axes[0]
        canvas.draw()
    display({"text/html": image_tag(canvas, alt), "text/plain": alt}, raw=True)
