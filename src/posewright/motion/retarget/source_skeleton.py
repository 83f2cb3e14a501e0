"""Whose motion a clip is: which bones are which joints, how they lie in the stance, and which way is up."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.euler import swing
from posewright.core.humanoid import SIDES
from posewright.core.skeleton import Skeleton
from posewright.rig.mapping import SkeletonMap, map_skeleton
from posewright.rig.mapping.mapping import turn_of
from posewright.rig.skeleton.stance import stance_of

# Assumptions, as shares of the distance from the hip to the ankle. A file without a skin does not show its soles.
ANKLE_HEIGHT = 0.09
TOE_HEIGHT = 0.01
HEEL_BEHIND = 0.05
BALL_AHEAD = 0.16
TRUNK_SHARES = {"pelvis": 0.23, "spine": 0.33, "chest": 0.44}  # Of the way to the neck, as on the mannequin

_UP = np.array([0.0, 1.0, 0.0])
_SAMPLES = 300
_FRAMES_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Take:
    """A clip's humanoid joints in the world, Y up, in legs. The floor may be at any height."""

    fps: float
    places: dict[str, Floats]  # By joint: (frames, 3)
    turns: dict[str, Floats]  # By joint: (frames, 4), from the reference stance

    @property
    def hips(self) -> Floats:
        return (self.places["hip_left"] + self.places["hip_right"]) / 2

    def frames(self, which: slice | list[int]) -> "Take":
        return Take(self.fps, *({joint: each[joint][which] for joint in each} for each in (self.places, self.turns)))


@dataclass(frozen=True, eq=False)
class SourceSkeleton:
    bones: Mapping[str, int]
    stance: Floats  # (bones, 4), world rotations in the reference stance
    upright: Floats  # (4,), from the file's space to Y up
    trunk: Floats  # (3,), from the pelvis to the neck, in the stance
    leg: float  # In the file's units
    sole: Floats  # (2, 3), legs: the heel and the ball from the ankle, in the stance
    rest: Skeleton  # Standing, Y up, facing +Z, in the file's units
    guessed: bool  # The file's rest pose is no body's, so `rest` is made from the motion.

    def take(self, clip: Clip) -> Take:
        mapped = list(self.bones.values())
        spans = [slice(first, first + _FRAMES_AT_ONCE) for first in range(0, clip.frame_count, _FRAMES_AT_ONCE)]
        worlds = [[each[:, mapped] for each in clip.skeleton.world(clip.offsets[s], clip.rotations[s])] for s in spans]
        places, turns = (np.concatenate(each).swapaxes(0, 1) for each in zip(*worlds, strict=True))
        places = places @ rotations.to_matrix(self.upright).T / self.leg
        changes = {
            joint: rotations.multiply(self.upright, rotations.multiply(turn, rotations.inverse(self.stance[bone])))
            for (joint, bone), turn in zip(self.bones.items(), turns, strict=True)
        }
        take = Take(clip.fps, dict(zip(self.bones, places, strict=True)), changes)
        # Skeletons divide the back differently. With its parts' turns alone, a usual trunk would lean too little.
        usual = sum(share * rotations.rotate(changes[joint], self.trunk) for joint, share in TRUNK_SHARES.items())
        lean = swing(np.asarray(usual), take.places["neck"] - take.places["pelvis"])
        changes |= {joint: rotations.multiply(lean, changes[joint]) for joint in TRUNK_SHARES}
        return take


def source_skeleton_of(clip: Clip) -> SourceSkeleton:
    """Raises PosewrightError, with the reason, if the skeleton is not a humanoid's."""
    frames = np.linspace(0, clip.frame_count - 1, min(clip.frame_count, _SAMPLES)).astype(int)
    offsets, turns = clip.offsets[frames], clip.rotations[frames]
    places = clip.skeleton.world(offsets, turns)[0]
    usual = np.median(offsets, axis=0)
    rigid = np.linalg.norm(offsets - usual, axis=2).max(axis=0) <= 0.05 * np.linalg.norm(usual, axis=1)
    rest = replace(clip.skeleton, offsets=np.where(rigid[:, None], usual, clip.skeleton.offsets))
    try:
        found = map_skeleton(rest)
    except PosewrightError:
        found = None
    guessed = found is None or not _stands(rest, found)
    if found is not None and not guessed:
        rest, own_up, standing = _turned(rest, found.rotation), found.up, found.rotation
    else:  # Some exporters' zero angles lay every bone along one axis. The motion shows the body's pose then.
        rest, found = _posed_by_motion(rest, turns, places)
        own_up, standing = _UP, rotations.IDENTITY

    stance_places, stance = rest.world(turns=stance_of(rest, found.bones))
    hips, ankles = (_middle(stance_places, found, joint) for joint in ("hip", "ankle"))
    length = float(hips[1] - ankles[1])
    if not length > 0:
        raise PosewrightError("its legs have no length")
    toes = _middle(stance_places, found, "toe") - ankles if {"toe_left", "toe_right"} <= set(found.bones) else 0 * _UP
    drop = max(ANKLE_HEIGHT * length, TOE_HEIGHT * length - toes[1])
    ahead = toes[2] if toes[2] > 0.5 * BALL_AHEAD * length else BALL_AHEAD * length
    leg = length + drop
    up = _world_up(places / leg, found, own_up)
    upright = standing if up @ own_up > 0.99 else swing(up, _UP) if up[1] > -0.5 else np.array([1.0, 0, 0, 0])
    sole = np.array([[0, -drop, -HEEL_BEHIND * length], [0, -drop, ahead]]) / leg
    trunk = stance_places[found.bones["neck"]] - stance_places[found.bones["pelvis"]]
    return SourceSkeleton(found.bones, stance, upright, trunk, leg, sole, rest, guessed)


def mean_rotation(turns: Floats) -> Floats:
    """(..., 4), of rotations (frames, ..., 4), whatever their signs."""
    return np.asarray(np.linalg.eigh(np.einsum("f...i,f...j->...ij", turns, turns))[1][..., -1])


def _middle(places: Floats, found: SkeletonMap, joint: str) -> Floats:
    return np.asarray(places[..., [found.bones[f"{joint}_{side}"] for side in SIDES], :].mean(axis=-2))


def _stands(skeleton: Skeleton, found: SkeletonMap) -> bool:
    """Whether the trunk rises, both legs hang, and each arm is on its own side."""
    places = skeleton.world()[0]

    def leads(start: str, end: str, way: Floats) -> bool:
        span = places[found.bones[end]] - places[found.bones[start]]
        return bool(span @ way > 0.7 * np.linalg.norm(span))

    leftward = np.cross(found.up, found.facing)
    return (
        all(leads(f"ankle_{side}", f"hip_{side}", found.up) for side in SIDES)
        and all(leads(f"{joint}_right", f"{joint}_left", leftward) for joint in ("hip", "shoulder"))
        and leads("pelvis", "head", found.up)
    )


def _turned(skeleton: Skeleton, turn: Floats) -> Skeleton:
    is_root = skeleton.parents[:, None] < 0
    offsets = np.where(is_root, rotations.rotate(turn, skeleton.offsets), skeleton.offsets)
    turns = np.where(is_root, rotations.multiply(turn, skeleton.rotations), skeleton.rotations)
    return replace(skeleton, offsets=offsets, rotations=turns)


def _posed_by_motion(skeleton: Skeleton, turns: Floats, places: Floats) -> tuple[Skeleton, SkeletonMap]:
    """The skeleton in the mean of the frames in which it is tallest, with its trunk upright, facing +Z."""
    found = map_skeleton(replace(skeleton, rotations=mean_rotation(turns)))
    heights = np.linalg.norm(places[:, found.bones["head"]] - _middle(places, found, "ankle"), axis=1)
    posed = replace(skeleton, rotations=mean_rotation(turns[heights >= np.median(heights)]))
    at = posed.world()[0]
    up = at[found.bones["neck"]] - _middle(at, found, "hip")
    ahead = np.cross(at[found.bones["hip_left"]] - at[found.bones["hip_right"]], up)
    axes = np.stack([np.cross(up, ahead), up, ahead])
    if not (lengths := np.linalg.norm(axes, axis=1, keepdims=True)).all():
        raise PosewrightError("its hips and neck lie on one line")
    return _turned(posed, turn_of(axes / lengths)), found


def _world_up(places: Floats, found: SkeletonMap, own_up: Floats) -> Floats:
    """The rest pose's up, unless the body stands along another axis, and does not lie on the rest pose's floor."""
    body = (places[:, found.bones["head"]] - _middle(places, found, "ankle")).mean(axis=0)
    axis = np.abs(body).argmax()
    along = np.sign(body[axis]) * np.eye(3)[axis]
    if abs(along @ own_up) > 0.7:
        return own_up if along @ own_up > 0 or along[1] < 0 else np.asarray(along)
    mapped = places[:, list(found.bones.values())]
    gaps = [np.abs((mapped @ way).min(axis=1) - 0.05).mean() for way in (own_up, along)]
    return own_up if gaps[0] <= gaps[1] + 0.03 else np.asarray(along)
