"""A compiled function that Python calls, and how it comes to be loaded or compiled."""

import re
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cached_property, update_wrapper
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
from numba.extending import overload, register_jitable

from posewright.core.jit.entries import Entry, cached_in
from posewright.core.jit.fingerprints import INLINED, fingerprint
from posewright.core.jit.scheduling import compile_with_helpers
from posewright.core.jit.signatures import declared_signature
from posewright.core.jit.startup import without_optional_libraries
from posewright.core.stack import with_room

KERNELS: dict[str, "Kernel"] = {}  # Those that have been imported, by `Kernel.name`

# No `fastmath`: with it, a run that compiles rounds differently from one that loads, and a close decision can flip.
_OPTIONS = {"error_model": "numpy"}
# As the docstring of `register_jitable` shows. Counting references makes the frame solver nearly three times slower.
_SUBROUTINE = _OPTIONS | {"_nrt": False}
_first_calls = threading.RLock()


def register_subroutine(function: Callable[..., Any], inlined: bool) -> None:
    vars(function)[INLINED] = inlined
    register_jitable(**_SUBROUTINE, forceinline=inlined)(function)


class Kernel:
    def __init__(self, function: Callable[..., Any], rare: bool = False) -> None:
        update_wrapper(self, function)
        self.name, self.rare = f"{function.__module__}:{function.__name__}", rare
        self._function = function
        self._run: Callable[..., Any] = self._first_call
        KERNELS[self.name] = self
        # To other compiled code it is a subroutine.
        overload(self, jit_options=_SUBROUTINE | {"forceinline": False}, strict=False)(lambda *_: function)

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self._run(*arguments)
        except (OSError, EOFError, UnpicklingError):  # The cache failed as Numba met new types. No kernel raises these.
            self._run = self._dispatcher(None)
            return self._run(*arguments)

    @cached_property
    def signature(self) -> tuple[Any, ...] | None:
        """Numba's types for its annotations. None if those do not say enough."""
        return declared_signature(self._function)

    @cached_property
    def size(self) -> int:
        """Bytes of bytecode, with all that it calls. The time to compile it is about in proportion."""
        return fingerprint(self._function).size

    @cached_property
    def entry(self) -> Entry:
        return Entry(self._function.__name__, fingerprint(self._function).digest + repr(_SUBROUTINE))

    def store(self, signature: tuple[Any, ...] | None = None) -> None:
        """Compile it into the cache, if that can be written."""
        with _first_calls, suppress(OSError), without_optional_libraries():
            if folder := self.entry.folder():
                with_room(self._dispatcher, folder, signature or self.signature)

    def _dispatcher(self, folder: Path | None, signature: tuple[Any, ...] | None = None) -> Any:
        """With a signature it is compiled at once. Without, it is loaded or compiled for the types of each call."""
        with cached_in(folder) if folder else nullcontext():
            return numba.njit(signature, **_OPTIONS, nogil=True, cache=bool(folder))(self._function)

    def _first_call(self, *arguments: Any) -> Any:
        with _first_calls:
            if self._run == self._first_call:
                if not self.entry.exists():
                    compile_with_helpers(self, tuple(map(numba.typeof, arguments)), KERNELS.values())
                self._run = self._dispatcher(self.entry.folder())
            dispatcher: Any = self._run
        try:
            with without_optional_libraries():
                return with_room(dispatcher, *arguments)
        except Exception as error:  # Unpickling a damaged entry raises anything.
            if dispatcher.signatures or isinstance(error, numba.NumbaError):
                raise
        with _first_calls:
            self.entry.discard()
            self._run = self._dispatcher(None if self.entry.exists() else self.entry.folder())
        return self._run(*arguments)


def every_kernel() -> list[Kernel]:
    """Imports all the modules that declare one."""
    package = Path(__file__).parents[2]
    for path in package.rglob("*.py"):
        if re.search(rb"^@(rare_)?kernel", path.read_bytes(), re.MULTILINE):
            import_module(".".join((package.name, *path.relative_to(package).with_suffix("").parts)))
    return list(KERNELS.values())
