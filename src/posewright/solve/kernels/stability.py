"""The centre of mass, and how far it is outside the skin that bears it."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.jit import lean_kernel, subroutine
from posewright.solve.kernels.kinematics import point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import patch_bottom, probe_point
from posewright.solve.kernels.vectors import Vector, dot, plus, vector


@lean_kernel
def mass_centre(placed: Floats, masses: Floats, centres: Floats) -> Vector:
    """masses: (first links,), summing to 1. centres: (first links, 3), in each link's space."""
    total = (0.0, 0.0, 0.0)
    for link in range(len(masses)):
        total = plus(total, point(placed, link, vector(centres[link])), masses[link])
    return total


@subroutine
def _outside(corners: Floats, axis: int, place: float) -> float:
    return float(max(corners[0, axis] - place, place - corners[1, axis], 0.0))


@lean_kernel
def base_extent(
    probes: Records, patches: Records, placed: Floats, tops: Floats, near: float, directions: Floats, extent: Floats
) -> None:
    """Fill `extent` with how far the skin that is near the floor or a top reaches along each of directions (2, count).

    tops: (tops, 2, 3), the low and high corners of raised surfaces. With no such skin, every extent is -inf.
    """
    extent[:] = -np.inf
    for index in range(len(patches)):
        if len(tops) or patch_bottom(patches, index, placed, (0.0, 1.0, 0.0)) < near:
            for probe in range(patches[index].first, patches[index].end):
                x, y, z = probe_point(probes, probe, placed)
                bears = y < near
                for top in tops:
                    off = _outside(top, 0, x), _outside(top, 1, y), _outside(top, 2, z)
                    bears |= dot(off, off) < near * near
                for way in range(len(extent) if bears else 0):
                    extent[way] = max(extent[way], x * directions[0, way] + z * directions[1, way])
