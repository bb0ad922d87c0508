"""The distributions F of the latent noise, and the probability that each gives to an interval."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats

Curve = Callable[[Any], Any]
# Subtracting two values of F loses digits in the tails. Above this, at least eleven are left.
_SMALL_PROBABILITY = 1e-5


@dataclass(frozen=True)
class Link:
    name: str
    cdf: Curve
    quantile: Curve
    log_cdf: Curve
    log_survival: Curve
    log_density: Curve
    log_density_slope: Curve

    def __reduce__(self) -> str:
        """Lambdas cannot be pickled, so a link travels as the name of its constant below."""
        return self.name.upper()

    def log_between(self, lower: Floats | float, upper: Floats | float) -> Floats:
        """log(F(upper) - F(lower)), exact far into both tails; minus infinity if the bounds are out of order."""
        probability = self.cdf(upper) - self.cdf(lower)
        if probability.min() > _SMALL_PROBABILITY:
            return np.log(probability, out=probability)
        small = ~(probability > _SMALL_PROBABILITY)
        low, high = np.broadcast_to(lower, small.shape)[small], np.broadcast_to(upper, small.shape)[small]
        from_above = [self.log_survival(low), self.log_survival(high)]
        larger, smaller = np.where(low > 0, from_above, [self.log_cdf(high), self.log_cdf(low)])
        result = np.log(probability)
        result[small] = np.fmax(larger + np.log(-np.expm1(smaller - larger)), -np.inf)
        return result


LOGIT = Link(
    "logit",
    cdf=lambda u: 1 / (1 + np.exp(-u)),  # several times quicker than special.expit
    quantile=special.logit,
    log_cdf=special.log_expit,
    log_survival=lambda u: special.log_expit(-u),
    log_density=lambda u: -np.abs(u) - 2 * np.log1p(np.exp(-np.abs(u))),
    log_density_slope=lambda u: -np.tanh(u / 2),
)
PROBIT = Link(
    "probit",
    cdf=special.ndtr,
    quantile=special.ndtri,
    log_cdf=special.log_ndtr,
    log_survival=lambda u: special.log_ndtr(-u),
    log_density=lambda u: -(u * u + np.log(2 * np.pi)) / 2,
    log_density_slope=np.negative,
)
CLOGLOG = Link(
    "cloglog",
    cdf=lambda u: -np.expm1(-np.exp(u)),
    quantile=lambda p: np.log(-np.log1p(-p)),
    log_cdf=lambda u: np.where(u < -40, u, np.log(-np.expm1(-np.exp(u)))),
    log_survival=lambda u: -np.exp(u),
    log_density=lambda u: u - np.exp(u),
    log_density_slope=lambda u: 1 - np.exp(np.minimum(u, 700)),
)
LOGLOG = Link(  # the mirror image of CLOGLOG
    "loglog",
    cdf=lambda u: np.exp(-np.exp(-u)),
    quantile=lambda p: -np.log(-np.log(p)),
    log_cdf=lambda u: CLOGLOG.log_survival(-u),
    log_survival=lambda u: CLOGLOG.log_cdf(-u),
    log_density=lambda u: CLOGLOG.log_density(-u),
    log_density_slope=lambda u: -CLOGLOG.log_density_slope(-u),
)
LINKS = {link.name: link for link in (LOGIT, PROBIT, CLOGLOG, LOGLOG)}
