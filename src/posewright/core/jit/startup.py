"""Spares a command the libraries that Numba imports, if they are installed, before it loads its first kernel."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from posewright.core.compiling import own_process

# They are optional to Numba, and no kernel uses them. SciPy's takes as long to import as the rest of Numba's set-up.
_OPTIONAL = ("scipy.linalg.cython_blas", "cffi")


@contextmanager
def without_optional_libraries() -> Iterator[None]:
    """Within the block, importing one fails. Nothing is hidden in a user's program, or while other threads work."""
    alone = all(thread.daemon or thread is threading.current_thread() for thread in threading.enumerate())
    hidden = [name for name in _OPTIONAL if name not in sys.modules and own_process.is_set() and alone]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    own_process.clear()  # Numba looks for them only once.
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
