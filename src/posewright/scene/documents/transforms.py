"""Places in a document: metres, Z up. Plain tuples, which for one transform at a time are far faster than arrays."""

import math
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from posewright.core.limits import MAX_WORLD_METRES
from posewright.scene.documents.fields import Record

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w
Number = Annotated[float, Meta(ge=-MAX_WORLD_METRES, le=MAX_WORLD_METRES)]
Triple = tuple[Number, Number, Number]  # A Vector that is checked when it is read

AXES: dict[str, Vector] = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def moved(point: Vector, along: Vector, times: float = 1.0) -> Vector:
    return (point[0] + times * along[0], point[1] + times * along[1], point[2] + times * along[2])


def y_up(vector: Vector) -> Vector:
    """A document's point or direction in humanoid space, where -Y of the document is +Z."""
    return (vector[0], vector[2], -vector[1])


def z_up(vector: Vector) -> Vector:
    """The inverse of `y_up`."""
    return (vector[0], -vector[2], vector[1])


@dataclass(frozen=True)
class Transform(Record):
    """A turn, then a move. The rotation is kept as it was written, and is normalised where it is used."""

    translation: Triple = (0.0, 0.0, 0.0)
    rotation_xyzw: tuple[Number, Number, Number, Number] = (0.0, 0.0, 0.0, 1.0)

    @staticmethod
    def about(axis: Vector, radians: float) -> "Transform":
        """The turn about a unit axis through the origin."""
        x, y, z = moved((0.0, 0.0, 0.0), axis, math.sin(radians / 2))
        return Transform(rotation_xyzw=(x, y, z, math.cos(radians / 2)))

    @staticmethod
    def from_euler(translation: Vector, degrees: Vector) -> "Transform":
        """degrees: about the parent's fixed X, Y and Z, in that order."""
        x, y, z = (
            Transform.about(axis, math.radians(angle)) for axis, angle in zip(AXES.values(), degrees, strict=True)
        )
        return Transform(translation, (z @ y @ x).rotation)

    @property
    def rotation(self) -> Quaternion:
        """Of unit length."""
        x, y, z, w = self.rotation_xyzw
        length = math.hypot(x, y, z, w)
        return (x / length, y / length, z / length, w / length)

    @property
    def euler_degrees(self) -> Vector:
        """As `from_euler` takes them."""
        first, second, third = (self.turn(axis) for axis in AXES.values())
        level = math.hypot(first[0], first[1])
        if level > 1e-9:
            roll, yaw = math.atan2(second[2], third[2]), math.atan2(first[1], first[0])
        else:  # X points straight up or down, so the first and the last turn share an axis.
            roll, yaw = 0.0, math.atan2(-second[0], second[1])
        return (math.degrees(roll), math.degrees(math.atan2(-first[2], level)), math.degrees(yaw))

    def turn(self, direction: Vector) -> Vector:
        (x, y, z, w), (u, v, t) = self.rotation, direction  # Written out, for a scene calls it in every frame.
        a, b, c = y * t - z * v, z * u - x * t, x * v - y * u
        return (
            u + 2 * w * a + 2 * (y * c - z * b),
            v + 2 * w * b + 2 * (z * a - x * c),
            t + 2 * w * c + 2 * (x * b - y * a),
        )

    def place(self, point: Vector) -> Vector:
        return moved(self.translation, self.turn(point))

    def inverse(self) -> "Transform":
        x, y, z, w = self.rotation
        back = Transform(rotation_xyzw=(-x, -y, -z, w))
        return Transform(moved(back.translation, back.turn(self.translation), -1.0), back.rotation_xyzw)

    def y_up(self) -> tuple[Vector, Quaternion]:
        """The same move and turn, in humanoid space."""
        x, y, z, w = self.rotation
        return y_up(self.translation), (x, z, -y, w)

    def __matmul__(self, local: "Transform") -> "Transform":
        """`parent @ local`: where a child is, in the space that its parent is in."""
        (ax, ay, az, aw), (bx, by, bz, bw) = self.rotation, local.rotation
        rotation = (
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        )
        return Transform(self.place(local.translation), rotation)

    def fault(self) -> tuple[str, str] | None:
        if math.hypot(*self.rotation_xyzw) < 1e-6:
            return "rotation_xyzw", "is all zeros, which is no rotation; [0, 0, 0, 1] leaves it unturned"
        return None
