"""Compiles kernels side by side. Numba compiles one function at a time in a process, so each further core has its own.

The processes share only the cache. A lock on each entry keeps any two from compiling the same kernel, whether they are
one run's helpers or separate runs.
"""

import atexit
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Protocol

from posewright.core.cache import writable_folder
from posewright.core.compiling import compiling
from posewright.core.cores import usable_cores
from posewright.core.jit.entries import Entry

MOST_HELPERS = 5  # With more, all would wait for the largest kernel.
_WORTH_A_HELPER = 10_000  # Bytes of bytecode. They take a few seconds to compile, and a helper takes one to start.

_helpers: list["subprocess.Popen[bytes]"] = []


class Compilable(Protocol):
    """What is needed of a `Kernel` here."""

    name: str
    rare: bool

    @property
    def entry(self) -> Entry: ...

    @property
    def signature(self) -> tuple[Any, ...] | None: ...

    @property
    def size(self) -> int: ...

    def store(self, signature: tuple[Any, ...] | None = None) -> None: ...


def compile_with_helpers(needed: Compilable, signature: tuple[Any, ...], imported: Iterable[Compilable]) -> None:
    """See that one kernel is compiled. Helpers begin on the others that are imported, which are likely to follow."""
    with _with_helpers([each for each in imported if each is not needed]) as missing:
        while not _try_to_compile(needed, signature, wait=not missing):
            _try_to_compile(missing.pop(0))  # While another process has the one that is needed


def compile_in_background(kernels: Iterable[Compilable]) -> None:
    with _with_helpers(list(kernels)):
        pass


@contextmanager
def _with_helpers(kernels: list[Compilable]) -> Iterator[list[Compilable]]:
    """Starts them on the kernels that the cache lacks, and gives those."""
    missing = _missing(kernels)
    with compiling(first=not any(each.entry.exists() for each in kernels)):
        _start_helpers(missing)
        yield missing


def compile_all(kernels: Iterable[Compilable], progress: Callable[[int, int], None]) -> int:
    """Returns how many were not yet in the cache."""
    missing = _missing(kernels)
    _start_helpers(missing[1:])
    for wait in (False, True):
        for kernel in missing:
            _try_to_compile(kernel, wait=wait)
            progress(sum(each.size for each in missing if each.entry.exists()), sum(each.size for each in missing))
    return len(missing)


def help_with(kernels: Iterable[Compilable]) -> None:
    """A helper's work. However many runs begin at once, there are no more helpers than spare cores."""
    for place in range(min(usable_cores() - 1, MOST_HELPERS)):
        with _locked(f"helper-{place}", wait=False) as held:
            if held:
                for kernel in kernels:
                    _try_to_compile(kernel)
                return


def _missing(kernels: Iterable[Compilable]) -> list[Compilable]:
    """Those that are likely to be needed first, and of those the largest."""
    missing = (each for each in kernels if not each.entry.exists() and each.signature)
    return sorted(missing, key=lambda each: (each.rare, -each.size))


def _try_to_compile(kernel: Compilable, signature: tuple[Any, ...] | None = None, wait: bool = False) -> bool:
    """False if another process is at it."""
    with _locked(kernel.entry.name, wait) as held:
        if held and not kernel.entry.exists():
            kernel.store(signature)
        return held


@contextmanager
def _locked(name: str, wait: bool) -> Iterator[bool]:
    from filelock import FileLock, Timeout  # Slow to import, and only a run that compiles needs it

    with ExitStack() as stack:
        held = True
        try:
            if folder := writable_folder("locks"):
                stack.enter_context(FileLock(folder / name, blocking=wait))
        except Timeout:
            held = False
        except (OSError, NotImplementedError):  # Without locks, work may be done twice.
            pass
        yield held


def _start_helpers(kernels: list[Compilable]) -> None:
    if getattr(sys, "frozen", False) or not writable_folder("kernels") or any(each.poll() is None for each in _helpers):
        return
    count = min(usable_cores() - 1, MOST_HELPERS, sum(each.size for each in kernels) // _WORTH_A_HELPER)
    command = [sys.executable, "-P", "-m", "posewright.core.jit", *(each.name for each in kernels)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    nothing = subprocess.DEVNULL
    for _ in range(count):
        with suppress(OSError):  # What a helper leaves undone is compiled here when it is needed.
            _helpers.append(subprocess.Popen(command, env=environment, stdin=nothing, stdout=nothing, stderr=nothing))


@atexit.register
def _stop_helpers() -> None:
    for helper in _helpers:
        helper.kill()
        helper.wait()
