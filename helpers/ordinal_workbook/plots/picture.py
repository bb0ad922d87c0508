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

from .style import Panel

# Sizes are in the page's pixels. At this many to the inch, Matplotlib's 10-point type is 15 pixels, as prose is.
PIXELS_PER_INCH = 108
FULL_WIDTH = 840
# A lesson's figures and explorers are narrower, so that their type is 11 pixels or more in a window 900 pixels wide.
LESSON_WIDTH = 720
ONE_PANEL_WIDTH = 680
# A high-density screen has two dots to a pixel.
SHARP_DPI = 2 * PIXELS_PER_INCH
Panels = int | str | Sequence[float]
# In a narrow window a figure needs the margins that JupyterLab keeps beside an output.
_USE_THE_MARGINS = (
    "<style>@media (max-width:1100px){"
    ".jp-OutputArea-child:has(.ow-figure)>.jp-OutputPrompt,"
    ".jp-OutputArea:has(.ow-figure)>.jp-OutputArea-promptOverlay{display:none}"
    ".jp-RenderedHTMLCommon:has(>.ow-figure){padding-right:0}}</style>"
)


def add_panels(sheet: Figure, panels: Panels, height: int, width: int = FULL_WIDTH, **options: Any) -> list[Axes]:
    """Size a figure and lay out its panels: a number in a row, a row of relative widths, or a mosaic like "AB;CC"."""
    if panels == 1:
        width = min(width, ONE_PANEL_WIDTH)
    sheet.set_dpi(SHARP_DPI)
    sheet.set_size_inches(width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
    sheet.set_layout_engine("constrained", w_pad=0.06, h_pad=0.06)
    options["subplot_kw"] = {"axes_class": Panel, **options.get("subplot_kw", {})}
    if isinstance(panels, str):
        return list(sheet.subplot_mosaic(panels, **options).values())
    widths = [1.0] * panels if isinstance(panels, int) else list(panels)
    return list(sheet.subplots(1, len(widths), width_ratios=widths, squeeze=False, **options)[0])


def png_bytes(canvas: FigureCanvasAgg) -> bytes:
    """What has been drawn on the canvas. A plot needs no more than 256 colours, which take a third of the space."""
    file = io.BytesIO()
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    pixels.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png")
    return file.getvalue()


def data_url(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def image_tag(canvas: FigureCanvasAgg, alt: str) -> str:
    """What has been drawn on the canvas, as a self-contained HTML image that shrinks to fit a narrow window."""
    source = data_url(png_bytes(canvas), "png")
    width = round(canvas.figure.get_figwidth() * PIXELS_PER_INCH)
    return f'<img alt="{html.escape(alt)}" src="{source}" width="{width}" style="max-width:100%">'


@contextmanager
def figure(alt: str, panels: Panels = 1, height: int = 310, **options: Any) -> Iterator[Any]:
    """Give Matplotlib axes to draw on, and show them when the `with` block ends.

    Args:
        alt: a sentence that states the figure's point, for those who cannot see it.
        panels: a number in a row, a row of relative widths such as (2, 1), or a mosaic such as "AB;CC".
            One panel gives one axes, and more give a list.
        height: in pixels.
        **options: passed to Matplotlib's `subplots`, such as `sharex=True`.

    Example:
        >>> with plots.figure("The risk doubles at each dose.") as ax:
        ...     ax.plot([0, 1, 2], [0.1, 0.2, 0.4])
    """
    canvas = FigureCanvasAgg(Figure())
    axes = add_panels(canvas.figure, panels, height, LESSON_WIDTH, **options)
    yield axes if len(axes) > 1 else axes[0]
    canvas.draw()
    picture = f'<div class="ow-figure">{image_tag(canvas, alt)}{_USE_THE_MARGINS}</div>'
    display({"text/html": picture, "text/plain": alt}, raw=True)
