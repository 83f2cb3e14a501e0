"""Measured figures. Each module's `rows` gives labels and figures; `python -m benchmarks` prints them all."""

from posewright.apps.threads import use_one_blas_thread

use_one_blas_thread()  # As the command does
