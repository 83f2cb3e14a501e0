"""Vectors and quaternions as tuples, which compile to registers."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

UPWARD = (0.0, 1.0, 0.0)


@subroutine
def wrapped(angle: float) -> float:
    """Radians, brought within half a turn of zero."""
    return angle - math.tau * math.floor(angle / math.tau + 0.5)


@subroutine
def vector(values: Floats) -> Vector:
    return values[0], values[1], values[2]


@subroutine
def quaternion(values: Floats) -> Quaternion:
    return values[0], values[1], values[2], values[3]


@subroutine
def store(values: Floats, v: Vector) -> None:
    values[0], values[1], values[2] = v


@subroutine
def plus(a: Vector, b: Vector, scale: float) -> Vector:
    """a + scale·b"""
    return a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]


@subroutine
def times(a: Vector, scale: float) -> Vector:
    return scale * a[0], scale * a[1], scale * a[2]


@subroutine
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@subroutine
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@subroutine
def tangents(normal: Vector) -> tuple[Vector, Vector]:
    """Two unit vectors at right angles to a unit vector and to each other."""
    first = cross(normal, (1.0, 0.0, 0.0) if abs(normal[0]) < 0.7 else (0.0, 1.0, 0.0))
    first = times(first, 1 / math.sqrt(dot(first, first)))
    return first, cross(normal, first)


@subroutine
def compose(a: Quaternion, b: Quaternion) -> Quaternion:
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@subroutine
def undo(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


@subroutine
def turn(q: Quaternion, v: Vector) -> Vector:
    axis = (q[0], q[1], q[2])
    half = cross(axis, v)
    return plus(plus(v, half, 2 * q[3]), cross(axis, half), 2.0)


@subroutine
def _sine_and_cosine(x: float) -> tuple[float, float]:
    """Within a right angle Taylor's series is good to 1e-12, and several times faster than the library."""
    if abs(x) > 1.6:
        return math.sin(x), math.cos(x)
    sine = cosine = 1.0
    for n in range(16, 0, -2):
        sine, cosine = 1 - sine * (x * x / (n * (n + 1))), 1 - cosine * (x * x / (n * (n - 1)))
    return x * sine, cosine


@subroutine
def hinge(axis: Vector, angle: float) -> Quaternion:
    sine, cosine = _sine_and_cosine(angle / 2)
    return sine * axis[0], sine * axis[1], sine * axis[2], cosine
