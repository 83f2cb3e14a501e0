"""The poses of a trace on one body, while they are being planned."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import euler_near, from_euler
from posewright.core.humanoid import INDEX, JOINTS, SIDES, euler_order
from posewright.core.trace import Trace
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import INFLUENCES
from posewright.solve.linkage import Linkage, X, channel
from posewright.solve.physique import Effector, Physique
from posewright.solve.posing import share_with_clavicles

FRAMES_AT_ONCE = 1024  # Bounds the memory for placements, skin and goals.
_HIPS = [INDEX[f"hip_{side}"] for side in SIDES]


@dataclass(frozen=True, eq=False)
class Sketch:
    body: Physique
    fps: float
    leg: float  # Metres from the floor to the hips, in the stance
    wanted: Floats  # (frames, CHANNELS), the trace at the body's size, and later on its ground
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
        bare = replace(self.body.linkage, rolls=self.body.linkage.rolls[:0])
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
        rolls = body.linkage.rolls[: None if drivers[-1] >= len(JOINTS) else 0]
        placed = replace(body.linkage, rolls=rolls).place(poses, min(int(drivers[-1]) + 1, len(JOINTS)))[:, drivers]
        matrices = np.concatenate([placed[..., 7:].reshape(len(poses), -1, 3, 3), placed[..., :3, None]], axis=3)
        return np.asarray(matrices.swapaxes(1, 2).reshape(len(poses), 3, -1) @ blend.reshape(-1, len(probes)))


def probes_of(body: Physique, effector: Effector) -> Records:
    patches = body.patches[body.members[body.starts[effector.region] : body.starts[effector.region + 1]]]
    return np.concatenate([body.probes[patch["first"] : patch["end"]] for patch in patches])


def poses_of(angles: Floats, path: Floats, linkage: Linkage, leg: float) -> Floats:
    """(frames, CHANNELS) of a trace's angles and path, for legs that are `leg` metres long."""
    to_hips = linkage.stance[_HIPS].mean(axis=0) - linkage.stance[0]
    root = leg * path - rotations.rotate(from_euler(angles[:, 0], euler_order("pelvis")), to_hips)
    return np.concatenate([root, angles.reshape(len(root), -1)], axis=1)


def sketch_of(trace: Trace, body: Physique) -> Sketch:
    """The trace as it stands, at the size of the body's legs."""
    leg = float(body.linkage.stance[_HIPS, 1].mean() - body.floor)
    wanted = poses_of(trace.angles, trace.path, body.linkage, leg)
    if not trace.angles[:, [INDEX[f"clavicle_{side}"] for side in SIDES]].any():
        share_with_clavicles(wanted)
    knees = [channel(f"knee_{side}", X) for side in SIDES]
    wanted[:, knees] = np.maximum(wanted[:, knees], body.lower[knees])
    return Sketch(body, trace.fps, leg, wanted, wanted.copy())
