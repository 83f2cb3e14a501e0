"""Triangles to cells. Points are in cell units, so that cell (i, j, k) has its centre at (i, j, k)."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Bytes1, Floats2, Ints1, Ints2
from posewright.core.jit import kernel


@kernel
def count_crossings(
    points: Floats2, faces: Ints2, axis: int, strides: Ints1, crossings: Annotated[NDArray[np.int16], 1]
) -> None:
    """Cast a ray along `axis` through every cell's centre. The cell after a face gains 1 going in, and -1 going out.

    crossings: the flat grid, whose steps along each axis are `strides`.
    """
    u, v = (axis + 1) % 3, (axis + 2) % 3
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        au, av = points[a, u], points[a, v]
        bu, bv, cu, cv = points[b, u] - au, points[b, v] - av, points[c, u] - au, points[c, v] - av
        area = bu * cv - bv * cu
        if abs(area) < 1e-12:
            continue
        for i in range(math.ceil(au + min(0.0, bu, cu)), math.floor(au + max(0.0, bu, cu)) + 1):
            for j in range(math.ceil(av + min(0.0, bv, cv)), math.floor(av + max(0.0, bv, cv)) + 1):
                s = ((i - au) * cv - (j - av) * cu) / area
                t = (bu * (j - av) - bv * (i - au)) / area
                if s >= 0 and t >= 0 and s + t <= 1:
                    along = (1 - s - t) * points[a, axis] + s * points[b, axis] + t * points[c, axis]
                    cell = i * strides[u] + j * strides[v] + math.ceil(along) * strides[axis]
                    crossings[cell] += -1 if area > 0 else 1


@kernel
def mark_faces(points: Floats2, faces: Ints2, marks: Bytes1, strides: Ints1, grid: Bytes1) -> None:
    """Set each face's bits, `marks` (faces,), in the cells of the flat `grid` that it passes through."""
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        side = base = 0.0
        for k in range(3):
            side = max(side, abs(points[b, k] - points[a, k]), abs(points[c, k] - points[a, k]))
            base = max(base, abs(points[c, k] - points[b, k]))
        rows = int(2 * side) + 1
        for row in range(rows + 1):
            down = row / rows
            steps = int(2 * base * down) + 1
            for step in range(steps + 1):
                t = down * step / steps
                cell = 0
                for k in range(3):
                    place = (1 - down) * points[a, k] + (down - t) * points[b, k] + t * points[c, k]
                    cell += int(place + 0.5) * strides[k]
                grid[cell] |= marks[face]
