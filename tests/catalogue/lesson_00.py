import numpy as np
from scipy import integrate, special, stats

cdf = special.ndtr

RIGHT = {
    "mean_score": [
        lambda counts, codes: np.average(codes, weights=counts),
        lambda counts, codes: np.repeat(codes, counts).mean(),
    ],
    "level_probabilities": [
        lambda mean, t1, t2: np.diff(stats.norm(mean).cdf([-np.inf, t1, t2, np.inf])),
        lambda mean, t1, t2: (
            cdf(t1 - mean),
            integrate.quad(stats.norm(mean).pdf, t1, t2)[0],
            cdf(mean - t2),
        ),
    ],
    "standardise": [
        lambda a, b, sd, t1, t2: np.array([b, t1 - a, t2 - a]) / sd,
        lambda a, b, sd, t1, t2: [b / sd, t1 / sd - a / sd, t2 / sd - a / sd],
    ],
}
WRONG = {
    "mean_score": [
        ("total score", lambda counts, codes: counts @ codes),
        ("number of levels", lambda counts, codes: np.mean(counts * codes)),
        ("weight each code", lambda counts, codes: codes.mean()),
        ("expected", lambda counts, codes: 7.0),
    ],
    "level_probabilities": [
        ("running totals", lambda mean, t1, t2: cdf(np.array([t1, t2, np.inf]) - mean)),
        ("wrong sign", lambda mean, t1, t2: np.diff(cdf(np.array([-np.inf, t1, t2, np.inf]) + mean))),
        ("not used", lambda mean, t1, t2: np.diff(cdf([-np.inf, t1, t2, np.inf]))),
        ("take away", lambda mean, t1, t2: [cdf(t1 - mean), cdf(t2 - mean), cdf(mean - t2)]),
        ("shape", lambda mean, t1, t2: [cdf(t1 - mean), cdf(mean - t2)]),
    ],
    "standardise": [
        ("slope is in the units", lambda a, b, sd, t1, t2: (b, (t1 - a) / sd, (t2 - a) / sd)),
        ("must shift", lambda a, b, sd, t1, t2: (b / sd, t1 / sd, t2 / sd)),
        ("leaves the slope", lambda a, b, sd, t1, t2: (np.array([b, t1, t2]) - a) / sd),
    ],
}
