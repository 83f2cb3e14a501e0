"""How the skin meets the floor and the props, frame by frame. World metres."""

from math import inf, sqrt
from typing import NamedTuple

from posewright.core.arrays import Floats, Floats1, Floats2, Floats4
from posewright.core.jit import kernel, subroutine
from posewright.gates.geometry.skin_kernels import Patches, bounds_of, skinned
from posewright.gates.geometry.surfaces import Surfaces
from posewright.gates.geometry.terrain_kernels import FACING_UP, gaps_at, top_within


class Support(NamedTuple):
    """Regions are a `Skin`'s. A surface that faces up is the floor, the top of a box, or gentle terrain."""

    depths: Floats2  # (frames, regions), below the floor or inside terrain; 0 above them
    drags: Floats2  # (frames, regions), along a surface that faces up, since the frame before
    gaps: Floats2  # (frames, regions), above a surface that faces up; infinite if it is not near one
    holds: Floats1  # (frames,), from a rod, or a face of a box that does not face up; likewise
    extents: Floats2  # (frames, directions): how far the skin near a surface that faces up reaches; else -infinity


@subroutine
def _gaps(
    x: float, y: float, z: float, near: float, surfaces: Surfaces, boxes: Floats, count: int
) -> tuple[float, float, float]:
    """How far a point is above a surface that faces up, how far from any other, and how deep in floor or terrain.

    boxes: the `count` to try. Terrain that is not `near` may be missed.
    """
    up, other = gaps_at(surfaces.terrain, x, y, z, near)
    up = min(up, y - surfaces.floor)
    depth = -up
    for index in range(count):
        box, gap, rise = int(boxes[index]), -inf, 0.0
        for axis in range(3):
            turn = surfaces.turns[box, axis]
            along = turn[0] * x + turn[1] * y + turn[2] * z - surfaces.centres[box, axis]
            if abs(along) - surfaces.halves[box, axis] > gap:
                gap, rise = abs(along) - surfaces.halves[box, axis], turn[1] if along > 0 else -turn[1]
        if rise > FACING_UP:
            up = min(up, gap)
        else:
            other = min(other, gap)
    rods = surfaces.rods
    for rod in range(len(rods)):
        ax, ay, az = rods[rod, 3] - rods[rod, 0], rods[rod, 4] - rods[rod, 1], rods[rod, 5] - rods[rod, 2]
        px, py, pz = x - rods[rod, 0], y - rods[rod, 1], z - rods[rod, 2]
        share = max(0.0, min(1.0, (px * ax + py * ay + pz * az) / (ax * ax + ay * ay + az * az + 1e-18)))
        px, py, pz = px - share * ax, py - share * ay, pz - share * az
        other = min(other, sqrt(px * px + py * py + pz * pz) - rods[rod, 6])
    return up, other, depth


@subroutine
def _boxes_near(bounds: Floats, near: float, surfaces: Surfaces, boxes: Floats) -> int:
    """Fill `boxes` with those that come within `near` of some bounds (2, 3), and return how many do."""
    count = 0
    for box in range(len(surfaces.centres)):
        apart = False
        for axis in range(3):
            middle, reach = -surfaces.centres[box, axis], surfaces.halves[box, axis] + near
            for world in range(3):
                middle += surfaces.turns[box, axis, world] * (bounds[0, world] + bounds[1, world]) / 2
                reach += abs(surfaces.turns[box, axis, world]) * (bounds[1, world] - bounds[0, world]) / 2
            apart = apart or abs(middle) > reach
        if not apart:
            boxes[count] = box
            count += 1
    return count


@subroutine
def _rod_near(bounds: Floats, near: float, rods: Floats) -> bool:
    for rod in range(len(rods)):
        apart, reach = False, rods[rod, 6] + near
        for axis in range(3):
            low, high = min(rods[rod, axis], rods[rod, axis + 3]), max(rods[rod, axis], rods[rod, axis + 3])
            apart = apart or low - reach > bounds[1, axis] or high + reach < bounds[0, axis]
        if not apart:
            return True
    return False


@kernel
def trace_support(
    patches: Patches,
    matrices: Floats4,
    surfaces: Surfaces,
    reach: tuple[float, float],
    ways: Floats2,
    found: Support,
    space: tuple[Floats2, Floats2, Floats1],
) -> None:
    """Fill `found`, whose arrays start as for a body that is far from everything.

    A region's drag is how far all its touching vertices went in one direction, so rolling and pivoting count as none.
    reach: the gaps within which skin touches, and is near. ways: (directions, 2), unit, in x and z.
    space: (regions, directions), (2, 3) and (boxes,), to work in. The first starts infinite.
    """
    (touching, near), (advances, bounds, boxes) = reach, space
    (depths, drags, gaps, holds, extents), regions, starts = found, patches.regions, patches.starts
    floor, rods, terrain = surfaces.floor, surfaces.rods, surfaces.terrain
    for frame in range(len(matrices)):
        for patch in range(len(regions)):
            bounds_of(patches, matrices, frame, patch, bounds)
            count, region = _boxes_near(bounds, near, surfaces, boxes), regions[patch]
            by_props = count > 0 or _rod_near(bounds, near, rods)
            by_props = by_props or bounds[0, 1] < top_within(terrain, bounds, near) + near
            if not by_props and bounds[0, 1] - floor >= near:
                continue
            for vertex in range(starts[patch], starts[patch + 1]):
                x, y, z = skinned(patches, matrices, frame, vertex)
                gap, other, depth = y - floor, inf, floor - y
                if by_props:
                    gap, other, depth = _gaps(x, y, z, near, surfaces, boxes, count)
                if other < near:
                    holds[frame] = min(holds[frame], other)
                if gap >= near:
                    continue
                gaps[frame, region] = min(gaps[frame, region], gap)
                depths[frame, region] = max(depths[frame, region], depth)
                for way in range(len(ways)):
                    extents[frame, way] = max(extents[frame, way], x * ways[way, 0] + z * ways[way, 1])
                if frame and gap < touching:
                    x0, y0, z0 = skinned(patches, matrices, frame - 1, vertex)
                    if _gaps(x0, y0, z0, near, surfaces, boxes, count)[0] < touching:
                        for way in range(len(ways)):
                            advance = (x - x0) * ways[way, 0] + (z - z0) * ways[way, 1]
                            advances[region, way] = min(advances[region, way], advance)
        for region in range(len(advances)):
            for way in range(len(ways)):
                if advances[region, way] < inf:
                    drags[frame, region] = max(drags[frame, region], advances[region, way])
                    advances[region, way] = inf
