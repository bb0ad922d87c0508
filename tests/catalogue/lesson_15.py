import numpy as np
import pandas as pd
from scipy import stats


def intercepts(draw, precision=lambda n, sigma: n + sigma**-2):
    def sample_intercepts(residuals, group, sigma, rng):
        n = np.bincount(group)
        return draw(np.bincount(group, residuals), n, 1 / precision(n, sigma), rng)

    return sample_intercepts


def rightly(total, n, v, rng):
    return v * total + v**0.5 * rng.standard_normal(len(n))


def by_shrinking(residuals, group, sigma, rng):
    n = np.bincount(group)
    weight = sigma**2 / (sigma**2 + 1 / n)
    return pd.Series(rng.normal(weight * np.bincount(group, residuals) / n, np.sqrt(weight / n)))


def shifter(draw, cuts_follow=1):
    def shift_intercepts(u, cuts, sigma, rng):
        c = draw(np.mean(u), sigma, len(u), rng)
        return u + c, cuts + cuts_follow * c

    return shift_intercepts


def by_a_fresh_mean(mean, sigma, count, rng):
    return rng.normal(0, sigma, count).mean() - mean


RIGHT = {
    "sample_intercepts": [intercepts(rightly), by_shrinking],
    "sample_sigma": [
        lambda u, rng: rng.gamma((len(u) - 1) / 2, 2 / np.sum(u**2)) ** -0.5,
        lambda u, rng: np.linalg.norm(u) / np.linalg.norm(rng.standard_normal(len(u) - 1)),
    ],
    "shift_intercepts": [
        shifter(by_a_fresh_mean),
        shifter(lambda mean, sigma, count, rng: -rng.normal(mean, (sigma**2 / count) ** 0.5)),
    ],
    "average_slope": [
        lambda beta, sigma: beta / np.hypot(1, sigma),
        lambda beta, sigma: stats.norm.ppf(stats.norm.cdf(beta, scale=(1 + sigma**2) ** 0.5)),
    ],
}
WRONG = {
    "sample_intercepts": [
        ("standard deviation", intercepts(lambda total, n, v, rng: rng.normal(v * total, v))),
        ("nothing is pooled", intercepts(rightly, lambda n, sigma: n)),
        ("not 1 / σ", intercepts(rightly, lambda n, sigma: n + 1 / sigma)),
        ("prior's variance", intercepts(rightly, lambda n, sigma: n + sigma**2)),
        ("differ in size", intercepts(rightly, lambda n, sigma: np.full(len(n), n.mean() + sigma**-2))),
        ("pulled toward 0", intercepts(lambda total, n, v, rng: rng.normal(total / n, v**0.5))),
        ("*sum*", intercepts(lambda total, n, v, rng: rng.normal(v * total / n, v**0.5))),
        ("share one", intercepts(lambda total, n, v, rng: v * total + v**0.5 * rng.normal())),
    ],
    "sample_sigma": [
        ("square root", lambda u, rng: u @ u / rng.chisquare(len(u) - 1)),
        ("degrees of freedom", lambda u, rng: (u @ u / rng.chisquare(len(u))) ** 0.5),
        ("multiplied", lambda u, rng: (u @ u * rng.chisquare(len(u) - 1)) ** 0.5),
        ("known to be 0", lambda u, rng: (len(u) * u.var() / rng.chisquare(len(u) - 1)) ** 0.5),
        ("not a random draw", lambda u, rng: u.std()),
    ],
    "shift_intercepts": [
        ("same c", shifter(by_a_fresh_mean, cuts_follow=0)),
        ("same c", shifter(by_a_fresh_mean, cuts_follow=-1)),
        ("wrong sign", shifter(lambda mean, sigma, count, rng: rng.normal(mean, sigma / count**0.5))),
        ("centred on 0", shifter(lambda mean, sigma, count, rng: rng.normal(0, sigma / count**0.5))),
        ("passed the variance", shifter(lambda mean, sigma, count, rng: rng.normal(-mean, sigma**2 / count))),
        ("not 1", shifter(lambda mean, sigma, count, rng: rng.normal(-mean, count**-0.5))),
        ("all g", shifter(lambda mean, sigma, count, rng: rng.normal(-mean, sigma))),
    ],
    "average_slope": [
        ("not by its variance", lambda beta, sigma: beta / (1 + sigma**2)),
        ("variances add", lambda beta, sigma: beta / (1 + sigma)),
        ("do not multiply", lambda beta, sigma: beta * np.hypot(1, sigma)),
        ("left out", lambda beta, sigma: beta / sigma),
        ("curved", lambda beta, sigma: beta),
    ],
}
