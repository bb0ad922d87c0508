"""Read a table from a file."""

from os import PathLike
from typing import IO

import pandas as pd


def read_table(source: str | PathLike[str] | IO[bytes] | IO[str], *, encoding: str = "utf-8") -> pd.DataFrame:
    """Read a CSV file."""
    return pd.read_csv(source, encoding=encoding, keep_default_na=False, na_values=["", "NA"])
