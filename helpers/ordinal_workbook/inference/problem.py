"""Join observations to a model, and refuse one whose coefficients the data cannot tell apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import DataError, listed
from ..models.likelihood import Likelihood
from ..models.links import LINKS
from ..models.model import FAMILIES, Model
from ..models.units import Ruler, Units
from ..tables.limits import MOST_COEFFICIENTS
from ..tables.observations import Observations

_SAMPLE_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Problem:
    data: Observations
    units: Units

    @property
    def model(self) -> Model:
        return self.units.model

    @cached_property
    def likelihood(self) -> Likelihood:
        data = self.data
        return Likelihood(self.units, data.y, data.counts, data.x, data.x_scale, data.cluster_codes)

    @cached_property
    def names(self) -> list[str]:
        """A label for each parameter."""
        cuts = self.data.levels.cut_names
        slopes = [
            name
            for label, by_cut in zip(self.data.location.labels, self.model.by_cut, strict=True)
            for name in ([f"{label} @ {cut}" for cut in cuts] if by_cut else [label])
        ]
        return [*slopes, *(f"scale: {label}" for label in self.data.scale.labels), *cuts]

    def standardise(self, x: Floats, x_scale: Floats) -> tuple[Floats, Floats]:
        return self.units.design(x), self.units.scale.measure(x_scale)

    def rows(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        """New rows as `Model.bounds` takes them."""
        return self.standardise(self.data.location.apply(frame), self.data.scale.apply(frame))


def pose(
    data: Observations,
    link: str,
    family: str,
    nonparallel: Iterable[str] | str | None,
    scale_origin: Literal["trimmed", "mean", "zero"] = "trimmed",
) -> Problem:
    """Inside, s is 1 where the scale terms are at `scale_origin`. That matters only to a prior."""
    for option, value, known in (("link", link, list(LINKS)), ("family", family, FAMILIES)):
        if value not in known:
            raise DataError(f"Unknown {option} {value!r}. Choose one of {listed(known)}.")
    is_list = isinstance(nonparallel, Iterable) and not isinstance(nonparallel, str)
    texts: list[Any] = [] if nonparallel is None else list(nonparallel) if is_list else [nonparallel]
    if not all(isinstance(text, str) for text in texts):
        raise DataError(f"`nonparallel` is a list of the formula's terms, not {nonparallel!r}.")
    free = {term for text in texts for term in data.location.terms_in(text)}
    by_cut = [term in free for term in data.location.terms]
    model = Model(LINKS[link], family, len(data.levels.seen) - 1, by_cut, len(data.x_scale))
    if model.cutpoints.start > MOST_COEFFICIENTS:
        raise DataError(
            f"The model has {model.cutpoints.start:,} coefficients and the limit is {MOST_COEFFICIENTS:,}. "
            "Merge levels, or let fewer terms be nonparallel."
        )
    location = _ruler(data.x, data.counts, data.location.labels)
    scale = _ruler(data.x_scale, data.counts, data.scale.labels)
    if remote := [
        label for label, far in zip(data.scale.labels, abs(scale.centre) > 20 * scale.spread, strict=True) if far
    ]:
        data.notes.append(
            f"Slopes and cutpoints refer to zero in the scale term {listed(remote)}, which is far from the data. "
            "Wrap it in center() to make them readable."
        )
    # An outlier drags the mean away from all other rows, whose differences would then be lost in rounding.
    location = Ruler(
        np.quantile(_some(data.x), 0.5, axis=1, weights=_some(data.counts), method="inverted_cdf"), location.spread
    )
    if scale_origin == "trimmed":
        scale = Ruler.trimmed(data.x_scale, data.counts)
    elif scale_origin == "zero":
        scale = Ruler(0 * scale.centre, scale.spread)
    return Problem(data, Units(model, location, scale))


def _some(values: Floats) -> Floats:
    """An even sample of the observations."""
    return values[..., :: 1 + values.shape[-1] // _SAMPLE_ROWS]


def _ruler(x: Floats, counts: Floats, labels: list[str]) -> Ruler:
    with np.errstate(all="ignore"):
        ruler = Ruler.of(x, counts)
    for label, values, centre, spread in zip(labels, x, ruler.centre, ruler.spread, strict=True):
        if not 1e-100 < spread < 1e100 and values.min() < values.max():
            raise DataError(f"The values of {label!r} are too large or too small to compute with. Change its units.")
        if spread <= 1e-13 * abs(centre):
            raise DataError(f"{label!r} is the same in every row, so its effect cannot be estimated. Leave it out.")
    if _first_redundant(_some(x)) and (found := _first_redundant(x)):  # a sample is usually enough to rule it out
        column, sources = found
        raise DataError(
            f"{labels[column]!r} can be worked out from {listed(labels[source] for source in sources)}, "
            "so their effects cannot be told apart. Leave one out, or centre a predictor before taking powers of it."
        )
    return ruler


def _first_redundant(x: Floats) -> tuple[int, list[int]] | None:
    """The first row of `x` that is a combination of earlier ones, and which those are."""
    rows = np.vstack([np.ones(x.shape[1]), Ruler.of_bulk(x).measure(x)])
    rows /= np.linalg.norm(rows, axis=0)  # so that no outlier outweighs the rest
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-100
    products = rows @ rows.T
    left = products.copy()
    for row in range(len(rows)):
        if left[row, row] < 1e-11:
            recipe = np.linalg.solve(products[:row, :row], products[:row, row])
            return row - 1, np.flatnonzero(np.abs(recipe[1:]) > 1e-6).tolist()
        left[row:, row:] -= np.outer(left[row:, row], left[row, row:] / left[row, row])
    return None
