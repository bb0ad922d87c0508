"""Keep linear algebra on one thread.

Our matrix products are small. Extra threads gain nothing, and where another program holds a core they wait for one
another, which can make a fit twenty times slower. The caller's own setting is restored afterwards.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


@contextmanager
def one_thread() -> Iterator[None]:
    """A context, or with `@one_thread()` a decorator."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield
