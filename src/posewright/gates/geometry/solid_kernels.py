"""Winding numbers and distances, through a tree of boxes. World metres.

A winding number is the solid angle that a surface covers, over 4π: 1 inside a closed one, 0 outside, and between the
two near an opening. A far box counts as one small facet.
"""

from math import atan2, inf, pi, sqrt

from posewright.core.arrays import Bools2, Floats, Floats2, Ints, Ints1, Ints2
from posewright.core.jit import kernel, rare_kernel, subroutine

AFTER, FIRST, STOP = range(3)  # A node's links: the node after all that it holds, and its faces
LOW, HIGH, FACET, WIDTH = 0, 3, 6, 9  # A node's box: two corners, and the sum of its faces' area vectors
# The square of the diagonals from which a box is far. Most points are plainly outside, and the rough sum shows it.
_ROUGH, _FINE, _ROUGH_ERROR = 0.8**2, 1.7**2, 0.25


@kernel
def refit(points: Floats2, faces: Ints2, links: Ints2, corners: Floats2, boxes: Floats2) -> None:
    """Fill corners (faces, 9) and boxes (nodes, WIDTH). A node's first child follows it."""
    for node in range(len(links) - 1, -1, -1):
        for axis in range(3):
            low, high, facet = inf, -inf, 0.0
            if links[node, AFTER] == node + 1:
                u, v = (axis + 1) % 3, (axis + 2) % 3
                for face in range(links[node, FIRST], links[node, STOP]):
                    for corner in range(3):
                        corners[face, 3 * corner + axis] = value = points[faces[face, corner], axis]
                        low, high = min(low, value), max(high, value)
                    a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
                    facet += (points[b, u] - points[a, u]) * (points[c, v] - points[a, v]) / 2
                    facet -= (points[b, v] - points[a, v]) * (points[c, u] - points[a, u]) / 2
            else:
                one, other = node + 1, links[node + 1, AFTER]
                low = min(boxes[one, LOW + axis], boxes[other, LOW + axis])
                high = max(boxes[one, HIGH + axis], boxes[other, HIGH + axis])
                facet = boxes[one, FACET + axis] + boxes[other, FACET + axis]
            boxes[node, LOW + axis], boxes[node, HIGH + axis], boxes[node, FACET + axis] = low, high, facet


@subroutine
def _outside(boxes: Floats, node: int, x: float, y: float, z: float) -> float:
    """The square of a point's distance from a box."""
    dx: float = max(0.0, max(boxes[node, LOW] - x, x - boxes[node, HIGH]))
    dy: float = max(0.0, max(boxes[node, LOW + 1] - y, y - boxes[node, HIGH + 1]))
    dz: float = max(0.0, max(boxes[node, LOW + 2] - z, z - boxes[node, HIGH + 2]))
    return dx * dx + dy * dy + dz * dz


@subroutine
def _winding(links: Ints, corners: Floats, boxes: Floats, root: int, x: float, y: float, z: float, far: float) -> float:
    angle, node = 0.0, root
    while node < links[root, AFTER]:
        apart = diagonal = facing = 0.0
        for axis in range(3):
            low, high = boxes[node, LOW + axis], boxes[node, HIGH + axis]
            offset = (low + high) / 2 - (x if axis == 0 else y if axis == 1 else z)
            apart, diagonal = apart + offset * offset, diagonal + (high - low) * (high - low)
            facing += offset * boxes[node, FACET + axis]
        if apart > far * diagonal:
            angle += facing / (apart * sqrt(apart))
            node = links[node, AFTER]
            continue
        if links[node, AFTER] == node + 1:
            for face in range(links[node, FIRST], links[node, STOP]):
                ax, ay, az = corners[face, 0] - x, corners[face, 1] - y, corners[face, 2] - z
                bx, by, bz = corners[face, 3] - x, corners[face, 4] - y, corners[face, 5] - z
                cx, cy, cz = corners[face, 6] - x, corners[face, 7] - y, corners[face, 8] - z
                a, b = sqrt(ax * ax + ay * ay + az * az), sqrt(bx * bx + by * by + bz * bz)
                c = sqrt(cx * cx + cy * cy + cz * cz)
                above = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)
                below = a * b * c + (ax * bx + ay * by + az * bz) * c + (bx * cx + by * cy + bz * cz) * a
                angle += 2 * atan2(above, below + (cx * ax + cy * ay + cz * az) * b)
        node += 1
    return angle / (4 * pi)


@subroutine
def _from_face(corners: Floats, face: int, x: float, y: float, z: float) -> float:
    """The square of a point's distance from a triangle."""
    ux, uy = corners[face, 3] - corners[face, 0], corners[face, 4] - corners[face, 1]
    uz, vx = corners[face, 5] - corners[face, 2], corners[face, 6] - corners[face, 0]
    vy, vz = corners[face, 7] - corners[face, 1], corners[face, 8] - corners[face, 2]
    nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    nearest, over, height = inf, True, 0.0
    for edge in range(3):
        start, end = 3 * edge, 3 * ((edge + 1) % 3)
        px, py, pz = x - corners[face, start], y - corners[face, start + 1], z - corners[face, start + 2]
        ex, ey = corners[face, end] - corners[face, start], corners[face, end + 1] - corners[face, start + 1]
        ez = corners[face, end + 2] - corners[face, start + 2]
        over = over and nx * (ey * pz - ez * py) + ny * (ez * px - ex * pz) + nz * (ex * py - ey * px) > 0
        height = nx * px + ny * py + nz * pz
        along = max(0.0, min(1.0, (px * ex + py * ey + pz * ez) / (ex * ex + ey * ey + ez * ez + 1e-30)))
        px, py, pz = px - along * ex, py - along * ey, pz - along * ez
        nearest = min(nearest, px * px + py * py + pz * pz)
    return height * height / (nx * nx + ny * ny + nz * nz) if over else nearest


@subroutine
def _distance(links: Ints, corners: Floats, boxes: Floats, root: int, x: float, y: float, z: float) -> float:
    node = root
    while links[node, AFTER] > node + 1:  # A near leaf first, so that most boxes need not be opened.
        one, other = node + 1, links[node + 1, AFTER]
        node = one if _outside(boxes, one, x, y, z) < _outside(boxes, other, x, y, z) else other
    nearest, node = _from_face(corners, links[node, FIRST], x, y, z), root
    while node < links[root, AFTER]:
        if _outside(boxes, node, x, y, z) >= nearest:
            node = links[node, AFTER]
            continue
        if links[node, AFTER] == node + 1:
            for face in range(links[node, FIRST], links[node, STOP]):
                nearest = min(nearest, _from_face(corners, face, x, y, z))
        node += 1
    return sqrt(nearest)


@kernel
def find_inside(
    links: Ints2,
    corners: Floats2,
    boxes: Floats2,
    roots: Ints1,
    samples: Floats2,
    starts: Ints1,
    wanted: Bools2,
    least: float,
    found: Floats2,
) -> int:
    """Fill rows of found (n, 4): a sample, a solid that winds round it over `least` times, that number, and its depth.

    samples: (samples, 3), solid after solid from `starts`. wanted: (solids, solids), whose samples to try in which.
    Returns the number of rows that there should be room for.
    """
    count = 0
    for own in range(len(roots)):
        for solid in range(len(roots)):
            root, near = roots[solid], wanted[own, solid]
            for axis in range(3):
                near = near and boxes[roots[own], LOW + axis] <= boxes[root, HIGH + axis]
                near = near and boxes[roots[own], HIGH + axis] >= boxes[root, LOW + axis]
            for sample in range(starts[own], starts[own + 1] if near else 0):
                x, y, z = samples[sample, 0], samples[sample, 1], samples[sample, 2]
                if _outside(boxes, root, x, y, z) > 0:
                    continue
                winding = abs(_winding(links, corners, boxes, root, x, y, z, _ROUGH))
                if least - _ROUGH_ERROR < winding < least + 2 * _ROUGH_ERROR:
                    winding = abs(_winding(links, corners, boxes, root, x, y, z, _FINE))
                if winding > least:
                    if count < len(found):
                        found[count, 0], found[count, 1], found[count, 2] = sample, solid, winding
                        found[count, 3] = _distance(links, corners, boxes, root, x, y, z)
                    count += 1
    return count


@rare_kernel
def find_depths(links: Ints2, corners: Floats2, boxes: Floats2, roots: Ints1, points: Floats2, depths: Floats2) -> None:
    """Fill depths (points, solids), which starts at 0, with how far each of points (n, 3) is inside each solid."""
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        for solid in range(len(roots)):
            root = roots[solid]
            if (
                _outside(boxes, root, x, y, z) == 0
                and abs(_winding(links, corners, boxes, root, x, y, z, _FINE)) > 0.65
            ):
                depths[point, solid] = _distance(links, corners, boxes, root, x, y, z)
