"""Sampling a Target Pose from its clip, and placing the sample in a scene.

A sample is a `DenseMotion` in humanoid space, in the legs of the rig's built-in character. An unturned character of
either rig faces +Z there, so the two rigs' documents are turned differently on the way in:

| Rig | Unturned, it faces | A document's (x, y, z) is, in humanoid space |
| `soma` | -Y | (x, z, -y), as in its BVH files |
| `unitree_g1` | +X | (y, z, x), so that a CSV written from a scene is in the scene's own axes |
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.dense_motion import DenseMotion, Footfall, Rest, Side, unrolled
from posewright.core.errors import PosewrightError
from posewright.core.euler import euler_near, from_euler
from posewright.core.humanoid import euler_order
from posewright.core.signals import runs
from posewright.scene.documents import Rig, TargetPose, Transform

RATE = 30.0
POSES = 4

# From a document's space to humanoid space. `SPACES[rig] @ place @ SPACES[rig].inverse()` converts a placement.
SPACES: dict[Rig, Transform] = {
    "soma": Transform.about((1.0, 0.0, 0.0), -math.pi / 2),
    "unitree_g1": Transform(rotation_xyzw=(-0.5, -0.5, -0.5, 0.5)),
}


@dataclass(frozen=True, eq=False)
class Footage:
    """A Target Pose's whole clip on its rig, where it lies in its file."""

    dense: DenseMotion  # At the clip's own rate, or less
    fps: float  # The clip's own, in which `frame_index` counts
    frame_count: int
    leg: float  # Metres in one of the dense motion's legs
    hips: Floats  # (3,), legs: from the root to the point midway between the hips, in the stance
    native: bool  # Whether the file is of the rig's own kind, which other readers of the format take too

    @property
    def seconds(self) -> float:
        return (self.frame_count - 1) / self.fps


@dataclass(frozen=True, eq=False)
class Sample:
    dense: DenseMotion  # Always `POSES` frames at `RATE`, in the node's own space, whatever `num_poses_to_use` is
    roots: Floats  # (POSES, 3), metres, likewise
    speed: float  # Metres a second: the root's, between the first two poses; 0 if only one is used
    leg: float  # Metres in one of the dense motion's legs


Loader = Callable[[str, Path, Rig], Footage]  # From a `clip`, its document's folder and its rig


def sample_target(target: TargetPose, folder: Path, rig: Rig, load: Loader) -> Sample:
    """load: `api.primitives.load_footage`, or any other. Raises PosewrightError if the target cannot be sampled."""
    if not target.clip:
        raise PosewrightError("the target pose has no clip; choose one")
    return sample_of(target, load(target.clip, folder, rig))


def sample_of(target: TargetPose, footage: Footage) -> Sample:
    """Past its end, a clip that is a cycle goes on, and any other holds its last pose."""
    if fault := time_fault(target, footage, target.playback_mode):
        raise PosewrightError(" ".join(fault))
    dense = excerpt(footage.dense, sample_time(target, footage), POSES)
    roots = dense.path - rotations.rotate(from_euler(dense.angles[:, 0], euler_order("pelvis")), footage.hips)
    shift = roots[0] * (1, 0, 1) * target.hips_constrained
    speed = footage.leg * RATE * float(np.linalg.norm(roots[1] - roots[0])) if target.num_poses_to_use > 1 else 0.0
    return Sample(replace(dense, path=dense.path - shift), footage.leg * (roots - shift), speed, footage.leg)


def sample_time(target: TargetPose, footage: Footage) -> float:
    return target.frame_index / footage.fps if target.playback_mode == "frames" else target.sample_time_seconds


def time_fault(target: TargetPose, footage: Footage, mode: str) -> tuple[str, str] | None:
    """The field of one `playback_mode`, if it lies past the clip's end, and the words for that."""
    if mode == "frames" and target.frame_index >= footage.frame_count:
        return "frame_index", f"is {target.frame_index}, but the clip's frames are 0 to {footage.frame_count - 1}"
    if mode == "time" and target.sample_time_seconds > footage.seconds + 1 / footage.fps:  # The last frame lasts too.
        return "sample_time_seconds", f"is {target.sample_time_seconds:g}, but the clip lasts {footage.seconds:.2f} s"
    return None


def excerpt(dense: DenseMotion, start: float, frames: int) -> DenseMotion:
    """Some frames at `RATE`, from `start` seconds."""
    places = (start + np.arange(frames) / RATE) * dense.fps
    if dense.cycle and places[-1] > dense.frame_count - 1:
        dense = unrolled(dense, 0, math.ceil(places[-1]))
    places = np.minimum(places, dense.frame_count - 1)
    before, nearest = np.floor(places + 1e-9).astype(int), np.round(places).astype(int)
    after, share = np.minimum(before + 1, dense.frame_count - 1), places - before
    angles = dense.angles[before] + share[:, None, None] * (dense.angles[after] - dense.angles[before])
    path = dense.path[before] + share[:, None] * (dense.path[after] - dense.path[before])
    footfalls = tuple(Footfall(side, *span) for side in get_args(Side) for span in runs(dense.bearing(side)[nearest]))
    parts = dict.fromkeys(rest.part for rest in dense.rests)
    rests = tuple(Rest(part, *span) for part in parts for span in runs(dense.resting(part)[nearest]))
    return DenseMotion(dense.name, RATE, angles, path, footfalls, rests=rests)


def placed(sample: Sample, world: Transform, rig: Rig) -> DenseMotion:
    """A sample at a node's world transform. Only the root moves, so footfalls hold only if it stays on the floor."""
    move = SPACES[rig] @ world @ SPACES[rig].inverse()
    turn, order, angles = np.array(move.rotation), euler_order("pelvis"), sample.dense.angles.copy()
    near = angles[:, 0] + np.array([0, 2 * math.atan2(turn[1], turn[3]), 0])
    angles[:, 0] = euler_near(rotations.multiply(turn, from_euler(angles[:, 0], order)), order, near)
    path = rotations.rotate(turn, sample.dense.path) + np.array(move.translation) / sample.leg
    return replace(sample.dense, angles=angles, path=path)
