import numpy as np
from scipy import special, stats

from ordinal_workbook.samplers.truncated import truncated_normal


def slope(precision=lambda x, v: x @ x + 1 / v, sd=np.sqrt, draw=lambda rng, m, s: rng.normal(m, s)):
    def sample_beta(z, x, rng, prior_variance=10.0):
        variance = 1 / precision(x, prior_variance)
        return draw(rng, variance * np.sum(x * z), sd(variance))

    return sample_beta


def latent(draw):
    def sample_z(y, x, beta, t1, t2, rng):
        edges = np.array([-np.inf, t1, t2, np.inf])
        return draw(beta * x, edges[y], edges[y + 1], rng)

    return sample_z


def by_scipy(mean, low, high, rng):
    return stats.truncnorm.rvs(low - mean, high - mean, loc=mean, random_state=rng)


def by_plain_inversion(mean, low, high, rng, floor=0.0):
    u = rng.uniform(special.ndtr(low - mean), special.ndtr(high - mean))
    return mean + special.ndtri(np.clip(u, floor, 1 - floor))


def by_rejection(mean, low, high, rng):
    z = rng.normal(mean)
    while (outside := (z < low) | (z > high)).any():
        z[outside] = rng.normal(mean[outside])
    return z


def mirrored(mean, low, high, rng, logs=True):
    a, b = low - mean, high - mean
    sign, u = np.where(a > -b, -1, 1), rng.random(len(mean))
    if not logs:
        return mean + sign * special.ndtri(u * special.ndtr(sign * a) + (1 - u) * special.ndtr(sign * b))
    log_p = np.logaddexp(np.log(u) + special.log_ndtr(sign * a), np.log(1 - u) + special.log_ndtr(sign * b))
    return list(mean + sign * special.ndtri_exp(log_p))


def row_by_row(mean, low, high, rng):
    return [truncated_normal(*row, rng) for row in zip(mean, low, high, strict=True)]


def level_by_level(y, x, beta, t1, t2, rng, dtype=float):
    z = np.empty(len(y), dtype)
    for level, (low, high) in enumerate([(-np.inf, t1), (t1, t2), (t2, np.inf)]):
        z[y == level] = truncated_normal(beta * x[y == level], low, high, rng)
    return z


def scaling_in_place(y, x, beta, t1, t2, rng):
    x *= beta
    return level_by_level(y, x, 1, t1, t2, rng)


def sorting_in_place(z, y, rng):
    z.sort()
    return rng.uniform(z[np.sum(y == 0) - 1], z[np.sum(y == 0)])


def cutpoint_answers(low):
    def gap(z, y):
        return z[y == low].max(), z[y == low + 1].min()

    right = [
        lambda z, y, rng: np.dot([u := rng.random(), 1 - u], gap(z, y)),
        lambda z, y, rng: stats.uniform.rvs(gap(z, y)[0], np.ptp(gap(z, y)), size=1, random_state=rng),
        lambda z, y, rng: rng.uniform(max(z[y <= low]), min(z[y > low])),
    ]
    wrong = [
        ("draw", lambda z, y, rng: np.mean(gap(z, y))),
        ("swapped", lambda z, y, rng: rng.uniform(z[y == low].min(), z[y == low + 1].max())),
        ("swapped", lambda z, y, rng: rng.uniform(*gap(z, y)[::-1])),
        ("wrong levels", lambda z, y, rng: rng.uniform(z[y == 1 - low].max(), z[y == 2 - low].min())),
        ("wrong levels", lambda z, y, rng: rng.uniform(z[y == 0].max(), z[y == 2].min())),
        ("coded 0, 1 and 2", lambda z, y, rng: rng.uniform(z[y == 2].max(), z[y == 3].min())),
        ("sorted", lambda z, y, rng: rng.uniform(z[y == low][-1], z[y == low + 1][0])),
        ("width", lambda z, y, rng: stats.uniform.rvs(*gap(z, y), random_state=rng)),
        ("overwrites", sorting_in_place),
        ("expected", lambda z, y, rng: gap(z, y)[0] + np.ptp(gap(z, y)) * rng.beta(2, 2)),
    ]
    return right, wrong


(RIGHT_T1, WRONG_T1), (RIGHT_T2, WRONG_T2) = cutpoint_answers(0), cutpoint_answers(1)

RIGHT = {
    "sample_beta": [
        slope(draw=lambda rng, m, s: m + s * special.ndtri(rng.random())),
        slope(draw=lambda rng, m, s: m + s * np.sqrt(2 * rng.exponential()) * np.cos(2 * np.pi * rng.random())),
        slope(draw=lambda rng, m, s: stats.norm.rvs(m, s, size=1)),
    ],
    "sample_t1": RIGHT_T1,
    "sample_t2": RIGHT_T2,
    "sample_z": [latent(by_scipy), level_by_level, latent(mirrored), latent(row_by_row)],
    "truncated_normal": [by_scipy, mirrored, row_by_row],
}
WRONG = {
    "sample_beta": [
        ("standard deviation", slope(sd=float)),
        ("prior is left out", slope(lambda x, v: x @ x)),
        ("reciprocal", slope(lambda x, v: x @ x + v)),
        ("squared the prior", slope(lambda x, v: x @ x + 1 / v**2)),
        ("argument", slope(lambda x, v: x @ x + 1 / 10)),
        ("a power is", slope(lambda x, v: sum(x ^ 2) + 1 / v)),
        ("a power is", slope(sd=lambda variance: float(variance) ^ 0.5)),
        ("square each x", slope(lambda x, v: x.sum() ** 2 + 1 / v)),
        ("precision", slope(sd=np.reciprocal)),
        ("draw", slope(draw=lambda rng, m, s: m)),
        ("shape", slope(draw=lambda rng, m, s: rng.normal(m, s, 4))),
        ("expected", slope(draw=lambda rng, m, s: m + s * rng.uniform(-1, 1) * 3**0.5)),
        ("expected", slope(draw=lambda rng, m, s: m + s * rng.standard_t(5))),
    ],
    "truncated_normal": [
        ("mirror", by_plain_inversion),
        ("finite bounds", lambda m, low, high, rng: rng.uniform(*special.log_ndtr([low - m, high - m]))),
        ("logarithms", lambda *arguments: mirrored(*arguments, logs=False)),
        ("never added back", lambda m, low, high, rng: by_scipy(m, low, high, rng) - m),
        ("mean is ignored", lambda m, low, high, rng: by_scipy(0 * m, low, high, rng)),
        ("measured from the mean", lambda m, low, high, rng: stats.truncnorm.rvs(low, high, m, random_state=rng)),
        ("share one", lambda m, low, high, rng: stats.truncnorm.ppf(rng.random(), low - m, high - m, loc=m)),
        ("near the mean", lambda m, low, high, rng: np.clip(rng.normal(m), low, high)),
    ],
    "sample_t1": WRONG_T1,
    "sample_t2": WRONG_T2,
    "sample_z": [
        ("standardised", latent(lambda m, low, high, rng: stats.truncnorm.rvs(low, high, loc=m, random_state=rng))),
        ("loc=mean", latent(lambda m, low, high, rng: by_scipy(m, low, high, rng) - m)),
        ("not truncated", latent(lambda m, low, high, rng: rng.normal(m))),
        ("clipping", latent(lambda m, low, high, rng: np.clip(rng.normal(m), low, high))),
        ("mean is 0", latent(lambda m, low, high, rng: by_scipy(0 * m, low, high, rng))),
        ("wrong sign", latent(lambda m, low, high, rng: by_scipy(-m, low, high, rng))),
        ("expected", latent(lambda m, low, high, rng: by_scipy(m + 0.2, low, high, rng))),
        ("tails", latent(by_plain_inversion)),
        ("tails", latent(lambda *arguments: by_plain_inversion(*arguments, floor=1e-12))),
        ("never ends", latent(by_rejection)),
        ("draw", latent(lambda m, low, high, rng: stats.truncnorm.ppf(0.5, low - m, high - m, loc=m))),
        ("share one", latent(lambda m, low, high, rng: stats.truncnorm.ppf(rng.random(), low - m, high - m, loc=m))),
        ("wrong level", lambda y, *rest: level_by_level(2 - y, *rest)),
        ("grouped by level", lambda y, *rest: level_by_level(y, *rest)[np.argsort(y)]),
        ("whole numbers", lambda *arguments: level_by_level(*arguments, dtype=int)),
        ("overwrites", scaling_in_place),
        ("bounds", latent(lambda m, low, high, rng: by_scipy(m, low, np.where(low > -np.inf, np.inf, high), rng))),
        (
            "expected",
            latent(lambda m, a, b, rng: stats.truncnorm.rvs((a - m) / 2, (b - m) / 2, m, 2, random_state=rng)),
        ),
    ],
}
