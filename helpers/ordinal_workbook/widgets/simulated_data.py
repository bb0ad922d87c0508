"""Lesson 1: the truth beside the data that it gives."""

from typing import Any

from matplotlib.axes import Axes

from ..plots.latent import THREE_LEVELS
from ..plots.style import INK, key, legend_below, level_keys
from .experiment import Experiment, experiment_controls, set_up_experiment
from .explorer import Explorer, Values


class SimulatedData(Explorer):
    """Choose the true values, and see the data that they give.

    The sliders set β, the cutpoints and the number of rows. "New data" repeats the experiment. The left panel
    shows the first 500 rows at most.

    Example:
        >>> widgets.SimulatedData()
    """

    alt = "Simulated latent responses against dose, and each level's observed proportions about its true curve."
    height = 310
    main = "n"

    def make_controls(self) -> dict[str, Any]:
        return experiment_controls()

    def set_up(self, axes: list[Axes]) -> None:
        set_up_experiment(*axes)
        marks = [key("truth", INK), key("observed, 95% confidence interval", INK, marker="o", linestyle="")]
        legend_below(axes[0], level_keys(THREE_LEVELS) + marks)

    def draw(self, axes: list[Axes], values: Values) -> str:
        experiment = Experiment.simulated((values.beta, values.t1, values.t2), values.n, values.data)
        experiment.draw(*axes)
        low, middle, high = experiment.counts.sum(axis=0)
        return f"Of {values.n:,} rows, level 0 has {low:,}, level 1 has {middle:,} and level 2 has {high:,}."
