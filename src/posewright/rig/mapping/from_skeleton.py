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
from posewright.rig.mapping.body_tree import body_tree_of
from posewright.rig.mapping.bone_map import BoneMap
from posewright.rig.mapping.held import mark_held
from posewright.rig.mapping.mapping import SkeletonMap
from posewright.rig.skeleton.bone_tree import below, rebound, skin_of, with_bones
from posewright.rig.skeleton.stance import stance_of, twists_of


def character_from_rig(model: Model, override: BoneMap | None = None) -> Character:
    """The file's skeleton, names and weights, stood on the floor at the origin, in metres, facing +Z.

    Parts that no bone moves, such as a stand or scenery, stay in the file but are no part of the character.
    """
    tree = body_tree_of(model, override)
    found, own = tree.found, tree.skeleton
    rotation, scale = found.rotation, found.scale
    skin = [part for part in tree.parts if part.weights.any()]
    if not skin:
        raise PosewrightError("it has a skeleton, but no mesh that the skeleton moves")
    parts = mark_held(own, found.bones, skin, override.held if override else None)

    matrix = rotations.to_matrix(rotation)
    hips = own.world()[0][[found.bones[f"hip_{side}"] for side in SIDES]].mean(axis=0) @ matrix.T
    shift = -scale * np.array([hips[0], _sole_height(own, found.bones, parts, found), hips[2]])
    shift[[0, 2]] *= np.hypot(*shift[[0, 2]]) > 0.05 * scale * found.height  # Near enough stays as the artist had it.

    origin = Origin(model, rotation, scale, shift, True)
    skeleton = _placed(own, origin)
    parts = tuple(
        replace(part, positions=scale * part.positions @ matrix.T + shift, normals=part.normals @ matrix.T)
        for part in parts
    )
    stance, twists = stance_of(skeleton, found.bones, parts), twists_of(skeleton, found.bones, parts)
    stand_ins = tuple(joint for joint in found.bones if joint not in tree.joints)
    character = Character(model.name, skeleton, parts, found.bones, stance, twists, origin, stand_ins=stand_ins)
    return _with_copies(character, origin, tree.copies) if tree.copies else character


def _placed(skeleton: Skeleton, origin: Origin) -> Skeleton:
    """From its file's space and units to the character's."""
    is_root, offsets = skeleton.parents[:, None] < 0, origin.scale * skeleton.offsets
    offsets = np.where(is_root, rotations.rotate(origin.rotation, offsets) + origin.shift, offsets)
    turns = np.where(is_root, rotations.multiply(origin.rotation, skeleton.rotations), skeleton.rotations)
    return replace(skeleton, offsets=offsets, rotations=turns)


def _with_copies(character: Character, origin: Origin, copies: Mapping[str, str]) -> Character:
    """Each copy rides on its original, and has its own skin back."""
    assert origin.model.skeleton is not None
    own, body = _placed(origin.model.skeleton, origin), character.skeleton
    places, facings = (each[[own.names.index(name) for name in copies]] for each in own.world())
    riders = zip(copies, map(body.names.index, copies.values()), places, strict=True)
    skeleton = with_bones(body, list(riders), facings)
    skin = rebound([part for part in origin.model.parts if part.weights.any()], own, skeleton)
    parts = tuple(replace(part, bones=each.bones) for part, each in zip(character.parts, skin, strict=True))
    stance = np.r_[character.stance, skeleton.rotations[len(body.names) :]]
    return replace(character, skeleton=skeleton, parts=parts, stance=stance)


def _sole_height(skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part], found: SkeletonMap) -> float:
    feet = np.any([below(skeleton, bones[f"ankle_{side}"]) for side in SIDES], axis=0)
    soles = skin_of(parts, feet)
    return float(((soles if len(soles) else np.concatenate([part.positions for part in parts])) @ found.up).min())
