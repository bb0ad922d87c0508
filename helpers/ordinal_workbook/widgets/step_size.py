"""Lesson 14: the length of a Metropolis step, against how often it is accepted and how much it is worth."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from .. import fit
from ..arrays import Floats
from ..course import bundled
from ..plots.shares import percent_axis
from ..plots.style import MUTED, SERIES, label
from ..samplers.diagnostics import diagnose
from ..samplers.general import step_sizes, update_cuts
from .controls import ladder
from .explorer import Explorer, Values

# Any longer, and no candidate is ever accepted, which leaves no ESS to measure.
_SCALES = [0.05, 0.1, 0.2, 0.4, 0.8, 1.4, 2.4]
# Enough steps to rank the scales by ESS, and few enough shown that each can be seen.
_STEPS, _STEPS_SHOWN = 5000, 400


class _Run(NamedTuple):
    cuts: Floats
    acceptance: float
    ess_per_thousand: float


@cache
def _runs() -> dict[float, _Run]:
    """The cutpoints of the licorice trial at each scale, with the slopes held at their best values."""
    predictors = ["treat", "preOp_calcBMI"]
    trial = bundled("licorice_gargle")[[*predictors, "postOp4hour_throatPain"]].dropna()
    y = trial.pop("postOp4hour_throatPain").to_numpy(dtype=int)
    centred = trial - trial.mean()
    best = fit("y ~ .", centred.assign(y=y), link="probit")
    mean = centred.to_numpy() @ best.coef.to_numpy()
    rng, runs = np.random.default_rng(14), {}
    for scale in _SCALES:
        steps, path = step_sizes(y, scale), [best.cutpoints.to_numpy()]
        for _ in range(_STEPS):
            path.append(update_cuts(path[-1], y, mean, steps, rng))
        cuts = np.array(path)
        acceptance = np.mean(np.diff(cuts[:, 0]) != 0)
        runs[scale] = _Run(cuts, acceptance, 1000 * diagnose(cuts[None]).ess.mean() / _STEPS)
    return runs


class StepSize(Explorer):
    """Scale the Metropolis steps for the licorice trial's cutpoints, and see the trace, acceptance rate and ESS.

    Example:
        >>> widgets.StepSize()
    """

    alt = "Traces of seven cutpoints. Acceptance falls as the steps lengthen, and ESS peaks at a middling length."
    panels = (1.7, 1, 1)

    def make_controls(self) -> dict[str, Any]:
        return {"scale": ladder("scale of the steps", 0.1, _SCALES)}

    def set_up(self, axes: list[Axes]) -> None:
        trace, acceptance, ess = axes
        trace.set(xlim=(0, _STEPS_SHOWN), ylim=(0, 4.2))
        label(trace, "step", "latent axis", "The seven cutpoints")
        acceptance.plot(_SCALES, [run.acceptance for run in _runs().values()], ".-", color=MUTED)
        percent_axis(acceptance)
        ess.plot(_SCALES, [run.ess_per_thousand for run in _runs().values()], ".-", color=MUTED)
        ess.set_ylim(0, 1.1 * ess.get_ylim()[1])
        for ax, title in [(acceptance, "Accepted"), (ess, "ESS per 1,000")]:
            ax.set_xscale("log")
            ax.set_xticks(_SCALES[::2], [f"{scale:g}" for scale in _SCALES[::2]])
            ax.minorticks_off()
            ax.margins(x=0.1)
            label(ax, "scale", "", title)

    def draw(self, axes: list[Axes], values: Values) -> str:
        trace, acceptance, ess = axes
        run = _runs()[values.scale]
        trace.plot(run.cuts[-_STEPS_SHOWN:], color=SERIES[0], linewidth=1)
        acceptance.plot(values.scale, run.acceptance, "o", color=SERIES[0], markersize=10)
        ess.plot(values.scale, run.ess_per_thousand, "o", color=SERIES[0], markersize=10)
        return (
            f"<b>{run.acceptance:.0%}</b> of the candidates are accepted. For the average cutpoint, "
            f"1,000 steps are worth <b>{run.ess_per_thousand:.0f}</b> independent draws."
        )
