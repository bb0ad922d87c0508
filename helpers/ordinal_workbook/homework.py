"""A toxicology data set for each student, and the instructor's key: `ordinal-workbook-key ROSTER KEY`."""

import argparse
import hashlib
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

from .arrays import Floats
from .course import MOUSE_LEVELS
from .errors import DataError, listed
from .inference.fit import fit
from .inference.goodness import GoodnessOfFit
from .inference.safe_dose import safe_dose
from .inference.sample import sample
from .progress import progress
from .samplers.textbook import State
from .tables.levels import label_key
from .tables.reading import read_table
from .tables.wide import stack_counts

LIMITS = {"Nonlive": 0.05, "Malformation": 0.15}
_FETUSES_A_DOSE = 60


def my_experiment(student_id: str) -> pd.DataFrame:
    """The table of counts that belongs to this ID. Case and surrounding space do not matter."""
    truth, doses, luck = _assignment(student_id)
    below = _cumulative(truth, doses)
    counts = [np.bincount(np.searchsorted(*dose), minlength=3) for dose in zip(below, luck, strict=True)]
    return pd.DataFrame(counts, pd.Index(doses, name="dose"), MOUSE_LEVELS).reset_index()


def _normalised(student_id: object) -> str:
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def _assignment(student_id: str) -> tuple[State, Floats, Floats]:
    """The truth, the doses and a uniform number for each fetus, all from a hash, so no library's version matters."""
    if not _normalised(student_id):
        raise DataError('The student ID is empty. Write yours between the quotes, as in "ab1234".')
    digest = hashlib.shake_256(_normalised(student_id).encode()).digest(4 * (4 + 5 * _FETUSES_A_DOSE))
    uniforms = np.frombuffer(digest, "<u4") / 2**32
    top = 40 * (1 + int(10 * uniforms[0]))
    t1 = -2.6 + 0.4 * uniforms[1]
    truth = State(-(2.4 + 0.8 * uniforms[2]) / top, t1, t1 + 0.6 + 0.3 * uniforms[3])
    return truth, top * np.arange(5) / 4, uniforms[4:].reshape(5, -1)


def _cumulative(truth: State, doses: Floats) -> Floats:
    return ndtr(np.array([truth.t1, truth.t2]) - truth.beta * doses[:, None])


def key_for(student_id: str) -> dict[str, float | None]:
    """The true values, the posterior and the dose. `dose` is None where no dose qualifies."""
    truth, doses, _ = _assignment(student_id)
    model = {"formula": "outcome ~ dose", "data": stack_counts(my_experiment(student_id), MOUSE_LEVELS)}
    posterior = sample(**model, weights="count", link="probit", prior_variance=10, draws=5000, seed=0)
    decision, grid = safe_dose(posterior, LIMITS), np.linspace(0, doses[-1], 10_001)
    within_limits = (np.diff(_cumulative(truth, grid), prepend=0) < list(LIMITS.values())).all(axis=1)
    row: dict[str, float | None] = {}
    for name, true, draws in zip(State._fields, truth, posterior.draws.T, strict=True):
        row |= {f"true_{name}": true, f"mean_{name}": draws.mean(), f"sd_{name}": draws.std()}
    lower, upper = np.quantile(decision.by_draw, [0.025, 0.975])
    row |= {
        "true_dose": grid[np.argmin(within_limits)],
        "dose": decision.dose,
        "dose_lower": lower,
        "dose_upper": upper,
    }
    return row | {"g_squared": GoodnessOfFit(fit(**model, weights="count", link="probit")).deviance}


def make_key(roster: Path, column: str = "id") -> pd.DataFrame:
    """A row for each student in the roster."""
    ids = read_table(roster, text=[column]).rename(columns=label_key)[label_key(column)]
    if ids.isna().any():
        raise DataError(
            f"Student {ids.isna().argmax() + 1} of the roster has no {column!r}. Fill it in or remove the row."
        )
    if (repeats := ids[ids.map(_normalised).duplicated()]).size:
        raise DataError(
            f"The roster lists {listed(repeats)} more than once, and those students would share their data."
        )
    # A leading apostrophe stops a spreadsheet from running an ID as a formula.
    names = pd.Index(ids.str.replace(r"^(?=[=+\-@])", "'", regex=True), name="id")
    return pd.DataFrame([key_for(student) for student in progress(ids, delay=2)], names)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="ordinal-workbook-key", description="Write the homework key for a roster.")
    parser.add_argument("roster", type=Path, help="a CSV or xlsx file with a header, and a row for each student")
    parser.add_argument("key", type=Path, help="the CSV file to write, which must not exist yet")
    parser.add_argument("--column", default="id", help="the roster's column of student IDs (default: id)")
    options = parser.parse_args(arguments)
    try:
        if options.key.exists():
            raise DataError(f"{options.key} exists already. Name a new file.")
        key = make_key(options.roster, options.column)
        key.to_csv(options.key, mode="x", float_format="%.5g")
    except (DataError, OSError) as error:
        sys.exit(str(error))
    print(f"Wrote the key for {len(key)} students to {options.key}")
