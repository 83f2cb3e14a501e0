"""A clip's humanoid joints in the world, and the skin on them that can touch the floor. Lengths are in legs."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, PARENTS, SIDES
from posewright.motion.gait.carrying import outermost
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.body.skin import stance_pose
from posewright.solve.plan import leg_length

FEET = tuple(f"foot_{side}" for side in SIDES)
TRUNK = ("pelvis", "chest", "head")
PARTS = (*FEET, *(f"{part}_{side}" for part in ("knee", "hand", "elbow") for side in SIDES), *TRUNK)


@dataclass(frozen=True, eq=False)
class Take:
    """Y is up. The floor may be at any height."""

    fps: float
    places: dict[str, Floats]  # By joint: (frames, 3)
    turns: dict[str, Floats]  # By joint: (frames, 4), from the reference stance

    @property
    def hips(self) -> Floats:
        return (self.places["hip_left"] + self.places["hip_right"]) / 2

    def frames(self, which: slice | list[int]) -> "Take":
        return Take(self.fps, *({joint: each[joint][which] for joint in each} for each in (self.places, self.turns)))

    def shifted(self, shifts: Floats) -> "Take":
        """shifts: (3,) or (frames, 3)."""
        return replace(self, places={joint: places + shifts for joint, places in self.places.items()})

    def turned(self, turn: Floats) -> "Take":
        """About the origin. turn: (4,)."""
        matrix = rotations.to_matrix(turn).T
        places = {joint: places @ matrix for joint, places in self.places.items()}
        return Take(self.fps, places, {joint: rotations.multiply(turn, own) for joint, own in self.turns.items()})

    def soles(self, sole: Floats) -> Floats:
        """(sides, heel and ball, frames, 3). sole: (2, 3), those two from the ankle, in the stance."""
        ankles = (f"ankle_{side}" for side in SIDES)
        return np.array([self.places[each] + rotations.rotate(self.turns[each], sole[:, None]) for each in ankles])


@dataclass(frozen=True, eq=False)
class Hull:
    """Skin that rides on one joint."""

    part: str  # One of PARTS
    joint: str
    points: Floats  # (points, 3), from the joint, in the stance
    radius: float = 0.0  # Round each point


def speeds_of(places: Floats, fps: float) -> Floats:
    """(..., steps), of places (..., frames, 3). A step is the movement from one frame to the next."""
    return np.asarray(fps * np.linalg.norm(np.diff(places, axis=-2), axis=-1))


def lowest_skin(take: Take, hulls: tuple[Hull, ...]) -> dict[str, Floats]:
    """By part: its lowest point (frames, 3)."""
    found: dict[str, Floats] = {}
    for hull in hulls:
        matrices = rotations.to_matrix(take.turns[hull.joint])
        own = hull.points[(matrices[:, Y] @ hull.points.T).argmin(axis=1)]
        point = take.places[hull.joint] + np.einsum("fij,fj->fi", matrices, own) - [0, hull.radius, 0]
        other = found.get(hull.part, point)
        found[hull.part] = np.where(point[:, Y, None] < other[:, Y, None], point, other)
    return found


def usual_hulls(sole: Floats) -> tuple[Hull, ...]:
    """For a skeleton without a skin. The radii are assumptions, near the mannequin's."""
    at_joint = np.zeros((1, 3))
    hulls = [Hull("chest", "chest", at_joint, 0.12), Hull("head", "head", np.array([[0, 0.08, 0]]), 0.1)]
    limbs = (("pelvis", "hip", 0.1), ("knee", "knee", 0.06), ("hand", "wrist", 0.03), ("elbow", "elbow", 0.045))
    for side in SIDES:
        hulls.append(Hull(f"foot_{side}", f"ankle_{side}", sole))
        for part, joint, radius in limbs:
            hulls.append(Hull(part if part in TRUNK else f"{part}_{side}", f"{joint}_{side}", at_joint, radius))
    return tuple(hulls)


@lru_cache(maxsize=16)
def hulls_of(character: Character, cape: bool = True) -> tuple[Hull, ...]:
    """Without what it carries, and without fingers. cape: with what hangs from its back."""
    body = body_model_of(character)
    stance, skin, hulls = body.tree.stance, body.points(body.place(stance_pose(body.tree))), []
    for part in PARTS:
        region = body.effectors["back" if part == "chest" else part].region
        patches = body.patches[body.members[body.starts[region] : body.starts[region + 1]]]
        probes = np.concatenate([np.arange(patch["first"], patch["end"]) for patch in patches])
        links = body.probes["link"][probes]
        kept = links < FIRST_FINGER
        if part == "chest":
            kept &= (links != INDEX["pelvis"]) & (cape | (skin[probes, Y] > stance[INDEX["spine"], Y]))
        if not kept.any():
            kept[:] = True
        for link in np.unique(links[kept]).tolist():
            joint = JOINTS[link]
            while joint not in character.bones or INDEX[joint] >= FIRST_FINGER:
                joint = str(PARENTS[joint])
            points = skin[probes[kept & (links == link)]] - stance[INDEX[joint]]
            hulls.append(Hull(part, joint, (points if len(points) < 200 else outermost(points)) / leg_length(body)))
    return tuple(hulls)
