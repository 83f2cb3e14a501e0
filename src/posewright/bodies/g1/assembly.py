"""From the G1's table of links to a Character."""

from dataclasses import replace
from functools import cache

import numpy as np

from posewright.bodies.g1.links import LINKS, MOTORS, REV_1_0_LINKS, REV_1_0_MOTORS, SOLE_DEPTH
from posewright.bodies.g1.masses import MASSES, REV_1_0_MASSES, masses_of
from posewright.bodies.g1.shell import shell
from posewright.core import rotations
from posewright.core.character import Character
from posewright.core.hinges import FROM_ROBOT_AXES, hinge_rotations
from posewright.core.humanoid import SIDES
from posewright.core.robot import Bodies, Robot
from posewright.core.skeleton import Skeleton

_NECK = (0.004, 0.0, 0.275)  # From the torso's hinge. An assumption: the head is fixed, and the model leaves it out.
_TORSO_DROP = 0.01  # Metres, in rev 1.0

# Where several hinges make one human joint, it is mapped to the one about which that joint turns most, or
# that lies nearest to all their axes.
_TRUNK = {"pelvis": "pelvis", "spine": "waist_roll", "chest": "waist_pitch", "neck": "head", "head": "head"}
_LIMBS = {"shoulder": "shoulder_roll", "elbow": "elbow", "wrist": "wrist_yaw"}
_LIMBS |= {"hip": "hip_roll", "knee": "knee", "ankle": "ankle_pitch"}
# Degrees, on the left. At zero the forearms point forward with the palms inward, and the knees are dead straight.
_STANCE = {"elbow": 90, "wrist_roll": -90, "hip_pitch": -2, "knee": 4, "ankle_pitch": -2}


@cache
def unitree_g1(rev_1_0: bool = False) -> Character:
    """1.32 m tall. Its bones are named and placed as the model's bodies are, and it rests with every hinge at zero."""
    links, motors, masses = (REV_1_0_LINKS, REV_1_0_MOTORS, REV_1_0_MASSES) if rev_1_0 else (LINKS, MOTORS, MASSES)
    keys = ["pelvis", *(link.hinge for link in links), "head"]
    names = tuple({"pelvis": key, "waist_pitch": "torso_link"}.get(key, f"{key}_link") for key in keys)
    parents = np.array([-1, *(keys.index(link.parent) for link in links), keys.index("waist_pitch")])
    offsets = np.array(
        [(0, 0, 0), *(link.offset for link in links), np.add(_NECK, (0, 0, _TORSO_DROP * rev_1_0))], float
    )[:, FROM_ROBOT_AXES]
    tilts = np.array([(1, 0, 0, 0), *(link.tilt_wxyz for link in links), (1, 0, 0, 0)], float)
    tilts = np.c_[tilts[:, 1:][:, FROM_ROBOT_AXES], tilts[:, 0]] / np.linalg.norm(tilts, axis=1, keepdims=True)
    hanging = Skeleton(names, parents, offsets, tilts)
    height = SOLE_DEPTH - hanging.world()[0][:, 1].min()
    skeleton = replace(hanging, offsets=offsets + np.outer(parents < 0, (0, height, 0)))
    bones, places = {key: bone for bone, key in enumerate(keys)}, skeleton.world()[0]
    if rev_1_0:  # Its torso's hinge is lower, under the same covers.
        places[bones["waist_pitch"], 1] += _TORSO_DROP
    parts, shapes = shell(bones, places)
    joints = {"chest": "waist", "head": "neck"} | {f"{j}_{side}": f"{side}_{j}" for side in SIDES for j in _LIMBS}
    speeds, torques = np.array(
        [motors[key.removeprefix("left_").removeprefix("right_")] for key in keys[1:-1]], float
    ).T
    count = 1 + len(links)
    robot = Robot(
        tuple(f"{link.hinge}_joint" for link in links),
        np.eye(3)[["xyz".index(link.axis) for link in links]][:, FROM_ROBOT_AXES],
        np.array([link.limits for link in links], float),
        speeds,
        torques,
        np.zeros((len(links), 2)),
        np.arange(len(links)),
        {joint: tuple(bones[key] for key in keys if key.startswith(start)) for joint, start in joints.items()},
        *masses_of(keys[:count], masses),
        shapes,
        Bodies(names[:count], np.arange(count), np.zeros((count, 3)), np.tile(rotations.IDENTITY, (count, 1))),
    )
    mapped = _TRUNK | {f"{joint}_{side}": f"{side}_{hinge}" for side in SIDES for joint, hinge in _LIMBS.items()}
    degrees = {f"left_{hinge}": angle for hinge, angle in _STANCE.items()}
    degrees |= {f"right_{hinge}": -angle if hinge.endswith("roll") else angle for hinge, angle in _STANCE.items()}
    angles = np.radians([degrees.get(link.hinge, 0) for link in links])
    stance = hinge_rotations(skeleton, robot, rotations.IDENTITY, angles)
    name = "unitree_g1" + "_rev_1_0" * rev_1_0
    return Character(name, skeleton, parts, {joint: bones[key] for joint, key in mapped.items()}, stance, robot=robot)
