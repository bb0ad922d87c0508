import numpy as np
from scipy import special, stats


def below(counts):
    return counts.cumsum()[:-1] / counts.sum()


def cross_products(control, treated):
    cuts = range(1, len(control))
    return [sum(treated[j:]) * sum(control[:j]) / sum(treated[:j]) / sum(control[j:]) for j in cuts]


RIGHT = {
    "cut_odds_ratios": [cross_products, lambda a, b: np.exp(special.logit(below(a)) - special.logit(below(b)))],
    "likelihood_ratio_p": [
        lambda small, large, df: 1 - stats.chi2(df).cdf(-2 * (small - large)),
        lambda small, large, df: special.gammaincc(df / 2, large - small),
    ],
    "crossing_point": [
        lambda t1, b1, t2, b2: (t1 - t2) / (b1 - b2),
        lambda t1, b1, t2, b2: np.linalg.solve([[b1, 1], [b2, 1]], [t1, t2])[0],
    ],
}
WRONG = {
    "cut_odds_ratios": [
        ("upside down", lambda a, b: cross_products(b, a)),
        ("ratios of risks", lambda a, b: (1 - below(b)) / (1 - below(a))),
        ("adjacent", lambda a, b: b[1:] / b[:-1] / (a[1:] / a[:-1])),
    ],
    "likelihood_ratio_p": [
        ("factor of 2", lambda small, large, df: stats.chi2.sf(large - small, df)),
        ("area below", lambda small, large, df: stats.chi2.cdf(2 * (large - small), df)),
        ("height", lambda small, large, df: stats.chi2.pdf(2 * (large - small), df)),
        ("backwards", lambda small, large, df: stats.chi2.sf(2 * (small - large), df)),
    ],
    "crossing_point": [
        ("sign", lambda t1, b1, t2, b2: (t2 - t1) / (b1 - b2)),
        ("upside down", lambda t1, b1, t2, b2: (b2 - b1) / (t2 - t1)),
    ],
}
