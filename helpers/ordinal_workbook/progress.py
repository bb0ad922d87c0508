"""The progress bar for long runs."""

import os
from typing import Any


def progress(steps: Any = None, **options: Any) -> Any:
    """A tqdm bar that suits a notebook or a terminal. Setting the variable TQDM_DISABLE hides it."""
    if os.environ.get("TQDM_DISABLE"):
        from tqdm import tqdm

        return tqdm(steps, disable=True)
    from tqdm.auto import tqdm

    return tqdm(steps, **options)
