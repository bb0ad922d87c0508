"""A section of the report, and the pieces of HTML that it is made from. Every piece escapes the text it is given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..errors import DataError
from ..inference.display import figures
from ..plots.picture import add_panels, image_tag
from ..plots.predictors import level_legend
from ..plots.style import SERIES
from .names import LABEL_WIDTH, short_names
from .wording import in_words

# It sets no colour of text or ground, so that it suits a light page and a dark one.
STYLE = """<style>
.ow-report { font-size: 14px; line-height: 1.5; overflow-wrap: anywhere; }
.ow-report h3 { font-size: 18px; margin: 1.3em 0 0.4em; }
.ow-report h4 { font-size: 15px; margin: 1em 0 0.3em; }
.ow-report p, .ow-report ul { margin: 0.5em 0; }
.ow-report summary { cursor: pointer; }
.ow-report table { border-collapse: collapse; margin: 0.5em 0; display: block; overflow-x: auto; }
.ow-report th, .ow-report td { padding: 2px 10px; text-align: right; overflow-wrap: normal; }
.ow-report tr { border-bottom: 1px solid #8885; }
.ow-report pre { background: #8882; padding: 10px; white-space: pre-wrap; max-height: 45em; overflow-y: auto; }
</style>"""

Panel = tuple[str, Callable[[Axes], None]]


@dataclass(repr=False)
class Section:
    """`parts` are pieces of HTML, and `code` holds the lines that give their numbers."""

    title: str
    parts: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    has_failed: bool = False  # if it is a check

    def warn(self, message: object) -> None:
        """Add a caution, unless it is there already."""
        if caution(message) not in self.parts:
            self.parts.append(caution(message))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the engine refuses a step, give its reason and go on with the report."""
        try:
            yield
        except DataError as refusal:
            self.warn(refusal)

    def _repr_html_(self) -> str:
        return framed(f"<h3>{escape(self.title)}</h3>", *self.parts)

    def __repr__(self) -> str:
        return self.title


def framed(*parts: str) -> str:
    """Apply `STYLE`, and stop a notebook from reading dollar signs as mathematics."""
    return f'<div class="ow-report mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def subheading(text: str) -> str:
    return f"<h4>{escape(text)}</h4>"


def table(frame: pd.DataFrame, index: bool = True) -> str:
    return str(frame.to_html(float_format=figures, na_rep="", border=0, index=index))


def p_cell(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def folded(title: str, *parts: str, unfolded: bool = False) -> str:
    return f"<details{' open' if unfolded else ''}><summary>{escape(title)}</summary>{''.join(parts)}</details>"


def caution(text: object) -> str:
    return _marked(f'<p role="alert">{escape(in_words(text))}</p>', SERIES[1])


def next_step(text: str, options: Sequence[str] = ()) -> str:
    items = "".join(f"<li>{escape(option)}</li>" for option in options)
    bullets = f"<ul>{items}</ul>" if options else ""
    return _marked(f"<p><strong>What to do next.</strong> {escape(text)}</p>{bullets}", SERIES[0])


def _marked(content: str, color: str) -> str:
    return f'<div style="border-left:4px solid {color};padding-left:10px">{content}</div>'


def pictures(panels: Sequence[Panel], levels: Sequence[object], height: int) -> list[str]:
    """Panels, each a sentence of alt text and a function that draws it, two to a picture."""
    tags = []
    for start in range(0, len(panels), 2):
        pair = panels[start : start + 2]
        canvas = FigureCanvasAgg(Figure())
        axes = add_panels(canvas.figure, min(len(panels), 2), height + 20 * (len(levels) // 6))
        for ax, (_, draw) in zip(axes, pair, strict=False):
            draw(ax)
        for spare in axes[len(pair) :]:
            spare.set_axis_off()
        level_legend(axes[0], short_names(levels, LABEL_WIDTH))
        canvas.draw()
        tags.append(f"<p>{image_tag(canvas, ' '.join(alt for alt, _ in pair))}</p>")
    return tags
