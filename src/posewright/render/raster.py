"""Triangles to samples: skinning, projection and depth tests."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Bytes2, Floats, Floats2, Floats3, Ints, Ints2, Singles2
from posewright.core.jit import inlined, kernel, subroutine
from posewright.render.spans import LANES, fill_span

Singles = NDArray[np.float32]
FaceIds = NDArray[np.int32]

SAMPLES = 3  # Along each side of a pixel
NEAR = 0.05  # metres from the camera; a triangle that comes nearer is not drawn

unsigned = np.uint64  # As an index it spares the test for counting from the end.

# The columns of a material's row.
TEXTURE_START, TEXTURE_WIDTH, TEXTURE_HEIGHT, CUT_OUT, SEE_THROUGH = range(5)


@kernel
def skin(rest: Floats2, bones: Ints2, weights: Floats2, matrices: Floats3, posed: Floats2) -> None:
    """rest, posed: (vertices, 6), world position and normal. matrices: (bones, 3, 4)."""
    for vertex in range(len(rest)):
        for axis in range(3):
            place = normal = 0.0
            for slot in range(4):
                weight, bone = weights[vertex, slot], bones[vertex, slot]
                if weight > 0:
                    x, y, z = matrices[bone, axis, 0], matrices[bone, axis, 1], matrices[bone, axis, 2]
                    turned = x * rest[vertex, 0] + y * rest[vertex, 1] + z * rest[vertex, 2]
                    place += weight * (turned + matrices[bone, axis, 3])
                    normal += weight * (x * rest[vertex, 3] + y * rest[vertex, 4] + z * rest[vertex, 5])
            posed[vertex, axis], posed[vertex, axis + 3] = place, normal


@kernel
def project(posed: Floats2, view: Floats2, screen: Floats2) -> tuple[float, float, float, float]:
    """Fill screen (vertices, 3) with x, y and 1 / depth under view (3, 4). Returns left, top, right and bottom."""
    left = top = 1e30
    right = bottom = -1e30
    for vertex in range(len(posed)):
        x, y, z = posed[vertex, 0], posed[vertex, 1], posed[vertex, 2]
        depth = view[2, 0] * x + view[2, 1] * y + view[2, 2] * z + view[2, 3]
        screen[vertex, 2] = -1.0
        if depth > NEAR:
            column = (view[0, 0] * x + view[0, 1] * y + view[0, 2] * z + view[0, 3]) / depth
            row = (view[1, 0] * x + view[1, 1] * y + view[1, 2] * z + view[1, 3]) / depth
            screen[vertex, 0], screen[vertex, 1], screen[vertex, 2] = column, row, 1 / depth
            left, right, top, bottom = min(left, column), max(right, column), min(top, row), max(bottom, row)
    return left, top, right, bottom


@inlined
def shares(screen: Floats, a: int, b: int, c: int, x: float, y: float) -> tuple[float, float, float]:
    """How much of each corner the surface seen at (x, y) takes, corrected for perspective."""
    ax, ay = screen[a, 0] - x, screen[a, 1] - y
    bx, by = screen[b, 0] - x, screen[b, 1] - y
    cx, cy = screen[c, 0] - x, screen[c, 1] - y
    of_a = (bx * cy - by * cx) * screen[a, 2]
    of_b = (cx * ay - cy * ax) * screen[b, 2]
    of_c = (ax * by - ay * bx) * screen[c, 2]
    scale = 1 / (of_a + of_b + of_c)
    return of_a * scale, of_b * scale, of_c * scale


@subroutine
def texel(materials: Ints, material: int, column: int, row: int) -> int:
    """The place in the list of all texels of one texel of a texture that repeats."""
    width, height = materials[material, TEXTURE_WIDTH], materials[material, TEXTURE_HEIGHT]
    if not (0 <= column < width and 0 <= row < height):
        column, row = column % width, row % height
    return materials[material, TEXTURE_START] + row * width + column  # type: ignore[no-any-return]


@subroutine
def _run(slope: float) -> float:
    """The columns over which a corner's share rises by 1."""
    return 1 / (slope if abs(slope) > 1e-20 else 1e-20)


@subroutine
def _within(at_zero: float, run: float, low: float, high: float) -> tuple[float, float]:
    """The columns from low to high where a corner's share is not negative. A slight overlap seals edges."""
    edge, far = max(-1.0, min(-(at_zero + 1e-9) * run, 1e9)), math.copysign(1e10, run)
    return max(low, min(edge, far)), min(high, max(edge, far))


@kernel
def rasterise(
    screen: Floats2,
    faces: Ints2,
    paint: Floats2,
    materials: Ints2,
    texels: Bytes2,
    left: int,
    top: int,
    nearness: Singles2,
    seen: Annotated[NDArray[np.int32], 2],
    hidden_side: int,
) -> None:
    """Keep, for each sample of a window, the face whose third screen coordinate is greatest.

    faces: (triangles, 4), three vertices and a material. paint: (vertices, 5), colour and uv.
    nearness, seen: (rows, columns), the window at (left, top). `nearness` starts at zero; `seen` is set where it rises.
    hidden_side: 1 leaves out the faces that run clockwise on the screen, -1 the others, and 0 none.
    """
    rows, columns = nearness.shape
    for face in range(len(faces)):
        a, b, c = unsigned(faces[face, 0]), unsigned(faces[face, 1]), unsigned(faces[face, 2])
        ax, bx, cx = screen[a, 0] - left - 0.5, screen[b, 0] - left - 0.5, screen[c, 0] - left - 0.5
        ay, by, cy = screen[a, 1] - top - 0.5, screen[b, 1] - top - 0.5, screen[c, 1] - top - 0.5
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if area * hidden_side > 0 or not abs(area) > 1e-9:
            continue
        az, bz, cz = screen[a, 2], screen[b, 2], screen[c, 2]
        first, last = max(math.ceil(min(ay, min(by, cy))), 0), min(math.floor(max(ay, max(by, cy))), rows - 1)
        start, stop = max(math.ceil(min(ax, min(bx, cx))), 0), min(math.floor(max(ax, max(bx, cx))), columns - 1)
        if first > last or start > stop or min(az, min(bz, cz)) <= 0:
            continue
        b_across, b_down = (cy - ay) / area, (ax - cx) / area
        c_across, c_down = (ay - by) / area, (bx - ax) / area
        a_run, b_run, c_run = _run(-b_across - c_across), _run(b_across), _run(c_across)
        material, slope = faces[face, 3], b_across * (bz - az) + c_across * (cz - az)
        cut_out, see_through = materials[material, CUT_OUT], materials[material, SEE_THROUGH]
        width, height = materials[material, TEXTURE_WIDTH], materials[material, TEXTURE_HEIGHT]
        for row in range(first, last + 1):
            b_at_zero, c_at_zero = b_down * (row - ay) - b_across * ax, c_down * (row - ay) - c_across * ax
            low, high = _within(b_at_zero, b_run, float(start), float(stop))
            low, high = _within(c_at_zero, c_run, low, high)
            low, high = _within(1 - b_at_zero - c_at_zero, a_run, low, high)
            begin, end = math.ceil(low), math.floor(high) + 1
            if not (cut_out or see_through) and begin >= 0 and max(begin, end) + LANES <= columns:
                near = az + b_at_zero * (bz - az) + c_at_zero * (cz - az) + slope * begin
                fill_span(nearness, seen, row * columns + begin, end - begin, near, slope, face)
                continue
            for column in range(begin, end):
                of_b, of_c = b_at_zero + b_across * column, c_at_zero + c_across * column
                near = az + of_b * (bz - az) + of_c * (cz - az)
                i, j = unsigned(row), unsigned(column)
                if near <= nearness[i, j] or (see_through and (row % SAMPLES or column % SAMPLES == 1)):
                    continue
                if cut_out:
                    of_a, of_b, of_c = (1 - of_b - of_c) * az / near, of_b * bz / near, of_c * cz / near
                    u = (of_a * paint[a, 3] + of_b * paint[b, 3] + of_c * paint[c, 3]) * width
                    v = (of_a * paint[a, 4] + of_b * paint[b, 4] + of_c * paint[c, 4]) * height
                    if texels[texel(materials, material, math.floor(u), math.floor(v)), 3] < 128:
                        continue
                nearness[i, j], seen[i, j] = near, face
