"""A digest of all that a kernel's machine code depends on: its bytecode, what it calls, and the constants it reads.

Numba by itself looks only at the kernel's own file. It would miss a change in another, and compile all of a file again
after a change to one of its comments.
"""

from collections.abc import Iterator
from functools import cache
from inspect import unwrap
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from posewright.core.cache import digest

INLINED = "inlined"  # The attribute of a subroutine that says whether it is
_LIBRARIES = ("numpy", "numba", "llvmlite", "math", "cmath", "typing", "builtins")


class Fingerprint(NamedTuple):
    digest: str
    size: int  # Bytes of bytecode


def fingerprint(function: Any) -> Fingerprint:
    reached = [function]
    for each in reached:
        reached += [called for called in _describe(each)[1] if called not in reached]
    size = sum(len(each.__code__.co_code) for each in reached)
    return Fingerprint(digest(*(_describe(each)[0] for each in reached)), size)


@cache
def _describe(function: FunctionType) -> tuple[str, list[FunctionType]]:
    """A function as text, and the functions that it names."""
    called: list[FunctionType] = []
    codes = list(_with_nested(function.__code__))
    names = dict.fromkeys(name for code in codes for name in code.co_names)

    def text(value: Any) -> str:
        if isinstance(value, ModuleType):
            own = {} if _is_librarys(value.__name__) else vars(value)
            used = [own[name] for name in names if name in own and not isinstance(own[name], ModuleType)]
            return value.__name__ + text(tuple(used))
        if isinstance(value, np.ndarray):
            return repr((value.dtype, value.tolist()))
        if isinstance(value, tuple):
            return f"({','.join(map(text, value))})"
        if isinstance(value, CodeType):
            return repr((value.co_code, value.co_names, value.co_argcount)) + text(value.co_consts)
        if isinstance(value, type):
            return repr((value, getattr(value, "_fields", ())))
        if callable(value) and isinstance(inner := unwrap(value), FunctionType):
            if not _is_librarys(inner.__module__):
                called.append(inner)
            return repr((inner.__module__, inner.__qualname__, vars(inner).get(INLINED)))
        return repr(value)

    read = [function.__globals__[name] for name in names if name in function.__globals__]
    read += [cell.cell_contents for cell in function.__closure__ or ()]
    return text((function.__module__, function.__qualname__, function.__code__, function.__defaults__, *read)), called


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _is_librarys(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
