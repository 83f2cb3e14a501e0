"""Curves over a span's frames. Spans are short, so a chain of NumPy's operations would be nearly all overhead."""

from posewright.core.arrays import Floats1, Floats2
from posewright.core.jit import lean_kernel, rare_kernel
from posewright.solve.kernels.easing import eased


@lean_kernel
def quartic_basis(moments: Floats1, end: float, basis: Floats2) -> None:
    """Fill `basis` (moments, 5) with the weights of a Bézier curve that runs from 0 to `end`, and then stays."""
    for index in range(len(moments)):
        t = min(moments[index] / end, 1.0)
        s, row = 1 - t, basis[index]
        row[0], row[1], row[2], row[3], row[4] = s**4, 4 * t * s**3, 6 * t**2 * s**2, 4 * t**3 * s, t**4


@lean_kernel
def ease(values: Floats1, results: Floats1) -> None:
    for index in range(len(values)):
        results[index] = eased(values[index])


@rare_kernel
def roughness_of(series: Floats2) -> float:
    """The largest second difference, along time, of poses (frames, channels). A metre of the root's counts as
    four radians, since it moves the whole body."""
    largest = 0.0
    for frame in range(len(series) - 2):
        for channel in range(series.shape[1]):
            bend = series[frame, channel] - 2 * series[frame + 1, channel] + series[frame + 2, channel]
            largest = max(largest, abs(bend) * (4 if channel < 3 else 1))
    return largest
