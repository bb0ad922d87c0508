import numpy as np
from scipy import optimize, special, stats


def fetus_by_fetus(totals, probabilities, rng):
    rows = zip(totals, probabilities, strict=True)
    return [np.bincount(rng.choice(3, total, p=row), minlength=3) for total, row in rows]


def stage_by_stage(totals, probabilities, rng):
    first = rng.binomial(totals, probabilities[:, 0])
    second = rng.binomial(totals - first, probabilities[:, 1] / (1 - probabilities[:, 0]))
    return np.column_stack([first, second, totals - first - second])


def by_newton(x, stopped, reached):
    design, estimate = np.column_stack([np.ones(len(x)), -x]), np.zeros(2)
    for _ in range(20):
        risk = special.expit(design @ estimate)
        information = design.T * reached * risk * (1 - risk) @ design
        estimate = estimate + np.linalg.solve(information, design.T @ (stopped - reached * risk))
    return estimate


def without_the_logarithm(x, stopped, reached):
    def loss(pair):
        return -stats.binom.pmf(stopped, reached, special.expit(pair[0] - pair[1] * x)).prod()

    return optimize.minimize(loss, [0, 0]).x


def without_the_minus(x, stopped, reached):
    def log_likelihood(pair):
        return stats.binom.logpmf(stopped, reached, special.expit(pair[0] - pair[1] * x)).sum()

    return optimize.minimize(log_likelihood, [0, 0]).x


def by_default_optimiser(x, stopped, reached):
    def loss(pair):
        risk = 1 / (1 + np.exp(pair[1] * x - pair[0]))
        return -np.sum(stopped * np.log(risk) + (reached - stopped) * np.log(1 - risk))

    return list(optimize.minimize(loss, [0, 0]).x)


RIGHT = {
    "stage_counts": [
        lambda counts, j: ([row[j] for row in counts], [sum(row[j:]) for row in counts]),
        lambda counts, j: np.array([counts[:, j], counts.sum(axis=1) - counts[:, :j].sum(axis=1)]),
    ],
    "fit_stage": [by_newton, by_default_optimiser],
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
    "stage_counts": [
        ("stopped earlier", lambda counts, j: (counts[:, j], counts.sum(axis=1))),
        ("count them in", lambda counts, j: (counts[:, j], counts[:, j + 1 :].sum(axis=1))),
        ("any later one", lambda counts, j: (counts[:, j], counts[:, j] + counts[:, j + 1])),
        ("`stopped` first", lambda counts, j: (counts[:, j:].sum(axis=1), counts[:, j])),
        ("up to this level", lambda counts, j: (counts.cumsum(axis=1)[:, j], counts.sum(axis=1))),
    ],
    "fit_stage": [
        ("wrong sign", lambda x, stopped, reached: by_newton(-x, stopped, reached)),
        ("logarithm", without_the_logarithm),
        ("*minus* the log-likelihood", without_the_minus),
        ("going on", lambda x, stopped, reached: by_newton(x, reached - stopped, reached)),
        ("includes those", lambda x, stopped, reached: by_newton(x, stopped, reached + stopped)),
        ("`t` first", lambda x, stopped, reached: by_newton(x, stopped, reached)[::-1]),
        ("least squares", lambda x, stopped, reached: np.polyfit(-x, special.logit(stopped / reached), 1)[::-1]),
    ],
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
