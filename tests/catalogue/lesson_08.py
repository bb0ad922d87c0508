import numpy as np
from scipy import special, stats


def fetus_by_fetus(totals, probabilities, rng):
    rows = zip(totals, probabilities, strict=True)
    return [np.bincount(rng.choice(3, total, p=row), minlength=3) for total, row in rows]


def stage_by_stage(totals, probabilities, rng):
    first = rng.binomial(totals, probabilities[:, 0])
    second = rng.binomial(totals - first, probabilities[:, 1] / (1 - probabilities[:, 0]))
    return np.column_stack([first, second, totals - first - second])


RIGHT = {
    "replicate": [fetus_by_fetus, stage_by_stage],
    "g_squared": [
        lambda observed, expected: 2 * special.xlogy(observed, observed / expected).sum(),
        lambda observed, expected: stats.power_divergence(observed, expected, axis=None, lambda_=0).statistic,
    ],
    "from_stages": [
        lambda a, b: [a, b - a * b, 1 - a - b + a * b],
        lambda a, b: -np.diff(np.cumprod([1, 1 - a, 1 - b, 0])),
    ],
}
WRONG = {
    "replicate": [
        ("separately", lambda totals, probabilities, rng: rng.binomial(totals[:, None], probabilities)),
        ("draw", lambda totals, probabilities, rng: totals[:, None] * probabilities),
        ("own probabilities", lambda totals, probabilities, rng: rng.multinomial(totals, probabilities[0])),
    ],
    "g_squared": [
        ("empty cell", lambda observed, expected: 2 * np.sum(observed * np.log(observed / expected))),
        ("factor of 2", lambda observed, expected: special.rel_entr(observed, expected).sum()),
        ("pearson", lambda observed, expected: np.sum((observed - expected) ** 2 / expected)),
    ],
    "from_stages": [
        ("only a live fetus", lambda a, b: [a, b, 1 - a - b]),
        ("both stages", lambda a, b: [a, (1 - a) * b, 1 - b]),
    ],
}
