"""Decorators for the functions that Numba compiles. Nothing here uses more than Numba's public interface.

A kernel's annotations say what it is called with (see `core/arrays.py`), so that it can be compiled ahead. Any other
types work too, but each further set of them is compiled when it is first met.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from posewright.core.jit.kernels import KERNELS, Kernel, register_subroutine
from posewright.core.jit.scheduling import compile_in_background

Function = TypeVar("Function", bound=Callable[..., Any])

# To start a counter with. Numba compiles a subroutine again for each Python integer that it is seen to be given.
ZERO = cast(int, np.int64(0))
# Likewise for each width of integer. This widens one that comes from a record.
int64 = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so threads can run it side by side.

    Numba counts its references to arrays, and not a subroutine's. So an innermost loop that slices arrays, or hands a
    tuple of them on, belongs in a subroutine.
    """
    return cast(Function, Kernel(function))


def rare_kernel(function: Function) -> Function:
    """As `kernel`, for one that many runs never call, though they import it. A first run leaves it until last."""
    return cast(Function, Kernel(function, rare=True))


def subroutine(function: Function) -> Function:
    """Let kernels call a function. It may neither allocate nor return an array."""
    register_subroutine(function, inlined=False)
    return function


def inlined(function: Function) -> Function:
    """As `subroutine`, but always written out in its callers: for one that an innermost loop calls."""
    register_subroutine(function, inlined=True)
    return function


def begin_compiling() -> None:
    """Have the spare cores start on the imported kernels that the cache lacks, while this one has other work."""
    compile_in_background(KERNELS.values())
