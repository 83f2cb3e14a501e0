"""The centre of mass."""

from posewright.core.arrays import Floats
from posewright.core.jit import lean_kernel
from posewright.solve.kernels.kinematics import point
from posewright.solve.kernels.vectors import Vector, plus, vector


@lean_kernel
def mass_centre(placed: Floats, masses: Floats, centres: Floats) -> Vector:
    """masses: (first links,), summing to 1. centres: (first links, 3), in each link's space."""
    total = (0.0, 0.0, 0.0)
    for link in range(len(masses)):
        total = plus(total, point(placed, link, vector(centres[link])), masses[link])
    return total
