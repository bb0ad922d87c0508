"""Set up the likelihood of a model frame, and refuse a model whose coefficients the data cannot tell apart."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, as_list
from ..errors import DataError, listed, require_choice
from ..models.likelihood import Likelihood
from ..models.links import LINKS
from ..models.model import FAMILIES, Model
from ..models.units import Standardizer, Units, deviations
from ..tables.limits import MAX_COEFFICIENTS
from ..tables.model_frame import ModelFrame

# Enough rows to place a median, and usually to rule out a redundant column.
_SAMPLE_ROWS = 1000
_REMEDY = "Leave it out; or, for an interaction, merge groups until every combination of them has rows."


def build_model(data: ModelFrame, link: str, family: str, nonparallel: Iterable[str] | str | None) -> Model:
    require_choice("link", link, LINKS)
    require_choice("family", family, FAMILIES)
    texts = [] if nonparallel is None else as_list(nonparallel)
    if not all(isinstance(text, str) for text in texts):
        raise DataError(f"`nonparallel` is a list of the formula's terms, not {nonparallel!r}.")
    free = {term for text in texts for term in data.location.terms_in(text)}
    by_cut = [term in free for term in data.location.terms]
    model = Model(LINKS[link], family, len(data.levels.seen) - 1, by_cut, len(data.x_scale))
    if model.coefficients > MAX_COEFFICIENTS:
        raise DataError(
            f"The model has {model.coefficients:,} coefficients and the limit is {MAX_COEFFICIENTS:,}. "
            "Merge levels, or let fewer terms be nonparallel."
        )
    return model


def build_likelihood(model: Model, data: ModelFrame, centre_scale: bool = True) -> Likelihood:
    """In standard units. The latent spread is 1 on average or, without `centre_scale`, at scale terms of zero."""
    location = _checked_standardizer(data.x, data.location.labels)
    _checked_standardizer(data.x_scale, data.scale.labels)
    scale = Standardizer.winsorized(data.x_scale, data.counts)
    if not centre_scale:
        scale = Standardizer(np.zeros_like(scale.centre), scale.spread)
    return Likelihood(Units(model, location, scale), data)


def parameter_names(model: Model, data: ModelFrame) -> list[str]:
    cuts = data.levels.cut_names
    slopes = []
    for label, by_cut in zip(data.location.labels, model.by_cut, strict=True):
        slopes += [f"{label} @ {cut}" for cut in cuts] if by_cut else [label]
    return [*slopes, *(f"scale: {label}" for label in data.scale.labels), *cuts]


def _checked_standardizer(x: Floats, labels: list[str]) -> Standardizer:
    """Refuse a constant or redundant predictor, and give each one's median and range. `x` has a row for each."""
    evenly_spaced = np.arange(0, x.shape[1], 1 + x.shape[1] // _SAMPLE_ROWS)
    sample = x[:, np.union1d(evenly_spaced, [x.argmin(axis=1), x.argmax(axis=1)])]
    # An outlier would drag a mean so far that the other observations' differences were lost in rounding.
    medians = np.median(sample, axis=1)
    ranges = np.ptp(sample, axis=1)
    for label, median, width in zip(labels, medians, ranges, strict=True):
        if width <= 1e-13 * abs(median):
            raise DataError(f"{label!r} is the same in every row, so its effect cannot be estimated. {_REMEDY}")
        if not 1e-100 < width < 1e100:
            raise DataError(f"The values of {label!r} are too large or too small to compute with. Change its units.")
    if len(x) > 1 and _first_redundant(sample) and (found := _first_redundant(x)):  # the sample can only rule out
        column, sources = found
        raise DataError(
            f"{labels[column]!r} can be worked out from {listed(labels[source] for source in sources)}, "
            f"so their effects cannot be told apart. {_REMEDY} Centre a predictor before taking powers of it."
        )
    return Standardizer(medians, ranges)


def _first_redundant(x: Floats) -> tuple[int, list[int]] | None:
    """The first predictor that is a combination of earlier ones, and which those are."""
    rows = np.vstack([np.ones(x.shape[1]), deviations(x)])
    rows /= np.linalg.norm(rows, axis=0)  # so that no outlier outweighs the rest
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    products = rows @ rows.T
    left = products.copy()
    for row in range(len(rows)):
        if left[row, row] < 1e-11:
            recipe = np.linalg.solve(products[:row, :row], products[:row, row])
            return row - 1, np.flatnonzero(np.abs(recipe[1:]) > 1e-6).tolist()
        left[row:, row:] -= np.outer(left[row:, row], left[row, row:] / left[row, row])
    return None
