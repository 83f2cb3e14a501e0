"""Keep a followed trunk and arms from reeling without a cause, and the head steadier than the trunk.

The following network knows few crouched or hard-pressed takes, and away from them they wander.
Lengths are in legs and angles in radians. Every constant is an assumption, set by eye.
"""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.filters import rate_of, smoothing
from posewright.motion.inbetween.features import SHOULDERS
from posewright.motion.inbetween.kernels.restraint import limit_sway, steady_head
from posewright.motion.inbetween.root_trajectory import RATE, Course
from posewright.solve.body.kinematic_tree import X, Z, channel

STRIDE_SWAY = 0.06  # Of one joint of the trunk, on a steady course
LEAN_A_RISE = 2.0  # Radians more for each leg that the hips rise or sink
LEAN_A_PUSH = 0.035  # Likewise for each leg a squared second of acceleration
ARM_SWAY = 0.2  # Of a shoulder, other than fore and aft. A leap allows three times this.
_TRUNK, _NECK = (
    np.array([[channel(joint, axis) for joint in joints] for axis in (X, Z)])
    for joints in (("pelvis", "spine", "chest"), ("neck", "head"))
)
_ASIDE = SHOULDERS[:, 1:].ravel()


def composed(figures: Floats, course: Course) -> Floats:
    """Figures (frames, MOVING), with the same first and last frames."""
    rate, figures = rate_of(len(figures)) * RATE, figures.copy()
    push = np.abs(smoothing(len(figures), 2.0) @ (rate @ (rate @ course.centre))).max()
    limit_sway(figures, _TRUNK.ravel(), STRIDE_SWAY + LEAN_A_RISE * np.ptp(course.height) + LEAN_A_PUSH * push)
    limit_sway(figures, _ASIDE, ARM_SWAY * (1 + 2 * course.flying.any()))
    for trunk, neck in zip(_TRUNK, _NECK, strict=True):
        steady_head(figures, trunk, neck, STRIDE_SWAY)
    return figures
