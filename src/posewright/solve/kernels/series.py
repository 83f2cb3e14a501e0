"""Curves over a span's frames. Spans are short, so a chain of NumPy's operations would be nearly all overhead."""

from posewright.core.arrays import Floats1, Floats2
from posewright.core.jit import kernel
from posewright.solve.kernels.easing import eased


@kernel
def quartic_basis(moments: Floats1, end: float, basis: Floats2) -> None:
    """Fill `basis` (moments, 5) with the weights of a Bézier curve that runs from 0 to `end`, and then stays."""
    for index in range(len(moments)):
        t = min(moments[index] / end, 1.0)
        s, row = 1 - t, basis[index]
        row[0], row[1], row[2], row[3], row[4] = s**4, 4 * t * s**3, 6 * t**2 * s**2, 4 * t**3 * s, t**4


@kernel
def ease(values: Floats1, results: Floats1) -> None:
    for index in range(len(values)):
        results[index] = eased(values[index])
