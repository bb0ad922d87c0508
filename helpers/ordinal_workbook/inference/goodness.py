"""Does the model reproduce the table of counts?"""

import warnings

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..errors import DataError
from ..models.rows import distinct
from ..threads import one_thread
from .display import Block, Displayed, p_text
from .fit import Fit, require_fit
from .result import Result

_MOST_ROWS_SHOWN = 12
# A shift of this many standard deviations in G² turns a 5% test into about a 7% one.
_MOST_EXCESS = 0.2
_LARGE_CELL = 20


@one_thread()
def goodness_of_fit(fit: Fit) -> "GoodnessOfFit":
    """Compare observed with expected counts, over each pattern of predictors, by the deviance G²."""
    require_fit(fit, "goodness_of_fit")
    test = GoodnessOfFit(fit)
    if test.caution:
        warnings.warn(test.caution, stacklevel=3)
    return test


class GoodnessOfFit(Displayed):
    """`p_value` is NaN where the chi-squared distribution says nothing about G², and `caution` then says why."""

    def __init__(self, result: Result) -> None:
        problem, data = result.problem, result.problem.data
        patterns, examples = distinct((column for _, column in data.predictors.items()), len(data.y))
        rows, centre = problem.standardise(data.x[:, examples], data.x_scale[:, examples]), result.points.mean(axis=0)
        if len(result.points) == 1 and (crossing := result.crossing(rows, data.predictors.iloc[examples])):
            raise DataError(crossing)
        levels = len(data.levels.seen)
        observed = np.bincount(patterns * levels + data.y, data.counts, len(examples) * levels).reshape(-1, levels)
        expected = observed.sum(axis=1, keepdims=True) * result.probabilities(rows, centre[None])[0]
        self._patterns, self._levels = data.predictors.iloc[examples], data.levels.seen
        self._observed, self._expected = observed, expected

        self.deviance = max(0.0, 2 * float(special.rel_entr(observed, expected).sum()))
        self.df = len(examples) * (levels - 1) - problem.model.size
        self.sparse = bool(np.mean(expected < 5) > 0.2)
        self.p_value = float(special.chdtrc(self.df, self.deviance))
        self.caution = ""
        if self.df <= 0:
            self.p_value, self.caution = np.nan, "The model has a parameter for every free cell, so G² tests nothing."
        elif expected.mean() < 1 or observed.sum() < 3 * len(examples):
            self.p_value = np.nan
            self.caution = (
                f"The table is too sparse for G²: {result.n:,.0f} observations fall in {observed.size:,} cells, "
                "as happens with a continuous predictor. Compare the model with richer ones instead."
            )
        elif (excess := _excess(expected)) > _MOST_EXCESS * np.sqrt(2 * self.df):
            self.p_value = float(special.chdtrc(self.df, self.deviance * self.df / (self.df + excess)))
            self.caution = (
                f"The table is sparse, so a right model would give a G² of about {self.df + excess:,.1f} on average "
                f"and not {self.df}. The p-value allows for that, but is only a rough guide."
            )
        elif self.sparse:
            self.caution = (
                f"The table is sparse: {np.sum(expected < 5)} of its {observed.size} cells expect fewer than 5, "
                "so the p-value is only a rough guide."
            )
        if data.cluster is not None and np.isfinite(self.p_value):
            clustered = f"G² ignores the clustering by {data.cluster}, so its p-value is likely to be too small."
            self.caution = f"{self.caution} {clustered}".strip()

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
        judgement = "The model does not fit the data" if self.p_value < 0.05 else "The test finds no clear misfit"
        return f"{judgement}: G² = {self.deviance:,.1f} on {self.df} df, {p_text(self.p_value)}. {self.caution}".strip()

    def blocks(self) -> list[Block]:
        if len(self._observed) > _MOST_ROWS_SHOWN:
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
