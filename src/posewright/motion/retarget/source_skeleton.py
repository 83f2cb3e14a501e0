"""Whose motion a clip is: which bones are which joints, how they lie in the stance, and which way is up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.euler import swing
from posewright.core.humanoid import INDEX
from posewright.core.skeleton import Skeleton
from posewright.motion.retarget.rest_pose import inferred_rest, middle, standing_map, turned
from posewright.motion.retarget.take import Take
from posewright.rig.mapping import BoneMap
from posewright.rig.mapping.mapping import SkeletonMap
from posewright.rig.mesh.orientation import AXES
from posewright.rig.skeleton.stance import stance_of
from posewright.solve.body.body_model import body_model_of
from posewright.solve.plan import leg_length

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
class SourceSkeleton:
    bones: Mapping[str, int]
    stance: Floats  # (bones, 4), world rotations in the reference stance
    upright: Floats  # (4,), from the file's space to Y up
    trunk: Floats  # (3,), from the pelvis to the neck, in the stance
    leg: float  # In the file's units
    sole: Floats  # (2, 3), legs: the heel and the ball from the ankle, in the stance
    rest: Skeleton  # Standing, Y up, facing +Z, in the file's units
    guessed: bool  # The file's rest pose is no body's, so `rest` is inferred.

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


def source_skeleton_of(clip: Clip, bone_map: BoneMap | None = None, body: Character | None = None) -> SourceSkeleton:
    """Raises PosewrightError, with the reason, if the skeleton is not a humanoid's.

    body: the character of the clip's own file, whose bones the clip's are, in their order.
    """
    frames = np.linspace(0, clip.frame_count - 1, min(clip.frame_count, _SAMPLES)).astype(int)
    offsets, turns = clip.offsets[frames], clip.rotations[frames]
    places, guessed = clip.skeleton.world(offsets, turns)[0], False
    if body is not None and body.origin is not None:
        bones, standing = body.bones, body.origin.rotation
        rest, stance = turned(clip.skeleton, standing), body.stance[: len(clip.skeleton.names)]
        stance_places, stance = rest.world(turns=stance)
        leg, sole = leg_length(body_model_of(body)) / body.origin.scale, _sole_of(body)
    else:
        usual = np.median(offsets, axis=0)
        rigid = np.linalg.norm(offsets - usual, axis=2).max(axis=0) <= 0.05 * np.linalg.norm(usual, axis=1)
        rest = replace(clip.skeleton, offsets=np.where(rigid[:, None], usual, clip.skeleton.offsets))
        key = repr((rest.names, bone_map)), *(each.tobytes() for each in (rest.parents, rest.offsets, rest.rotations))
        if known := _standing(_Rest(key, rest, bone_map)):
            rest, found, stance = known
            standing = found.rotation
        else:
            (rest, found), standing, guessed = inferred_rest(rest, turns, places, bone_map), rotations.IDENTITY, True
            stance = stance_of(rest, found.bones)
        bones, (stance_places, stance) = found.bones, rest.world(turns=stance)
        leg, sole = _usual_sole(stance_places, bones)
    own_up = rotations.rotate(rotations.inverse(standing), _UP)
    up = AXES[bone_map.up] if guessed and bone_map and bone_map.up else _world_up(places / leg, bones, own_up)
    upright = standing if up @ own_up > 0.99 else swing(up, _UP) if up[1] > -0.5 else np.array([1.0, 0, 0, 0])
    trunk = stance_places[bones["neck"]] - stance_places[bones["pelvis"]]
    return SourceSkeleton(bones, stance, upright, trunk, leg, sole, rest, guessed)


@dataclass(frozen=True)
class _Rest:
    key: tuple[object, ...]
    skeleton: Skeleton = field(compare=False)
    bone_map: BoneMap | None = field(compare=False)


@lru_cache(maxsize=8)
def _standing(rest: _Rest) -> tuple[Skeleton, SkeletonMap, Floats] | None:
    """Stood up, with its map and its stance. That takes as long as solving a short clip, and a library shares it."""
    if (found := standing_map(rest.skeleton, rest.bone_map)) is None:
        return None
    return (stood := turned(rest.skeleton, found.rotation)), found, stance_of(stood, found.bones)


def _usual_sole(stance: Floats, bones: Mapping[str, int]) -> tuple[float, Floats]:
    """The leg's length and the sole, as `SourceSkeleton` has them. stance: (bones, 3), places."""
    hips, ankles = (middle(stance, bones, joint) for joint in ("hip", "ankle"))
    length = float(hips[1] - ankles[1])
    if not length > 0:
        raise PosewrightError("its legs have no length")
    toes = middle(stance, bones, "toe") - ankles if {"toe_left", "toe_right"} <= set(bones) else 0 * _UP
    drop = max(ANKLE_HEIGHT * length, TOE_HEIGHT * length - toes[1])
    ahead = toes[2] if toes[2] > 0.5 * BALL_AHEAD * length else BALL_AHEAD * length
    return length + drop, np.array([[0, -drop, -HEEL_BEHIND * length], [0, -drop, ahead]]) / (length + drop)


def _sole_of(character: Character) -> Floats:
    body = body_model_of(character)
    ankle, toe = body.tree.stance[[INDEX["ankle_left"], INDEX["toe_left"]]]
    drop, ahead = ankle[1] - body.floor, (toe + body.effectors["foot_left"].site - ankle)[2]
    return np.asarray(np.array([[0, -drop, -0.3 * ahead], [0, -drop, ahead]]) / leg_length(body))


def _world_up(places: Floats, bones: Mapping[str, int], own_up: Floats) -> Floats:
    """The rest pose's up, unless the body stands along another axis, and does not lie on the rest pose's floor."""
    body = (places[:, bones["head"]] - middle(places, bones, "ankle")).mean(axis=0)
    axis = np.abs(body).argmax()
    along = np.sign(body[axis]) * np.eye(3)[axis]
    if abs(along @ own_up) > 0.7:
        return own_up if along @ own_up > 0 or along[1] < 0 else np.asarray(along)
    mapped = places[:, list(bones.values())]
    gaps = [np.abs((mapped @ way).min(axis=1) - 0.05).mean() for way in (own_up, along)]
    return own_up if gaps[0] <= gaps[1] + 0.03 else np.asarray(along)
