import numpy as np
from scipy import special, stats

from ordinal_workbook.samplers.truncated import truncated_normal


def by_gammas(alpha, rng):
    weights = rng.gamma(alpha)
    return stats.norm.ppf(weights.cumsum()[:2] / weights.sum())


def by_breaking_a_stick(alpha, rng):
    first = rng.beta(alpha[0], alpha[1] + alpha[2])
    return [special.ndtri(first), special.ndtri(first + (1 - first) * rng.beta(alpha[1], alpha[2]))]


def shift(background, worst):
    return stats.norm.ppf(worst) - stats.norm.ppf(background)


def density(jacobian=1, power=0, middle=1):
    def log_cutpoint_prior(t1, t2, alpha):
        p = [stats.norm.cdf(t1), stats.norm.cdf(t2) - middle * stats.norm.cdf(t1), stats.norm.sf(t2)]
        dirichlet = sum((a - 1 + power) * np.log(chance) for a, chance in zip(alpha, p, strict=True))
        return dirichlet + jacobian * np.log(stats.norm.pdf(t1) * stats.norm.pdf(t2))

    return log_cutpoint_prior


def by_scipy(t1, t2, alpha):
    chances = np.diff(stats.norm.cdf([t1, t2]), axis=0, prepend=0, append=1)
    return stats.dirichlet.logpdf(chances, alpha) + stats.norm.logpdf(t1) + stats.norm.logpdf(t2)


def in_gaps(draw, far=np.inf):
    def sample_cutpoints(z, y, rng):
        t1 = draw(max(z[y == 0], default=-far), min(z[y == 1]), rng)
        t2 = draw(max(z[y == 1]), min(z[y == 2], default=far), rng)
        return t1, t2

    return sample_cutpoints


def by_inversion(low, high, rng):
    return special.ndtri(rng.uniform(special.ndtr(low), special.ndtr(high)))


def needs_every_level(z, y, rng):
    return tuple(by_inversion(z[y == j].max(), z[y == j + 1].min(), rng) for j in (0, 1))


RIGHT = {
    "draw_cutpoints": [by_gammas, by_breaking_a_stick],
    "slope_prior_sd": [
        lambda dose, background, worst: shift(background, worst) / (2 * dose),
        lambda dose, background, worst: abs(shift(worst, background)) / dose / 1.96,
    ],
    "log_cutpoint_prior": [density(), by_scipy],
    "sample_cutpoints": [in_gaps(by_inversion), in_gaps(lambda low, high, rng: truncated_normal(0, low, high, rng))],
}
WRONG = {
    "draw_cutpoints": [
        ("cumulative probabilities", lambda alpha, rng: tuple(rng.dirichlet(alpha).cumsum()[:2])),
        ("sum of the first two", lambda alpha, rng: tuple(special.ndtri(rng.dirichlet(alpha)[:2]))),
        ("ignore `alpha`", lambda alpha, rng: tuple(np.sort(rng.standard_normal(2)))),
        ("reversed", lambda alpha, rng: by_breaking_a_stick(alpha[::-1], rng)),
        ("logit", lambda alpha, rng: tuple(special.logit(rng.dirichlet(alpha).cumsum()[:2]))),
        ("expected", lambda alpha, rng: by_breaking_a_stick(10 * alpha, rng)),
    ],
    "slope_prior_sd": [
        ("two standard deviations", lambda dose, background, worst: shift(background, worst) / dose),
        ("variance", lambda dose, background, worst: (shift(background, worst) / dose / 2) ** 2),
        ("positive", lambda dose, background, worst: shift(worst, background) / dose / 2),
        ("one unit", lambda dose, background, worst: shift(background, worst) / 2),
        ("latent axis", lambda dose, background, worst: (worst - background) / dose / 2),
    ],
    "log_cutpoint_prior": [
        ("multiply by the jacobian", density(jacobian=0)),
        ("upside down", density(jacobian=-1)),
        ("add its logarithm", lambda t1, t2, alpha: density(0)(t1, t2, alpha) + stats.norm.pdf([t1, t2]).prod(axis=0)),
        ("not alpha", density(power=1)),
        ("middle level", density(middle=0)),
        ("include the dirichlet", lambda t1, t2, alpha: -(t1**2 + t2**2) / 2),
        ("logarithm", lambda t1, t2, alpha: np.exp(by_scipy(t1, t2, alpha))),
    ],
    "sample_cutpoints": [
        ("uniform", in_gaps(lambda low, high, rng: rng.uniform(low, high))),
        ("level 2 is empty", needs_every_level),
        ("level 2 is empty", in_gaps(by_inversion, far=1.0)),
        ("y = [1, 0, 2, 1, 0, 2]", lambda z, y, rng: np.add(in_gaps(by_inversion)(z - z.mean(), y, rng), z.mean())),
        ("must lie in the gap", in_gaps(lambda low, high, rng: rng.normal())),
    ],
}
