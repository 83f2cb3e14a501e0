"""Linear blend skinning of only those patches that come near an obstacle. World metres."""

from math import inf, sqrt
from typing import NamedTuple, cast

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.jit import lean_kernel, subroutine

# Not Python integers, for Numba would compile a subroutine again for each literal value.
_X, _Y, _Z = cast(list[int], np.arange(3))


class Patches(NamedTuple):
    positions: Floats  # (vertices, 3) at rest, patch after patch
    bones: Ints  # (vertices, 4)
    weights: Floats  # (vertices, 4)
    starts: Ints  # (patches + 1,), each patch's first vertex
    spheres: Floats  # (patches, 4), the centre and radius of a ball round the patch at rest
    moved_by: Bools  # (patches, bones)
    regions: Ints  # (patches,)


@subroutine
def _carried(matrices: Floats, frame: int, bone: int, axis: int, points: Floats, row: int) -> float:
    """One coordinate of a rest point, moved by one bone."""
    total: float = matrices[frame, bone, axis, 3]
    for column in range(3):
        total += matrices[frame, bone, axis, column] * points[row, column]
    return total


@subroutine
def _skinned(patches: Patches, matrices: Floats, frame: int, vertex: int, axis: int) -> float:
    total = 0.0
    for slot in range(patches.bones.shape[1]):
        weight = patches.weights[vertex, slot]
        if weight > 0:
            total += weight * _carried(matrices, frame, patches.bones[vertex, slot], axis, patches.positions, vertex)
    return total


@subroutine
def _extent(patches: Patches, matrices: Floats, frame: int, patch: int, axis: int) -> tuple[float, float]:
    """Bounds on a patch along one axis. A skinned point lies between the places that its bones give it."""
    low, high = inf, -inf
    for bone in range(patches.moved_by.shape[1]):
        if patches.moved_by[patch, bone]:
            centre = _carried(matrices, frame, bone, axis, patches.spheres, patch)
            low, high = min(low, centre), max(high, centre)
    return low - patches.spheres[patch, 3], high + patches.spheres[patch, 3]


@lean_kernel
def trace_floor(
    patches: Patches,
    matrices: Floats,
    touching: float,
    directions: Floats,
    advances: Floats,
    depths: Floats,
    drags: Floats,
) -> None:
    """Fill `depths` and `drags` (frames, regions), which start at 0. `advances` (regions, directions) is scratch.

    A region's drag is how far all its touching vertices went in one direction, so rolling and pivoting count as none.
    directions: (directions, 2), unit, in x and z.
    """
    for frame in range(len(matrices)):
        for region in range(len(advances)):
            for way in range(len(directions)):
                advances[region, way] = inf
        for patch in range(len(patches.regions)):
            if _extent(patches, matrices, frame, patch, _Y)[0] >= touching:
                continue
            region = patches.regions[patch]
            for vertex in range(patches.starts[patch], patches.starts[patch + 1]):
                height = _skinned(patches, matrices, frame, vertex, _Y)
                depths[frame, region] = max(depths[frame, region], -height)
                if frame and height < touching and _skinned(patches, matrices, frame - 1, vertex, _Y) < touching:
                    x = _skinned(patches, matrices, frame, vertex, _X) - _skinned(
                        patches, matrices, frame - 1, vertex, _X
                    )
                    z = _skinned(patches, matrices, frame, vertex, _Z) - _skinned(
                        patches, matrices, frame - 1, vertex, _Z
                    )
                    for way in range(len(directions)):
                        advances[region, way] = min(
                            advances[region, way], x * directions[way, 0] + z * directions[way, 1]
                        )
        for region in range(len(advances)):
            for way in range(len(directions)):
                if advances[region, way] < inf:
                    drags[frame, region] = max(drags[frame, region], advances[region, way])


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
        along = (px * ax + py * ay + pz * az) / length
        across = sqrt(max(0.0, px * px + py * py + pz * pz - along * along))
        deepest = max(deepest, min(rods[at, 6] - across, min(along, length - along)))
    return deepest


@lean_kernel
def trace_prop(
    patches: Patches, matrices: Floats, bounds: Floats, blocks: Floats, rods: Floats, depths: Floats
) -> None:
    """Fill `depths` (frames, regions), which starts at 0.

    bounds: (2, 3), the prop's least and greatest corner.
    blocks: (n, 6), two corners. rods: (n, 7), two ends and a radius.
    """
    for frame in range(len(matrices)):
        for patch in range(len(patches.regions)):
            apart = False
            for axis in range(3):
                low, high = _extent(patches, matrices, frame, patch, axis)
                apart = apart or low > bounds[1, axis] or high < bounds[0, axis]
            if apart:
                continue
            region = patches.regions[patch]
            for vertex in range(patches.starts[patch], patches.starts[patch + 1]):
                x = _skinned(patches, matrices, frame, vertex, _X)
                y = _skinned(patches, matrices, frame, vertex, _Y)
                z = _skinned(patches, matrices, frame, vertex, _Z)
                depths[frame, region] = max(depths[frame, region], _depth(x, y, z, blocks, rods))
