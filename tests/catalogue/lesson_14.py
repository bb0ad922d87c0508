import numpy as np
from scipy import linalg, special, stats

from ordinal_workbook.samplers.general import log_likelihood, propose_cuts
from ordinal_workbook.samplers.truncated import truncated_normal


def latent(draw):
    def sample_latent(y, mean, cuts, rng):
        return draw(mean, np.r_[-np.inf, cuts][y], np.r_[cuts, np.inf][y], rng)

    return sample_latent


def level_by_level(y, mean, cuts, rng):
    edges, z = [-np.inf, *cuts, np.inf], np.empty(len(y))
    for level in set(y):
        z[y == level] = truncated_normal(mean[y == level], edges[level], edges[level + 1], rng)
    return list(z)


def by_plain_inversion(mean, low, high, rng):
    return mean + special.ndtri(rng.uniform(special.ndtr(low - mean), special.ndtr(high - mean)))


def together(mean, covariance, rng):
    return rng.multivariate_normal(mean, covariance)


def slopes(draw=together, prior=lambda identity, variance: identity / variance):
    def sample_slopes(z, x, rng, prior_variance=10.0):
        covariance = np.linalg.inv(x.T @ x + prior(np.eye(x.shape[1]), prior_variance))
        return draw(covariance @ x.T @ z, covariance, rng)

    return sample_slopes


def by_perturbing_the_data(z, x, rng, prior_variance=10.0):
    rows = np.vstack([x, np.eye(x.shape[1]) / prior_variance**0.5])
    return np.linalg.lstsq(rows, rng.normal(np.append(z, np.zeros(x.shape[1]))))[0]


def metropolis(moves):
    def update_cuts(cuts, y, mean, steps, rng):
        candidate = propose_cuts(cuts, steps, rng)
        new, now = log_likelihood(y, mean, candidate), log_likelihood(y, mean, cuts)
        hastings = np.prod(np.diff(candidate)) / np.prod(np.diff(cuts))
        return candidate if moves(new, now, hastings, rng.random()) else cuts

    return update_cuts


def by_a_symmetric_walk(cuts, y, mean, steps, rng):
    candidate = np.sort(rng.normal(cuts, steps))
    gain = log_likelihood(y, mean, candidate) - log_likelihood(y, mean, cuts)
    return list(candidate if rng.exponential() > -gain else cuts)


def no_pain(x, beta, cut):
    return stats.norm.cdf(cut - x @ beta)


RIGHT = {
    "sample_latent": [
        latent(lambda mean, low, high, rng: stats.truncnorm.rvs(low - mean, high - mean, mean, random_state=rng)),
        level_by_level,
    ],
    "sample_slopes": [slopes(), by_perturbing_the_data],
    "update_cuts": [metropolis(lambda new, now, hastings, u: u < np.exp(new - now) * hastings), by_a_symmetric_walk],
    "any_pain_difference": [
        lambda beta, cuts, a, b: no_pain(b, beta, cuts[0]).mean() - no_pain(a, beta, cuts[0]).mean(),
        lambda beta, cuts, a, b: np.mean(stats.norm(a @ beta).sf(cuts[0]) - stats.norm(b @ beta).sf(cuts[0])),
    ],
}
WRONG = {
    "sample_latent": [
        ("not truncated", lambda y, mean, cuts, rng: rng.normal(mean)),
        ("every mean is 0", latent(lambda mean, low, high, rng: truncated_normal(0, low, high, rng))),
        ("distances", latent(lambda mean, low, high, rng: stats.truncnorm.rvs(low, high, mean, random_state=rng))),
        ("outside its interval", lambda y, mean, cuts, rng: level_by_level(np.minimum(y, 2), mean, cuts[:2], rng)),
        ("tail", latent(by_plain_inversion)),
        (
            "outer bounds",
            latent(lambda mean, low, high, rng: truncated_normal(mean, *np.clip([low, high], -9, 9), rng)),
        ),
    ],
    "sample_slopes": [
        ("left out", slopes(prior=lambda identity, variance: 0)),
        ("diagonal", slopes(prior=lambda identity, variance: 1 / variance)),
        ("added its variance", slopes(prior=lambda identity, variance: identity * variance)),
        ("use the argument", slopes(prior=lambda identity, variance: identity / 10)),
        ("alone", slopes(lambda mean, v, rng: rng.normal(mean, np.diag(v) ** 0.5))),
        ("by v", slopes(lambda mean, v, rng: mean + v @ rng.standard_normal(len(v)))),
        ("transposed", slopes(lambda mean, v, rng: mean + linalg.cholesky(v) @ rng.standard_normal(len(v)))),
        ("precision matrix", slopes(lambda mean, v, rng: together(mean, np.linalg.inv(v), rng))),
    ],
    "update_cuts": [
        ("hastings factor is missing", metropolis(lambda new, now, hastings, u: np.log(u) < new - now)),
        ("hastings factor is missing", metropolis(lambda new, now, hastings, u: np.log(u * hastings) < new - now)),
        ("counted twice", metropolis(lambda new, now, hastings, u: np.log(u / hastings**2) < new - now)),
        ("far worse", metropolis(lambda new, now, hastings, u: np.log(u / hastings) < now - new)),
        ("far worse", metropolis(lambda new, now, hastings, u: np.log(u / hastings) > new - now)),
        ("every candidate", metropolis(lambda new, now, hastings, u: True)),
        ("underflows", metropolis(lambda new, now, hastings, u: u < np.exp(new) / np.exp(now) * hastings)),
        ("underflows", metropolis(lambda new, now, hastings, u: u < min(1, np.exp(new) / np.exp(now) * hastings))),
        ("uphill", metropolis(lambda new, now, hastings, u: new + np.log(hastings) > now)),
        ("logarithm", metropolis(lambda new, now, hastings, u: u < new - now + np.log(hastings))),
    ],
    "any_pain_difference": [
        ("sign", lambda beta, cuts, a, b: np.mean(no_pain(a, beta, cuts[0]) - no_pain(b, beta, cuts[0]))),
        ("average", lambda beta, cuts, a, b: no_pain(b.mean(0), beta, cuts[0]) - no_pain(a.mean(0), beta, cuts[0])),
        ("wrong cutpoint", lambda beta, cuts, a, b: np.mean(no_pain(b, beta, cuts[1]) - no_pain(a, beta, cuts[1]))),
        ("latent axis", lambda beta, cuts, a, b: np.mean((a - b) @ beta)),
    ],
}
