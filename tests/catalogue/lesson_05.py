import numpy as np
import pandas as pd


def stacked(doses, counts):
    long = pd.DataFrame(counts, doses).melt(ignore_index=False)
    return long.index.repeat(long["value"]), long["variable"].repeat(long["value"])


def repeated(doses, counts, order="C", first=0):
    return np.repeat(doses, counts.sum(axis=1)), np.repeat(
        np.indices(counts.shape)[1].ravel(order), counts.ravel(order)
    ) + first


def added_once(x, y):
    doses, rows = np.unique(x, return_inverse=True)
    table = np.zeros((len(doses), 3))
    table[rows, y] += 1
    return table


RIGHT = {
    "to_rows": [stacked, repeated],
    "to_table": [pd.crosstab, lambda x, y: [[sum((x == d) & (y == j)) for j in range(3)] for d in sorted(set(x))]],
    "shares": [lambda counts: (counts.T / counts.sum(axis=1)).T, lambda counts: [row / sum(row) for row in counts]],
}
WRONG = {
    "to_rows": [
        ("each cell", lambda doses, counts: (np.repeat(doses, 3), np.tile([0, 1, 2], len(doses)))),
        ("line up", lambda doses, counts: repeated(doses, counts, order="F")),
        ("coded 0, 1, 2", lambda doses, counts: repeated(doses, counts, first=1)),
        ("hold the doses", lambda doses, counts: repeated(np.arange(len(doses)), counts)),
    ],
    "to_table": [
        ("transposed", lambda x, y: pd.crosstab(y, x)),
        ("np.add.at", added_once),
        ("minlength", lambda x, y: [np.bincount(y[x == dose]) for dose in np.unique(x)]),
        ("sort them", lambda x, y: pd.crosstab(x, y).loc[pd.unique(x)]),
    ],
    "shares": [
        ("whole table", lambda counts: counts / counts.sum()),
        ("each column", lambda counts: counts / counts.sum(axis=0)),
    ],
}
