"""The numbers that a document can set, as one row for each frame or key: degrees, and then metres of travel."""

import numpy as np

from posewright.core.humanoid import FINGERS
from posewright.core.ranges import kind_of
from posewright.posecode.vocabulary import LANDMARKS
from posewright.posecode.writing import axis_range

ANGLES = [(joint, axis) for joint in LANDMARKS for axis in range(3) if any(axis_range(joint, axis))]
COLUMN = {channel: column for column, channel in enumerate(ANGLES)}
HINGE = COLUMN["pelvis", 0]
HIP_FLEXION = [COLUMN["hip_left", 0], COLUMN["hip_right", 0]]
TURN = len(ANGLES)
TRAVEL = [TURN + 1, TURN + 2]
WIDTH = TURN + 3
LEAST, MOST = np.array([axis_range(*channel) for channel in ANGLES]).T

# Assumptions. How much a degree shows, about X, Y and Z: most where it swings several long segments.
_SHOWS = {
    "pelvis": (1.6, 0, 0),
    "spine": (1.4, 0.7, 1.4),
    "chest": (1.0, 0.7, 0),
    "neck": (0.6, 0.6, 0.6),
    "head": (0.5, 0.5, 0.5),
    "shoulder": (1.2, 0.7, 1.2),
    "elbow": (1.0, 0.3, 0),
    "wrist": (0.3, 0, 0.3),
    "hip": (1.5, 0.7, 1.5),
    "knee": (1.2, 0, 0),
    "ankle": (0.6, 0, 0),
    **dict.fromkeys(FINGERS, (0.2, 0, 0.15)),
}
_TURN_SHOWS, _METRE_SHOWS = 1.2, 100.0
WEIGHTS = np.array([*(_SHOWS[kind_of(joint)][axis] for joint, axis in ANGLES), _TURN_SHOWS, *[_METRE_SHOWS] * 2])
_FINE_JOINTS = ("neck", "head", "wrist", "ankle", *FINGERS)
# What the directions of the trunk and the limbs do not show: twists, and the small joints.
FINE = [TURN, *(column for (joint, axis), column in COLUMN.items() if axis == 1 or kind_of(joint) in _FINE_JOINTS)]


def columns(joint: str) -> list[int]:
    """In the order of their axes."""
    return [column for (each, _), column in COLUMN.items() if each == joint]
