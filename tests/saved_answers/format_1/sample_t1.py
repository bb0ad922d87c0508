# Your answer, saved by the Ordinal Workbook (format 1). You may edit it: it is checked before each use.
import numpy as np


def sample_t1(z, y, rng):
    return rng.uniform(np.max(z[y == 0]), np.min(z[y == 1]))
