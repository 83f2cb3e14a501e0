"""What an app and the kernels tell each other. It imports neither NumPy nor Numba."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

under_way = threading.Event()  # Set while this process waits for a kernel
own_process = threading.Event()  # Set by a command, in whose process nothing but our kernels uses Numba
on_empty_cache: list[Callable[[], None]] = []  # Each is called once, if compiling starts from nothing.


@contextmanager
def compiling(first: bool) -> Iterator[None]:
    """first: whether the cache holds none of the kernels."""
    while first and on_empty_cache:
        on_empty_cache.pop()()
    under_way.set()
    try:
        yield
    finally:
        under_way.clear()
