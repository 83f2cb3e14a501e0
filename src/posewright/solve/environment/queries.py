"""Compiled height, normal and distance queries over the ground. World metres."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core.arrays import Floats, Floats1, Floats2, Floats3
from posewright.core.jit import inlined, kernel, rare_kernel, subroutine
from posewright.core.triangle_grid import TriangleGrid
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import UPWARD, Vector, cross, dot, plus, store, times, vector

_SEAM = 1e-9  # Square metres: neighbouring triangles overlap by this much, so that no ray slips between them.

# Its three axes in the world; where its faces are along them; and the height of its highest corner
BOX = np.dtype([("axes", "f8", 9), ("low", "f8", 3), ("high", "f8", 3), ("top", "f8")])


class Ground(NamedTuple):
    floor: float  # The height of an endless level plane
    grid: TriangleGrid  # All that stands on it
    boxes: Annotated[Records, BOX, 1]  # The boxes among that, as solids: a point is found in one however deep it is
    has_mesh: bool  # Whether there is more than boxes


@inlined
def _cells(at: float, reach: float, cell: float, count: int) -> tuple[int, int]:
    """The first cell along one axis that is within reach of a place, and the one after the last."""
    return max(math.floor((at - reach) / cell), 0), min(math.floor((at + reach) / cell) + 1, count)


@subroutine
def _surface(grid: TriangleGrid, x: float, z: float, ceiling: float) -> tuple[float, int]:
    row, column = math.floor((x - grid.x) / grid.cell), math.floor((z - grid.z) / grid.cell)
    height, found, top, above, roof = -math.inf, -1, math.inf, -1, math.inf
    if 0 <= row < grid.tops.shape[0] and 0 <= column < grid.tops.shape[1]:
        cell = row * grid.tops.shape[1] + column
        for member in range(grid.starts[cell], grid.starts[cell + 1]):
            face = grid.members[member]
            normal, corners = vector(grid.normals[face]), grid.corners[face]
            covers, side = abs(normal[1]) > 1e-6, math.copysign(1.0, normal[1])
            for k in range(3):
                a, b = corners[k], corners[(k + 1) % 3]
                covers = covers and side * ((b[2] - a[2]) * (x - a[0]) - (b[0] - a[0]) * (z - a[2])) >= -_SEAM
            if covers:
                y = corners[0, 1] - (normal[0] * (x - corners[0, 0]) + normal[2] * (z - corners[0, 2])) / normal[1]
                if side > 0 and height < y <= ceiling:
                    height, found = y, face
                elif side > 0 and ceiling < y < top:
                    top, above = y, face
                elif side < 0 and ceiling < y:
                    roof = min(roof, y)
    return (top, above) if top < roof - 1e-6 else (height, found)


@inlined
def height_at(ground: Ground, x: float, z: float, ceiling: float) -> tuple[float, int]:
    """The first surface under `ceiling`, or the top of the solid that is there: its height, and its triangle or -1."""
    if len(ground.grid.normals):
        height, face = _surface(ground.grid, x, z, ceiling)
        if height >= ground.floor - 1e-6:
            return height, face
    return ground.floor, -1


@subroutine
def top_near(ground: Ground, at: Vector, reach: float) -> float:
    """A height that the ground does not pass, within `reach` to each side of a point."""
    grid, top = ground.grid, ground.floor
    first_row, end_row = _cells(at[0] - grid.x, reach, grid.cell, grid.tops.shape[0])
    first_column, end_column = _cells(at[2] - grid.z, reach, grid.cell, grid.tops.shape[1])
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            top = max(top, grid.tops[row, column])
    return top


@subroutine
def _from_triangle(corners: Floats, normal: Vector, at: Vector) -> Vector:
    """From the nearest point of a triangle (3, 3) to a point."""
    away, least = times(normal, dot(plus(at, vector(corners[0]), -1.0), normal)), math.inf
    for k in range(3):
        start = vector(corners[k])
        edge, off = plus(vector(corners[(k + 1) % 3]), start, -1.0), plus(at, start, -1.0)
        if dot(cross(edge, off), normal) < 0:
            off = plus(off, edge, -min(max(dot(off, edge) / dot(edge, edge), 0.0), 1.0))
            if dot(off, off) < least:
                away, least = off, dot(off, off)
    return away


@subroutine
def distance_at(ground: Ground, at: Vector, reach: float) -> tuple[float, Vector]:
    """The distance to the nearest triangle, negative behind it, and the way out. It is `reach` if none is nearer."""
    grid, least, squarest, away = ground.grid, reach, 0.0, UPWARD
    first_row, end_row = _cells(at[0] - grid.x, reach, grid.cell, grid.tops.shape[0])
    first_column, end_column = _cells(at[2] - grid.z, reach, grid.cell, grid.tops.shape[1])
    for row in range(first_row, end_row):
        for cell in range(row * grid.tops.shape[1] + first_column, row * grid.tops.shape[1] + end_column):
            for member in range(grid.starts[cell], grid.starts[cell + 1]):
                face = grid.members[member]
                normal = vector(grid.normals[face])
                over = dot(plus(at, vector(grid.corners[face, 0]), -1.0), normal)
                if abs(over) > least + 1e-9:
                    continue
                off = _from_triangle(grid.corners[face], normal, at)
                distance = math.sqrt(dot(off, off))
                # At an edge, the face that the point is most squarely before or behind tells its side.
                if distance < least - 1e-9 or (distance < least + 1e-9 and abs(over) > abs(squarest)):
                    least, squarest = distance, over
                    away = times(off, math.copysign(1 / distance, over)) if distance > 1e-7 else normal
    return (-least if squarest < 0 else least), away


@inlined
def box_distance(box: Records, at: Vector) -> tuple[float, Vector]:
    """A point's greatest height over any face of a box, which is negative inside it, and that face's normal."""
    distance, normal = -math.inf, UPWARD
    for k in range(3):
        axis = box.axes[3 * k], box.axes[3 * k + 1], box.axes[3 * k + 2]
        under, over = box.low[k] - dot(axis, at), dot(axis, at) - box.high[k]
        if max(under, over) > distance:
            distance, normal = max(under, over), times(axis, 1.0 if over >= under else -1.0)
    return distance, normal


@kernel
def fill_heights(ground: Ground, points: Floats2, heights: Floats1, normals: Floats2) -> None:
    """Fill `heights` (points,) and `normals` (points, 3) with the ground's under points. The floor's normal is zero."""
    for index in range(len(points)):
        heights[index], face = height_at(ground, points[index, 0], points[index, 2], points[index, 1])
        store(normals[index], vector(ground.grid.normals[face]) if face >= 0 else (0.0, 0.0, 0.0))


@rare_kernel
def fill_distances(ground: Ground, points: Floats2, reach: float, distances: Floats1) -> None:
    for index in range(len(points)):
        distances[index] = min(distance_at(ground, vector(points[index]), reach)[0], points[index, 1] - ground.floor)


@rare_kernel
def fill_resting_heights(ground: Ground, shapes: Floats3, places: Floats2, headroom: float, heights: Floats1) -> None:
    """Fill `heights` (frames,). shapes: (frames, 3, points), each measured from its place (frames, 3)."""
    for frame in range(len(shapes)):
        shape, (x, y, z), most = shapes[frame], vector(places[frame]), -math.inf
        for k in range(shape.shape[1]):
            most = max(most, height_at(ground, x + shape[0, k], z + shape[2, k], y + headroom)[0] - shape[1, k])
        heights[frame] = most
