"""A robot as the fit sees it: its links, what each should follow, and how strongly."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.humanoid import JOINTS
from posewright.core.ranges import kind_of
from posewright.solve.body.kinematic_tree import kinematic_tree_of
from posewright.solve.kernels.records import Records
from posewright.solve.robots.links import ELBOW, HIP, LINK, SHOULDER, WRIST

# Assumptions, by the humanoid joint that a link ends. Only their ratios count.
# The cost of a squared radian about the stance's X, Y and Z. A foot keeps its heading, but pitches and rolls less than
# is wanted rather than have the whole body make up for the ankle's limits.
_TURN = {"pelvis": (6, 6, 12), "chest": (10, 10, 10), "hip": (1, 0.5, 1), "knee": (1, 0.5, 1), "ankle": (0.2, 4, 0.5)}
_TURN |= {"shoulder": (0.3, 0.3, 0.3), "elbow": (0.3, 0.1, 0.3), "wrist": (0.3, 0.3, 0.3)}
# The costs of a squared metre: at the link's origin; at its underside; and there again when that is on the floor.
_PLACE = {"pelvis": (100, 0, 5e3), "chest": (0, 0, 2e3), "knee": (0, 0, 1e4), "ankle": (0, 2e4, 1e5)}
_PLACE |= {"hip": (0, 0, 3e3), "wrist": (0, 3e3, 5e4)}
_ELBOW_ON_FLOOR = 1e4
# A hand pulls on the body no harder than this: enough to hang from a bar, but not to lean after what is out of reach.
_HAND_PULL = 1.5
# Hands and feet are turned exactly as is wanted, unless that takes more than this torque: in the air, and on the floor.
_TORQUE = {"ankle": (0.08, 0.2), "wrist": (0.25, 3.0)}
_STEADINESS = 0.01  # A squared radian from the last frame, for three hinges that can line up
_GUIDANCE = 0.1  # A squared radian from the angle that is wanted of an elbow or a wrist, so that neither winds up

_DIRECTIONS = np.array([way for way in product((-1, -0.2, 0, 0.2, 1), repeat=3) if 1 in np.abs(way)], float)
_PROBE_SPACING = 0.004  # Metres


@dataclass(frozen=True, eq=False)
class RobotModel:
    links: Records  # (bones,) of LINK
    probes: Floats  # (probes, 3), each in its link's space: the corners of its skin


def ends_of(character: Character) -> dict[str, int]:
    """For each humanoid joint, the bone after the last of its hinges, which turns as the human part does."""
    parents, mapped = character.skeleton.parents, set(character.bones.values())
    ends = {}
    for joint, bone in character.bones.items():
        while len(below := np.flatnonzero(parents == bone)) == 1 and below[0] not in mapped:
            bone = int(below[0])
        ends[joint] = bone
    return ends


@lru_cache(maxsize=4)
def robot_model_of(character: Character) -> RobotModel:
    skeleton, robot, driven = character.skeleton, character.robot, kinematic_tree_of(character).bones
    assert robot is not None
    links, hinged = np.zeros(len(skeleton.names), LINK), slice(1, 1 + len(robot.names))
    links["parent"], links["offset"], links["tilt"] = skeleton.parents, skeleton.offsets, skeleton.rotations
    links["axis"] = 1, 0, 0
    links["axis"][hinged], links["lower"][hinged], links["upper"][hinged] = robot.axes, *robot.limits.T
    links["driver"], links["from_driver"], links["in_stance"] = driven["driver"], driven["offset"], driven["rotation"]
    links["pull"] = np.inf
    for joint, bone in ends_of(character).items():
        kind, link = kind_of(joint), links[bone]
        if JOINTS[link["driver"]] == joint:
            link["turn"] = _TURN.get(kind, 0)
            link["place"], link["hold"], link["ground"] = _PLACE.get(kind, (0, 0, 0))
            link["torque"] = _TORQUE.get(kind, 0)
        if kind == "wrist":
            link["role"], link["pull"] = WRIST, _HAND_PULL
            links["steadiness"][bone - 2 : bone + 1] = _GUIDANCE
        elif kind == "elbow":
            hinge = links[character.bones[joint]]
            hinge["role"], hinge["ground"], hinge["steadiness"] = ELBOW, _ELBOW_ON_FLOOR, _GUIDANCE
        elif kind in ("shoulder", "hip"):
            link["role"] = SHOULDER if kind == "shoulder" else HIP
            links["steadiness"][bone - 2 : bone + 1] = _STEADINESS
    corners = _corners(character)
    links["end"] = np.cumsum([len(each) for each in corners])
    links["first"] = links["end"] - [len(each) for each in corners]
    links["radius"] = [np.linalg.norm(each, axis=1).max(initial=0) for each in corners]
    return RobotModel(links, np.concatenate(corners))


def _corners(character: Character) -> list[Floats]:
    """For each bone, the outermost points (n, 3) of its skin, in its own space."""
    points = np.concatenate([part.positions for part in character.parts])
    owners = np.concatenate([part.bones[:, 0] for part in character.parts])
    corners = []
    for bone, (place, facing) in enumerate(zip(*character.skeleton.world(), strict=True)):
        own = rotations.rotate(rotations.inverse(facing), points[owners == bone] - place)
        if len(own):
            own = own[np.unique((own @ _DIRECTIONS.T).argmax(axis=0))]
            own = own[np.argsort(own[:, 1], kind="stable")]  # Of near neighbours, the lowest is kept.
            near = np.linalg.norm(own[:, None] - own, axis=2) < _PROBE_SPACING
            own = own[~np.tril(near, -1).any(axis=1)]
        corners.append(own)
    return corners
