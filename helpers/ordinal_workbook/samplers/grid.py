"""The exact posterior of the three-parameter probit model, by adding it up over a grid."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..models.likelihood import Likelihood
from ..models.links import PROBIT
from ..models.model import Model
from ..models.newton import climb
from ..models.priors import prior_precisions
from ..models.units import Ruler, Units
from .target import Target

TEXTBOOK_UNITS = Units(Model(PROBIT, "cumulative", cuts=2, by_cut=[False]), Ruler.plain(1), Ruler.plain(0))


class Grid(NamedTuple):
    """Rows of (beta, t1, t2), and the posterior probability of each."""

    points: Floats
    weights: Floats

    @property
    def mean(self) -> Floats:
        return self.weights @ self.points

    @property
    def sd(self) -> Floats:
        return np.sqrt(self.weights @ (self.points - self.mean) ** 2)


def textbook_target(x: Floats, y: Ints) -> Target:
    """The posterior that the textbook sampler draws from, with z integrated out."""
    likelihood = Likelihood(TEXTBOOK_UNITS, y, np.ones(len(y)), x[None], np.empty((0, len(y))))
    return Target(likelihood, prior_precisions(TEXTBOOK_UNITS, 10.0), x[None])


def exact_posterior(x: Floats, y: Ints) -> Grid:
    """The grid follows the posterior's own axes, eight standard deviations each way from its mode."""
    target = textbook_target(np.asarray(x, dtype=float), np.asarray(y))
    mode = climb(target.derivatives, target.start())
    steps = np.stack(np.meshgrid(*[np.linspace(-8, 8, 33)] * 3), axis=-1).reshape(-1, 3)
    points = mode.point + steps @ np.linalg.cholesky(np.linalg.inv(mode.at.information)).T
    weights = np.exp(target.log_densities(points) - mode.at.value)
    return Grid(target.parameters(points), weights / weights.sum())
