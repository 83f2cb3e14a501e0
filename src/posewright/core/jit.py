"""Numba decorators, with a cache that lives outside the installation and follows the source."""

import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from posewright.core.cache import digest, load, store

Function = TypeVar("Function", bound=Callable[..., Any])

_FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}  # All but those that assume there is no NaN or infinity.
_IMPORT = re.compile(rb"^from (posewright\.[\w.]+) import", re.MULTILINE)


@cache
def _sources_digest(module: Path) -> str:
    """Of a module, and of all the modules of kernels that it can call: Numba alone would miss a change in those."""
    sources, waiting = {}, [module]
    while waiting:
        path = waiting.pop()
        if path not in sources and path.is_file() and __name__.encode() in (source := path.read_bytes()):
            sources[path] = source
            names = (name.decode().replace(".", "/") for name in _IMPORT.findall(source))
            waiting += [Path(__file__).parents[2] / f"{name}.py" for name in names]
    return digest(Path(__file__).read_bytes(), *sources.values())


class _KernelCache(NullCache):  # type: ignore[misc]
    """One file for each signature, in place of Numba's own cache.

    That one has an index which two first runs can muddle, and is not read from a folder that cannot be written. It also
    sets up the whole compiler before it loads anything, which takes a quarter of a second.
    """

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        self._name, self._allocates = function.__name__, allocates
        # Read now, since the files may be replaced by an upgrade while this process runs on.
        self._sources = function.__module__ + _sources_digest(Path(function.__code__.co_filename))

    def load_overload(self, signature: object, context: Any) -> Any:
        if (payload := load(self._entry(signature, context))) is None:
            return None
        if self._allocates:
            context.refresh()  # Starts Numba's memory manager.
        return CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: object, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Addresses in this process mean nothing to the next.
            store(self._entry(signature, compiled.target_context), compiled._reduce(), dumps)

    def _entry(self, signature: object, context: Any) -> str:
        machine = context.codegen().magic_tuple(), numba.__version__, sys.implementation.cache_tag
        return f"kernels/{self._name}-{digest(self._sources, repr(signature), repr(machine))}"


def _compile(function: Function, cached: bool, allocates: bool, **options: bool) -> Function:
    options |= {"nogil": True, "no_cfunc_wrapper": True, "_nrt": allocates}
    compiled = numba.njit(fastmath=_FAST_MATH, error_model="numpy", **options)(function)
    if cached:
        compiled._cache = _KernelCache(function, allocates)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so threads can run it side by side."""
    return _compile(function, cached=True, allocates=True)


def lean_kernel(function: Function) -> Function:
    """As `kernel`, for a function that allocates nothing: it runs, compiles and loads faster."""
    return _compile(function, cached=True, allocates=False)


def subroutine(function: Function) -> Function:
    """Compile a function that allocates nothing and that only kernels call. Calling it from Python crashes."""
    return _compile(function, cached=False, allocates=False, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """As `subroutine`, but always written out in its callers: for one that an innermost loop calls."""
    return _compile(function, cached=False, allocates=False, no_cpython_wrapper=True, forceinline=True)
