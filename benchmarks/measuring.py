"""What the engine's benchmarks share: simulated data, a stopwatch and Markdown tables."""

import os
import platform
import time
from collections.abc import Callable, Iterable
from statistics import median

import numpy as np
import pandas as pd

import ordinal_workbook as ow
from ordinal_workbook.course import bundled


def mice() -> pd.DataFrame:
    return ow.stack_counts(bundled("mice"), ["Nonlive", "Malformation", "Normal"])


def mouse_rows() -> pd.DataFrame:
    """One row for each of the 1,435 fetuses: the dose x and the level y, coded 0, 1, 2."""
    table = mice()
    rows = table.loc[table.index.repeat(table["count"])]
    return pd.DataFrame({"x": rows["Concentration"], "y": rows["outcome"].cat.codes.astype(int)})


def simulated(rows: int, predictors: int, levels: int = 5) -> pd.DataFrame:
    """Independent normal predictors x0, x1, ... and a cumulative logit outcome y whose levels are equally common."""
    rng = np.random.default_rng(0)
    x = {f"x{column}": rng.normal(size=rows) for column in range(predictors)}
    z = sum(rng.normal(0, 0.5) * values for values in x.values()) + rng.logistic(size=rows)
    return pd.DataFrame({**x, "y": pd.qcut(z, levels, labels=False)})


def timed(work: Callable[[], object], repeats: int = 5, warm_up: bool = True) -> tuple[float, object]:
    """The median wall-clock seconds of `work`, and its last result. The warm-up call is not timed."""
    if warm_up:
        work()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def duration(seconds: float) -> str:
    factor, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * factor:.3g} {unit}"


def print_machine() -> None:
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{system}, Python {platform.python_version()}, NumPy {np.__version__}\n")


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows]]
    print(f"### {title}\n", *lines, "", sep="\n", flush=True)
