"""Foot locking. Each footfall gets one place and one heading, and the sole rolls on it without slipping."""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Floats, Floats2, Floats4
from posewright.core.jit import rare_kernel, subroutine
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Quaternion,
    Vector,
    compose,
    dot,
    hinge,
    plus,
    quaternion,
    store,
    times,
    turn,
    undo,
    vector,
    wrapped,
)
from posewright.solve.plan import MotionPlan, clearance_of
from posewright.solve.stages.ball_joints import AXES, rotation_at, rotation_of, store_rotation, vector_of
from posewright.solve.stages.feet import TOE, legs_of
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.tracks import TRACK, bridge, steady

# Assumptions. A foot that is pitched, rolled or turned by less than these is meant to be flat and still.
FLAT_PITCH, FLAT_ROLL, STILL_YAW = math.radians(4), math.radians(35), math.radians(16)
TOE_BEND = math.radians(55)  # As they near this, the foot rolls on over the tips of its toes.
BALL_WIDTH = 0.04  # Of the foot's length


def level_feet(plan: MotionPlan, feet: Records) -> None:
    """Take out of each `turn` the small tilts and turns that a foot shows on a level floor."""
    _level(feet, EASING_SECONDS * plan.fps)


def lock_feet(plan: MotionPlan, feet: Records, kept: int = 2) -> Floats:
    """Lay the reference's toes, and move each `place` that is in contact to where its footfall has it.

    Returns the skin (sides, kept, 3, points), from the ankle. Frame i is at i % kept.
    """
    _, soles, off_ball = legs_of(plan.body)
    skin = np.empty((len(feet), kept, *soles.shape[2:]))
    _lock(feet, plan.reference, soles, off_ball, skin, EASING_SECONDS * plan.fps, clearance_of(plan.body))
    return skin


@subroutine
def _tilts(q: Quaternion, normal: Vector) -> tuple[float, float]:
    """A foot's pitch and roll from a plane. On its side it has no pitch to speak of, nor any heading."""
    pitch = math.atan2(-dot(turn(q, AXES[2]), normal), dot(turn(q, AXES[1]), normal))
    return pitch, math.asin(min(max(dot(turn(q, AXES[0]), normal), -1.0), 1.0))


@rare_kernel
def _level(feet: Annotated[Records, TRACK, 2], easing: float) -> None:
    """Every correction fades as the foot rolls on to its side, so none jumps there."""
    for side in range(2):
        foot, yaw, before = feet[side], 0.0, 0.0
        for frame in range(len(foot)):
            x, _, z = turn(quaternion(foot[frame].turn), AXES[0])
            yaw, before = yaw + wrapped(math.atan2(-z, x) - before) * (x * x + z * z), math.atan2(-z, x)
            store(foot[frame].change, (yaw, 0.0, 0.0))
        steady(foot)
        for frame in range(len(foot)):
            step = foot[frame]
            if step.in_contact:
                pitch, roll = _tilts(quaternion(step.turn), AXES[1])
                across, flat = turn(quaternion(step.turn), AXES[0]), math.exp(-((roll / FLAT_ROLL) ** 4))
                ahead = times((-across[2], 0.0, across[0]), 1 / max(math.cos(roll), 1e-9))
                q = hinge(across, -flat * FLAT_PITCH * math.tanh(pitch / FLAT_PITCH) * math.cos(pitch / 2))
                q = compose(hinge(ahead, -flat * roll), q)
                q = compose(hinge(AXES[1], flat * STILL_YAW * math.tanh(step.change[0] / STILL_YAW)), q)
                store(step.change, vector_of(q))
        bridge(foot, easing)
        for frame in range(len(foot)):
            step = foot[frame]
            change = rotation_of(times(vector(step.change), (1 - step.given[0]) * (1 - step.given[1])))
            store_rotation(step.turn, compose(change, quaternion(step.turn)))


@subroutine
def _lay_toes(foot: Records, toes: Floats, easing: float) -> None:
    """Under a raised heel the toes stay on the ground, unless the foot has gone over on to its instep or its side."""
    for frame in range(len(foot)):
        step = foot[frame]
        step.pitch, roll = _tilts(quaternion(step.turn), vector(step.normal))
        share = math.cos(roll) ** 2 * (1 - eased((step.pitch - math.pi / 2) / 0.6))
        laid = -share * TOE_BEND * math.tanh(max(step.pitch, 0.0) / TOE_BEND)
        store(step.change, (step.in_contact * (laid - toes[frame]), 0.0, 0.0))
    bridge(foot, easing)
    for frame in range(len(foot)):
        step = foot[frame]
        toes[frame] += step.change[0] - step.given[0] * foot[0].change[0] - step.given[1] * foot[-1].change[0]


@subroutine
def _place_skin(sole: Floats, turns: tuple[Quaternion, Quaternion, Quaternion], up: Vector, skin: Floats) -> float:
    """Fill `skin` (3, points) for the turns of shin, foot and toes. Returns how far under the ankle it goes."""
    for piece in range(3):
        for axis in range(3):
            x, y, z = turn(undo(turns[piece]), AXES[axis])
            for k in range(skin.shape[1]):
                moved = x * sole[piece, 0, k] + y * sole[piece, 1, k] + z * sole[piece, 2, k]
                skin[axis, k] = skin[axis, k] + moved if piece else moved
    lowest = math.inf
    for k in range(skin.shape[1]):
        lowest = min(lowest, up[0] * skin[0, k] + up[1] * skin[1, k] + up[2] * skin[2, k])
    return -lowest


@subroutine
def _slip(foot: Records, frame: int, skin: Floats, off_ball: Floats, clearance: float) -> Vector:
    """The last step of the skin that touches in both frames and is nearest to the ball: that is where a foot pivots."""
    now, before, up = frame % len(skin), (frame - 1) % len(skin), vector(foot[frame].normal)
    ankle, ankle_before = (
        foot[frame].depth + clearance * foot[frame].rise,
        foot[frame - 1].depth + clearance * foot[frame - 1].rise,
    )
    least, total, moved = math.inf, 0.0, (0.0, 0.0, 0.0)
    for sweep in range(2):
        for k in range(len(off_ball)):
            at = skin[now, 0, k], skin[now, 1, k], skin[now, 2, k]
            was = skin[before, 0, k], skin[before, 1, k], skin[before, 2, k]
            height = max(dot(at, up) + ankle, dot(was, up) + ankle_before)
            unlikely = 200 * max(height / clearance - 0.5, 0.0) + off_ball[k] / BALL_WIDTH
            if sweep == 0:
                least = min(least, unlikely)
            elif unlikely < least + 8:
                weight = math.exp(least - unlikely)
                total, moved = total + weight, plus(moved, plus(at, was, -1.0), weight)
    return times(moved, 1 / total)


@subroutine
def _hover(step: Records, clearance: float) -> float:
    """How much higher the ankle is than its contact would have it."""
    height = dot(vector(step.place), vector(step.normal)) - step.level
    return float(step.in_contact * (height - step.depth - clearance * step.rise))


@rare_kernel
def _lock(
    feet: Annotated[Records, TRACK, 2],
    poses: Floats2,
    soles: Floats4,
    off_ball: Floats2,
    skin: Floats4,
    easing: float,
    clearance: float,
) -> None:
    for side in range(2):
        foot, rolled = feet[side], (0.0, 0.0, 0.0)
        _lay_toes(foot, poses[:, TOE[side]], easing)
        for frame in range(len(foot)):
            step, q = foot[frame], quaternion(foot[frame].turn)
            turns = quaternion(step.shin), q, compose(q, rotation_at(poses[frame], TOE[side]))
            step.depth = _place_skin(soles[side], turns, vector(step.normal), skin[side, frame % skin.shape[1]])
            if frame > 0 and step.in_contact and foot[frame - 1].in_contact:
                rolled = plus(rolled, _slip(foot, frame, skin[side], off_ball[side], clearance), 1.0)
            store(step.change, plus(vector(step.place), rolled, 1.0))
        steady(foot)
        first, last = _hover(foot[0], clearance), _hover(foot[-1], clearance)
        for frame in range(len(foot)):
            step = foot[frame]
            store(step.place, plus(vector(step.place), vector(step.change), 1.0))
            lift = step.in_contact * (step.given[0] * first + step.given[1] * last) - _hover(step, clearance)
            store(step.place, plus(vector(step.place), vector(step.normal), lift))
