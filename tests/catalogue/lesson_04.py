import numpy as np
from scipy import special, stats


def posterior(prior=lambda beta: stats.norm.logpdf(beta, 0, 10**0.5), sign=1, weigh=np.asarray):
    def log_posterior(beta, t1, t2, doses, counts):
        below = special.ndtr(np.array([t1, t2]).T[:, None] - sign * np.outer(beta, doses)[..., None])
        probabilities = np.diff(below, prepend=0, append=1)
        return (weigh(counts) * np.log(probabilities)).sum(axis=(1, 2)) + prior(beta)

    return log_posterior


def point_by_point(beta, t1, t2, doses, counts):
    def one(beta, t1, t2):
        below = special.ndtr(np.array([-np.inf, t1, t2, np.inf]) - beta * doses[:, None])
        return special.xlogy(counts, np.diff(below)).sum() - beta**2 / 20

    return map(one, beta, t1, t2)


def cumulative_middle(beta, t1, t2, doses, counts):
    low, high = (special.ndtr(cutpoint[:, None] - np.outer(beta, doses)) for cutpoint in (t1, t2))
    return (counts * np.log(np.dstack([low, high, 1 - high]))).sum(axis=(1, 2)) - beta**2 / 20


RIGHT = {
    "log_posterior": [posterior(), point_by_point],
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
    "log_posterior": [
        ("log likelihood", posterior(prior=np.zeros_like)),
        ("includes level 0", cumulative_middle),
        ("lacks the 2", posterior(prior=lambda beta: -(beta**2) / 10)),
        ("square root", posterior(prior=lambda beta: stats.norm.logpdf(beta, 0, 10))),
        ("slope has the wrong sign", posterior(sign=-1)),
        ("counted once", posterior(weigh=np.ones_like)),
        ("nan", lambda beta, t1, t2, doses, counts: posterior()(beta, t2, t1, doses, counts)),
    ],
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
        ("own brackets", lambda lower, upper, truth: np.mean(lower < truth & truth < upper)),
        ("own brackets", lambda lower, upper, truth: np.mean(truth > lower & upper > truth)),
        ("lower end", lambda lower, upper, truth: np.mean(lower < truth)),
    ],
}
