"""`ow.fit`: code the data, set up the likelihood (its formula is in `models/likelihood.py`), and maximise it."""

from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from ..tables.model_frame import model_frame
from ..threads import one_thread
from .building import build_likelihood, build_model
from .fitted import Fit
from .optimize.maximum import maximize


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
) -> Fit:
    """Fit an ordinal model by maximum likelihood. A positive coefficient moves the outcome toward higher levels.

    Args:
        formula: Such as "pain ~ treat + age". A formula is code: never take one from a file.
        data: A pandas DataFrame. Rows with a missing value are dropped, with a warning.
        levels: The outcome's levels, lowest first. Needed if they are words.
        weights: The name of a column of counts.
        link: "logit", "probit", "cloglog" or "loglog".
        family: "cumulative", or "continuation" for continuation ratios.
        nonparallel: The formula's terms whose slope differs from cut to cut.
        scale: The terms on which the log of the latent spread depends, such as "group".
        cluster: The name of a column of groups, such as litters, for cluster-robust errors.

    Example:
        result = ow.fit("pain ~ treat + age", trial, levels=["none", "mild", "severe"])
        result.odds_ratios()
    """
    frame = model_frame(formula, data, levels, weights, scale, cluster)
    model = build_model(frame, link, family, nonparallel)
    likelihood = build_likelihood(model, frame)
    result = Fit(maximize(likelihood))
    result.warn()
    return result
