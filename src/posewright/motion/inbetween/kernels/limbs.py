"""Between a pose's shoulders, feet and limbs and a figure's. Radians; a foot is a place, then a pitch, yaw and roll."""

import math

from posewright.core.arrays import Floats, Floats1, Floats3, Ints1
from posewright.core.jit import kernel, subroutine
from posewright.solve.kernels.vectors import Vector, compose, hinge, plus, store, times, turn, vector, wrapped

_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_MATRIX = 7  # Where a placed link's rotation matrix starts, row by row


@kernel
def read_feet(placed: Floats3, ankles: Ints1, ball: Floats1, leg: float, headings: Floats1, feet: Floats3) -> None:
    """Fill `feet` (frames, sides, 6), in legs, from links that are placed in metres."""
    for frame in range(len(placed)):
        for side in range(2):
            link, foot = placed[frame, ankles[side]], feet[frame, side]
            for axis in range(3):
                row = _MATRIX + 3 * axis
                foot[axis] = (
                    link[axis] + link[row] * ball[0] + link[row + 1] * ball[1] + link[row + 2] * ball[2]
                ) / leg
            foot[3] = 0.8 + wrapped(math.atan2(-link[_MATRIX + 5], link[_MATRIX + 4]) - 0.8)  # A foot points far down.
            foot[4] = headings[frame] + wrapped(math.atan2(-link[_MATRIX + 6], link[_MATRIX]) - headings[frame])
            foot[5] = math.asin(min(max(link[_MATRIX + 3], -1), 1))


@kernel
def read_directions(placed: Floats3, links: Ints1, headings: Floats1, directions: Floats3) -> None:
    """Fill `directions` (frames, links, 3) with each link's own Y, about the heading."""
    for frame in range(len(placed)):
        back = hinge(_Y, -wrapped(headings[frame]))
        for index in range(len(links)):
            link = placed[frame, links[index]]
            store(directions[frame, index], turn(back, (link[_MATRIX + 1], link[_MATRIX + 4], link[_MATRIX + 7])))


@kernel
def write_ankles(feet: Floats3, ball: Floats1, ankles: Floats3) -> None:
    """Fill `ankles` (frames, sides, 3)."""
    for frame in range(len(feet)):
        for side in range(2):
            foot = feet[frame, side]
            q = compose(compose(hinge(_Y, wrapped(foot[4])), hinge(_Z, foot[5])), hinge(_X, foot[3]))
            store(ankles[frame, side], plus(vector(foot), turn(q, vector(ball)), -1.0))


@kernel
def to_shoulder_vectors(shoulders: Floats3) -> None:
    """(frames, sides, 3), from XYZ angles. An arm that is raised forwards or outwards goes on past half a turn."""
    for frame in range(len(shoulders)):
        for side in range(2):
            angles = shoulders[frame, side]
            x, y, z, w = compose(compose(hinge(_X, angles[0]), hinge(_Y, angles[1])), hinge(_Z, angles[2]))
            sine = math.sqrt(x * x + y * y + z * z)
            size = 2 * math.atan2(sine, abs(w))
            axis = times((x, y, z), math.copysign(1 / max(sine, 1e-12), w))
            backwards = axis[0] + (2 * side - 1) * axis[2] > 0.5 and size > 2.3
            store(angles, times(axis, size - math.tau * backwards))


@subroutine
def _off(angles: Vector, near: Floats) -> tuple[Vector, float]:
    off = wrapped(angles[0] - near[0]), wrapped(angles[1] - near[1]), wrapped(angles[2] - near[2])
    return off, abs(off[0]) + abs(off[1]) + abs(off[2])


@kernel
def to_shoulder_angles(vectors: Floats3, shoulders: Floats3) -> None:
    """Replace `shoulders` (frames, sides, 3) with the nearest XYZ angles of rotation vectors."""
    for frame in range(len(vectors)):
        for side in range(2):
            (x, y, z), near = vector(vectors[frame, side]), shoulders[frame, side]
            size = math.sqrt(x * x + y * y + z * z)
            (x, y, z), w = times((x, y, z), math.sin(size / 2) / max(size, 1e-12)), math.cos(size / 2)
            half_sum, half_difference = math.atan2(x + z, w + y), math.atan2(x - z, w - y)
            first, last = half_sum + half_difference, half_sum - half_difference
            middle = 2 * math.atan2(math.hypot(w + y, x + z), math.hypot(w - y, x - z)) - math.pi / 2
            plain, far = _off((first, middle, last), near)
            twin, twin_far = _off((math.pi + first, math.pi - middle, math.pi + last), near)
            store(near, plus(vector(near), plain if far <= twin_far else twin, 1.0))
