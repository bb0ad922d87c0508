"""One description of a result, shown as text in a terminal and as HTML in a notebook."""

import html
import math
import textwrap
from abc import ABC, abstractmethod
from typing import TypeAlias

import pandas as pd

Block: TypeAlias = str | pd.DataFrame
# The level at which a display words a test as clear. The p-value always stands beside it.
SIGNIFICANCE = 0.05


class Equation(str):
    """As plain text it is spelled out, since a file printed to on Windows cannot hold these symbols."""

    SPELLINGS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-", "ℓ": "l", "β": "beta"})


class Displayed(ABC):
    @abstractmethod
    def blocks(self) -> list[Block]:
        """A headline, then paragraphs and tables."""

    def __repr__(self) -> str:
        return "\n\n".join(map(_as_text, self.blocks()))

    def _repr_html_(self) -> str:
        return self.as_html()

    def as_html(self) -> str:
        headline, *rest = self.blocks()
        body = "".join(
            f'<p style="margin:0.4em 0">{html.escape(block)}</p>'
            if isinstance(block, str)
            else block.to_html(float_format=figures, na_rep="", border=0)
            for block in rest
        )
        # The classes stop a notebook from reading dollar signs in the user's labels as mathematics.
        return f'<div class="mathjax_ignore tex2jax_ignore"><strong>{html.escape(str(headline))}</strong>{body}</div>'


def _as_text(block: Block) -> str:
    if not isinstance(block, str):
        return str(block.to_string(float_format=figures, na_rep=""))
    return textwrap.fill(block.translate(Equation.SPELLINGS) if isinstance(block, Equation) else block, 100)


def figures(value: float, digits: int = 4) -> str:
    """A number to about `digits` significant figures, with an exponent only when it is tiny or huge."""
    if value == 0 or not math.isfinite(value):
        return f"{value + 0:g}"
    if not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits - 2}e}"
    power = int(f"{value:.{digits - 1}e}".partition("e")[2])  # once rounded: 0.009999 becomes 0.0100
    decimals = 0 if value == round(value) else digits - 1 - power
    return f"{value:,.{max(0, decimals)}f}"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
