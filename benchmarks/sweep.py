"""One sweep of the textbook Gibbs sampler over the 1,435 mouse rows, against the same with scipy.stats.truncnorm.

    python benchmarks/sweep.py

Method. The two sweeps differ only in how z is drawn, and SciPy's is one vectorised call. Each runs 1,000 sweeps from
the maximum-likelihood estimate, five times after a warm-up; the median is reported.
"""

from functools import partial
from itertools import islice

import numpy as np
from measuring import duration, mouse_rows, print_machine, print_table, timed
from scipy import stats

import ordinal_workbook as ow
from ordinal_workbook.samplers.conditionals import sample_beta, sample_t1, sample_t2
from ordinal_workbook.samplers.textbook import State, Sweep, chain, sweep

SWEEPS = 1000


def scipy_sweep(state: State, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> State:
    mean, edges = state.beta * x, np.array([-np.inf, state.t1, state.t2, np.inf])
    z = stats.truncnorm.rvs(edges[y] - mean, edges[y + 1] - mean, loc=mean, random_state=rng)
    return State(sample_beta(z, x, rng), sample_t1(z, y, rng), sample_t2(z, y, rng))


def main() -> None:
    rows = mouse_rows()
    x, y, fit = rows["x"].to_numpy(float), rows["y"].to_numpy(), ow.fit("y ~ x", rows, link="probit")

    def run(step: Sweep) -> list[State]:
        return list(islice(chain(State(*fit.coef, *fit.cutpoints), x, y, np.random.default_rng(0), step), SWEEPS))

    ours, theirs = (timed(partial(run, step))[0] / SWEEPS for step in (sweep, scipy_sweep))
    print_machine()
    print_table(
        "Textbook sweep over 1,435 rows",
        ["z drawn by", "time a sweep", "our lead"],
        [
            ["truncated_normal", duration(ours), "1.0x"],
            ["scipy.stats.truncnorm", duration(theirs), f"{theirs / ours:.1f}x"],
        ],
    )


if __name__ == "__main__":
    main()
