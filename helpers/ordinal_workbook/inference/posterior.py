"""The result of `ow.sample` and `ow.gibbs`."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import DataError, require_whole
from ..models.units import Units
from ..samplers.diagnostics import MAX_R_HAT, MIN_ESS, Diagnostics, diagnose
from ..tables.limits import MAX_KEPT_NUMBERS
from ..tables.model_frame import ModelFrame
from . import wording
from .display import Block
from .result import Result

# Convergence is judged on about this many draws from each chain.
JUDGED_DRAWS = 1000


class Posterior(Result):
    """Draws from a posterior, in the data's own units.

    Attributes:
        draws: Shaped (chain, draw, parameter), with the coefficients first and the cutpoints last.
        coef, cutpoints: The posterior means.
        converged, diagnostics: Whether these draws have R-hat under 1.01 and ESS over 400; and those figures.
        n, levels, link, family, notes: The total count, the model, and the warnings given.
    """

    @np.errstate(all="ignore")  # draws that overflow are refused by `Result`
    def __init__(
        self, data: ModelFrame, units: Units, points: Floats, prior: str, names: list[str] | None = None
    ) -> None:
        self.draws = units.natural(points)
        self.prior = prior
        flat = points.reshape(-1, points.shape[-1])
        means = np.ones(len(flat)) @ self.draws.reshape(flat.shape) / len(flat)  # far quicker than .mean down columns
        super().__init__(data, units, flat, means, names)
        # If a thinned copy of a long run passes, the whole run has all the more, and need not be ranked.
        stride = self.draws.shape[1] // JUDGED_DRAWS
        self.converged = (stride > 1 and diagnose(self.draws[:, ::stride]).converged) or self.diagnostics.converged
        if not self.converged:
            ess, r_hat = self.diagnostics
            self.notes.append(
                f"These chains have not converged: the worst R-hat is {r_hat.max():.2f} and the worst ESS "
                f"{ess.min():.0f}, where under {MAX_R_HAT} and over {MIN_ESS} are wanted. Take more draws, from "
                "several chains."
            )

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnose(self.draws)

    def summary(self) -> pd.DataFrame:
        """Each parameter's mean, standard deviation and central 95% interval, with its diagnostics."""
        flat = self.draws.reshape(self.points.shape)
        lower, upper = np.quantile(flat, [0.025, 0.975], axis=0)
        spread = {"sd": pd.DataFrame(flat).std().to_numpy(), "lower": lower, "upper": upper}
        return pd.DataFrame({"mean": self.estimates, **spread, **self.diagnostics._asdict()})

    @np.errstate(all="ignore")
    def interval(self, function: Callable[[Floats], Floats], confidence: float) -> Floats:
        values = function(self.points)
        return np.vstack([values.mean(axis=0), np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2], 0)])

    def blocks(self) -> list[Block]:
        table = self.summary()
        shown = table.assign(ess=table["ess"].round(-1), r_hat=[f"{r_hat:.2f}" for r_hat in table["r_hat"]])
        chains, draws, _ = self.draws.shape
        footer = f"{chains} × {draws:,} draws; lower and upper hold 95% of them. Prior: {self.prior}; flat cutpoints."
        return wording.describe(self, "Posterior", shown, (table["lower"] * table["upper"] > 0).to_numpy(), footer)


def require_run_size(draws: int, chains: int, parameters: int) -> None:
    require_whole("draws", draws, least=1)
    require_whole("chains", chains, least=1)
    if int(draws) * int(chains) * parameters > MAX_KEPT_NUMBERS:
        raise DataError(f"Chains × draws × parameters may not exceed {MAX_KEPT_NUMBERS:,}. Ask for fewer.")


def generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise DataError(f"`seed` must be a whole number, 0 or more, or a NumPy Generator, not {seed!r}.") from None
