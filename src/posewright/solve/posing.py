"""Poses in humanoid space, played on a character's own bones."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.solve.kernels.kinematics import pose_bones
from posewright.solve.linkage import X, Y, Z, channel, linkage_of

# Assumptions: how far the clavicle rises under an arm held overhead, and comes forward behind one held in front.
CLAVICLE_RISE = np.radians(24)
CLAVICLE_REACH = np.radians(9)

_FRAMES_AT_ONCE = 1024  # Bounds the memory for placements.
_SHOULDERS = np.array([[channel(f"shoulder_{side}", axis) for side in ("left", "right")] for axis in (X, Y, Z)])
_CLAVICLES = np.array([[channel(f"clavicle_{side}", axis) for side in ("left", "right")] for axis in (X, Y, Z)])
_OUTWARD = np.array([1.0, -1.0])


def share_with_clavicles(poses: Floats) -> None:
    """Set the clavicles of poses (..., CHANNELS) to follow the arms."""
    angles = poses[..., _SHOULDERS]
    sine, cosine = np.sin(angles), np.cos(angles)
    swept = sine[..., Z, :] * sine[..., Y, :]
    up = sine[..., X, :] * swept - cosine[..., X, :] * cosine[..., Z, :]
    forward = -sine[..., X, :] * cosine[..., Z, :] - cosine[..., X, :] * swept
    poses[..., _CLAVICLES[Z]] = (1 + up) * (3 + up) * (CLAVICLE_RISE / 8 * _OUTWARD)
    poses[..., _CLAVICLES[Y]] = forward * (-CLAVICLE_REACH * _OUTWARD)


def bone_tracks(character: Character, poses: Floats) -> tuple[Floats, Floats]:
    """A Clip's offsets and rotations for poses (frames, CHANNELS)."""
    linkage = linkage_of(character)
    count = len(linkage.bones)
    offsets, rotations = np.empty((len(poses), count, 3)), np.empty((len(poses), count, 4))
    for first in range(0, len(poses), _FRAMES_AT_ONCE):
        span = slice(first, first + _FRAMES_AT_ONCE)
        pose_bones(linkage.bones, linkage.place(poses[span]), np.empty((count, 7)), offsets[span], rotations[span])
    return offsets, rotations


def pose_clip(character: Character, angles: Floats, root: Floats, fps: float = 30.0) -> Clip:
    """Play angles (frames, joints, 3) as they are, with the pelvis at root (frames, 3). Nothing is solved."""
    poses = np.concatenate([root, angles.reshape(len(angles), -1)], axis=1, dtype=float)
    share_with_clavicles(poses)
    return Clip(character.name, character.skeleton, fps, *bone_tracks(character, poses))
