"""Lesson 7: three samplers on one posterior, as the data grow."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Floats
from ..plots.style import SERIES, label
from ..samplers.diagnostics import diagnose
from ..samplers.grid import Grid, exact_posterior, log_posterior
from ..samplers.metropolis import independence_sampler
from ..samplers.repairs import with_moves
from ..samplers.textbook import gibbs
from .controls import ladder, run_button
from .experiment import DOSES, TRUE_VALUES, Experiment
from .explorer import Explorer, Values

_RUNNERS = ["Textbook", "Shift and rescale", "z integrated out"]
_SIZES = [50, 100, 200, 500, 1000, 2000]
_SWEEPS = 600
_SWEEPS_A_FRAME = 5
# A smaller ESS cannot be measured from so short a run.
_MIN_ESS = 20


class SamplerRace(Explorer):
    """Race the textbook sampler against its two repairs, each started at the posterior mean.

    The slider sets the number of rows, and "Run" replays the race sweep by sweep.

    Example:
        >>> widgets.SamplerRace()
    """

    alt = "Three traces of t₁. The textbook sampler barely moves, while the other two cross the posterior freely."
    panels = 3

    def __init__(self) -> None:
        self._races = {rows: _race(rows) for rows in _SIZES}
        super().__init__()

    def make_controls(self) -> dict[str, Any]:
        return {"n": ladder("rows n", 500, _SIZES), "running": run_button()}

    def on_change(self, name: str) -> None:
        running = self.values.running
        if name != "running" or (running and self._sweeps == _SWEEPS):
            self._sweeps: int = _SWEEPS_A_FRAME if running else _SWEEPS

    def advance(self, values: Values) -> bool:
        self._sweeps = min(self._sweeps + _SWEEPS_A_FRAME, _SWEEPS)
        return self._sweeps < _SWEEPS

    def set_up(self, axes: list[Axes]) -> None:
        for ax, name in zip(axes, _RUNNERS, strict=True):
            ax.set(xlim=(0, _SWEEPS), ylim=(-4, 4))
            ax.axhspan(-2, 2, color="#e9e9e9")
            label(ax, "sweep", "t₁, in sd from its mean" if ax is axes[0] else "", name)

    def draw(self, axes: list[Axes], values: Values) -> str:
        paths, sizes = self._races[values.n]
        so_far = paths[:, : self._sweeps]
        for ax, path, color in zip(axes, so_far, SERIES, strict=False):
            ax.plot(path, color=color, linewidth=0.6)
        steps = ", ".join(f"{step:.2f}" for step in np.abs(np.diff(so_far)).mean(axis=1))
        if self._sweeps < _SWEEPS:
            return f"Left to right, mean step in sd: <b>{steps}</b>, after {self._sweeps} sweeps."
        scores = ", ".join(f"&lt;{_MIN_ESS}" if ess < _MIN_ESS else f"{ess:.0f}" for ess in sizes)
        return f"Left to right, mean step in sd: <b>{steps}</b>. ESS from {_SWEEPS} sweeps: <b>{scores}</b>."


@cache
def _race(rows: int) -> tuple[Floats, Floats]:
    """Each sampler's path of t1, in posterior standard deviations from the mean, and its effective sample size."""
    experiment = Experiment.simulated(TRUE_VALUES, rows)
    x, y = experiment.x, experiment.y
    exact = exact_posterior(x, y)
    rng = np.random.default_rng(7)
    chains = [sampler(x, y, tuple(exact.mean), _SWEEPS, rng) for sampler in (gibbs, with_moves(gibbs))]
    chains.append(_integrated_chain(experiment, exact, rng))
    paths = (np.array(chains)[..., 1] - exact.mean[1]) / exact.sd[1]
    return paths, diagnose(paths.T[None]).ess


def _integrated_chain(experiment: Experiment, exact: Grid, rng: np.random.Generator) -> Floats:
    """Independence Metropolis-Hastings, proposing from a t distribution of the posterior's own shape."""
    from scipy.stats import multivariate_t  # a second's import, which the other explorers should not pay

    cholesky = np.linalg.cholesky(exact.covariance)

    def log_density(standardised: Floats) -> Floats:
        beta, t1, t2 = (exact.mean + standardised @ cholesky.T).T
        return log_posterior(beta, t1, t2, DOSES, experiment.counts)

    return exact.mean + independence_sampler(log_density, multivariate_t(np.zeros(3), df=10), _SWEEPS, rng) @ cholesky.T
