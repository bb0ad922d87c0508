import numpy as np
from scipy import special

RIGHT = {
    "credible_interval": [
        lambda draws: np.percentile(draws, [2.5, 97.5]),
        lambda draws: (np.sort(draws)[len(draws) // 40], np.sort(draws)[-len(draws) // 40]),
    ],
    "grid_weights": [special.softmax, lambda logs: np.exp(logs - special.logsumexp(logs))],
    "coverage": [
        lambda lower, upper, truth: sum(a < truth < b for a, b in zip(lower, upper, strict=True)) / len(lower),
        lambda lower, upper, truth: 1 - np.mean(lower > truth) - np.mean(upper < truth),
    ],
}
WRONG = {
    "credible_interval": [
        ("90%", lambda draws: np.quantile(draws, [0.05, 0.95])),
        ("percentages", lambda draws: np.percentile(draws, [0.025, 0.975])),
        ("skewed", lambda draws: (draws.mean() - 1.96 * draws.std(), draws.mean() + 1.96 * draws.std())),
    ],
    "grid_weights": [
        ("underflows", lambda logs: np.exp(logs) / np.exp(logs).sum()),
        ("overflows", lambda logs: np.exp(logs - logs.mean()) / np.exp(logs - logs.mean()).sum()),
        ("logarithms", lambda logs: logs / logs.sum()),
        ("add up to 1", lambda logs: np.exp(logs - logs.max())),
    ],
    "coverage": [
        ("number of intervals", lambda lower, upper, truth: np.sum((lower < truth) & (truth < upper))),
        ("`&`", lambda lower, upper, truth: np.mean((lower < truth) | (truth < upper))),
        ("lower end", lambda lower, upper, truth: np.mean(lower < truth)),
    ],
}
