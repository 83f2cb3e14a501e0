"""From the G1's table of links to a Character."""

from dataclasses import replace
from functools import cache

import numpy as np

from posewright.bodies.g1.links import LINKS, SOLE_DEPTH, SPEEDS
from posewright.bodies.g1.shell import shell
from posewright.core import rotations
from posewright.core.character import Character, Robot
from posewright.core.hinges import FROM_ROBOT_AXES, hinge_rotations
from posewright.core.humanoid import SIDES
from posewright.core.skeleton import Skeleton

_NECK = (0.004, 0.0, 0.275)  # From the torso's hinge. An assumption: the head is fixed, and the model leaves it out.

# Where several hinges make one human joint, it is mapped to the one about which that joint turns most, or
# that lies nearest to all their axes.
_TRUNK = {"pelvis": "pelvis", "spine": "waist_roll", "chest": "waist_pitch", "neck": "head", "head": "head"}
_LIMBS = {"shoulder": "shoulder_roll", "elbow": "elbow", "wrist": "wrist_yaw"}
_LIMBS |= {"hip": "hip_roll", "knee": "knee", "ankle": "ankle_pitch"}
# Degrees, on the left. At zero the forearms point forward with the palms inward, and the knees are dead straight.
_STANCE = {"elbow": 90, "wrist_roll": -90, "hip_pitch": -2, "knee": 4, "ankle_pitch": -2}


@cache
def unitree_g1() -> Character:
    """1.32 m tall. Its bones are named and placed as the model's bodies are, and it rests with every hinge at zero."""
    keys = ["pelvis", *(link.hinge for link in LINKS), "head"]
    names = tuple({"pelvis": key, "waist_pitch": "torso_link"}.get(key, f"{key}_link") for key in keys)
    parents = np.array([-1, *(keys.index(link.parent) for link in LINKS), keys.index("waist_pitch")])
    offsets = np.array([(0, 0, 0), *(link.offset for link in LINKS), _NECK], float)[:, FROM_ROBOT_AXES]
    tilts = np.array([(1, 0, 0, 0), *(link.tilt_wxyz for link in LINKS), (1, 0, 0, 0)], float)
    tilts = np.c_[tilts[:, 1:][:, FROM_ROBOT_AXES], tilts[:, 0]] / np.linalg.norm(tilts, axis=1, keepdims=True)
    hanging = Skeleton(names, parents, offsets, tilts)
    height = SOLE_DEPTH - hanging.world()[0][:, 1].min()
    skeleton = replace(hanging, offsets=offsets + np.outer(parents < 0, (0, height, 0)))
    robot = Robot(
        names=tuple(f"{link.hinge}_joint" for link in LINKS),
        axes=np.eye(3)[["xyz".index(link.axis) for link in LINKS]][:, FROM_ROBOT_AXES],
        limits=np.array([link.limits for link in LINKS], float),
        speeds=np.array(SPEEDS),
    )
    mapped = _TRUNK | {f"{joint}_{side}": f"{side}_{hinge}" for side in SIDES for joint, hinge in _LIMBS.items()}
    degrees = {f"left_{hinge}": angle for hinge, angle in _STANCE.items()}
    degrees |= {f"right_{hinge}": -angle if hinge.endswith("roll") else angle for hinge, angle in _STANCE.items()}
    angles = np.radians([degrees.get(link.hinge, 0) for link in LINKS])
    stance = hinge_rotations(skeleton, robot, rotations.IDENTITY, angles)
    parts = shell({key: bone for bone, key in enumerate(keys)}, skeleton.world()[0])
    bones = {joint: keys.index(key) for joint, key in mapped.items()}
    return Character("unitree_g1", skeleton, parts, bones, stance, robot=robot)
