"""A Character from a file's own skeleton and weights."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.character import Character, Origin
from posewright.core.errors import PosewrightError
from posewright.core.humanoid import SIDES
from posewright.core.model import Model
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.mapping.bone_map import BoneMap
from posewright.rig.mapping.held import mark_held
from posewright.rig.mapping.mapping import SkeletonMap, map_skeleton
from posewright.rig.skeleton.bone_tree import below, skin_of
from posewright.rig.skeleton.stance import stance_of, twists_of


def map_model(model: Model, override: BoneMap | None = None) -> SkeletonMap:
    if model.skeleton is None:
        raise PosewrightError("it has no skeleton to map")
    return map_skeleton(model.skeleton, model.parts, model.humanoid, override)


def character_from_rig(model: Model, override: BoneMap | None = None) -> Character:
    """The file's skeleton, names and weights, stood on the floor at the origin, in metres, facing +Z.

    Parts that no bone moves, such as a stand or scenery, stay in the file but are no part of the character.
    """
    found, own = map_model(model, override), model.skeleton
    assert own is not None
    rotation, scale = found.rotation, found.scale
    skin = [part for part in model.parts if part.weights.any()]
    if not skin:
        raise PosewrightError("it has a skeleton, but no mesh that the skeleton moves")
    parts = mark_held(own, found.bones, skin, override.held if override else None)

    matrix = rotations.to_matrix(rotation)
    hips = own.world()[0][[found.bones[f"hip_{side}"] for side in SIDES]].mean(axis=0) @ matrix.T
    shift = -scale * np.array([hips[0], _sole_height(own, found.bones, parts, found), hips[2]])
    shift[[0, 2]] *= np.hypot(*shift[[0, 2]]) > 0.05 * scale * found.height  # Near enough stays as the artist had it.

    is_root = own.parents[:, None] < 0
    offsets = np.where(is_root, scale * own.offsets @ matrix.T + shift, scale * own.offsets)
    turns = np.where(is_root, rotations.multiply(rotation, own.rotations), own.rotations)
    skeleton = replace(own, offsets=offsets, rotations=turns)
    parts = tuple(
        replace(part, positions=scale * part.positions @ matrix.T + shift, normals=part.normals @ matrix.T)
        for part in parts
    )
    stance, twists = stance_of(skeleton, found.bones, parts), twists_of(skeleton, found.bones, parts)
    return Character(
        model.name, skeleton, parts, found.bones, stance, twists, Origin(model, rotation, scale, shift, True)
    )


def _sole_height(skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part], found: SkeletonMap) -> float:
    feet = np.any([below(skeleton, bones[f"ankle_{side}"]) for side in SIDES], axis=0)
    soles = skin_of(parts, feet)
    return float(((soles if len(soles) else np.concatenate([part.positions for part in parts])) @ found.up).min())
