"""One angle for a finger, spread over its three knuckles."""

import numpy as np

from posewright.core.arrays import Floats

# Assumptions, set by eye on the mannequin: each knuckle's share of its finger's angle.
_FINGER_FLEX = np.array([[1.0, 0, 0], [1.24, 0, 0], [0.78, 0, 0]])
# Right hand. The thumb's root swings out of the palm's plane and rolls to face the fingers; the rest folds over them.
_THUMB_FLEX = np.array([[0.25, -0.74, 0.06], [0.22, -0.56, -0.14], [0.2, -0.54, -0.2]])
# Adduction closes an open thumb on the side of the hand, and brings a folded one round to the index finger's tip.
_THUMB_SPREAD = np.array([[0, 0, 0.55], [0, 0, 0], [0, 0, 0]])
_FOLDED_THUMB_SPREAD = np.array([[0, 0.1, -0.36], [0, 0, -0.07], [0, 0, 0]])
_THUMB_FOLDED_AT = np.radians(-55)

# Degrees of flexion, thumb first. Assumptions, set by eye on the mannequin.
FIST = (80.0, 82.0, 83.0, 82.0, 79.0)
GRIP = (74.0, 55.0, 59.0, 55.0, 46.0)  # Closed on a rod of `GRIP_RADIUS`.
RELAXED_FINGERS = np.radians([14, 16, 20, 24, 28])  # Of a hand whose fingers were not captured
GRIP_RADIUS = 0.018  # Metres, for a body 1.75 m tall.


def knuckle_angles(finger: str, side: str, about_x: Floats, about_z: Floats) -> Floats:
    """Euler angles (..., 3 knuckles, 3) from a whole finger's angles (...) about X and Z, all in radians."""
    if finger != "thumb":
        return np.asarray(about_x[..., None, None] * _FINGER_FLEX)
    mirror = np.array([1, -1, -1] if side == "left" else [1, 1, 1])
    folded = np.clip(about_x / _THUMB_FOLDED_AT, 0, 1)[..., None, None]
    spread = _THUMB_SPREAD + folded * (_FOLDED_THUMB_SPREAD - _THUMB_SPREAD)
    return np.asarray(about_x[..., None, None] * _THUMB_FLEX * mirror + about_z[..., None, None] * spread)
