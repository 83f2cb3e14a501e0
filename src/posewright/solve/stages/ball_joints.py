"""The XYZ angles of hips, knees, ankles and shoulders, to and from quaternions, for kernels."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.kernels.vectors import Quaternion, Vector, compose, dot, hinge, turn, wrapped

AXES = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


@subroutine
def rotation_at(pose: Floats, at: int) -> Quaternion:
    """at: the joint's first channel."""
    return compose(hinge(AXES[0], pose[at]), compose(hinge(AXES[1], pose[at + 1]), hinge(AXES[2], pose[at + 2])))


@subroutine
def set_rotation(pose: Floats, at: int, q: Quaternion) -> None:
    """Of all the angles that give the rotation, those nearest to the ones that the joint had."""
    x, y, z = turn(q, AXES[0]), turn(q, AXES[1]), turn(q, AXES[2])
    first, third = wrapped(math.atan2(-z[1], z[2]) - pose[at]), wrapped(math.atan2(-y[0], x[0]) - pose[at + 2])
    middle = math.asin(min(max(z[0], -1.0), 1.0))
    second, past = wrapped(middle - pose[at + 1]), wrapped(math.pi - middle - pose[at + 1])
    if 2 * (abs(first) + abs(third) - math.pi) > abs(past) - abs(second):
        first, second, third = wrapped(first + math.pi), past, wrapped(third + math.pi)
    pose[at], pose[at + 1], pose[at + 2] = pose[at] + first, pose[at + 1] + second, pose[at + 2] + third


@subroutine
def vector_of(q: Quaternion) -> Vector:
    """A rotation as three numbers that can be blended. For a small one they are its axis times its angle."""
    scale = math.copysign(4.0, q[3]) / (1 + abs(q[3]))
    return scale * q[0], scale * q[1], scale * q[2]


@subroutine
def rotation_of(v: Vector) -> Quaternion:
    """Undoes `vector_of`."""
    scale = 8 / (16 + dot(v, v))
    return scale * v[0], scale * v[1], scale * v[2], 4 * scale - 1


@subroutine
def store_rotation(values: Floats, q: Quaternion) -> None:
    values[0], values[1], values[2], values[3] = q
