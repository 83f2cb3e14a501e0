"""A hand that was modelled closed round an item stays closed."""

from dataclasses import replace

import numpy as np

from posewright.core.character import Character
from posewright.core.humanoid import FINGERS, SIDES
from posewright.rig.skeleton.bone_tree import below

_CLOSED = np.radians(20)  # Assumption: the mean bend at its knuckles, past which a hand is gripping.


def with_grips_kept(character: Character) -> Character:
    """Such a hand's fingers leave humanoid space, so that they ride the wrist as they are at rest."""
    skeleton, bones, stance = character.skeleton, dict(character.bones), character.stance.copy()
    carriers = np.zeros(len(skeleton.names), bool)
    for part in character.parts:
        if part.held or part.held_vertices is not None:
            held = slice(None) if part.held else part.held_vertices
            carriers[part.bones[held][part.weights[held] > 0.5]] = True
    bends = 2 * np.arccos(np.minimum(np.abs((stance * skeleton.rotations).sum(axis=1)), 1))
    for side in SIDES:
        fingers = [joint for joint in bones if joint.startswith(FINGERS) and joint.endswith(side)]
        knuckles = [bones[joint] for joint in fingers if not joint.startswith("thumb")]
        if knuckles and carriers[below(skeleton, bones[f"wrist_{side}"])].any() and bends[knuckles].mean() > _CLOSED:
            for bone in map(bones.pop, fingers):
                stance[bone] = skeleton.rotations[bone]
    return replace(character, bones=bones, stance=stance)
