import numpy as np
from scipy import special, stats


def from_table(cuts, beta, x, y, cdf=special.expit):
    table = np.diff(cdf(cuts - (x @ beta)[:, None]), prepend=0, append=1)
    return np.log(table[np.arange(len(y)), y]).sum()


def patient_by_patient(cuts, beta, x, y):
    edges = [-np.inf, *cuts, np.inf]
    rows = zip(x, y, strict=True)
    return sum(np.log(np.diff(stats.logistic.cdf(edges[j : j + 2], loc=row @ beta)))[0] for row, j in rows)


RIGHT = {
    "cumulative": [
        lambda counts: (counts / counts.sum()).cumsum()[:-1],
        lambda counts: [sum(counts[:j]) / sum(counts) for j in range(1, len(counts))],
    ],
    "log_likelihood": [from_table, patient_by_patient],
    "risk_after": [
        lambda risk, ratio: special.expit(special.logit(risk) + np.log(ratio)),
        lambda risk, ratio: ratio * risk / (1 - risk + ratio * risk),
    ],
}
WRONG = {
    "cumulative": [
        ("drop the last", lambda counts: counts.cumsum() / counts.sum()),
        ("running counts", lambda counts: counts.cumsum()[:-1]),
    ],
    "log_likelihood": [
        ("minus the log-likelihood", lambda *arguments: -from_table(*arguments)),
        ("subtracted", lambda cuts, beta, x, y: from_table(cuts, -beta, x, y)),
        ("probit", lambda *arguments: from_table(*arguments, cdf=special.ndtr)),
        ("mean", lambda cuts, beta, x, y: from_table(cuts, beta, x, y) / len(y)),
    ],
    "risk_after": [
        ("multiplied the risk", lambda risk, ratio: risk * ratio),
        ("new odds", lambda risk, ratio: ratio * risk / (1 - risk)),
    ],
}
