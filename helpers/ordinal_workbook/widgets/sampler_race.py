"""Lesson 7: three samplers on one posterior, as the data grow."""

from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..plots.style import SERIES, label
from ..samplers.diagnostics import diagnose
from ..samplers.repairs import repaired_sweep
from ..samplers.textbook import State, chain, sweep
from .controls import ladder, run_button
from .experiment import Experiment
from .explorer import Explorer, Values

_RUNNERS = ["Textbook", "Shift and rescale", "z integrated out"]
_HEAD_START, _SWEEPS, _SWEEPS_A_FRAME = 50, 600, 10


class SamplerRace(Explorer):
    alt = "Three traces of t₁. The textbook sampler barely moves, while the other two cross the posterior freely."
    panels = 3

    def make_controls(self) -> dict[str, Any]:
        return {"n": ladder("rows n", 500, [50, 100, 200, 500, 1000, 2000]), "running": run_button()}

    def on_change(self, name: str) -> None:
        values = self.values
        if name == "running" and not (values.running and len(self._paths[0]) >= _SWEEPS):
            return
        experiment = Experiment.chosen_by(Values(beta=-1.0, t1=-1.5, t2=-0.5, n=values.n, data=0))
        posterior, rng = experiment.posterior(_SWEEPS), np.random.default_rng(7)
        start = State(*posterior.mean(axis=0))
        self._centre, self._sd = start.t1, float(posterior[:, 1].std())
        gibbs = [chain(start, experiment.x, experiment.y, rng, step) for step in (sweep, repaired_sweep)]
        self._runners = [*gibbs, (State(*draw) for draw in posterior)]
        self._paths: list[list[float]] = [[] for _ in _RUNNERS]
        self._run(_SWEEPS if name == "reset" else _HEAD_START)

    def _run(self, sweeps: int) -> None:
        for path, runner in zip(self._paths, self._runners, strict=True):
            path += [(state.t1 - self._centre) / self._sd for state in islice(runner, sweeps)]

    def advance(self, values: Values) -> bool:
        self._run(_SWEEPS_A_FRAME)
        return len(self._paths[0]) < _SWEEPS

    def set_up(self, axes: list[Axes]) -> None:
        for ax, name in zip(axes, _RUNNERS, strict=True):
            ax.set(xlim=(0, _SWEEPS), ylim=(-4, 4))
            ax.axhspan(-2, 2, color="#e9e9e9")
            label(ax, "sweep", "t₁, in sd from its mean" if ax is axes[0] else "", name)

    def draw(self, axes: list[Axes], values: Values) -> str:
        for ax, path, color in zip(axes, self._paths, SERIES, strict=False):
            ax.plot(path, color=color, linewidth=0.8)
        paths = np.array(self._paths)
        steps = ", ".join(f"{step:.2f}" for step in np.abs(np.diff(paths)).mean(axis=1))
        if paths.shape[1] < _SWEEPS:
            return f"Mean step, in sd: <b>{steps}</b>. " + "Press Run to finish the race." * (not values.running)
        # An ESS that small cannot be measured from so short a run.
        scores = ", ".join("under 20" if ess < 20 else f"{ess:.0f}" for ess in diagnose(paths.T[None]).ess)
        return f"Mean step, in sd: <b>{steps}</b>. Effective draws from {_SWEEPS} sweeps: <b>{scores}</b>."
