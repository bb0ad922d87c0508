"""Time every explorer in JupyterLab against the same figure and computation behind a plain `interact`.

Each time runs from an arrow key on the explorer's first slider until the new picture has been decoded and the next
frame is due. The `interact` version calls the explorer's own `set_up` and `draw` on a new pyplot figure of the same
size, at one dot to a pixel. The two take turns,
and the median of each is reported. Name some explorers to time only those.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import Locator

sys.path.insert(0, str(Path(__file__).parent.parent))

from authoring.browser import open_lab  # noqa: E402
from ordinal_workbook.widgets.explorer import Explorer  # noqa: E402

MOVES = 20
PLAIN = """
import ipywidgets, matplotlib.pyplot as plt
from ordinal_workbook import widgets
from ordinal_workbook.plots.picture import LESSON_WIDTH, PIXELS_PER_INCH, add_panels

def plain(kind):
    explorer = kind()
    sliders = {name: control for name, control in explorer.make_controls().items() if hasattr(control, "track")}
    controls = {name: ipywidgets.SelectionSlider(options=s.options, value=s.value) for name, s in sliders.items()}
    explorer._changing = True  # its own redrawing is switched off

    def redraw(**values):
        for name, value in values.items():
            explorer.controls[name].value = value
        explorer.on_change(next(iter(controls)))
        axes = add_panels(plt.figure(), explorer.panels, explorer.height, LESSON_WIDTH)
        plt.gcf().set_dpi(PIXELS_PER_INCH)
        explorer.set_up(axes)
        words = explorer.draw(axes, explorer.values)
        plt.show()
        print(words)

    ipywidgets.interact(redraw, **controls)
"""
TIME_A_MOVE = """async (cell, key) => {
    const before = cell.querySelector(".jupyter-widgets img").src, started = performance.now();
    cell.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    const image = await new Promise(resolve => new MutationObserver((_, watcher) => {
        const image = cell.querySelector(".jupyter-widgets img");
        if (image && image.src != before) { watcher.disconnect(); resolve(image); }
    }).observe(cell, {subtree: true, childList: true, attributes: true}));
    await image.decode();
    await new Promise(requestAnimationFrame);
    return performance.now() - started;
}"""


def time_a_move(cell: Locator, move: int) -> float:
    cell.scroll_into_view_if_needed()
    cell.page.wait_for_timeout(150)
    return cell.evaluate(TIME_A_MOVE, "ArrowLeft" if move % 2 else "ArrowRight")


def main() -> None:
    ratios = []
    print("| explorer | ours (ms) | `interact` (ms) | ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch, open_lab(Path(scratch)) as lab:
        sources = [PLAIN, "# ours", "# plain"]
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, lab.folder / "notebooks/timing.ipynb")
        lab.open("timing")
        lab.run("def plain")
        for name in sys.argv[1:] or [kind.__name__ for kind in Explorer.__subclasses__()]:
            cells = (
                lab.run("# ours", f"widgets.{name}()  # ours"),
                lab.run("# plain", f"plain(widgets.{name})  # plain"),
            )
            for cell in cells:
                cell.locator(".jupyter-widgets img").wait_for()
            times = [[time_a_move(cell, move) for cell in cells] for move in range(MOVES + 2)][2:]
            ours, plain = (statistics.median(column) for column in zip(*times, strict=True))
            ratios.append(plain / ours)
            print(f"| {name} | {ours:.0f} | {plain:.0f} | {ratios[-1]:.1f} |", flush=True)
    print(f"\nWorst ratio: {min(ratios):.1f}")


if __name__ == "__main__":
    main()
