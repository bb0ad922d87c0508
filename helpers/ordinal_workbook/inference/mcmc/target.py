"""The posterior with the latent responses integrated out, in coordinates where the cuts cannot fall out of order.

Ordered cuts become one middle cut and the gaps between neighbours. The sampler moves each gap's cube root, since a
gap's posterior is close to a gamma distribution, whose cube root is close to normal (Wilson and Hilferty 1931).

With k nonparallel predictors w, a gap is root³ × (1 + slopes·w), and must be positive at every observed w. So it is
`reach`, the greatest value of -slopes·w, that must stay under 1. The sampler moves free slopes, which are then shrunk
until their reach r becomes erf(r). The Jacobian of both changes is root^(3k + 2) × shrink^(k - 1) × e^(-r²).
"""

import numpy as np
from scipy import special

from ...arrays import Floats, cache_sized, distinct
from ...models.likelihood import Derivatives, Likelihood

# The gaps' derivatives come from differences. They only steer the proposals, so their error cannot bias the draws.
_NUDGE = 1e-7


class Target:
    """A point holds the likelihood's parameters, but with free slopes and a root at each row of `_gap_positions`."""

    def __init__(self, likelihood: Likelihood, prior: Floats) -> None:
        """`prior` is a matrix from `models.priors`."""
        model, data, totals = likelihood.model, likelihood.data, likelihood.level_totals
        self.likelihood = likelihood
        self.size = model.size
        self._prior = prior
        self._precision = prior.T @ prior
        self._gap_positions = np.empty((0, 1), dtype=np.int64)
        self._w: Floats = np.empty((0, 1))
        self._to_gaps = np.eye(model.size)
        if model.family == "cumulative" and model.cuts > 1:
            varying = np.append(model.by_cut, True)
            _, examples = distinct(data.x[model.by_cut], len(data.y))
            design = likelihood.units.rows(data.x[:, examples], data.x_scale[:, examples]).design[varying]
            # Give w mean 0 and covariance I. The constant is factored first, so that it stays 1.
            cholesky = np.linalg.cholesky((design @ design.T / len(examples))[::-1, ::-1])[::-1, ::-1]
            self._w = np.linalg.solve(cholesky, design)[:-1]
            positions = model.positions[:, varying]
            middle = np.argmin(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2))
            self._gap_positions = np.delete(positions, middle, axis=0)
            self._to_gaps[self._gap_positions] = cholesky.T @ np.diff(self._to_gaps[positions], axis=0)
        self._from_gaps = np.linalg.inv(self._to_gaps)
        self._jacobian_power = 3 * len(self._w) + 2

    def start(self) -> Floats:
        point = self._to_gaps @ self.likelihood.start()
        roots = self._gap_positions[:, -1]
        point[roots] = np.cbrt(point[roots])
        return point

    def log_densities(self, points: Floats) -> Floats:
        return self.evaluate(points)[1]

    @np.errstate(all="ignore")
    def evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        """The points as the likelihood's parameter vectors, and their log densities."""
        parameters, log_priors = self.unpack(points)
        return parameters, np.fmax(self.likelihood.values(parameters) + log_priors, -np.inf)

    @np.errstate(all="ignore")
    def log_densities_and_gradients(self, points: Floats) -> tuple[Floats, Floats]:
        parameters, log_priors = self.unpack(points)
        values, gradients = self.likelihood.values_and_gradients(parameters)
        jacobians, of_log_jacobians = self._gap_derivatives(points)
        gradients = self._chain_rule(gradients - parameters @ self._precision, jacobians)
        gradients[:, self._gap_positions] += of_log_jacobians
        return values + log_priors, gradients

    @np.errstate(all="ignore")
    def derivatives(self, point: Floats) -> Derivatives:
        """The information is for finding the mode and a first guess at the shape, so it need not be exact."""
        (parameters,), (log_prior,) = self.unpack(point[None])
        value, gradient, information = self.likelihood.derivatives(parameters)
        jacobians, (of_log_jacobians,) = self._gap_derivatives(point[None])
        jacobian = self._chain_rule(np.eye(self.size), jacobians)
        gradient = (gradient - parameters @ self._precision) @ jacobian
        gradient[self._gap_positions] += of_log_jacobians
        information = jacobian.T @ (information + self._precision) @ jacobian
        slopes, roots = self._gap_positions[:, :-1], self._gap_positions[:, -1]
        information[slopes, slopes] += 2 + of_log_jacobians[:, :-1] ** 2
        information[roots, roots] += 3 * self._jacobian_power / point[roots] ** 2
        return Derivatives(value + log_prior, gradient, information)

    def unpack(self, points: Floats) -> tuple[Floats, Floats]:
        """The points as the likelihood's parameter vectors, and their log prior densities in these coordinates."""
        linear = points.copy(order="K")
        linear[:, self._gap_positions], log_jacobians = self._gaps(points[:, self._gap_positions])
        parameters = linear @ self._from_gaps.T
        return parameters, log_jacobians.sum(axis=(1, 2)) - ((self._prior @ parameters.T) ** 2).sum(axis=0) / 2

    def _gaps(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """What multiplies (w, 1) to give each gap, and the log Jacobian that keeps the prior flat in that."""
        slopes, roots = coordinates[..., :-1], coordinates[..., -1:]
        widths, log_jacobians = roots**3, self._jacobian_power * np.log(roots)
        if not len(self._w):
            return widths, log_jacobians
        flat = slopes.reshape(-1, len(self._w))
        lowest = [(flat[part] @ self._w).min(axis=1) for part in cache_sized(len(flat), self._w.shape[1])]
        reach = np.maximum(-np.concatenate(lowest), 1e-6).reshape(roots.shape)
        shrink = special.erf(reach) / reach
        log_jacobians += (len(self._w) - 1) * np.log(shrink) - reach**2
        return np.concatenate([widths * shrink * slopes, widths], axis=-1), log_jacobians

    def _gap_derivatives(self, points: Floats) -> tuple[Floats, Floats]:
        """The derivatives of both results of `_gaps`, with the axes point, gap and coordinate first."""
        count = self._gap_positions.shape[1]
        nudged = points[:, self._gap_positions][:, :, None] + _NUDGE * np.eye(count + 1, count)
        values = np.concatenate(self._gaps(nudged), axis=-1)
        derivatives = (values[:, :, :-1] - values[:, :, -1:]) / _NUDGE
        return derivatives[..., :-1], derivatives[..., -1]

    def _chain_rule(self, in_parameters: Floats, jacobians: Floats) -> Floats:
        gradients = in_parameters @ self._from_gaps
        gradients[:, self._gap_positions] = (jacobians @ gradients[:, self._gap_positions, None])[..., 0]
        return gradients
