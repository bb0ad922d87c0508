"""Decide whether a likelihood without scale terms has a single finite maximum.

It has none exactly when some direction lowers no term's upper bound and raises no term's lower bound, for then the
likelihood never falls along it (Albert and Anderson 1984). By Stiemke's theorem there is no such direction if the
bounds' gradients span the parameters, and positive weights can make them cancel. That does not depend on the link.
"""

import numpy as np

from ...arrays import distinct
from ...models.likelihood import Likelihood
from ...models.units import Standardizer, Units
from .newton import Optimum, positive_inverse

_ROUNDING = 1e-7
# Each suspect costs a pass over the data, and a message cannot name more.
_MAX_SUSPECTS = 30


def separating_predictors(likelihood: Likelihood, optimum: Optimum) -> list[str]:
    """The columns that each leave no maximum or, failing that, terms that do so together with none to spare."""
    model, data, design = likelihood.model, likelihood.data, likelihood.data.location
    likelihood = Likelihood(Units(model, Standardizer.by_medians(data.x), likelihood.units.scale), data)
    variances = np.diag(positive_inverse(optimum.information, model.is_location))
    suspicion = (np.abs(optimum.point) + 1e-3) * np.minimum(variances, 1e4)
    suspects = np.argsort(-suspicion[model.positions[:, :-1]].max(axis=0)).tolist()
    if alone := [column for column in suspects[:_MAX_SUSPECTS] if _separate(likelihood, [column])]:
        return [design.labels[column] for column in alone]
    if not _separate(likelihood, suspects):
        return []
    for term in list(dict.fromkeys(design.terms[column] for column in reversed(suspects))):
        if _separate(likelihood, others := [column for column in suspects if design.terms[column] != term]):
            suspects = others
    return list(dict.fromkeys(design.terms[column] for column in suspects))


def _separate(likelihood: Likelihood, columns: list[int]) -> bool:
    """Would a model of these columns alone have no maximum?"""
    from scipy.optimize import nnls  # slow to import, and seldom needed

    gradients = likelihood.bound_gradients(columns)
    _, examples = distinct(gradients, gradients.shape[1])
    gradients = gradients.take(examples, axis=1)
    gradients /= np.linalg.norm(gradients, axis=0)  # so that no outlier outweighs the rest
    gradients /= np.linalg.norm(gradients, axis=1, keepdims=True) + 1e-100
    if np.linalg.eigvalsh(gradients @ gradients.T)[0] < 1e-14:
        return True
    # The best weights of 1 or more. The residual that `nnls` reports with them can be a false zero.
    weights = 1 + nnls(gradients, -gradients.sum(axis=1))[0]
    return bool(np.linalg.norm(gradients @ weights) > _ROUNDING)
