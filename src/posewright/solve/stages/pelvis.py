"""How the pelvis follows the feet over uneven ground: its path, its height and the trunk's lean. World metres."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import blur
from posewright.solve.stages.banded import at_rate, smooth_envelope

# Assumptions. The lean and the lead are set on CMU's takes of stairs and uneven ground.
FOLLOW_SECONDS = 0.2  # The body's mass smooths away the single steps.
GRADE_SECONDS = 0.4
CLIMBING_LEAN, DESCENDING_LEAN = 0.4, 0.03  # Forward, as shares of the ground's angle
DESCENDING_LEAD, FULL_LEAD = 0.03, np.radians(12)  # Legs, and the angle of descent from which it has all of that
SLOW = 0.15  # Legs a second. A slower body stands upright.
_DROP_COSTS = (1.0, 2.0, 40.0)


def pelvis_shift(foot_shifts: Floats, fps: float) -> Floats:
    """(frames, 3): the pelvis stays between the feet, which the ground has moved by (feet, frames, 3)."""
    return blur(foot_shifts.mean(axis=0), FOLLOW_SECONDS * fps, keep_slope=True)


def travel_of(path: Floats, leg: float, fps: float) -> tuple[Floats, Floats]:
    """The way (frames, 3) along the floor, which fades from unit length at rest, and its angle (frames,) uphill."""
    velocity = blur(np.gradient(path, axis=0), GRADE_SECONDS * fps) * fps
    speed = np.hypot(np.linalg.norm(velocity[:, ::2], axis=1), SLOW * leg)
    return velocity * (1, 0, 1) / speed[:, None], np.arctan2(velocity[:, 1], speed)


def trunk_lean(way: Floats, grade: Floats) -> Floats:
    """(frames, 3), world rotation vectors. A climber leans over the upper foot, which is to lift the body."""
    lean = np.where(grade > 0, CLIMBING_LEAN, -DESCENDING_LEAN) * grade
    return np.asarray(np.cross((0, 1, 0), way) * lean[:, None])


def weight_shift(way: Floats, grade: Floats, leg: float) -> Floats:
    """(frames, 3). On the way down the hips go ahead, over the lower foot, and do not sit back on the upper one."""
    return np.asarray(way * (DESCENDING_LEAD * leg * np.clip(-grade / FULL_LEAD, 0, 1))[:, None])


def pelvis_drop(legs: Floats, longest: Floats, fps: float) -> Floats:
    """(frames,): how far the pelvis must sink for the lower foot to be in reach.

    legs: (feet, frames, 3), from each ankle to its hip. longest: (feet, frames), what that length may be.
    """
    upright = np.sqrt(np.maximum(longest**2 - (legs[..., ::2] ** 2).sum(axis=2), (longest / 2) ** 2))
    excess = (legs[..., 1] - upright).max(axis=0)
    return smooth_envelope(excess, at_rate(_DROP_COSTS, fps))
