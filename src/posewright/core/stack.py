"""Room for deep calls, such as imports and Numba's compiler make.

CPython keeps frames in 16 KB blocks, and maps a new one each time that a call crosses the end of the last. That took a
tenth of a command's time. A very large frame gets a block to match, and the calls under it fit in what is left.
"""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def with_room(function: Callable[..., Result], *arguments: object) -> Result:
    return function(*arguments)


# Just over 1 MB of slots, so the block has 2 MB. Pages that are never touched take no memory.
with_room.__code__ = with_room.__code__.replace(co_stacksize=1 << 17)
