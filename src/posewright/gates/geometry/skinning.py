"""Linear blend skinning, and points within faces. World metres."""

import numpy as np

from posewright.core.arrays import Floats, Floats2, Floats3, Ints, Ints2
from posewright.core.jit import int64, kernel, subroutine


def posed_points(rest: Floats, bones: Ints, weights: Floats, matrices: Floats) -> Floats:
    """As `skin_points`, into a new array."""
    posed = np.empty_like(rest)
    skin_points(rest, bones, weights, np.ascontiguousarray(matrices), posed)
    return posed


_X, _Y, _Z = map(int64, range(3))


@subroutine
def _carried(matrices: Floats3, bone: np.uint64, axis: int, x: float, y: float, z: float) -> float:
    row = matrices[bone, axis]
    return float(row[0] * x + row[1] * y + row[2] * z + row[3])


@kernel
def skin_points(rest: Floats2, bones: Ints2, weights: Floats2, matrices: Floats3, posed: Floats2) -> None:
    """Fill posed (nodes, 3) from rest (nodes, 3). bones, weights: (nodes, 4). matrices: (bones, 3, 4)."""
    for node in range(len(rest)):
        x, y, z = rest[node, 0], rest[node, 1], rest[node, 2]
        to_x = to_y = to_z = 0.0
        for slot in range(4):
            weight, bone = weights[node, slot], np.uint64(bones[node, slot])
            if weight > 0:
                to_x += weight * _carried(matrices, bone, _X, x, y, z)
                to_y += weight * _carried(matrices, bone, _Y, x, y, z)
                to_z += weight * _carried(matrices, bone, _Z, x, y, z)
        posed[node, 0], posed[node, 1], posed[node, 2] = to_x, to_y, to_z


@kernel
def interpolate(nodes: Floats2, corners: Ints2, shares: Floats2, samples: Floats2) -> None:
    """Fill samples (n, 3) from the nodes at their corners (n, 3), and those corners' shares (n, 3)."""
    for sample in range(len(corners)):
        for axis in range(3):
            total = 0.0
            for corner in range(3):
                total += shares[sample, corner] * nodes[corners[sample, corner], axis]
            samples[sample, axis] = total
