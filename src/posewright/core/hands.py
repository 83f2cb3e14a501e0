"""One angle for a finger, spread over its three knuckles."""

import numpy as np

from posewright.core.arrays import Floats

# Assumptions, set by eye on the mannequin: each knuckle's share of its finger's angle.
_FINGER_FLEX = np.array([[1.0, 0, 0], [1.15, 0, 0], [0.75, 0, 0]])
_THUMB_FLEX = np.array([[0.35, -0.3, -0.2], [0.2, 0, -0.5], [0.2, 0, -0.6]])  # Right hand: it folds across the palm.
_THUMB_SPREAD = np.array([[0, 0, 1.0], [0, 0, 0], [0, 0, 0]])

# Degrees of flexion, thumb first. Assumptions, set by eye on the mannequin.
FIST = (60.0, 85.0, 85.0, 85.0, 85.0)
GRIP = (45.0, 55.0, 55.0, 55.0, 55.0)  # Closed on a rod of `GRIP_RADIUS`.
GRIP_RADIUS = 0.018  # Metres, for a body 1.75 m tall.


def knuckle_angles(finger: str, side: str, about_x: Floats, about_z: Floats) -> Floats:
    """Euler angles (..., 3 knuckles, 3) from a whole finger's angles (...) about X and Z, all in radians."""
    if finger != "thumb":
        return about_x[..., None, None] * _FINGER_FLEX
    mirror = np.array([1, -1, -1] if side == "left" else [1, 1, 1])
    return np.asarray(about_x[..., None, None] * _THUMB_FLEX * mirror + about_z[..., None, None] * _THUMB_SPREAD)
