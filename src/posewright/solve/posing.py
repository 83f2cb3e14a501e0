"""Poses in humanoid space, played on a character's own bones."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_BONE_FRAMES
from posewright.solve.body.kinematic_tree import KinematicTree, kinematic_tree_of
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.kernels.kinematics import pose_bones

_FRAMES_AT_ONCE = 32  # Their placements stay in the processor's cache.


def bone_tracks(
    character: Character, poses: Floats, fps: float, before: Floats | None = None, environment: Environment = FLAT_FLOOR
) -> tuple[Floats, Floats]:
    """A Clip's offsets and rotations for poses (frames, CHANNELS).

    A robot's hinges are fitted to the poses, each frame from the last, within their speeds at `fps`. To play one span
    after another, pass as `before` the rotations (bones, 4) of the frame that was shown just before these: that is all
    the state there is, so a span can be cut off anywhere. Other characters need none.
    """
    tree, count = kinematic_tree_of(character), len(character.skeleton.names)
    if len(poses) * count > MAX_BONE_FRAMES:
        raise PosewrightError(
            f"{len(poses):,} frames are over the limit of {MAX_BONE_FRAMES // count:,} for {count} bones; "
            "shorten the motion, or use a lower frame rate"
        )
    if character.robot is not None:
        from posewright.solve.robots.fitting import fit_robot  # Once imported, it is compiled on a first run.

        tree, poses = fit_robot(character, poses, fps, before, environment)
    return tracks_on(tree, poses)


def tracks_on(tree: KinematicTree, poses: Floats) -> tuple[Floats, Floats]:
    """As `bone_tracks`, with nothing fitted: on its humanoid's tree, a robot has ball joints."""
    count = len(tree.bones)
    offsets, rotations = np.empty((len(poses), count, 3)), np.empty((len(poses), count, 4))
    for first in range(0, len(poses), _FRAMES_AT_ONCE):
        span = slice(first, first + _FRAMES_AT_ONCE)
        pose_bones(tree.bones, tree.place(poses[span]), np.empty((count, 7)), offsets[span], rotations[span])
    return offsets, rotations


def pose_clip(character: Character, angles: Floats, root: Floats, fps: float = 30.0) -> Clip:
    """Play angles (frames, joints, 3) as they are, with the pelvis at root (frames, 3). Nothing is solved."""
    poses = np.concatenate([root, angles.reshape(len(angles), -1)], axis=1, dtype=float)
    share_with_clavicles(poses)
    return Clip(character.name, character.skeleton, fps, *bone_tracks(character, poses, fps))
