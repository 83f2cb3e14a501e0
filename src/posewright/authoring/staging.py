"""Target Poses and their clips on the rig's own character, to be looked at. Nothing is solved. Humanoid space."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.dense_motion import DenseMotion
from posewright.core.euler import from_euler
from posewright.core.humanoid import euler_order
from posewright.scene.documents import Rig, TargetPose
from posewright.scene.targets import RATE, Footage, excerpt, sample_of, sample_time
from posewright.solve.posing import pose_clip
from posewright.sources.characters import load_character

TRAJECTORY_FRAMES = 30  # Each side of the sample, at the largest `trajectory_scale`


@dataclass(frozen=True, eq=False)
class StagedTarget:
    poses: Clip  # The four, in the node's own space
    speed: float  # Metres a second
    roots: Floats  # (4, 3), metres
    trajectory: Floats  # (2 * TRAJECTORY_FRAMES + 1, 3): the root's path through the clip; the sample is its middle.


@cache
def rig_character(rig: Rig) -> Character:
    return load_character(rig)


def staged_target(target: TargetPose, footage: Footage, rig: Rig) -> StagedTarget:
    """Raises PosewrightError if its time lies past the clip's end."""
    sample, time = sample_of(target, footage), sample_time(target, footage)
    before = min(TRAJECTORY_FRAMES, int(time * RATE))
    path = _roots(excerpt(footage.dense, max(time - before / RATE, 0.0), before + TRAJECTORY_FRAMES + 1), footage)
    path = np.pad(path - path[before] + sample.roots[0], ((TRAJECTORY_FRAMES - before, 0), (0, 0)), "edge")
    return StagedTarget(
        pose_clip(rig_character(rig), sample.dense.angles, sample.roots), sample.speed, sample.roots, path
    )


def staged_footage(footage: Footage, rig: Rig) -> Clip:
    """The whole clip, as a Target Pose would sample it."""
    dense = excerpt(footage.dense, 0.0, int(footage.seconds * RATE + 1e-6) + 1)
    return pose_clip(rig_character(rig), dense.angles, _roots(dense, footage))


def _roots(dense: DenseMotion, footage: Footage) -> Floats:
    pelvis = from_euler(dense.angles[:, 0], euler_order("pelvis"))
    roots: Floats = footage.leg * (dense.path - rotations.rotate(pelvis, footage.hips))
    return roots
