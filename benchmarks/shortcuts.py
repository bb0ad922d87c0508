"""What each of the sampler's shortcuts saves: `python benchmarks/shortcuts.py`.

Method. The two posteriors of engine.py are timed as they are, and with one shortcut swapped for the plain way. The
ways take turns, and times are medians over the rounds.
"""

from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import numpy as np
from arviz_stats.base import array_stats
from measuring import duration, mice, print_table, simulated, timed

import ordinal_workbook as ow
from ordinal_workbook.samplers.diagnostics import Diagnostics


def by_arviz(draws: np.ndarray) -> Diagnostics:
    by_parameter = np.moveaxis(draws, -1, 0)
    return Diagnostics(array_stats.ess(by_parameter), array_stats.rhat(by_parameter))


ROUNDS = 15
PLAIN_WAYS = {
    "nothing": nullcontext(),
    "chains on several threads": patch("ordinal_workbook.threads._MAX_THREADS", 1),
    "ranking once for R-hat and ESS": patch("ordinal_workbook.inference.posterior.diagnose", by_arviz),
    "no refit of a good first proposal": patch("ordinal_workbook.inference.mcmc.proposal._GOOD_EFFICIENCY", 2),
}


def main() -> None:
    sample = partial(ow.sample, prior_variance=10, seed=1)
    calls = [
        partial(sample, "outcome ~ Concentration", mice(), weights="count", link="probit", draws=10_000),
        partial(sample, "y ~ .", simulated(2000, 8)),
    ]
    seconds = np.empty((ROUNDS, len(PLAIN_WAYS), len(calls)))
    for times in seconds:
        for row, plain_way in zip(times, PLAIN_WAYS.values(), strict=True):
            with plain_way:
                row[:] = [timed(call, 3)[0] for call in calls]
    rows = [[name, *map(duration, row)] for name, row in zip(PLAIN_WAYS, np.median(seconds, axis=0), strict=True)]
    print_table("Time of `sample`", ["without", "mice", "2,000 rows"], rows)


if __name__ == "__main__":
    main()
