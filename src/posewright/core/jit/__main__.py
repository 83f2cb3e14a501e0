"""A helper: compiles the kernels that its arguments name, as MODULE:FUNCTION, into the cache."""

import gc
import sys
from importlib import import_module

from posewright.core.compiling import own_process
from posewright.core.jit.kernels import KERNELS, Kernel
from posewright.core.jit.scheduling import help_with


def _imported(name: str) -> Kernel:
    import_module(name.partition(":")[0])
    return KERNELS[name]


if __name__ == "__main__":
    gc.set_threshold(100_000)  # The compiler makes a great many objects that live long.
    own_process.set()
    help_with(map(_imported, sys.argv[1:]))
