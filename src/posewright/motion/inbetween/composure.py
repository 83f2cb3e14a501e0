"""Keep a followed trunk and arms from reeling without a cause, and the head steadier than the trunk.

The following network knows few crouched or hard-pressed takes, and away from them they wander.
Lengths are in legs and angles in radians. Every constant is an assumption, set by eye.
"""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.filters import rate_of, smoothing
from posewright.core.signals import ease
from posewright.motion.inbetween.course import RATE, Course
from posewright.motion.inbetween.figures import SHOULDERS
from posewright.solve.linkage import X, Z, channel

STRIDE_SWAY = 0.06  # Of one joint of the trunk, on a steady course
LEAN_A_RISE = 2.0  # Radians more for each leg that the hips rise or sink
LEAN_A_PUSH = 0.035  # Likewise for each leg a squared second of acceleration
ARM_SWAY = 0.2  # Of a shoulder, other than fore and aft. A leap allows three times this.
HEAD_FOLLOWS = 0.45  # The share of the trunk's sway that tilts the head
_TRUNK, _NECK = (
    np.array([[channel(joint, axis) for axis in (X, Z)] for joint in joints])
    for joints in (("pelvis", "spine", "chest"), ("neck", "head"))
)


def composed(figures: Floats, course: Course) -> Floats:
    """Figures (frames, MOVING), with the same first and last frames."""
    count, rate = len(figures), rate_of(len(figures)) * RATE
    push = np.abs(smoothing(count, 2.0) @ rate @ (rate @ course.centre)).max()
    limit = STRIDE_SWAY + LEAN_A_RISE * np.ptp(course.height) + LEAN_A_PUSH * push
    steps = np.arange(count)
    plain = figures[0] + np.outer(ease(steps / (count - 1)), figures[-1] - figures[0])
    sway, figures = figures - plain, figures.copy()
    trunk = limit * np.tanh(sway[:, _TRUNK] / limit)
    figures[:, _TRUNK] = plain[:, _TRUNK] + trunk
    aside, spread = SHOULDERS[:, 1:], ARM_SWAY * (1 + 2 * course.flying.any())
    figures[:, aside] = plain[:, aside] + spread * np.tanh(sway[:, aside] / spread)
    steadied = (HEAD_FOLLOWS - 1) * trunk.sum(axis=1, keepdims=True) / len(_NECK)
    steadied = steadied + STRIDE_SWAY * np.tanh(sway[:, _NECK] / STRIDE_SWAY)
    inside = ease(np.minimum(steps, steps[::-1]) / 6)[:, None, None]  # Near an end, that end's own motion goes on.
    figures[:, _NECK] += inside * (steadied - sway[:, _NECK])
    return figures
