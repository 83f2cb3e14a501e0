"""The root's rotation in key poses.

Three Euler angles cannot roll a lying body on to its side without gimbal lock. So key poses have a fourth, the roll
about the spine, and each of the four is interpolated by itself.
"""

import math
from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import euler_near, from_euler
from posewright.core.humanoid import euler_order
from posewright.solve.body.kinematic_tree import PITCH, Z


@dataclass(frozen=True)
class Posture:
    """The rotation from standing to the frame in which a key's angles are meant. Radians."""

    pitch: float = 0.0  # Forward
    roll: float = 0.0  # Then about the spine, to the left

    @property
    def lies(self) -> bool:
        return self.pitch != 0

    @property
    def on_its_side(self) -> bool:
        return abs(math.sin(self.roll)) > 0.5

    def reached_from(self, other: "Posture") -> "Posture":
        """Itself, but with its head where the other's is if both lie, so that the body only rolls, the short way."""
        if not (self.lies and other.lies):
            return self
        roll = self.roll - math.pi * (self.pitch * other.pitch < 0)
        return Posture(math.copysign(self.pitch, other.pitch), other.roll + math.remainder(roll - other.roll, math.tau))

    @property
    def tilting(self) -> int:
        """The pelvis's channel that raises and lowers the head."""
        return PITCH + Z * self.on_its_side


def rolled(poses: Floats, rolls: Floats | float) -> Floats:
    """Poses (..., CHANNELS) with the whole body turned about its spine by radians (...,)."""
    if isinstance(rolls, float) and not rolls:
        return poses
    poses, order, root = poses.copy(), euler_order("pelvis"), np.s_[..., PITCH : PITCH + 3]
    turns = rotations.multiply(from_euler(poses[root], order), rotations.about((0, 1, 0), rolls))
    poses[root] = euler_near(turns, order, poses[root])
    return poses
