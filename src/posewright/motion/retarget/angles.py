"""A take's rotations as the angles of humanoid space."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import euler_track, to_euler, wrapped
from posewright.core.hands import RELAXED_FINGERS, knuckle_angles
from posewright.core.humanoid import FINGERS, INDEX, JOINTS, PARENTS, SIDES, euler_order
from posewright.core.ranges import RANGES, kind_of
from posewright.core.signals import blur, ease
from posewright.motion.retarget.take import Take
from posewright.solve.body.posing import share_with_clavicles

# Assumptions.
TELLING_BEND = np.radians([8, 30])  # Between these, an elbow's bend comes to show the upper arm's roll.
FOREARM_ROLL = np.radians([-20, 200])  # Inwards from palm forward
WRIST_BENDS = np.radians([85, 40])  # About X and Z. More is a lost marker.
SMALL_JOINT_SECONDS = 0.035  # Wrists and toes are captured with few markers, close together, so they are smoothed.

CLAVICLES = [INDEX[f"clavicle_{side}"] for side in SIDES]
_X, _Y, _ = np.eye(3)
_STILL = np.radians(0.5)


def angles_of(take: Take, own_clavicles: bool = False) -> Floats:
    """(frames, joints, 3), as `core.humanoid` defines them.

    own_clavicles: keep where they lie, and not only how they move.
    """
    angles = np.zeros((len(take.hips), len(JOINTS), 3))
    width = SMALL_JOINT_SECONDS * take.fps
    for joint, turn in take.turns.items():
        if kind_of(joint) not in ("shoulder", "elbow", "wrist"):
            parent = PARENTS[joint]
            angles[:, INDEX[joint]] = euler_track(
                _from(take.turns[parent], turn) if parent else turn, euler_order(joint)
            )
    for side in SIDES:
        arm = [INDEX[f"{joint}_{side}"] for joint in ("shoulder", "elbow", "wrist")]
        angles[:, arm] = _arm(take, side, width)
        toes = angles[:, INDEX[f"toe_{side}"]]
        toes[:] = blur(np.clip(toes, [-1, 0, 0], [0.1, 0, 0]), width)
        _relax_fingers(angles, take, side)
    return angles if own_clavicles and "clavicle_left" in take.turns else with_clavicles_at_ease(angles)


def _from(parent: Floats, child: Floats) -> Floats:
    return rotations.multiply(rotations.inverse(parent), child)


def _arm(take: Take, side: str, width: float) -> Floats:
    """(frames, 3, 3): the shoulder, elbow and wrist. The upper arm is rolled until the elbow is a plain hinge."""
    upper, lower, hand = (take.turns[f"{joint}_{side}"] for joint in ("shoulder", "elbow", "wrist"))
    x, y, z = rotations.rotate(_from(upper, lower), -_Y).T
    shown, trust = np.arctan2(x, z), ease((np.arccos(np.clip(-y, -1, 1)) - TELLING_BEND[0]) / np.ptp(TELLING_BEND))
    usual = np.arctan2(trust @ np.sin(shown), trust @ np.cos(shown) + 0.01 * len(trust))
    further = wrapped(shown - usual)
    roll = usual + trust * further * (1 - ease(np.abs(further) - 1.7))  # An elbow bent backwards shows nothing.
    upper = rotations.multiply(upper, rotations.about(_Y, roll))
    bend = np.unwrap(np.arctan2(-(x * np.sin(roll) + z * np.cos(roll)), -y))

    wrist = to_euler(_from(rotations.multiply(upper, rotations.about(_X, bend)), hand), "YXZ")
    inward, middle = (1 if side == "right" else -1), FOREARM_ROLL.mean()
    # A roll that no forearm can make is a lost marker, and is bridged from the frames on either side.
    pronation, frames = middle + wrapped(inward * wrist[:, 1] - middle), np.arange(len(wrist))
    sound = np.abs(pronation - middle) < 0.65 * np.ptp(FOREARM_ROLL)
    pronation = np.interp(frames, frames[sound], pronation[sound]) if sound.any() else np.full(len(wrist), middle)
    pronation = blur(np.clip(pronation, *FOREARM_ROLL), width)
    forearm = np.minimum(pronation, np.radians(RANGES["elbow"]["pronate"]))
    wrist[:, ::2] = blur(np.clip(wrist[:, ::2], -WRIST_BENDS, WRIST_BENDS), width)
    wrist[:, 1] = inward * (pronation - forearm)
    elbow = np.stack([bend, inward * forearm, np.zeros_like(bend)], axis=1)
    return np.stack([euler_track(_from(take.turns["chest"], upper), "XYZ"), elbow, wrist], axis=1)


def _relax_fingers(angles: Floats, take: Take, side: str) -> None:
    """Fingers that the source lacks follow the nearest that it has. With none but the thumb, they hang loose."""
    captured = [finger for finger in FINGERS[1:] if f"{finger}2_{side}" in take.turns]
    for finger, flexion in zip(FINGERS, RELAXED_FINGERS, strict=True):
        first = INDEX[f"{finger}1_{side}"]
        if f"{finger}2_{side}" in take.turns:
            continue
        if captured and finger != "thumb":
            nearest = min(captured, key=lambda other: abs(INDEX[f"{other}1_{side}"] - first))
            angles[:, first : first + 3] = angles[:, INDEX[f"{nearest}1_{side}"] + np.arange(3)]
        else:
            angles[:, first : first + 3] = knuckle_angles(finger, side, np.array(-flexion), np.array(0.0))


def with_clavicles_at_ease(angles: Floats) -> Floats:
    """A rest pose does not show where clavicles lie at ease, so only their movement is taken from the source."""
    angles = angles.copy()
    poses = np.pad(angles.reshape(len(angles), -1), ((0, 0), (3, 0)))
    natural = poses[:, 3:].reshape(angles.shape)
    natural[:, CLAVICLES] = 0
    share_with_clavicles(poses)
    for clavicle in CLAVICLES:
        own, following = angles[:, clavicle], natural[:, clavicle]
        own[:] = own - np.median(own - following, axis=0) if np.ptp(own, axis=0).max() > _STILL else following
    return angles
