"""Does the model reproduce the table of counts?"""

import numpy as np
import pandas as pd
from scipy import special

from ...arrays import Floats, distinct
from ...errors import DataError, warn
from ...threads import one_thread
from ..display import SIGNIFICANCE, Block, Displayed, figures, p_text
from ..fitted import Fit, require_fit
from ..result import Result

_MAX_ROWS_SHOWN = 12
# A shift of this many standard deviations in G² turns a 5% test into about a 7% one.
_MAX_EXCESS = 0.2
# From this expected count up, one term of a series gives a cell's excess.
_LARGE_CELL = 20


@one_thread()
def goodness_of_fit(fit: Fit) -> "GoodnessOfFit":
    """Compare observed with expected counts, over each pattern of predictors, by the deviance G².

    Args:
        fit: A result of `fit`, to a table in which many observations share each pattern.

    Returns:
        A test with `deviance`, `df` and `p_value`, and the tables `observed` and `expected`.

    Example:
        ow.goodness_of_fit(ow.fit("outcome ~ Concentration", mice, weights="count"))
    """
    require_fit(fit, "goodness_of_fit")
    test = GoodnessOfFit(fit)
    if test.caution:
        warn(test.caution)
    return test


class GoodnessOfFit(Displayed):
    """`p_value` is NaN where the chi-squared distribution says nothing about G², and `caution` then says why."""

    def __init__(self, result: Result, design_effect: float = 1) -> None:
        """A fit with clusters supplies its own `design_effect`, which divides G² (Rao and Scott 1981)."""
        data = result.data
        patterns, examples = distinct((column for _, column in data.predictors.items()), len(data.y))
        self._patterns = data.predictors.iloc[examples]
        self._levels = data.levels.seen
        rows = result.units.rows(data.x[:, examples], data.x_scale[:, examples])
        if len(result.points) == 1 and (crossing := result.crossing(rows, self._patterns)):
            raise DataError(crossing)
        probabilities = np.exp(result.model.log_probabilities(result.points.mean(axis=0)[None], rows)[:, 0].T)
        cells = patterns * len(self._levels) + data.y
        self._observed = np.bincount(cells, data.counts, probabilities.size).reshape(probabilities.shape)
        self._expected = self._observed.sum(axis=1, keepdims=True) * probabilities
        self.deviance = max(0.0, 2 * float(special.rel_entr(self._observed, self._expected).sum()))
        self.df = len(examples) * result.model.cuts - result.model.size
        if isinstance(result, Fit) and result.clustered:
            inflation = np.trace(result.wald.covariance @ result.maximum.optimum.information)
            design_effect = max(1, inflation / result.model.size)
        self.p_value, self.caution = self._test(design_effect)
        if design_effect != 1 and np.isfinite(self.p_value):
            allowance = f"The p-value allows roughly for clustering, by a design effect of {figures(design_effect, 2)}."
            self.caution = f"{self.caution} {allowance}".strip()

    def _test(self, design_effect: float) -> tuple[float, str]:
        deviance, expected = self.deviance / design_effect, self._expected / design_effect
        if self.df <= 0:
            return np.nan, "The model has a parameter for every free cell, so G² tests nothing."
        if self._expected.mean() < 1 or self._expected.sum() < 3 * len(expected):
            return np.nan, (
                f"The table is too sparse for G²: {self._observed.sum():,.0f} observations fall in {expected.size:,} "
                "cells, as happens with a continuous predictor. Compare the model with richer ones instead."
            )
        if (excess := _excess(expected)) > _MAX_EXCESS * np.sqrt(2 * self.df):
            return float(special.chdtrc(self.df, deviance * self.df / (self.df + excess))), (
                f"The table is sparse, so a right model would give a G² of about {self.df + excess:,.1f} on average "
                f"and not {self.df}. The p-value allows for that, but is only a rough guide."
            )
        p_value = float(special.chdtrc(self.df, deviance))
        if np.mean(self._expected < 5) > 0.2:  # Cochran's rule
            return p_value, (
                f"The table is sparse: {np.sum(self._expected < 5)} of its {expected.size} cells expect fewer than 5, "
                "so the p-value is only a rough guide."
            )
        return p_value, ""

    @property
    def fails(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def observed(self) -> pd.DataFrame:
        return self._table(self._observed)

    @property
    def expected(self) -> pd.DataFrame:
        return self._table(self._expected)

    def _table(self, counts: np.ndarray) -> pd.DataFrame:
        patterns = self._patterns
        index = patterns.set_index(list(patterns.columns)).index if len(patterns.columns) else None
        return pd.DataFrame(counts, index, self._levels).sort_index()

    @property
    def verdict(self) -> str:
        """The test in one sentence."""
        if np.isnan(self.p_value):
            return f"The model's fit cannot be tested. {self.caution}"
        judgement = "The model does not fit the data" if self.fails else "The test finds no clear misfit"
        return f"{judgement}: G² = {self.deviance:,.1f} on {self.df} df, {p_text(self.p_value)}. {self.caution}".strip()

    def blocks(self) -> list[Block]:
        if len(self._observed) > _MAX_ROWS_SHOWN:
            return [self.verdict, f"The table has {len(self._observed):,} rows, too many to show."]
        cells = self.observed.map("{:,.0f}".format) + self.expected.map(" ({:,.1f})".format)
        return [self.verdict, "Observed counts, with the model's expected counts in brackets:", cells]


@np.errstate(all="ignore")
def _excess(expected: Floats) -> float:
    """How far the mean of G² lies above its df, if each row is a multinomial draw with these expected counts.

    A large cell adds the first term of a series (Williams 1976). A small one is summed over its binomial counts.
    """
    totals = np.broadcast_to(expected.sum(axis=1, keepdims=True), expected.shape)
    shares, small = np.clip(expected / totals, 1e-12, 1 - 1e-12), expected < _LARGE_CELL
    of_large = ((1 - shares**2) / (6 * expected))[~small].sum()
    n, share = np.maximum(totals[small].round(), 1), shares[small]
    log_chance, deviance = n * np.log1p(-share), 0.0
    for count in range(1, min(int(n.max(initial=0)), 3 * _LARGE_CELL) + 1):
        log_chance += np.log(np.maximum(n - count + 1, 0) / count * share / (1 - share))
        deviance += 2 * count * np.exp(log_chance) @ np.log(count / (n * share))
    return float(of_large + deviance - (1 - share).sum())
