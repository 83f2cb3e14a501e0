"""A file's skeleton as a body's tree, whatever hierarchy its tool gave it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.model import Model
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.mapping.bone_features import Survey
from posewright.rig.mapping.bone_map import BoneMap
from posewright.rig.mapping.copies import find_copies
from posewright.rig.mapping.flattened import inferred_parents
from posewright.rig.mapping.following import followed_parents
from posewright.rig.mapping.mapping import SkeletonMap, given_joints, map_skeleton
from posewright.rig.mapping.stand_ins import STAND_IN, limbs_with_stand_ins
from posewright.rig.skeleton.bone_tree import rebound, rehung, replayed

_CLEARLY_BETTER = 0.5  # In the limbs' score, by which an inferred tree must beat the file's own


@dataclass(frozen=True, eq=False)
class BodyTree:
    """In the file's space and units. Bones keep their names, which tie them to the file's."""

    skeleton: Skeleton  # Without the copies, and with any stand-ins
    parts: tuple[Part, ...]  # On that skeleton. A copy's weights have gone to its original.
    found: SkeletonMap  # Of that skeleton
    copies: Mapping[str, str]  # Each one's original

    @property
    def joints(self) -> dict[str, str]:
        """The file's bones, by joint. A joint that has a stand-in is left out."""
        names = {joint: self.skeleton.names[bone] for joint, bone in self.found.bones.items()}
        return {joint: name for joint, name in names.items() if not name.endswith(STAND_IN)}


def body_tree_of(model: Model, override: BoneMap | None = None) -> BodyTree:
    """Raises PosewrightError, with the reason, for a skeleton that is not a humanoid's."""
    if (own := model.skeleton) is None:
        raise PosewrightError("it has no skeleton to map")
    same = find_copies(Survey(own, own.world()[0], model.parts, {}))
    copies = {own.names[bone]: own.names[original] for bone, original in same.items()}
    skeleton = rehung(own, np.array([same.get(parent, parent) for parent in own.parents.tolist()]), without=same)
    hints = {name: copies.get(own.names[bone], own.names[bone]) for name, bone in model.humanoid.items()}
    override = override or BoneMap()
    stated = {joint: copies.get(name, name) for joint, name in override.bones.items() if not name.endswith(STAND_IN)}
    override = replace(override, bones=stated)

    def given(tree: Skeleton) -> dict[str, int]:
        return given_joints(tree, _indices(hints, tree), override)

    parts = rebound(model.parts, own, skeleton, copies)
    places, facings = skeleton.world()
    inferred = inferred_parents(Survey(skeleton, places, parts, given(skeleton)), parts, facings)
    trees = [(skeleton, 0.0)] + ([] if inferred is None else [(rehung(skeleton, inferred), -_CLEARLY_BETTER)])
    choices, refusals = [], []
    for tree, bias in trees:
        try:
            skin = rebound(parts, skeleton, tree)
            ended, arms, legs = limbs_with_stand_ins(tree, skin, given(tree))
            found = map_skeleton(ended, skin, _indices(hints, ended), override, limbs=(arms, legs))
            choices.append((found.score + bias, ended, skin, found))
        except PosewrightError as error:
            refusals.append(error)
    if not choices:
        raise refusals[-1]
    _, tree, skin, found = max(choices, key=lambda choice: choice[0])
    followed = rehung(tree, followed_parents(Survey(tree, tree.world()[0], skin, {}), skin, found.bones))
    bones = _indices({joint: tree.names[bone] for joint, bone in found.bones.items()}, followed)
    return BodyTree(followed, rebound(skin, tree, followed), replace(found, bones=bones), copies)


def on_body_tree(clip: Clip, model: Model | None) -> Clip:
    """A file's clip, with its bones hung as the file's skin shows. Without a humanoid's skin, it stays as it is."""
    if model is not None and any(part.weights.any() for part in model.parts):
        with suppress(PosewrightError):
            return replayed(clip, body_tree_of(model).skeleton)
    return clip


def _indices(names: Mapping[str, str], skeleton: Skeleton) -> dict[str, int]:
    return {key: skeleton.names.index(name) for key, name in names.items()}
