import numpy as np
from scipy import optimize
from scipy.special import expit, logit

RIGHT = {
    "extra_risk": [lambda p, p0: 1 - (1 - p) / (1 - p0), lambda p, p0: np.interp(p, [p0, 1], [0, 1])],
    "benchmark": [
        lambda t, beta, q: optimize.brentq(lambda d: 1 - expit(beta * d - t) / expit(-t) - q, 0, 1000),
        lambda t, beta, q: -np.log((1 + q * np.exp(-t)) / (1 - q)) / beta,
    ],
    "design_effect": [lambda m, rho: 1 - rho + m * rho, lambda m, rho: (m + m * (m - 1) * rho) / m],
}
WRONG = {
    "extra_risk": [("added", lambda p, p0: p - p0), ("not by the background", lambda p, p0: p / p0 - 1)],
    "benchmark": [
        ("total", lambda t, beta, q: (t - logit(q)) / beta),
        ("you added", lambda t, beta, q: (t - logit(expit(t) + q)) / beta),
    ],
    "design_effect": [("not 0", lambda m, rho: m * rho), ("variance", lambda m, rho: (1 + (m - 1) * rho) ** 0.5)],
}
