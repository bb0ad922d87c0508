"""Join observations to a model, and refuse one whose coefficients the data cannot tell apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import DataError, listed
from ..models.likelihood import CACHE_SIZE, Likelihood
from ..models.links import LINKS
from ..models.model import FAMILIES, Model
from ..models.units import Ruler, Units
from ..tables.limits import MOST_COEFFICIENTS
from ..tables.observations import Observations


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
    data: Observations, link: str, family: str, nonparallel: Iterable[str] | str | None, centre_scale: bool = True
) -> Problem:
    for option, value, known in (("link", link, list(LINKS)), ("family", family, FAMILIES)):
        if value not in known:
            raise DataError(f"Unknown {option} {value!r}. Choose one of {listed(known)}.")
    if not isinstance(nonparallel, Iterable | None):
        raise DataError(f"`nonparallel` is a list of the formula's terms, not {nonparallel!r}.")
    texts = [nonparallel] if isinstance(nonparallel, str) else nonparallel or []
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
    return Problem(data, Units(model, location, scale if centre_scale else Ruler(0 * scale.centre, scale.spread)))


def _ruler(x: Floats, counts: Floats, labels: list[str]) -> Ruler:
    ruler = Ruler.of(x, counts)
    for label, centre, spread in zip(labels, ruler.centre, ruler.spread, strict=True):
        if spread <= 1e-13 * abs(centre):
            raise DataError(f"{label!r} is the same in every row, so its effect cannot be estimated. Leave it out.")
    # A slice of the rows is usually enough to show that no column is redundant.
    sample = x[:, :: 1 + x.shape[1] // CACHE_SIZE]
    if _first_redundant(ruler.measure(sample)) and (found := _first_redundant(ruler.measure(x))):
        column, sources = found
        raise DataError(
            f"{labels[column]!r} can be worked out from {listed(labels[source] for source in sources)}, "
            "so their effects cannot be told apart. Leave one out, or centre a predictor before taking powers of it."
        )
    return ruler


def _first_redundant(x: Floats) -> tuple[int, list[int]] | None:
    """The first row of `x` that is a combination of earlier ones, and which those are."""
    x = x - x.mean(axis=1, keepdims=True)
    products = x @ x.T / x.shape[1]
    left = products.copy()
    for row in range(len(x)):
        if left[row, row] < 1e-11:
            recipe = np.linalg.solve(products[:row, :row], products[:row, row])
            return row, np.flatnonzero(np.abs(recipe) > 1e-6).tolist()
        left[row:, row:] -= np.outer(left[row:, row], left[row, row:] / left[row, row])
    return None
