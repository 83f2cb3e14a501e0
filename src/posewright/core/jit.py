"""Numba decorators, with a cache that lives outside the installation and follows the source.

The cache and some options rest on Numba's internals. They only save time, so each is left out where it is missing.
"""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from posewright.core.cache import digest, load, store

Function = TypeVar("Function", bound=Callable[..., Any])

_FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}  # All but those that assume there is no NaN or infinity.
_IMPORT = re.compile(rb"^from (posewright\.[\w.]+) import", re.MULTILINE)
_TESTED_SERIES = "0.68."  # In it, a kernel is known to load without the compiler's set-up, unless it hashes strings.


def _internal(path: str) -> Any:
    """Such as `compiler.CompileResult`, from `numba.core`. None if this Numba lacks it."""
    try:
        return attrgetter(f"core.{path}")(numba)
    except AttributeError:
        return None


_rebuild = _internal("compiler.CompileResult._rebuild")
_reduce = _internal("compiler.CompileResult._reduce")
_dumps = _internal("serialize.dumps")
_start_memory_manager = _internal("runtime.rtsys.initialize")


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


class _KernelCache:
    """One file for each signature, in place of Numba's own cache.

    That one has an index which two first runs can muddle, and is not read from a folder that cannot be written. It also
    sets up the whole compiler before it loads anything, which takes a quarter of a second.
    """

    def __init__(self, function: Callable[..., Any], allocates: bool, idle: object) -> None:
        """idle: the cache that Numba gave the function, which stores nothing. It takes every other call."""
        self._idle, self._name, self._allocates = idle, function.__name__, allocates
        # Read now, since the files may be replaced by an upgrade while this process runs on.
        self._sources = function.__module__ + _sources_digest(Path(function.__code__.co_filename))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._idle, name)

    def load_overload(self, *arguments: Any, **_: object) -> Any:
        """None has the kernel compiled, which is right whatever went wrong."""
        with suppress(Exception):
            signature, context = arguments
            if (payload := load(self._entry(signature, context))) is not None:
                if not (numba.__version__.startswith(_TESTED_SERIES) and _start_memory_manager):
                    context.refresh()
                elif self._allocates:
                    _start_memory_manager(context)
                return _rebuild(context, *payload)
        return None

    def save_overload(self, *arguments: Any, **_: object) -> None:
        with suppress(Exception):
            signature, compiled = arguments
            if not compiled.library.has_dynamic_globals:  # Addresses in this process mean nothing to the next.
                store(self._entry(signature, compiled.target_context), _reduce(compiled), _dumps)

    def _entry(self, signature: object, context: Any) -> str:
        machine = context.codegen().magic_tuple(), numba.__version__, sys.implementation.cache_tag
        return f"kernels/{self._name}-{digest(self._sources, repr(signature), repr(machine))}"


def _compile(function: Function, cached: bool, allocates: bool, **options: bool) -> Function:
    options |= {"no_cfunc_wrapper": True, "_nrt": allocates}
    known = {name: value for name, value in options.items() if _internal(f"cpu.CPUTargetOptions.{name}") is not None}
    public = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
    compiled = numba.njit(**public, **known)(function)
    if cached:
        idle = getattr(compiled, "_cache", None)
        if all((_rebuild, _reduce, _dumps, hasattr(idle, "load_overload"), hasattr(idle, "save_overload"))):
            compiled._cache = _KernelCache(function, allocates, idle)
        else:
            with suppress(RuntimeError):  # Numba's own cache has found no folder that it can write to.
                compiled = numba.njit(cache=True, **public, **known)(function)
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
