"""The humanoid's angles that a clip shows, read back from its bones."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import euler_near, from_euler, to_vector
from posewright.core.humanoid import INDEX, SIDES, euler_order
from posewright.core.vectors import unit
from posewright.gates.geometry.poses import BODY_JOINTS, Poses, measured_from

_ARM = ("shoulder", "elbow", "wrist")
_FREE = [0, 1, 2, 3, 4, 6, 7, 8]  # Of an arm's nine angles: an elbow does not bend sideways.
_ROUNDS, _NUDGE, _LONGEST_STEP = 12, 1e-4, 0.6
# Toward the given angles: it only chooses among those that look the same. A straight arm's roll goes to the forearm.
_PULL = 0.03 * np.array([1, 1, 1, 1, 0.1, 1, 1, 0.1, 1])


def shown_angles(stance: Poses, poses: Poses, near: Floats) -> Floats:
    """(frames, joints, 3), radians. Of all the angles that look like the poses, the nearest to `near`, likewise."""
    angles = np.empty((len(near), len(BODY_JOINTS), 3))
    for index, joint in enumerate(BODY_JOINTS):
        own, start = poses.turns[:, index], measured_from(joint)
        own = own if start is None else rotations.multiply(rotations.inverse(poses.turns[:, INDEX[start]]), own)
        angles[:, index] = euler_near(own, euler_order(joint), near[:, index])
    arms = [[INDEX[f"{joint}_{side}"] for joint in _ARM] for side in SIDES]
    angles[:, arms] = _arm_angles(stance, poses, arms, near[:, arms], angles[:, arms])
    return angles


def _arm_angles(stance: Poses, poses: Poses, arms: list[list[int]], near: Floats, start: Floats) -> Floats:
    """(frames, sides, 3, 3). An arm's bones share its roll among them, so its angles are fitted to what is seen: where
    the upper arm and the forearm point, and how the hand is turned."""
    to_chest = rotations.inverse(poses.turns[:, None, INDEX["chest"]])
    bones = unit(np.diff(stance.places[0, arms], axis=1))  # (sides, 2, 3)
    seen = rotations.rotate(to_chest[:, :, None], unit(np.diff(poses.places[:, arms], axis=2)))
    from_hand = rotations.inverse(rotations.multiply(to_chest, poses.turns[:, [arm[2] for arm in arms]]))
    near = near.reshape(*near.shape[:2], 9)

    def errors(angles: Floats) -> Floats:
        upper = from_euler(angles[..., :3], "XYZ")
        lower = rotations.multiply(upper, from_euler(angles[..., 3:6], "XYZ"))
        hand = rotations.multiply(lower, from_euler(angles[..., 6:], euler_order("wrist")))
        pointing = [rotations.rotate(turn, bones[:, k]) - seen[:, :, k] for k, turn in enumerate((upper, lower))]
        return np.concatenate([*pointing, to_vector(rotations.multiply(hand, from_hand)), _PULL * (angles - near)], -1)

    angles = np.stack([near, start.reshape(near.shape)])  # From either, since each may lead to a poor fit
    angles[..., 5] = 0
    nudges = np.r_[np.zeros((1, 9)), _NUDGE * np.eye(9)[_FREE]][:, None, None, None]
    for _ in range(_ROUNDS):
        error, *nudged = errors(angles + nudges)
        slopes = (np.stack(nudged, axis=-1) - error[..., None]) / _NUDGE
        across = slopes.swapaxes(-1, -2)
        step = np.linalg.solve(across @ slopes + 1e-5 * np.eye(len(_FREE)), across @ error[..., None])[..., 0]
        angles[..., _FREE] -= step * np.minimum(1, _LONGEST_STEP / (np.abs(step).max(axis=-1, keepdims=True) + 1e-12))
        if np.abs(step).max() < 1e-3:
            break
    better = np.square(errors(angles)).sum(axis=-1).argmin(axis=0)[..., None]
    return np.asarray(np.where(better, angles[1], angles[0]).reshape(start.shape))
