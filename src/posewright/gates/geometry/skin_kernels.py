"""Linear blend skinning of only those patches that come near an obstacle. World metres."""

from math import inf, sqrt
from typing import NamedTuple

from posewright.core.arrays import Bools2, Floats, Floats2, Floats4, Ints1, Ints2
from posewright.core.jit import ZERO, rare_kernel, subroutine

_X, _Y, _Z = ZERO, ZERO + 1, ZERO + 2


class Patches(NamedTuple):
    positions: Floats2  # (vertices, 3) at rest, patch after patch
    bones: Ints2  # (vertices, 4)
    weights: Floats2  # (vertices, 4)
    starts: Ints1  # (patches + 1,), each patch's first vertex
    spheres: Floats2  # (patches, 4), the centre and radius of a ball round the patch at rest
    moved_by: Bools2  # (patches, bones)
    regions: Ints1  # (patches,)


@subroutine
def _carried(matrices: Floats, frame: int, bone: int, axis: int, points: Floats, row: int) -> float:
    """One coordinate of a rest point, moved by one bone."""
    total: float = matrices[frame, bone, axis, 3]
    for column in range(3):
        total += matrices[frame, bone, axis, column] * points[row, column]
    return total


@subroutine
def skinned(patches: Patches, matrices: Floats, frame: int, vertex: int) -> tuple[float, float, float]:
    x = y = z = 0.0
    for slot in range(patches.bones.shape[1]):
        weight, bone = patches.weights[vertex, slot], patches.bones[vertex, slot]
        if weight > 0:
            x += weight * _carried(matrices, frame, bone, _X, patches.positions, vertex)
            y += weight * _carried(matrices, frame, bone, _Y, patches.positions, vertex)
            z += weight * _carried(matrices, frame, bone, _Z, patches.positions, vertex)
    return x, y, z


@subroutine
def bounds_of(patches: Patches, matrices: Floats, frame: int, patch: int, bounds: Floats) -> None:
    """Fill bounds (2, 3) on a patch. A skinned point lies between the places that its bones give it."""
    for axis in range(3):
        bounds[0, axis], bounds[1, axis] = inf, -inf
    for bone in range(patches.moved_by.shape[1]):
        for axis in range(3 if patches.moved_by[patch, bone] else 0):
            centre = _carried(matrices, frame, bone, axis, patches.spheres, patch)
            bounds[0, axis] = min(bounds[0, axis], centre - patches.spheres[patch, 3])
            bounds[1, axis] = max(bounds[1, axis], centre + patches.spheres[patch, 3])


@subroutine
def _depth(x: float, y: float, z: float, blocks: Floats, rods: Floats) -> float:
    """How far a point is inside the block or rod that it is deepest in; 0 outside them all."""
    deepest = 0.0
    for at in range(len(blocks)):
        from_low = min(x - blocks[at, 0], min(y - blocks[at, 1], z - blocks[at, 2]))
        from_high = min(blocks[at, 3] - x, min(blocks[at, 4] - y, blocks[at, 5] - z))
        deepest = max(deepest, min(from_low, from_high))
    for at in range(len(rods)):
        ax, ay, az = rods[at, 3] - rods[at, 0], rods[at, 4] - rods[at, 1], rods[at, 5] - rods[at, 2]
        px, py, pz = x - rods[at, 0], y - rods[at, 1], z - rods[at, 2]
        length = sqrt(ax * ax + ay * ay + az * az)
        along = (px * ax + py * ay + pz * az) / max(length, 1e-12)
        across = sqrt(max(0.0, px * px + py * py + pz * pz - along * along))
        deepest = max(
            deepest, min(rods[at, 6] - across, min(along, length - along) if length else across + rods[at, 6])
        )
    return deepest


@subroutine
def _deepest(patches: Patches, matrices: Floats, frame: int, patch: int, blocks: Floats, rods: Floats) -> float:
    deepest = 0.0
    for vertex in range(patches.starts[patch], patches.starts[patch + 1]):
        x, y, z = skinned(patches, matrices, frame, vertex)
        deepest = max(deepest, _depth(x, y, z, blocks, rods))
    return deepest


@rare_kernel
def trace_prop(
    patches: Patches, matrices: Floats4, bounds: Floats2, blocks: Floats2, rods: Floats2, depths: Floats2, own: Floats2
) -> None:
    """Fill `depths` (frames, regions), which starts at 0.

    bounds: (2, 3), the prop's least and greatest corner.
    blocks: (n, 6), two corners. rods: (n, 7), two ends and a radius. own: (2, 3), to work in.
    """
    for frame in range(len(matrices)):
        for patch in range(len(patches.regions)):
            bounds_of(patches, matrices, frame, patch, own)
            apart = False
            for axis in range(3):
                apart = apart or own[0, axis] > bounds[1, axis] or own[1, axis] < bounds[0, axis]
            if not apart:
                region, depth = patches.regions[patch], _deepest(patches, matrices, frame, patch, blocks, rods)
                depths[frame, region] = max(depths[frame, region], depth)
