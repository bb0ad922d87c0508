"""Maximum likelihood: `fit` and its result."""

import warnings
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..errors import DataError, listed
from ..models.newton import uphill_inverse
from ..models.terrain import Terrain
from ..tables.observations import observe
from ..threads import one_thread
from .clusters import check_support
from .display import Block
from .intervals import coefficient_limits, wald_limits
from .maximum import maximise
from .plausible import Plausible
from .problem import Problem, pose
from .result import Result, require_share

_FEW_CLUSTERS = 20
_SUSPECT_VARIANCE_RATIO = 0.8
_VAGUE_LOG_SPREAD = 0.2


@one_thread()
def fit(
    formula: str,
    data: pd.DataFrame,
    *,
    levels: Iterable[Any] | None = None,
    weights: Hashable | None = None,
    link: str = "logit",
    family: str = "cumulative",
    nonparallel: Iterable[str] = (),
    scale: str | None = None,
    cluster: Hashable | None = None,
) -> "Fit":
    """Fit an ordinal model by maximum likelihood. A positive coefficient moves the outcome toward higher levels.

    `levels` orders the outcome, lowest first. `weights` names a column of counts. `nonparallel` lists the terms whose
    slope differs by cut, and `scale` is a right-hand side for the log of the latent spread. `cluster` names a column
    whose groups, such as litters, get cluster-robust errors. A formula is code: never take one from a file.
    """
    problem = pose(observe(formula, data, levels, weights, scale, cluster), link, family, nonparallel)
    result = Fit(problem, maximise(problem))
    result.warn()
    return result


class Fit(Result):
    """Estimates and errors are in the user's units. `covariance` is in standard units."""

    def __init__(self, problem: Problem, terrain: Terrain) -> None:
        summit = terrain.summit
        super().__init__(problem, summit.point[None], problem.units.natural(summit.point), problem.names)
        self.terrain, self.summit, self.clustered = terrain, summit, problem.data.cluster is not None
        # An error estimated from clusters is itself uncertain, so it is referred to Student's t.
        self._error_df = (problem.data.effective_clusters or np.inf) - 1
        self.loglik = float(summit.at.value)
        self.aic = 2 * problem.model.size - 2 * self.loglik
        self.covariance = uphill_inverse(summit.at.information)
        self._errors = self._natural_errors()
        if self.clustered:
            self._make_robust()
        self.coef_se, self.cutpoint_se = self._parts(self._errors)
        self.notes += self._cautions()

    def _natural_errors(self) -> Floats:
        jacobian = self.problem.units.jacobian(self.summit.point)
        return np.sqrt(np.abs(np.einsum("ij,ij->i", jacobian @ self.covariance, jacobian)))

    def _make_robust(self) -> None:
        influence, ordinary, ordinary_variances = self.influence(), self._errors, np.diag(self.covariance)
        self.covariance = influence @ influence.T
        self._errors = self._natural_errors()
        if len(lost := self._estimates.index[self._errors < 1e-3 * ordinary]):
            raise DataError(
                f"No robust error exists for {listed(lost)}: no cluster pulls on the estimate, so the sandwich gives "
                "zero. That happens when a group is a single cluster, or when two levels must tell a term's shift "
                "from its spread. Simplify the model, or leave out `cluster`."
            )
        ratios = (np.diag(self.covariance) / ordinary_variances)[: len(self.coef)]
        if len(shrunk := np.flatnonzero(ratios < _SUSPECT_VARIANCE_RATIO)):
            self.notes += check_support(self.problem, self.summit.point, shrunk.tolist())

    def influence(self) -> Floats:
        """How far each cluster pulls each parameter, scaled so that its square is the sandwich covariance."""
        gradients = self.problem.likelihood.cluster_gradients(self.summit.point)
        clusters = gradients.shape[1]
        if clusters < 2:
            raise DataError(f"{self.problem.data.cluster!r} has only one value. Robust errors need many clusters.")
        return uphill_inverse(self.summit.at.information) @ gradients * np.sqrt(clusters / (clusters - 1))

    def _cautions(self) -> list[str]:
        data, cautions = self.problem.data, []
        if data.cluster_codes is not None and (clusters := data.cluster_codes.max() + 1) < _FEW_CLUSTERS:
            cautions.append(f"{data.cluster!r} has only {clusters} clusters, so the robust errors may be too small.")
        if self.problem.model.can_cross:
            cautions += filter(None, [self.crossing(self.problem.standardise(data.x, data.x_scale), data.predictors)])
        return cautions

    @property
    def _has_vague_unit(self) -> bool:
        """Slopes are measured in the spread at scale terms of zero. If that is ill known, so is every slope's size.

        Whether a slope is zero does not depend on its unit, so it is then tested in standard units.
        """
        return self.problem.units.log_factor_variance(self.covariance) > _VAGUE_LOG_SPREAD**2

    def summary(self) -> pd.DataFrame:
        """Each estimate and its standard error, with a Wald test of zero for the coefficients."""
        z = self._estimates.to_numpy() / self._errors
        if self._has_vague_unit:
            z = self.summit.point / np.sqrt(np.abs(np.diag(self.covariance)))
        z[self.problem.model.cutpoints] = np.nan
        columns = {
            "estimate": self._estimates,
            "se": self._errors,
            "z": z,
            "p_value": 2 * special.stdtr(self._error_df, -np.abs(z)),
        }
        return pd.DataFrame(columns)

    def critical_value(self, share: float) -> float:
        """How many errors above the estimate a one-sided limit lies, if it is to hold this share of the time."""
        return float(special.stdtrit(self._error_df, share) if self.clustered else special.ndtri(share))

    @one_thread()
    def confint(self, confidence: float = 0.95) -> pd.DataFrame:
        """Profile-likelihood limits for each coefficient. With clusters, Wald limits from the robust errors."""
        require_share("confidence", confidence)
        z = self.critical_value((1 + confidence) / 2)
        if self.clustered:
            limits = wald_limits(self.problem.units, self.summit.point, z * z * self.covariance)
        else:
            limits = coefficient_limits(Plausible(self.terrain, drop=z * z / 2))
        table = pd.DataFrame(limits, self.coef.index, ["lower", "upper"])
        if missing := table.index[table.isna().any(axis=1)].tolist():
            warnings.warn(f"A limit for {listed(missing)} could not be found, and is NaN. Use ow.sample.", stacklevel=3)
        return table

    def odds_ratios(self, confidence: float = 0.95) -> pd.DataFrame:
        """The factor by which one unit of each predictor multiplies the odds of a higher level, with limits."""
        model = self.problem.model
        if model.link.name != "logit":
            raise DataError(f"Odds ratios need link='logit', and this fit has link={model.link.name!r}.")
        if model.has_scale:
            raise DataError("With a scale term the odds ratio differs from cut to cut. Compare rows with predict.")
        with np.errstate(over="ignore"):
            return np.exp(pd.concat([self.coef.rename("odds_ratio"), self.confint(confidence)], axis=1))

    @np.errstate(all="ignore")
    def _band(self, rows: tuple[Floats, Floats], confidence: float) -> Floats:
        """The delta method on the log-odds of each probability, which keeps the limits between 0 and 1."""
        variances, directions = np.linalg.eigh(self.covariance)
        nudges = 1e-4 * (directions * np.sqrt(np.abs(variances))).T
        model = self.problem.model

        def log_odds(points: Floats) -> Floats:
            return model.log_odds(model.bounds(points, *rows))[0]

        centre = log_odds(self.points)
        variance = np.nan_to_num(sum((log_odds(self.points + nudge) - centre) ** 2 for nudge in nudges) / 1e-8)
        spread = self.critical_value((1 + confidence) / 2) * np.sqrt(variance)
        return special.expit(centre + np.array([-spread, spread]))

    def blocks(self) -> list[Block]:
        table = self.summary()
        shown = table.assign(
            z=[f"{z:.2f}".replace("nan", "") for z in table["z"]],
            p_value=["< 0.001" if p < 0.001 else f"{p:.3f}".replace("nan", "") for p in table["p_value"]],
        )
        footer = f"Log-likelihood {self.loglik:,.2f}, AIC {self.aic:,.2f}."
        if self._has_vague_unit:
            footer += (
                " The errors include doubt about the spread where the scale terms are zero. That has no bearing on"
                " whether a slope is zero, so z is taken at the average spread and is not estimate / se."
            )
        if self.clustered:
            footer += f" Errors are robust to clustering by {self.problem.data.cluster},"
            footer += f" and z is referred to Student's t on {self._error_df:,.0f} df."
        return self._describe("Maximum-likelihood fit", shown, (table["p_value"] < 0.05).to_numpy(), footer)


def require_fit(result: object, function: str) -> None:
    if not isinstance(result, Fit):
        raise DataError(f"{function} takes the result of ow.fit, not a {type(result).__name__}.")
