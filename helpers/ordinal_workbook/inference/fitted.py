"""The result of `ow.fit`."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats, as_list
from ..errors import DataError, listed, require_proportion
from ..threads import one_thread
from . import wording
from .display import SIGNIFICANCE, Block
from .jackknife import Jackknife
from .optimize.maximum import Maximum
from .optimize.newton import inverse_root
from .optimize.profile import profile_limits
from .result import Result
from .wald import Wald

# Slopes are measured in the spread at scale terms of zero. With a larger error in its log, their sizes are vague.
_VAGUE_LOG_SPREAD = 0.2
_NUDGE = 1e-5  # in standard errors


class Fit(Result):
    """A maximum-likelihood fit. The attributes listed here are in the data's own units. Any others are internal.

    Attributes:
        coef, cutpoints: The estimates. `coef_se` and `cutpoint_se` are their standard errors.
        covariance: Their covariance matrix, labelled.
        loglik, aic: The log-likelihood, and Akaike's criterion.
        n, levels, link, family, notes: The total count, the model, and the warnings given.
    """

    def __init__(self, maximum: Maximum) -> None:
        likelihood, optimum, _ = maximum
        self.maximum = maximum
        self.point = optimum.point
        super().__init__(likelihood.data, likelihood.units, self.point[None], likelihood.units.natural(self.point))
        self.loglik = float(optimum.value)
        self.aic = 2 * self.model.size - 2 * self.loglik
        self.clustered = self.data.cluster is not None
        self._root = inverse_root(optimum.information)
        self._inverse_of_root = self._root.T @ optimum.information
        self.ordinary = self.wald = Wald(self._root @ self._root.T)
        if self.clustered:
            contributions = partial(likelihood.contributions, self.point)
            self.wald = Jackknife(contributions, self.ordinary.covariance, self.data, self.names)
        _, self._jacobian = self.units.parameter(self.points, np.arange(self.model.size))
        self._errors = self.wald.errors(self._jacobian)
        self.coef_se, self.cutpoint_se = self._split(self._errors.se)
        if self.model.can_cross:
            self.notes += filter(None, [self.crossing(self.fitted_rows(), self.data.predictors)])

    @cached_property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the coefficients and then the cutpoints."""
        covariance = self._jacobian @ self.wald.covariance @ self._jacobian.T
        calibration = self._errors.se / np.sqrt(np.diag(covariance))
        return pd.DataFrame(covariance * np.outer(calibration, calibration), self.names, self.names)

    @property
    def has_vague_unit(self) -> bool:
        """Is the spread poorly known where the scale terms are zero? If so, slopes are tested in standard units."""
        return self.model.has_scale and bool(self.wald.errors(self.units.log_factor[None]).se > _VAGUE_LOG_SPREAD)

    def summary(self) -> pd.DataFrame:
        """Each estimate and its standard error, with a Wald test of zero for the coefficients."""
        estimates, errors = self.estimates.to_numpy(), self._errors
        if self.has_vague_unit:
            gradients = np.vstack([np.eye(len(self.coef), self.model.size), self._jacobian[self.model.cutpoints]])
            estimates, errors = self.point, self.wald.errors(gradients)
        z = estimates / errors.se
        z[self.model.cutpoints] = np.nan
        p_values = 2 * special.stdtr(errors.df, -np.abs(z))
        table = pd.DataFrame({"estimate": self.estimates, "se": self._errors.se, "z": z, "p_value": p_values})
        return table.assign(df=errors.df) if self.clustered else table

    @one_thread()
    def confint(self, confidence: float = 0.95, terms: Iterable[str] | str | None = None) -> pd.DataFrame:
        """Profile-likelihood confidence limits for the coefficients; with clusters, robust Wald limits.

        Args:
            confidence: Between 0 and 1.
            terms: Labels from `coef`, or terms of the formula. By default, all.

        Example:
            fit.confint(0.9, terms=["treat"])
        """
        require_proportion("confidence", confidence)
        positions = np.array(self._positions_of(terms), dtype=np.int64)
        if not self.clustered:
            limits = profile_limits(self.maximum, positions, confidence)
        elif self.has_vague_unit:
            raise DataError(
                "Robust limits would mislead, since the slopes refer to scale terms of zero, where the spread is "
                "poorly known. Centre the scale terms.",
                "For example, scale='center(age)'.",
            )
        else:
            limits = (self.estimates.to_numpy() + np.outer([-1, 1], self._errors.margins(confidence))).T[positions]
        return pd.DataFrame(limits, self.coef.index[positions], ["lower", "upper"])

    def odds_ratios(self, confidence: float = 0.95, terms: Iterable[str] | str | None = None) -> pd.DataFrame:
        """The factor by which one unit of each predictor multiplies the odds of a higher level, with limits.

        Args:
            confidence: Between 0 and 1.
            terms: Labels from `coef`, or terms of the formula. By default, all.

        Example:
            fit.odds_ratios(terms=["treat"])
        """
        if self.link != "logit":
            raise DataError(f"Odds ratios need link='logit', and this fit has link={self.link!r}.")
        if self.model.has_scale:
            raise DataError("With a scale term the odds ratio differs from cut to cut. Compare rows with predict.")
        limits = self.confint(confidence, terms)
        limits.insert(0, "odds_ratio", self.coef[limits.index])
        with np.errstate(over="ignore"):
            return np.exp(limits)

    def _positions_of(self, terms: Iterable[str] | str | None) -> list[int]:
        if terms is None:
            return list(range(self.model.coefficients))
        known: dict[str, list[int]] = {}
        for term, positions in zip(self.data.location.terms, self.model.positions.T, strict=False):
            known.setdefault(term, []).extend(positions)
        known |= {name: [position] for position, name in enumerate(self.coef.index)}
        terms = as_list(terms)
        if unknown := [term for term in terms if term not in known]:
            raise DataError(f"The fit has no coefficient or term {listed(unknown)}. It has {listed(known, 30)}.")
        return list(dict.fromkeys(position for term in terms for position in known[term]))

    def interval(self, function: Callable[[Floats], Floats], confidence: float) -> Floats:
        """By the delta method."""
        estimates, gradients = self.linearize(function, self.point)
        margins = self.wald.errors(gradients).margins(confidence)
        return np.array([estimates, estimates - margins, estimates + margins])

    @np.errstate(all="ignore")
    def linearize(self, function: Callable[[Floats], Floats], point: Floats) -> tuple[Floats, Floats]:
        """A function's row of values at a point and, by forward differences, a row for each one's gradient."""
        values = function(np.vstack([point, point + _NUDGE * self._root.T]))
        slopes = np.nan_to_num((values[1:] - values[0]) / _NUDGE, posinf=0, neginf=0)
        return values[0], slopes.T @ self._inverse_of_root

    def blocks(self) -> list[Block]:
        table = self.summary()
        shown = table.assign(
            z=[f"{z:.2f}".replace("nan", "") for z in table["z"]],
            p_value=["< 0.001" if p < 0.001 else f"{p:.3f}".replace("nan", "") for p in table["p_value"]],
        )
        footer = f"Log-likelihood {self.loglik:,.2f}, AIC {self.aic:,.2f}."
        if self.has_vague_unit:
            footer += (
                " The errors include doubt about the spread where the scale terms are zero. That has no bearing on"
                " whether a slope is zero, so z is taken at the average spread and is not estimate / se."
                " Centre the scale terms to avoid this."
            )
        if self.clustered:
            shown["df"] = [f"{df:,.1f}" for df in table["df"]]
            footer += f" Errors are robust to clustering by {self.data.cluster},"
            footer += " and z is referred to Student's t with those df."
        clear = (table["p_value"] < SIGNIFICANCE).to_numpy()
        return wording.describe(self, "Maximum-likelihood fit", shown, clear, footer)


def require_fit(result: object, function: str) -> None:
    if not isinstance(result, Fit):
        raise DataError(f"{function} takes the result of ow.fit, not a {type(result).__name__}.")
