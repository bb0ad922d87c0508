"""Lesson 4: choose the truth, simulate data, and see whether the posterior finds it."""

from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Floats
from ..plots.draws import PARAMETERS
from ..plots.latent import THREE_LEVELS, area
from ..plots.style import INK, SERIES, TRUTH, key, legend_below, level_keys, strokes
from ..samplers.textbook import State, chain
from .controls import run_button, switch
from .experiment import Experiment, experiment_controls, set_up_experiment
from .explorer import Explorer, Values

_START, _SWEEPS, _SWEEPS_A_FRAME = State(0.0, -1.0, 1.0), 3000, 15
_ROWS = np.array([2, 1, 0])


class Recovery(Explorer):
    alt = "Simulated data above, and below them the posterior of β, t₁ and t₂, each piled up around its true value."
    panels = "AB;CC"
    height = 460

    def make_controls(self) -> dict[str, Any]:
        return {**experiment_controls(), "textbook": switch("textbook chain"), "running": run_button()}

    def on_change(self, name: str) -> None:
        running, textbook = self.controls["running"], self.controls["textbook"]
        if name != "running":
            self._experiment = Experiment.chosen_by(self.values)
            self._posterior = None if self._experiment.empty_levels else self._experiment.posterior(2000)
            self._path = [_START]
            self._rng = np.random.default_rng(self.values.data + 1)
            running.value = textbook.value
        elif running.value:
            textbook.value = True
            if len(self._path) > _SWEEPS:
                self._path = [_START]

    def advance(self, values: Values) -> bool:
        if self._posterior is None:
            return False
        self._path += islice(chain(self._path[-1], self._experiment.x, self._experiment.y, self._rng), _SWEEPS_A_FRAME)
        return len(self._path) <= _SWEEPS

    def set_up(self, axes: list[Axes]) -> None:
        set_up_experiment(*axes[:2])
        axes[2].set(xlim=(-4.6, 3.6), ylim=(-0.15, 3), yticks=_ROWS + 0.3, yticklabels=PARAMETERS)
        axes[2].set_title("The posterior, from what was seen")
        marks = [key("truth", TRUTH), key("95% interval", SERIES[0], linewidth=4), key("chain", INK, linewidth=1)]
        legend_below(axes[0], level_keys(THREE_LEVELS) + marks)

    def draw(self, axes: list[Axes], values: Values) -> str:
        experiment, recovered = self._experiment, axes[2]
        experiment.draw(*axes[:2])
        strokes(recovered, (experiment.truth, experiment.truth), (_ROWS - 0.1, _ROWS + 0.88), color=TRUTH, zorder=3)
        if self._posterior is None:
            empty = " or ".join(f"level {level}" for level in experiment.empty_levels)
            return (
                f"<b>No row fell in {empty}.</b> A cutpoint is learned from the rows on both sides of it, so this "
                "model cannot be fitted. Raise n, move the cutpoints into the cloud of z, or press New data."
            )
        limits = np.quantile(self._posterior, [0.025, 0.975], axis=0)
        for draws, row in zip(self._posterior.T, _ROWS.tolist(), strict=True):
            heights, edges = np.histogram(draws, 24)
            area(recovered, edges.repeat(2)[1:-1], 0.8 * heights.repeat(2) / heights.max(), SERIES[4], base=row)
        strokes(recovered, (limits[0], limits[1]), (_ROWS, _ROWS), color=SERIES[0], linewidth=4)
        return self._draw_chain(recovered) if values.textbook else _coverage(experiment.truth, limits)

    def _draw_chain(self, ax: Axes) -> str:
        path = np.array(self._path[:: 1 + len(self._path) // 120] + self._path[-1:])
        for values, row in zip(path.T, _ROWS, strict=True):
            heights = row + np.linspace(0, 0.8, len(path))
            ax.plot(values, heights, color=INK, linewidth=0.6, alpha=0.7, marker="o", markevery=[-1])
        now = ", ".join(f"{name} = {value:.2f}" for name, value in zip(PARAMETERS, path[-1], strict=True))
        return f"Sweep {len(self._path) - 1:,} of {_SWEEPS:,}: {now}. Each trail runs up from the start to the dot."


def _coverage(truth: Floats, limits: Floats) -> str:
    reports = [
        f"{name} {low:.2f} to {high:.2f} " + ("(covers)" if low <= true <= high else "(<b>misses</b>)")
        for name, true, low, high in zip(PARAMETERS, truth, *limits, strict=True)
    ]
    return f"95% intervals: {'; '.join(reports)}."
