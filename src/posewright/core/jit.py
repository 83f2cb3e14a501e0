"""Numba decorators, with a cache that lives outside the installation and follows the source."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}  # All but those that assume there is no NaN or infinity.


@cache
def _cache_folder(package: Path) -> str:
    """Numba misses changes in the other files that a kernel calls, so the folder is named for all of them."""
    sources = (path.read_bytes() for path in sorted(package.glob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"posewright.core.jit" in source))
    root = Path(os.environ.get("POSEWRIGHT_CACHE") or user_cache_path("posewright"))
    return str(root / "kernels" / f"{package.name}-{digest.hexdigest()[:16]}")


def _compile(function: Function, **options: bool) -> Function:
    callers_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(function.__code__.co_filename).parent)
    try:
        compiled = numba.njit(nogil=True, fastmath=_FAST_MATH, error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, compiled(function))
    finally:
        numba.config.CACHE_DIR = callers_folder


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so threads can run it side by side."""
    return _compile(function, cache=True)


def lean_kernel(function: Function) -> Function:
    """As `kernel`, for a function that allocates nothing: without reference counts it runs and compiles faster."""
    return _compile(function, cache=True, _nrt=False)


def subroutine(function: Function) -> Function:
    """Compile a function that allocates nothing and that only kernels call. Calling it from Python crashes."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True)
