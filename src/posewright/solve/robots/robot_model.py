"""A robot as the IK solver sees it, with the map from a humanoid's joints to its hinges."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.cache import digest, remembered, source_digest
from posewright.core.character import Character
from posewright.core.humanoid import SIDES
from posewright.core.ranges import kind_of
from posewright.core.robot import Shape
from posewright.core.robot_limits import hinges_about
from posewright.solve.body.articulated import ArticulatedBody
from posewright.solve.body.kinematic_tree import X, Y, Z, kinematic_tree_of, tree_of_hinges
from posewright.solve.body.skin_samples import rigid_probes
from posewright.solve.kernels.kinematics import BONE
from posewright.solve.kernels.records import Records
from posewright.solve.robots.capsules import capsules_of, pairs_of

# A robot's pose is its root's position; the pelvis's three angles as the humanoid has them, which are not solved; three
# small ones on top of those, which therefore never meet gimbal lock; and then its hinges.
FIRST_HINGE = 9
SPEED_MARGIN = 0.98  # Of a motor's speed, so that rounding in a file does not take it past
_SOURCES = source_digest("solve/robots")


class Part(NamedTuple):
    """How the link that turns as a human part does is held. Weights are a TASK's."""

    stiffness: float  # Of the hinges that lead to it
    grounded: float = 0.0  # The weight of its place when it is on the ground...
    hold: float = 0.0  # ...and anywhere
    approach: float = 0.03  # Metres. From this height down, it is held less by its origin and more by its underside.
    flat: float = 0.0
    aim: float = 0.0
    force: float = 0.0  # Off the ground
    torque: tuple[float, float] = (0.0, 0.0)  # Off the ground, and on it
    tolerance: float = np.inf  # Radians that its joint may fall short, with the limb's targets left where they are


# Assumptions. A foot keeps its place and heading, but tilts less than its target rather than have the whole body make
# up for the ankle's limits. A hand pulls hard enough to hang from a bar, but not to lean after what is out of reach.
ROOT_STIFFNESS = 100, 100, 100, 0, 0, 0, 5, 6, 12
PARTS = {
    "pelvis": Part(0, grounded=70),
    "chest": Part(0.3, grounded=45, flat=3.3, aim=2.3),
    "head": Part(1),
    "hip": Part(0.3, grounded=55),
    "knee": Part(1, grounded=100),
    "ankle": Part(0.01, grounded=320, hold=140, approach=0.8, flat=7, force=6, torque=(0.15, 0.3)),
    "shoulder": Part(0.3, tolerance=0.3),
    "elbow": Part(0.6, grounded=100),
    "wrist": Part(0.1, 220, hold=45, approach=0.25, flat=7, aim=5, force=1.5, torque=(0.25, 3), tolerance=0.6),
}

ROBOT_LINK = np.dtype(
    [
        ("parent", "i8"),
        ("driver", "i8"),  # The humanoid link that gives its target...
        ("from_driver", "f8", 3),  # ...and its place and rotation in that link's space
        ("in_stance", "f8", 4),
        ("patch", "i8"),  # Its skin, which is one patch or none
        *((name, "i8") for name in ("first", "end")),
        ("centre", "f8", 3),
        ("radius", "f8"),
        ("task", "i8"),  # Its first column among the tasks, or -1
        *((name, "f8") for name in ("grounded", "hold", "approach", "flat", "aim", "force")),
        ("torque", "f8", 2),
    ]
)

JOINT = np.dtype(  # Up to three hinges in a row. With fewer, the first slots are idle.
    [
        ("link", "i8"),  # After its last hinge...
        ("parent", "i8"),  # ...and before its first
        ("pivot", "i8"),  # The one at the human joint's place
        ("hinges", "i8"),
        ("channels", "i8", 3),
        *((name, "f8", 3) for name in ("a", "b", "c", "lower", "upper")),  # Their axes and ranges
        ("tolerance", "f8"),
        ("elbow", "i8"),
        ("angles", "f8", 3),  # The solution that it follows, even out of range
        ("offset", "f8", 3),  # From that to the one that it is easing away from
        ("progress", "f8"),  # Of that change, which ends at 1
        ("fresh", "?"),  # There was no frame before.
        ("resumed", "?"),  # `angles` are as they were shown, perhaps in the middle of a change.
        ("planned", "?"),  # Each pose comes with its angles, which were chosen for the whole motion.
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class RobotModel:
    body: ArticulatedBody  # One link for each bone
    stiffness: Floats  # (channels,)
    links: Records  # of ROBOT_LINK
    joints: Records  # of JOINT, parents first
    tasks: int  # In a frame


def ends_of(character: Character) -> dict[str, int]:
    """For each humanoid joint, the bone after the last of its hinges, which turns as the human part does."""
    assert character.robot is not None
    return dict(character.bones) | {joint: bones[-1] for joint, bones in character.robot.joints.items() if bones}


@lru_cache(maxsize=4)
def robot_model_of(character: Character) -> RobotModel:
    assert character.robot is not None
    body, driven, ends = _body_of(character), kinematic_tree_of(character).bones, ends_of(character)
    links, joints = np.zeros(len(driven), ROBOT_LINK), []
    links["parent"], links["driver"], links["from_driver"] = driven["parent"], driven["driver"], driven["offset"]
    links["in_stance"] = rotations.multiply(driven["rotation"], rotations.inverse(body.tree.bones["rotation"]))
    links["task"], links["patch"][body.patches["link"]] = -1, body.members
    for name in ("first", "end", "centre", "radius"):
        links[name][body.patches["link"]] = body.patches[name]
    stiffness, tasks = np.r_[ROOT_STIFFNESS, np.ones(len(body.lower) - FIRST_HINGE)], 0
    for bone, name in sorted((ends[name], name) for name in ("pelvis", *character.robot.joints)):
        part, own = PARTS[kind_of(name)], list(character.robot.joints.get(name, ()))
        if kind_of(name) == "wrist" and len(own) < 2:  # The whole arm would twist to turn the hand.
            part = part._replace(flat=1e-3, aim=1e-3)
        # A thigh's top, on which the robot sits, may be a link before the hip's last hinge.
        for each in sorted({bone, character.bones[name] if kind_of(name) == "hip" else bone}):
            if each in body.patches["link"]:
                links[list(Part._fields[1:-1])][each] = part[1:-1]
            if links["grounded"][each]:
                links["task"][each], tasks = tasks, tasks + 1 + (part.hold > 0 and not part.aim)
        if own:
            stiffness[np.array(own) - 1 + FIRST_HINGE] = part.stiffness
            joints.append(_joint(body, own[-3:], character.bones[name], part.tolerance, kind_of(name) == "elbow"))
    return RobotModel(body, stiffness, links, np.array(joints, JOINT), tasks)


def _joint(body: ArticulatedBody, bones: list[int], pivot: int, tolerance: float, elbow: bool) -> tuple[object, ...]:
    idle = 3 - len(bones)
    channels = np.array(bones[:1] * idle + bones) - 1 + FIRST_HINGE
    ranges = (np.r_[np.zeros(idle), each[channels[idle:]]] for each in (body.lower, body.upper))
    parent, axes = body.tree.links["parent"][bones[0]], body.tree.hinges["axis"][channels - 3]
    return (
        bones[-1],
        parent,
        pivot,
        len(bones),
        channels,
        *axes,
        *ranges,
        tolerance,
        elbow,
        0,
        0,
        np.inf,
        True,
        False,
        False,
    )


def _body_of(character: Character) -> ArticulatedBody:
    skeleton, robot = character.skeleton, character.robot
    assert robot is not None
    (places, facings), count = skeleton.world(), len(skeleton.names)
    axes = [np.eye(3)[[Y, Z, X, X, Y, Z]], *rotations.rotate(facings[1 : 1 + len(robot.axes)], robot.axes)[:, None]]
    tree = tree_of_hinges(skeleton.parents, places, axes + [np.zeros((0, 3))] * (count - len(axes)))
    tree.hinges["channel"][:3] = 3 + Y, 3 + Z, 3 + X
    bones = np.zeros(count, BONE)
    bones["parent"], bones["driver"], bones["rotation"] = skeleton.parents, np.arange(count), facings
    ends, jointed = ends_of(character), [bone for own in robot.joints.values() for bone in own]
    limits = robot.limits.copy()
    idle = np.setdiff1d(np.arange(len(limits)), np.array(jointed) - 1)  # Such as fingers', which stay as they are
    limits[idle] = np.clip(0, *limits[idle].T)[:, None]
    for knee, way, stance in (each for side in SIDES for each in hinges_about(character, f"knee_{side}", X)):
        limits[knee, int(way < 0)] = np.clip(stance, *limits[knee])  # Short of straight, it has only one way to bend.
    limbs, owners = np.zeros(count, np.int64), np.arange(count)
    tops = [robot.joints[f"{joint}_{side}"] for joint in ("shoulder", "hip") for side in SIDES]
    for bone, parent in enumerate(skeleton.parents[1:], 1):
        limbs[bone] = next((limb for limb, own in enumerate(tops, 1) if bone == own[0]), limbs[parent])
        owners[bone] = bone if bone in jointed or (bone in ends.values() and bone != ends["head"]) else owners[parent]
    shapes = [Shape(int(owners[bone]), points) for bone, points in robot.shapes]
    skin, carriers = np.concatenate([each.points for each in shapes]), [[bone] * len(each) for bone, each in shapes]
    probes, patches = rigid_probes(skin - places[np.concatenate(carriers)], np.concatenate(carriers))
    height = float(skin[:, Y].max())
    capsules = remembered(
        "robot-capsules", digest(_SOURCES, skin.tobytes(), repr(carriers)), lambda: capsules_of(shapes, height)
    )
    pairs = pairs_of(capsules, skeleton.parents, limbs, np.concatenate(tops), height)
    for end in ("start", "end"):
        capsules[end] -= places[capsules["link"]]
    free, masses = np.where(ROOT_STIFFNESS, np.inf, 0), robot.masses / robot.masses.sum()
    return ArticulatedBody(
        tree=replace(tree, bones=bones),
        lower=np.r_[-free, limits[:, 0]],
        upper=np.r_[free, limits[:, 1]],
        speeds=np.r_[np.full(FIRST_HINGE, np.inf), SPEED_MARGIN * robot.speeds],
        masses=masses,
        mass_centres=rotations.rotate(facings[: len(masses)], robot.mass_centres),
        probes=probes,
        patches=patches,
        members=np.arange(len(patches)),
        capsules=capsules,
        pairs=pairs,
        arms=tuple(np.flatnonzero(limbs == limb) for limb in (1, 2)),
    )
