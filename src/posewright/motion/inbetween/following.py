"""The following network: from a course and its footsteps, the whole body in each frame.

It sees only the moment's own motion, so five minutes of capture teach it any path. It does not see the gap's ends.
"""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.filters import rate_of, smoothing
from posewright.motion.inbetween.features import MOVING, USUAL_HALF_WIDTH, XS, YAWS, ZS, ground_of
from posewright.motion.inbetween.footsteps import Footsteps, stride_frames
from posewright.motion.inbetween.kernels.events import feel_events
from posewright.motion.inbetween.kernels.schedules import SWING_FRAMES
from posewright.motion.inbetween.network import Weights, dense, silu
from posewright.motion.inbetween.root_trajectory import RATE, Course
from posewright.motion.inbetween.sketching import LEARNT, squashed
from posewright.solve.body.kinematic_tree import Y

LAYERS = 3


def features(course: Course, steps: Footsteps, half_width: float = USUAL_HALF_WIDTH) -> Floats:
    """(frames, n), about the hips and their heading."""
    count, facing = len(course.heading), np.exp(-1j * course.heading)
    rate, calm = rate_of(count), smoothing(count, 2.0)
    velocity = rate @ course.hips
    feet = (steps.places - course.hips) * facing - 1j * np.array([[1], [-1]]) * (half_width - USUAL_HALF_WIDTH)
    ground = np.array([velocity * facing, calm @ (rate @ velocity) * facing, *feet, *(steps.places @ rate.T * facing)])
    speeds = np.abs(velocity) * RATE
    scalars = [rate @ course.heading, course.height, rate @ course.height, speeds, *(steps.yaws - course.heading)]
    events = [_events(down, speeds) for down in steps.down]
    return np.concatenate([ground.real, ground.imag, scalars, *events]).T


def _events(down: Bools, speeds: Floats) -> Floats:
    """(5, frames): how near one foot's lifts and landings are, on which side of them a frame is, and if it is down."""
    stances = [(stride_frames(speeds[end]) - SWING_FRAMES) * (speeds[end] > 0.4) for end in (0, -1)]
    felt = np.zeros((5, len(down)))
    feel_events(down.copy(), np.where(down[[0, -1]], stances, SWING_FRAMES), felt)
    felt[4] = smoothing(len(down), 1.2) @ down
    return felt


def outline(course: Course, steps: Footsteps) -> Floats:
    """The plan alone as figures (frames, MOVING), which the network corrects."""
    figures, ground = np.zeros((len(course.heading), MOVING)), np.array([course.hips, *steps.places]).T
    figures[:, ZS], figures[:, XS], figures[:, Y] = ground.real, ground.imag, course.height
    figures[:, YAWS] = np.array([course.heading, *steps.yaws]).T
    return figures


def turned(corrections: Floats, heading: Floats) -> Floats:
    """Corrections (frames, MOVING), with those of places turned about Y."""
    ground, corrections = ground_of(corrections) * np.exp(1j * heading)[:, None], corrections.copy()
    corrections[:, ZS], corrections[:, XS] = ground.real, ground.imag
    return corrections


def follow(weights: Weights, course: Course, steps: Footsteps, half_width: float) -> Floats:
    """Figures (frames, MOVING). Only the LEARNT columns mean anything."""
    seen = (features(course, steps, half_width) - weights["follow.mean"]) / weights["follow.scale"]
    hidden = dense(weights, "follow.enter", squashed(seen).astype(np.float32))
    for layer in range(LAYERS):
        hidden = hidden + dense(weights, f"follow.layers.{layer}", silu(hidden))
    corrections = np.zeros((len(seen), MOVING))
    corrections[:, LEARNT] = (
        dense(weights, "follow.write", silu(hidden)) * weights["follow.sizes"] + weights["follow.usual"]
    )
    # A leap's arc is exact.
    corrections[:, Y] *= 1 - np.minimum(2 * smoothing(len(seen), 2.0) @ course.flying, 1)
    return np.asarray(outline(course, steps) + turned(corrections, course.heading))
