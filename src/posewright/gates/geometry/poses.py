"""Where a clip puts the humanoid's joints, and where written angles would put them. Fingers are left out."""

from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.euler import from_euler
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, PARENTS, euler_order

BODY_JOINTS = JOINTS[:FIRST_FINGER]
_FRAMES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Poses:
    """In the world, by the joints of `BODY_JOINTS`. A joint that the character lacks is as the one above it."""

    places: Floats  # (frames, joints, 3), metres
    turns: Floats  # (frames, joints, 4), from the reference stance

    def __getitem__(self, frames: slice | list[int]) -> "Poses":
        return Poses(self.places[frames], self.turns[frames])

    def at(self, joint: str) -> Floats:
        """(frames, 3)."""
        return self.places[:, INDEX[joint]]

    def turned(self, joint: str, direction: Floats | tuple[float, float, float]) -> Floats:
        """(frames, 3): a direction of the stance, as a joint carries it."""
        return rotations.rotate(self.turns[:, INDEX[joint]], np.asarray(direction, float))

    def seen_from(self, joint: str, points: Floats) -> Floats:
        """Points (frames, 3) from a joint, along the axes that it has in the stance."""
        return rotations.rotate(rotations.inverse(self.turns[:, INDEX[joint]]), points - self.at(joint))


def measured_from(joint: str) -> str | None:
    """The joint that another's angles start from."""
    return "chest" if joint.startswith("shoulder") else PARENTS[joint]


def bone_of(character: Character, joint: str) -> int:
    return character.bones[joint] if joint in character.bones else bone_of(character, str(PARENTS[joint]))


def poses_of(character: Character, offsets: Floats, turns: Floats) -> Poses:
    """offsets, turns: a clip's, on the character's skeleton."""
    skeleton, bones = character.skeleton, [bone_of(character, joint) for joint in BODY_JOINTS]
    hinged = character.robot.joints if character.robot else {}  # A robot's part turns with the last of its hinges.
    turning = [(bone, *hinged.get(joint, ()))[-1] for joint, bone in zip(BODY_JOINTS, bones, strict=True)]
    to_stance = rotations.inverse(skeleton.world(None, character.stance)[1][turning])
    spans = [slice(first, first + _FRAMES_AT_ONCE) for first in range(0, max(len(turns), 1), _FRAMES_AT_ONCE)]
    worlds = [
        (at[:, bones], to[:, turning]) for at, to in (skeleton.world(offsets[each], turns[each]) for each in spans)
    ]
    places, facings = map(np.concatenate, zip(*worlds, strict=True))
    return Poses(places, rotations.multiply(facings, to_stance))


def poses_from_angles(stance: Poses, angles: Floats) -> Poses:
    """angles: (frames, joints, 3), as `core.humanoid` defines them. The pelvis stays where the stance has it."""
    rest = stance.places[0]
    places, turns = np.empty((len(angles), len(BODY_JOINTS), 3)), np.empty((len(angles), len(BODY_JOINTS), 4))
    for index, joint in enumerate(BODY_JOINTS):
        own, parent = from_euler(angles[:, index], euler_order(joint)), PARENTS[joint]
        if parent is None:
            places[:, index], turns[:, index] = rest[index], own
        else:
            above = INDEX[parent]
            places[:, index] = places[:, above] + rotations.rotate(turns[:, above], rest[index] - rest[above])
            turns[:, index] = rotations.multiply(turns[:, INDEX[str(measured_from(joint))]], own)
    return Poses(places, turns)
