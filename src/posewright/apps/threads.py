"""The threads of NumPy's linear algebra."""

import os

_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def use_one_blas_thread() -> None:
    """In this process, if it has not imported NumPy yet, and in those that it starts. A count that the user set stays.

    Our matrices are small. Further threads only spin, and on a busy machine they make a generation five times slower.
    """
    for name in _COUNTS:
        os.environ.setdefault(name, "1")
