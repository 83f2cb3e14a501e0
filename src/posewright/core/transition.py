"""What a body is asked to do between two poses that it already has, as the in-betweener generates it."""

from dataclasses import dataclass

from posewright.core.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Transition:
    """Frames at 30 Hz, in humanoid space. The first and the last are given, and stay exactly as they are.

    Lengths are in legs, as in a `DenseMotion`. The feet have places of their own, which the legs' angles only suggest.
    """

    angles: Floats  # (frames, joints, 3), radians
    path: Floats  # (frames, 3), the point midway between the hip joints
    ankles: Floats  # (frames, sides, 3)
    feet: Floats  # (frames, sides, 3), each foot's pitch, yaw and roll in the world, composed as YZX
    bearing: Bools  # (frames, sides)
    floor: Floats  # (frames,), its height. A captured floor is not quite level, and a body may stand on something.
