"""A guard against ufbx's binding, which hands out an element without counting the reference."""

import ctypes
from typing import TypeVar

Wrapper = TypeVar("Wrapper")


def kept_alive(wrapper: Wrapper) -> Wrapper:
    """A few uses would free it and crash, so its count is raised out of reach.

    Likewise nothing is collected, and the process ends without clearing up.
    """
    ctypes.c_ssize_t.from_address(id(wrapper)).value += 1 << 29
    return wrapper
