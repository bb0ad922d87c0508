from itertools import accumulate

import numpy as np

from ordinal_workbook.samplers.conditionals import sample_beta, sample_t1, sample_t2, sample_z


def sweeper(*order, stale=()):
    """Update the unknowns in this order. Those in `stale` see the state as it was before the sweep."""

    def sweep(z, beta, t1, t2, x, y, rng):
        updates = {
            "z": lambda s: sample_z(y, x, s["beta"], s["t1"], s["t2"], rng),
            "beta": lambda s: sample_beta(s["z"], x, rng),
            "t1": lambda s: sample_t1(s["z"], y, rng),
            "t2": lambda s: sample_t2(s["z"], y, rng),
        }
        old = {"z": z, "beta": beta, "t1": t1, "t2": t2}
        new = dict(old)
        for name in order:
            new[name] = updates[name](old if name in stale else new)
        return tuple(new.values())

    return sweep


def states(step, start, sweeps):
    return list(accumulate(range(sweeps), lambda state, _: step(state), initial=start))


RIGHT = {
    "sweep": [sweeper("beta", "t1", "t2", "z"), sweeper("t2", "z", "t1", "beta")],
    "run": [
        lambda *arguments: states(*arguments)[1:],
        lambda step, start, sweeps: np.array([start := step(start) for _ in range(sweeps)]),
    ],
    "r_hat": [
        lambda chains: np.sqrt(1 + chains.mean(axis=1).var() / chains.var(axis=1).mean()),
        lambda chains: (np.var(chains, ddof=1) / np.mean([np.var(chain, ddof=1) for chain in chains])) ** 0.5,
    ],
}
WRONG = {
    "sweep": [
        ("stale", sweeper("z", "beta", "t1", "t2", stale=["beta"])),
        ("stale", sweeper("z", "beta", "t1", "t2", stale=["t1", "t2"])),
        ("stale", sweeper("beta", "t1", "t2", "z", stale=["z"])),
        ("`t2` comes back unchanged", sweeper("z", "beta", "t1")),
        ("`z` comes back unchanged", sweeper("beta", "t1", "t2")),
        ("4 things", lambda *arguments: sweeper("z", "beta", "t1", "t2")(*arguments)[1:]),
    ],
    "run": [
        ("begins from the start", lambda step, start, sweeps: [step(start)] * sweeps),
        ("before the step", lambda *arguments: states(*arguments)[:-1]),
    ],
    "r_hat": [
        ("square root", lambda chains: chains.var() / chains.var(axis=1).mean()),
        ("axis", lambda chains: np.sqrt(chains.var() / chains.var(axis=0).mean())),
        ("not their standard deviations", lambda chains: chains.std() / chains.std(axis=1).mean()),
    ],
}
