"""Standing legs for a clip that has only an upper body."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.euler import swing, to_euler
from posewright.core.humanoid import SIDES
from posewright.core.skeleton import Skeleton, local_pose
from posewright.core.vectors import unit
from posewright.motion.retarget.rest_pose import arms_are_apart, mean_rotation, standing_map
from posewright.rig.mapping import BoneMap, SkeletonMap, map_skeleton
from posewright.rig.mapping.labels import label_of
from posewright.rig.skeleton.bone_tree import ancestors, below, with_bones

ADDED = " (added)"  # Ends the name of each new bone
# The mannequin's left leg, in lengths of its arm from shoulder to wrist: each joint from the one above
_LEG = {"hip": (0.17, 0, 0), "knee": (0, -0.8, 0.05), "ankle": (0, -0.78, -0.05), "toe": (0, -0.1, 0.24)}
# Assumptions.
TRUNK = 0.93  # Arms, from the hips to the shoulders
LONGEST_TRUNK = 1.5  # A bone that is further from the shoulders is a root on the floor.
WIDEST_TURN = np.radians(35)  # Of the pelvis over feet that stay where they are


def with_legs(clip: Clip, bone_map: BoneMap | None = None) -> Clip:
    """The clip as it is, if it has legs. New ones stand on one spot, so travel and wide turns are left out."""
    fork = _fork_of_only_limbs(clip.skeleton)
    if fork is None or standing_map(clip.skeleton, bone_map):
        return clip
    sampled = slice(None, None, clip.frame_count // 300 + 1)
    for pose in (clip.skeleton.rotations, mean_rotation(clip.rotations[sampled])):
        skeleton = replace(clip.skeleton, offsets=np.median(clip.offsets[sampled], axis=0), rotations=pose)
        places = skeleton.world()[0]
        across = places[fork[1]] - places[fork[2]]
        ends = [places[below(skeleton, top)] for top in fork[1:]]
        reaches = [each[np.linalg.norm(each - places[fork[0]], axis=1).argmax()] for each in ends]
        across = across if across.any() else reaches[0] - reaches[1]
        size = float(np.linalg.norm(reaches[0] - places[fork[0]])) + 1e-9
        head = below(skeleton, fork[0]) & ~(below(skeleton, fork[1]) | below(skeleton, fork[2]))
        up = unit(places[head].mean(axis=0) - places[max(skeleton.parents[fork[0]], 0)])
        try:  # Legs of roughly the right size let the arms and the facing be found.
            hips = places[fork[0]] - 0.6 * size * up
            rough = _hung(
                skeleton,
                max(skeleton.parents[fork[0]], 0),
                hips,
                np.outer([1, 0, 0], unit(across)) + np.outer([0, 1, 0], up),
                size,
                False,
            )
            found = map_skeleton(rough, override=bone_map, posed=rough.rotations)
        except PosewrightError:
            continue
        level = abs((reaches[0] - reaches[1]) @ found.up) < 0.3 * size
        if pose is not clip.skeleton.rotations or (level and arms_are_apart(places, found)):
            return _standing(clip, skeleton, found)
    return clip


def _fork_of_only_limbs(skeleton: Skeleton) -> tuple[int, int, int] | None:
    """The bone from which the one pair of long limbs parts, and their tops. None with two pairs, or with legs alone."""
    parents, lengths = skeleton.parents.tolist(), np.linalg.norm(skeleton.offsets, axis=1)
    reach, depth = np.zeros(len(parents)), np.zeros(len(parents), int)
    children: dict[int, list[int]] = {}
    for bone, parent in reversed(list(enumerate(parents))):
        if not label_of(skeleton.names[bone]).control:  # A rig's IK bones may outlast its legs.
            reach[bone], depth[bone] = reach[bone] + lengths[bone], depth[bone] + 1
        children.setdefault(parent, []).extend([bone] * int(depth[bone] >= 3))
        if parent >= 0:
            reach[parent], depth[parent] = max(reach[parent], reach[bone]), max(depth[parent], depth[bone])
    pairs = [
        (parent, one, other)
        for parent, tops in children.items()
        for one, other in combinations(sorted(tops, key=lambda top: -reach[top])[:8], 2)
        if reach[other] > 0.9 * reach[one] and depth[one] == depth[other]
    ]
    longest = max((reach[pair[1]] for pair in pairs), default=0)
    pairs = [pair for pair in pairs if reach[pair[1]] > 0.45 * longest]
    if len(pairs) != 1 or pairs[0][0] < 0:
        return None
    labels = (label_of(skeleton.names[bone]) for bone in np.flatnonzero(below(skeleton, pairs[0][1])))
    named_a_leg = any("ankle" in label.kinds and not label.aside for label in labels)
    return None if named_a_leg else pairs[0]


def _hung(skeleton: Skeleton, pelvis: int, hips: Floats, axes: Floats, arm: float, sided: bool = True) -> Skeleton:
    """hips: (3,), between the hip joints. axes: (3, 3), the body's left, up and forward as rows."""
    for side, sign in zip(SIDES, (1, -1), strict=True):
        parent, place = pelvis, hips
        for joint, step in list(_LEG.items())[: None if sided else -1]:
            place = place + arm * (np.multiply(step, (sign, 1, 1)) @ axes)
            skeleton = with_bones(skeleton, [(f"{joint}_{side if sided else sign}{ADDED}", parent, place)])
            parent = len(skeleton.names) - 1
    return skeleton


def _standing(clip: Clip, posed: Skeleton, found: SkeletonMap) -> Clip:
    places, facings = posed.world()
    shoulders = places[[found.bones[f"shoulder_{side}"] for side in SIDES]]
    joints = places[[found.bones[f"{joint}_left"] for joint in ("shoulder", "elbow", "wrist")]]
    arm, top = float(np.linalg.norm(np.diff(joints, axis=0), axis=1).sum()), shoulders.mean(axis=0)
    back = ancestors(posed.parents, found.bones["shoulder_left"])[::-1]
    pelvis = next((bone for bone in back if np.linalg.norm(places[bone] - top) < LONGEST_TRUNK * arm), back[0])
    axes = rotations.to_matrix(found.rotation)
    drop = max(TRUNK * arm - (top - places[pelvis]) @ found.up, 0.1 * arm)
    skeleton = _hung(posed, pelvis, places[pelvis] - drop * found.up, axes, arm)
    own = len(posed.names)

    at, turned = clip.skeleton.world(clip.offsets, clip.rotations)
    change = rotations.multiply(turned[:, pelvis], rotations.inverse(facings[pelvis]))
    upright = rotations.rotate(change, found.up).mean(axis=0)
    world = found.rotation if upright @ found.up > 0.6 else _nearest_level(upright)
    leaning = rotations.multiply(world, rotations.multiply(change, rotations.inverse(found.rotation)))
    heading = np.unwrap(to_euler(leaning, "YZX")[:, 1])
    usual = float(np.median(heading))
    kept = usual + (heading - usual) / (1 + ((heading - usual) / WIDEST_TURN) ** 4) ** 0.25

    def about_up(radians: Floats | float, after: Floats) -> Floats:
        return rotations.multiply(
            rotations.inverse(world), rotations.multiply(rotations.about([0, 1, 0], radians), after)
        )

    spin, stand = about_up(kept - heading, world)[:, None], about_up(usual, found.rotation)
    rest_places, rest_facings = skeleton.world()
    hips = rest_places[[own, own + len(_LEG)]].mean(axis=0)
    centre = at[:, pelvis] + rotations.rotate(change, hips - places[pelvis])
    legs, count = rotations.rotate(stand, rest_places[own:] - hips), (clip.frame_count, 1, 1)
    offsets, turns = local_pose(
        skeleton.parents,
        np.hstack([rotations.rotate(spin, at - centre[:, None]), np.tile(legs, count)]),
        np.hstack([rotations.multiply(spin, turned), np.tile(rotations.multiply(stand, rest_facings[own:]), count)]),
    )
    zero = np.r_[clip.skeleton.rotations, skeleton.rotations[own:]]
    return replace(clip, skeleton=replace(skeleton, rotations=zero), offsets=offsets, rotations=turns)


def _nearest_level(upright: Floats) -> Floats:
    """(4,), from the motion's space to Y up, where the motion stands along another axis than the rest pose."""
    axis = np.abs(upright).argmax()
    return swing(np.sign(upright[axis]) * np.eye(3)[axis] + 1e-9, np.array([0.0, 1.0, 0.0]))
