"""Break a notebook into slides that fit a 1280 x 720 screen, from an estimate of each cell's height."""

import base64
import io
import math
import re

from nbformat import NotebookNode
from PIL import Image

SLIDE_HEIGHT = 650
LINE_HEIGHT, LINE_LENGTH = 23, 135


def paginate(cells: list[NotebookNode]) -> None:
    """Start a slide at each heading, and wherever the next cell would not fit. Other cells appear one by one."""
    used = math.inf
    for cell in cells:
        height = _height(cell)
        starts = used + height > SLIDE_HEIGHT or (cell.cell_type == "markdown" and cell.source.startswith("#"))
        cell.metadata["slideshow"] = {"slide_type": "slide" if starts else "fragment"}
        used = height if starts else used + height


def _height(cell: NotebookNode) -> float:
    if cell.cell_type == "markdown":
        return _prose_height(cell.source)
    return 15 + 17 * len(cell.source.splitlines()) + sum(_output_height(output) for output in cell.outputs)


def _prose_height(text: str) -> float:
    shown = re.sub(r"</summary>.*?</details>", "", text, flags=re.DOTALL)
    lines = sum(math.ceil(len(line) / LINE_LENGTH) or 0.5 for line in shown.splitlines())
    return 12 + LINE_HEIGHT * (lines + shown.count("$$") / 2 + shown.startswith("#"))


def _output_height(output: NotebookNode) -> float:
    data = output.get("data", {})
    if "text/markdown" in data:
        return _prose_height(data["text/markdown"]) + 3 * LINE_HEIGHT  # room to unfold an answer
    if "text/html" not in data:
        return 17 * len((output.get("text") or data["text/plain"]).splitlines())
    page = re.sub(r"</summary>.*?</details>|<style.*?</style>", "", data["text/html"], flags=re.DOTALL)
    pictures = [Image.open(io.BytesIO(base64.b64decode(png))) for png in re.findall(r"base64,([^\"]+)", page)]
    paragraphs = re.findall(r"<(?:p|li|h\d|strong)\b[^>]*>([^<]*)", page)
    words = sum(8 + LINE_HEIGHT * math.ceil(len(paragraph) / LINE_LENGTH) for paragraph in paragraphs)
    controls = 110 if "still picture" in page else 0
    return sum(picture.height for picture in pictures) + 26 * page.count("<tr") + words + controls
