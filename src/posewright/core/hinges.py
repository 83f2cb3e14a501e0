"""A robot's hinge angles, to and from its bones' rotations."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Robot
from posewright.core.clip import Clip
from posewright.core.skeleton import Skeleton

# Robots' files have X forward, Y left and Z up. These index a vector's parts, or a quaternion's first three.
FROM_ROBOT_AXES = [1, 2, 0]
TO_ROBOT_AXES = [2, 0, 1]


def hinge_rotations(skeleton: Skeleton, robot: Robot, root: Floats, angles: Floats) -> Floats:
    """Local rotations (..., bones, 4), from the root's rotation (..., 4) and radians (..., hinges)."""
    hinged = slice(1, 1 + len(robot.names))
    turns = np.tile(skeleton.rotations, (*angles.shape[:-1], 1, 1))
    turns[..., 0, :] = root
    turns[..., hinged, :] = rotations.multiply(skeleton.rotations[hinged], rotations.about(robot.axes, angles))
    return turns


def hinge_angles(skeleton: Skeleton, robot: Robot, turns: Floats) -> Floats:
    """Radians (..., hinges), within half a turn of zero, from local rotations (..., bones, 4)."""
    hinged = slice(1, 1 + len(robot.names))
    own = rotations.multiply(rotations.inverse(skeleton.rotations[hinged]), turns[..., hinged, :])
    sign = np.copysign(1, own[..., 3])
    return np.asarray(2 * np.arctan2(sign * (own[..., :3] * robot.axes).sum(-1), sign * own[..., 3]))


def retimed(clip: Clip, robot: Robot, fps: float, start: float = 0.0, seconds: float | None = None) -> Clip:
    """A robot's clip at another rate, and within its limits. The curves between frames never overshoot."""
    roots = clip.rotations[:, 0]
    flips = np.cumprod(np.copysign(1, np.r_[roots[0, 3], (roots[1:] * roots[:-1]).sum(axis=1)]))
    rows = np.c_[clip.offsets[:, 0], roots * flips[:, None], hinge_angles(clip.skeleton, robot, clip.rotations)]
    count = int((clip.seconds - start if seconds is None else seconds) * fps + 1e-6) + 1
    places = np.minimum((start + np.arange(count) / fps) * clip.fps, len(rows) - 1)
    if np.abs(places - places.round()).max() < 1e-6:
        rows = rows[places.round().astype(int)]
    else:
        from scipy.interpolate import PchipInterpolator  # Slow to import

        rows = np.asarray(PchipInterpolator(np.arange(len(rows)), rows)(places), float)
    offsets = np.tile(clip.skeleton.offsets, (count, 1, 1))
    offsets[:, 0], roots, angles = np.split(rows, [3, 7], axis=1)
    roots = roots / np.linalg.norm(roots, axis=1, keepdims=True)
    turns = hinge_rotations(clip.skeleton, robot, roots, np.clip(angles, *robot.limits.T))
    return Clip(clip.name, clip.skeleton, fps, offsets, turns)
