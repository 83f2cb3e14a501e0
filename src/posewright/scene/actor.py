"""The character that plays a scene, and a rig's poses on it.

The scene is scaled to its legs, and what is above the hips to the rest of it.
All that is here is in humanoid space, in its own metres; on the floor, z + ix.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion, unrolled
from posewright.core.errors import PosewrightError
from posewright.core.euler import euler_near, from_euler
from posewright.core.humanoid import FIRST_FINGER, INDEX, SIDES, euler_order
from posewright.motion.gait.carrying import loads_of
from posewright.motion.gait.hands import with_hands
from posewright.motion.inbetween.network import Weights
from posewright.motion.inbetween.pipeline import Bridger
from posewright.motion.retarget.foot_adaptation import tailored
from posewright.scene.boxes import Box
from posewright.scene.documents import Rig, TargetPose, Transform, Vector
from posewright.scene.targets import POSES, RATE, SPACES, Footage, Loader, excerpt, sample_of, sample_time
from posewright.solve.body.body_model import BodyModel, body_model_of
from posewright.solve.body.kinematic_tree import HEADING, Y
from posewright.solve.body.placing import carried, place_of
from posewright.solve.builders.dense import poses_of, solve_poses

MARGIN = 20  # Frames of a clip that are solved on either side of a target's
CROUCH = "gait:crouch"
LEVEL = 0.9999  # The cosine of the most that an upright box is tilted
_PINNED = {
    "hand_left": "wrist_left",
    "hand_right": "wrist_right",
    "foot_left": "ankle_left",
    "foot_right": "ankle_right",
}


@dataclass(frozen=True, eq=False)
class Target:
    """A Target Pose on the actor, in its node's own space."""

    settings: TargetPose
    footage: Footage
    poses: Floats  # (POSES, CHANNELS)
    speed: float  # Metres a second of the scene's, as the editor shows it
    pins: dict[str, Floats]  # By wrist or ankle: (3,), where the rig's is in the first pose


@dataclass(frozen=True, eq=False)
class Reel:
    """A whole clip on the actor."""

    poses: Floats  # (frames, CHANNELS), at RATE
    bearing: Bools  # (frames, sides)


class Actor:
    """rig_body: the rig's own character, which the documents were made for."""

    def __init__(
        self, character: Character, rig: Rig, rig_body: Character, load: Loader, weights: Weights | None
    ) -> None:
        self.character, self.rig, self._load = character, rig, load
        self.bridger, self._rig_body = Bridger(character, weights), body_model_of(rig_body)
        self.leg, self.height = self.bridger.build.leg, self.bridger.solver.body.height
        self.scale = self.leg / float(self._rig_body.tree.stance[INDEX["hip_left"], Y] - self._rig_body.floor)
        held = self.bridger.solver.body.held_patches
        # Metres from its middle, with an arm outstretched and whatever that holds
        self.reach = 0.6 * self.height + float((np.linalg.norm(held["centre"], axis=1) + held["radius"]).max(initial=0))
        self._space, self._back = SPACES[rig], SPACES[rig].inverse()
        self.rig_height, self.is_the_rig = self._rig_body.height, character is rig_body
        crouch = self.footage(CROUCH, Path())
        self._levels = np.array([_levels_of(body, crouch) for body in (rig_body, character)])

    def raised(self, height: float) -> float:
        """A height of the scene's. One that the rig would crouch under, or just touch, is the same to this body."""
        (*_, top), beyond = self._levels[0], min(height, 0)
        return float(np.interp(height, *self._levels) + self.scale * (beyond + max(height - top, 0)))

    def footage(self, clip: str, folder: Path) -> Footage:
        return self._load(clip, folder, self.rig)

    def target(self, settings: TargetPose, folder: Path) -> Target:
        if not settings.clip:
            raise PosewrightError("the target pose has no clip; choose one")
        footage = self.footage(settings.clip, folder)
        sample, rig = sample_of(settings, footage), self._rig_body.tree
        poses = solved_at(footage, sample_time(settings, footage), self.character)
        wanted = poses_of(sample.dense.angles, sample.dense.path, self.bridger.build.tree, self.leg)
        poses = carried(poses, wanted[0, HEADING] - poses[0, HEADING], 0)
        poses = carried(poses, 0, place_of(wanted[0]) - place_of(poses[0]))
        joints = rig.place(poses_of(sample.dense.angles[:1], sample.dense.path[:1], rig, sample.leg))[0, :, :3]
        full = [f"hand_{side}" for side in SIDES if loads_of(self.character, side)]  # It cannot lean on a sword.
        pinned = (_PINNED[part] for part in settings.pins if part not in full)
        pins = {joint: self.scale * joints[INDEX[joint]] for joint in pinned}
        return Target(settings, footage, poses, sample.speed, pins)

    def reel(self, footage: Footage) -> Reel:
        return _reel(footage, self.character)

    def place(self, world: Transform) -> tuple[Floats, Floats]:
        """A node's world transform as a turn (4,) and a shift (3,) of humanoid space."""
        move = self._space @ world @ self._back
        return np.array(move.rotation), self.scale * np.array(move.translation)

    def placed(self, poses: Floats, world: Transform) -> Floats:
        """Poses at a node. Only the root moves."""
        turn, shift = self.place(world)
        if math.hypot(turn[0], turn[2]) < 1e-6:
            poses = carried(poses, 2 * math.atan2(turn[1], turn[3]), complex(shift[2], shift[0]))
            poses[:, Y] += shift[Y]
            return poses
        order, poses = euler_order("pelvis"), poses.copy()
        near = poses[:, 3:6] + np.array([0, 2 * math.atan2(turn[1], turn[3]), 0])
        poses[:, 3:6] = euler_near(rotations.multiply(turn, from_euler(poses[:, 3:6], order)), order, near)
        poses[:, :3] = rotations.rotate(turn, poses[:, :3]) + shift
        return poses

    def box(self, world: Transform, sizes: Vector) -> Box:
        move = self._space @ world
        centre, axes = np.array(move.translation), rotations.to_matrix(np.array(move.rotation))
        half, upright = np.array(sizes) / 2, np.abs(axes[Y]).argmax()
        reach = float(np.abs(axes[Y]) @ half)
        low, high = self.raised(centre[Y] - reach), self.raised(centre[Y] + reach)
        centre, half = self.scale * centre, self.scale * half
        if abs(axes[Y, upright]) > LEVEL:
            centre[Y], half[upright] = (low + high) / 2, (high - low) / 2
        else:  # A tilted box keeps its shape.
            centre[Y] = low + self.scale * reach
        return Box(centre, axes, half)

    def turn_of(self, world: Transform) -> tuple[float, float, float, float]:
        """The turn that gives a `box` its axes."""
        return (self._space @ world).rotation

    def joints(self, pose: Floats) -> Floats:
        """(joints, 3), in the world."""
        return np.asarray(self.bridger.build.tree.place(pose[None], FIRST_FINGER)[0, :FIRST_FINGER, :3])

    def underside(self, joint: str, pose: Floats) -> Floats:
        """(3,), in the world: the lowest skin of the hand or foot at a pinned joint."""
        body, part = self.bridger.solver.body, next(part for part, pinned in _PINNED.items() if pinned == joint)
        return np.asarray(body.lowest_of(body.effectors[part], body.place(pose)))

    def height_in(self, poses: Floats) -> float:
        """The highest that its skin is in some poses."""
        return _top(self.bridger.solver.body, poses)

    def girth_in(self, pose: Floats) -> float:
        """The furthest that its skin is from its root, along the floor."""
        body = self.bridger.solver.body
        return float(np.hypot(*(body.points(body.place(pose)) - pose[:3]).T[::2]).max())

    def on_the_floor(self, x: float, y: float) -> complex:
        """A direction on the scene's ground."""
        across, _, along = self._space.turn((x, y, 0.0))
        return complex(along, across)

    def in_the_scene(self, place: complex, height: float = 0.0) -> Vector:
        return self._back.turn((place.imag / self.scale, height / self.scale, place.real / self.scale))


def _top(body: BodyModel, poses: Floats) -> float:
    return float(max(body.points(body.place(pose))[:, Y].max() for pose in poses))


def _levels_of(character: Character, crouch: Footage) -> list[float]:
    """Metres, rising: the floor, the hips, the top of the body in a crouch, and its top."""
    body = body_model_of(character)
    hips = float(body.tree.stance[INDEX["hip_left"], Y] - body.floor)
    crouched = max(_top(body, solved_at(crouch, 0.0, character)), 1.01 * hips)
    return [0.0, hips, crouched, max(body.height, 1.01 * crouched)]


@lru_cache(maxsize=512)
def solved_at(footage: Footage, seconds: float, character: Character) -> Floats:
    """POSES frames of a clip, with their feet on the floor. They are solved among their neighbours."""
    dense = footage.dense
    lead = MARGIN if dense.cycle else min(MARGIN, int(seconds * RATE))
    start = (seconds - lead / RATE) % dense.seconds if dense.cycle and dense.seconds else max(seconds - lead / RATE, 0)
    return solve_poses(_suited(excerpt(dense, start, lead + POSES + MARGIN), character), character)[lead : lead + POSES]


@lru_cache(maxsize=128)
def _reel(footage: Footage, character: Character) -> Reel:
    dense = footage.dense
    if dense.fps != RATE:
        dense = replace(excerpt(dense, 0, round(dense.seconds * RATE) + 1), cycle=dense.cycle)
    if dense.frame_count < POSES:
        dense = unrolled(dense, 0, POSES) if dense.cycle else excerpt(dense, 0, POSES)
    return Reel(solve_poses(_suited(dense, character), character), np.stack([dense.bearing(side) for side in SIDES], 1))


def _suited(dense: DenseMotion, character: Character) -> DenseMotion:
    dense = tailored(dense, character)
    return with_hands(dense, character) if any(loads_of(character, side) for side in SIDES) else dense
