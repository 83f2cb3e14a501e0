"""The poses of a dense motion on one body, while they are being planned."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.dense_motion import DenseMotion
from posewright.core.euler import euler_near, from_euler
from posewright.core.humanoid import INDEX, JOINTS, SIDES, euler_order
from posewright.solve.body.body_model import BodyModel, Effector
from posewright.solve.body.kinematic_tree import KinematicTree, X, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import INFLUENCES

FRAMES_AT_ONCE = 1024  # Bounds the memory for placements, skin and goals.
_HIPS = [INDEX[f"hip_{side}"] for side in SIDES]


@dataclass(frozen=True, eq=False)
class Sketch:
    body: BodyModel
    fps: float
    leg: float  # Metres from the floor to the hips, in the stance
    wanted: Floats  # (frames, CHANNELS), the dense motion at the body's size, and later on its ground
    poses: Floats  # The same, as the plan has edited them so far
    environment: Environment = FLAT_FLOOR
    run_up: int = 0  # Frames that are solved before the motion's first
    is_gait: bool = False  # It repeats, so its arms only swing.
    sole_roll: float = np.radians(20)  # The most that a sole tilts to one side, to lie on the ground
    # A scene is solved a span at a time, and must go on whatever the ground is like.
    shown: Floats | None = None  # (some frames, CHANNELS): what the first poses were shown as
    footholds: Floats | None = None  # (frames, sides, 3): where each ball is put, or NaN. Those shown are kept.

    def seconds_at(self, frame: int) -> float:
        return (frame - self.run_up) / self.fps

    def angles(self, joint: str) -> Floats:
        """A view (frames, 3) of one joint's channels."""
        return self.poses[:, channel(joint, X) : channel(joint, X) + 3]

    def turn(self, joint: str, turns: Floats) -> None:
        """Set a joint's rotations (frames, 4), which are measured from its parent."""
        self.angles(joint)[:] = euler_near(turns, euler_order(joint), self.angles(joint))

    def spans(self, overlap: int = 0) -> Iterator[slice]:
        for first in range(0, len(self.poses), FRAMES_AT_ONCE):
            yield slice(max(first - overlap, 0), first + FRAMES_AT_ONCE)

    def placed(self, *joints: str) -> tuple[Floats, Floats]:
        """World positions (joints, frames, 3) and rotations (joints, frames, 4)."""
        links = [INDEX[joint] for joint in joints]
        bare = replace(self.body.tree, rolls=self.body.tree.rolls[:0])
        spans = [bare.place(self.poses[span], max(links) + 1)[:, links, :7] for span in self.spans()]
        placed = np.concatenate(spans).swapaxes(0, 1)
        return placed[..., :3], placed[..., 3:]

    def skin(self, effector: Effector, poses: Floats) -> Floats:
        """An effector's probes (frames, 3, probes) under a span of poses, in the world."""
        return self.points(probes_of(self.body, effector), poses)

    def points(self, probes: Records, poses: Floats) -> Floats:
        """As `skin`, for any probes."""
        body = self.body
        # Skinning is linear in the drivers' matrices, so a whole span is one product.
        rows, slots = np.nonzero(np.arange(INFLUENCES) < probes["count"][:, None])
        drivers, columns = np.unique(probes["drivers"][rows, slots], return_inverse=True)
        points = np.c_[probes["points"].reshape(-1, INFLUENCES, 3)[rows, slots], np.ones(len(rows))]
        blend = np.zeros((len(drivers), 4, len(probes)))
        np.add.at(blend.swapaxes(1, 2), (columns, rows), probes["weights"][rows, slots, None] * points)
        rolls = body.tree.rolls[: None if drivers[-1] >= len(JOINTS) else 0]
        placed = replace(body.tree, rolls=rolls).place(poses, min(int(drivers[-1]) + 1, len(JOINTS)))[:, drivers]
        matrices = np.concatenate([placed[..., 7:].reshape(len(poses), -1, 3, 3), placed[..., :3, None]], axis=3)
        return np.asarray(matrices.swapaxes(1, 2).reshape(len(poses), 3, -1) @ blend.reshape(-1, len(probes)))


def probes_of(body: BodyModel, effector: Effector) -> Records:
    patches = body.patches[body.members[body.starts[effector.region] : body.starts[effector.region + 1]]]
    return np.concatenate([body.probes[patch["first"] : patch["end"]] for patch in patches])


def poses_of(angles: Floats, path: Floats, tree: KinematicTree, leg: float) -> Floats:
    """(frames, CHANNELS) of a dense motion's angles and path, for legs that are `leg` metres long."""
    to_hips = tree.stance[_HIPS].mean(axis=0) - tree.stance[0]
    root = leg * path - rotations.rotate(from_euler(angles[:, 0], euler_order("pelvis")), to_hips)
    return np.concatenate([root, angles.reshape(len(root), -1)], axis=1)


def sketch_of(dense: DenseMotion, body: BodyModel) -> Sketch:
    """The dense motion as it stands, at the size of the body's legs."""
    leg = float(body.tree.stance[_HIPS, 1].mean() - body.floor)
    wanted = poses_of(dense.angles, dense.path, body.tree, leg)
    if not dense.angles[:, [INDEX[f"clavicle_{side}"] for side in SIDES]].any():
        share_with_clavicles(wanted)
    knees = [channel(f"knee_{side}", X) for side in SIDES]
    wanted[:, knees] = np.maximum(wanted[:, knees], body.lower[knees])
    return Sketch(body, dense.fps, leg, wanted, wanted.copy())
