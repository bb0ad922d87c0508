"""The result of sampling."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import DataError
from ..samplers.diagnostics import LEAST_ESS, MOST_R_HAT, Diagnostics, diagnose
from ..tables.limits import MOST_KEPT_NUMBERS
from .display import Block
from .problem import Problem
from .result import Result


class Posterior(Result):
    """`draws` is shaped (chain, draw, parameter), in the user's units, with coefficients first and cutpoints last."""

    @np.errstate(all="ignore")  # draws that overflow are refused below
    def __init__(self, problem: Problem, points: Floats, names: list[str], prior: str) -> None:
        self.draws = problem.units.natural(points)
        flat = points.reshape(-1, points.shape[-1])
        means = np.ones(len(flat)) @ self.draws.reshape(flat.shape) / len(flat)  # far quicker than .mean down columns
        super().__init__(problem, flat, means, names)
        self._prior = prior

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnose(self.draws)

    @cached_property
    def converged(self) -> bool:
        """If a thinned copy of a long run passes, the whole run has all the more, and need not be ranked."""
        stride = self.draws.shape[1] // 1000
        return (stride > 1 and diagnose(self.draws[:, ::stride]).converged) or self.diagnostics.converged

    @property
    def doubts(self) -> list[str]:
        """What to say beside any figure that comes from these draws."""
        if self.converged:
            return []
        ess, r_hat = self.diagnostics
        return [
            f"These chains have not converged: the worst R-hat is {r_hat.max():.2f} and the worst ESS {ess.min():.0f}, "
            f"where under {MOST_R_HAT} and over {LEAST_ESS} are wanted. Run several for longer, or use ow.sample."
        ]

    def summary(self) -> pd.DataFrame:
        """Each parameter's mean, standard deviation and central 95% interval, with its diagnostics."""
        flat = self.draws.reshape(self.points.shape)
        lower, upper = np.quantile(flat, [0.025, 0.975], axis=0)
        spread = {"sd": pd.DataFrame(flat).std().to_numpy(), "lower": lower, "upper": upper}
        return pd.DataFrame({"mean": self._estimates, **spread, **self.diagnostics._asdict()})

    def _band(self, rows: tuple[Floats, Floats], confidence: float) -> Floats:
        return np.quantile(self.probabilities(rows), [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)

    def blocks(self) -> list[Block]:
        table = self.summary()
        shown = table.assign(ess=table["ess"].round(-1), r_hat=[f"{r_hat:.2f}" for r_hat in table["r_hat"]])
        chains, draws, _ = self.draws.shape
        footer = f"{chains} × {draws:,} draws; lower and upper hold 95% of them. Prior: {self._prior}; flat cutpoints."
        return self._describe("Posterior", shown, (table["lower"] * table["upper"] > 0).to_numpy(), footer)


def require_run_size(draws: int, chains: int, parameters: int) -> None:
    for name, value in (("draws", draws), ("chains", chains)):
        if not isinstance(value, int | np.integer) or value < 1:
            raise DataError(f"`{name}` must be a whole number, 1 or more, not {value!r}.")
    if int(draws) * int(chains) * parameters > MOST_KEPT_NUMBERS:
        raise DataError(f"Chains × draws × parameters may not exceed {MOST_KEPT_NUMBERS:,}. Ask for fewer.")


def generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise DataError(f"`seed` must be a whole number, 0 or more, or a NumPy Generator, not {seed!r}.") from None
