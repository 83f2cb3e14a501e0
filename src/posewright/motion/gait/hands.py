"""What the hands do in a gait: hang loose, or hold something and swing less."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.hands import GRIP, knuckle_angles
from posewright.core.humanoid import FINGERS, INDEX, SIDES
from posewright.motion.retarget.angles import RELAXED_FINGERS

LADEN_SWING = 0.35  # Assumption: the share of its swing that is left to an arm that carries something


def laden_sides(character: Character) -> list[str]:
    """The sides whose hand or forearm carries an item, such as a sword or a shield."""
    carriers = set()
    for part in character.parts:
        held = np.ones(len(part.positions), bool) if part.held else part.held_vertices
        if held is not None:
            carriers |= set(part.bones[held, part.weights[held].argmax(axis=1)].tolist())
    for bone in reversed(range(len(character.skeleton.names))):
        if bone in carriers:
            carriers.add(int(character.skeleton.parents[bone]))
    return [side for side in SIDES if character.bones[f"elbow_{side}"] in carriers]


def set_hands(angles: Floats, character: Character) -> None:
    """angles: (frames, joints, 3) of one cycle, whose last frame is its first. They are edited in place."""
    laden = laden_sides(character)
    for side in SIDES:
        for finger, flexion in zip(FINGERS, np.radians(GRIP) if side in laden else RELAXED_FINGERS, strict=True):
            first = INDEX[f"{finger}1_{side}"]
            angles[:, first : first + 3] = knuckle_angles(finger, side, np.array(-flexion), np.array(0.0))
    arms = [INDEX[f"{joint}_{side}"] for side in laden for joint in ("shoulder", "elbow", "wrist")]
    mean = angles[:-1, arms].mean(axis=0)
    angles[:, arms] = mean + LADEN_SWING * (angles[:, arms] - mean)
