"""A body for a skeleton that has none: the mannequin's skin, stretched over its joints."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from posewright.bodies.mannequin import mannequin
from posewright.bodies.unskinning import unskinned
from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.euler import swing
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, PARENTS, SIDES
from posewright.core.part import Part
from posewright.core.ranges import kind_of
from posewright.core.skeleton import Skeleton
from posewright.rig.skeleton.stance import stance_of
from posewright.solve.body.kinematic_tree import X, Y, Z, kinematic_tree_of

_NEXT = {"shoulder": "elbow", "elbow": "wrist", "hip": "knee", "knee": "ankle"}
_TRUNK = ("pelvis", "spine", "chest", "neck", "head", "clavicle")


def stand_in(name: str, skeleton: Skeleton, bones: Mapping[str, int], leg: float) -> Character:
    """skeleton: standing, Y up, facing +Z, in metres. leg: its hips' height above its soles, near the mannequin's."""
    stance = stance_of(skeleton, bones)
    places = skeleton.world(turns=stance)[0]
    below_hips = np.mean([places[bones[f"hip_{side}"]] for side in SIDES], axis=0) - [0, leg, 0]
    skeleton = replace(skeleton, offsets=skeleton.offsets - (skeleton.parents[:, None] < 0) * below_hips)
    joints = {joint: places[bone] - below_hips for joint, bone in bones.items()}
    to_stance = skeleton.skinning_matrices(skeleton.offsets, stance)
    parts = tuple(unskinned(_stretched(part, joints, bones), to_stance) for part in mannequin().parts)
    return Character(name, skeleton, parts, dict(bones), stance)


def _stretched(part: Part, joints: Mapping[str, Floats], bones: Mapping[str, int]) -> Part:
    """One of the mannequin's parts on other joints, in the stance."""
    model = mannequin()
    tree = kinematic_tree_of(model)
    links = np.concatenate([np.arange(len(JOINTS)), tree.rolls["link"]])[tree.bones["driver"]][part.bones]
    matrices = model.skeleton.skinning_matrices(model.skeleton.offsets, model.stance)
    points = part.posed(matrices)
    normals = np.einsum("vij,vj->vi", matrices[part.bones[:, 0], :, :3], part.normals)
    moved, owners = np.zeros_like(points), np.zeros_like(links)
    for link in np.unique(links):
        joint = JOINTS[link]
        while joint not in bones or INDEX[joint] >= FIRST_FINGER:  # Fingers stay as the mannequin holds them.
            joint = str(PARENTS[joint])
        owners[links == link] = bones[joint]
        weights = (part.weights * (links == link)).sum(axis=1, keepdims=True)
        moved += weights * _moved(points, joint, tree.stance, joints)
    return replace(part, positions=moved, normals=normals, bones=owners)


def _moved(points: Floats, joint: str, own: Floats, joints: Mapping[str, Floats]) -> Floats:
    """Where the mannequin's points (vertices, 3) would go if they all belonged to one joint. own: its joints."""
    kind, side = kind_of(joint), joint.rpartition("_")[2]
    if kind in _TRUNK:  # Skeletons divide the back differently, so it is placed by the hips and shoulders alone.
        ends = [[f"{each}_{side}" for side in SIDES] for each in ("hip", "shoulder")]
        was = np.array([own[[INDEX[name] for name in pair]] for pair in ends])
        now = np.array([[joints[name] for name in pair] for pair in ends])
        heights, widths = was[:, 0, Y], (now[:, 0, X] - now[:, 1, X]) / (was[:, 0, X] - was[:, 1, X])
        shifts = (now - was).mean(axis=1)
        moved = points + np.stack([np.interp(points[:, Y], heights, shift) for shift in shifts.T], axis=1)
        moved[:, X] += points[:, X] * (np.interp(points[:, Y], [*heights, own[INDEX["neck"], Y]], [*widths, 1]) - 1)
        return np.asarray(moved)
    if kind in ("ankle", "toe"):
        ankle, toe = f"ankle_{side}", f"toe_{side}"
        ahead = (joints[toe] - joints[ankle])[Z] / (own[INDEX[toe]] - own[INDEX[ankle]])[Z] if toe in joints else 1
        sizes = np.array([1, joints[ankle][Y] / own[INDEX[ankle], Y], np.clip(ahead, 0.7, 1.3)])
        return np.asarray(joints[ankle] + sizes * (points - own[INDEX[ankle]]))
    points = points - own[INDEX[joint]]
    if kind in _NEXT:
        end = f"{_NEXT[kind]}_{side}"
        was, now = own[INDEX[end]] - own[INDEX[joint]], joints[end] - joints[joint]
        points = points + np.outer(points @ was, was) / (was @ was) * (np.linalg.norm(now) / np.linalg.norm(was) - 1)
        points = rotations.rotate(swing(was, now), points)
    return np.asarray(joints[joint] + points)
