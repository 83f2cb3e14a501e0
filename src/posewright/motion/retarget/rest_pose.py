"""A rest pose for a skeleton whose own is no body's pose, as when its zero angles lay every bone along one axis."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.euler import swing, to_vector
from posewright.core.humanoid import SIDES
from posewright.core.skeleton import Skeleton
from posewright.core.vectors import unit
from posewright.rig.mapping import BoneMap, SkeletonMap, map_skeleton
from posewright.rig.mapping.mapping import turn_of
from posewright.rig.skeleton.bone_tree import ancestors

# Assumptions.
IN_LINE = np.cos(np.radians(30))  # A bone that is this near to its parent's line carries it on.
FURTHEST_HELD = np.radians(80)  # No back, neck or wrist is turned further throughout a take.
FOOT_SLOPE = np.radians(21)  # Down from the ankle to the toes, on a flat foot


def mean_rotation(turns: Floats) -> Floats:
    """(..., 4), of rotations (frames, ..., 4), whatever their signs."""
    return np.asarray(np.linalg.eigh(np.einsum("f...i,f...j->...ij", turns, turns))[1][..., -1])


def middle(places: Floats, bones: Mapping[str, int], joint: str) -> Floats:
    """Between a left joint and its right twin. places: (..., bones, 3)."""
    return np.asarray(places[..., [bones[f"{joint}_{side}"] for side in SIDES], :].mean(axis=-2))


def standing_map(skeleton: Skeleton, bone_map: BoneMap | None) -> SkeletonMap | None:
    """None unless the rest pose is a body's: the trunk rises, both legs hang, and each arm is on its own side."""
    try:
        found = map_skeleton(skeleton, override=bone_map)
    except PosewrightError:
        return None
    places, leftward = skeleton.world()[0], np.cross(found.up, found.facing)

    def leads(start: str, end: str, way: Floats) -> bool:
        span = places[found.bones[end]] - places[found.bones[start]]
        return bool(span @ way > 0.7 * np.linalg.norm(span))

    stands = (
        all(leads(f"ankle_{side}", f"hip_{side}", found.up) for side in SIDES)
        and all(leads(f"{joint}_right", f"{joint}_left", leftward) for joint in ("hip", "shoulder"))
        and leads("pelvis", "head", found.up)
    )
    return found if stands and arms_are_apart(places, found) else None


def arms_are_apart(places: Floats, found: SkeletonMap) -> bool:
    """They are not in a pose that lays every bone along one axis. places: (bones, 3)."""
    left, right = (places[found.bones[f"shoulder_{side}"]] for side in SIDES)
    return bool(np.linalg.norm(left - right) > 0.2 * np.linalg.norm(left - places[found.bones["wrist_left"]]))


def turned(skeleton: Skeleton, turn: Floats) -> Skeleton:
    is_root = skeleton.parents[:, None] < 0
    offsets = np.where(is_root, rotations.rotate(turn, skeleton.offsets), skeleton.offsets)
    turns = np.where(is_root, rotations.multiply(turn, skeleton.rotations), skeleton.rotations)
    return replace(skeleton, offsets=offsets, rotations=turns)


def with_rest_pose(clip: Clip, posed: Skeleton) -> Clip:
    """The clip, with each bone resting as its namesake in `posed` does. That may be in other units."""
    own, index = clip.skeleton, {name: bone for bone, name in enumerate(posed.names)}
    theirs = np.array([index.get(name, -1) for name in own.names])
    shared = theirs >= 0
    if shared.sum() < max(len(own.names), 2) / 3:
        raise PosewrightError(f"it names only {shared.sum()} of the clip's bones; give a pose of the same skeleton")
    hung = shared & (own.parents >= 0) & (theirs[own.parents] == posed.parents[theirs]) & shared[own.parents]
    alike = (unit(own.offsets) * unit(posed.offsets[theirs])).sum(axis=1)[hung & own.offsets.any(axis=1)] > IN_LINE
    if alike.sum() < 0.8 * len(alike):
        raise PosewrightError("its bones have other axes than the clip's; export the pose as the clip was exported")
    facings, turns = posed.world()[1], own.rotations.copy()
    world = np.empty_like(turns)
    for bone, parent in enumerate(own.parents):
        above = world[parent] if parent >= 0 else rotations.IDENTITY
        if shared[bone]:
            turns[bone] = rotations.multiply(rotations.inverse(above), facings[theirs[bone]])
        world[bone] = rotations.multiply(above, turns[bone])
    return replace(clip, skeleton=replace(own, rotations=turns))


def inferred_rest(
    skeleton: Skeleton, turns: Floats, places: Floats, bone_map: BoneMap | None
) -> tuple[Skeleton, SkeletonMap]:
    """Upright and facing +Z. turns: (frames, bones, 4), local. places: (frames, bones, 3), world.

    Where zero angles leave the back, the neck or a wrist straight, they are its rest, whatever the take holds. The
    other bones take the mean of the frames in which the body is tallest; `stance_of` then straightens the limbs.
    """
    found = map_skeleton(skeleton, override=bone_map, posed=mean_rotation(turns))
    heights = np.linalg.norm(places[:, found.bones["head"]] - middle(places, found.bones, "ankle"), axis=1)
    usual = mean_rotation(turns[heights >= np.median(heights)])
    near = np.linalg.norm(to_vector(rotations.multiply(usual, rotations.inverse(skeleton.rotations))), axis=1)
    straight = [bone for bone in _straight_at_zero(skeleton, found) if near[bone] < FURTHEST_HELD]
    usual[straight] = skeleton.rotations[straight]
    for bone in (bone for bone in _back(skeleton, found) if bone not in straight):
        usual[bone] = _squared(usual[bone], skeleton.offsets[skeleton.parents == bone])
    posed = replace(skeleton, rotations=usual)
    at = posed.world()[0]
    up = at[found.bones["neck"]] - at[found.bones["pelvis"]]
    ahead = np.cross(at[found.bones["hip_left"]] - at[found.bones["hip_right"]], up)
    axes = np.stack([np.cross(up, ahead), up, ahead])
    if not (lengths := np.linalg.norm(axes, axis=1, keepdims=True)).all():
        raise PosewrightError("its hips and neck lie on one line")
    return _with_flat_feet(turned(posed, turn_of(axes / lengths)), found), found


def _back(skeleton: Skeleton, found: SkeletonMap) -> list[int]:
    """From above the pelvis to the head."""
    pelvis, head = found.bones["pelvis"], found.bones["head"]
    above_pelvis = {pelvis, *ancestors(skeleton.parents, pelvis)}
    return [bone for bone in [*ancestors(skeleton.parents, head)[::-1], head] if bone not in above_pelvis]


def _squared(turn: Floats, children: Floats) -> Floats:
    """Right angles alone, if those are near a turn (4,) and the bone lies along an axis. children: (n, 3), offsets."""
    matrix = rotations.to_matrix(turn)
    along_an_axis = np.abs(unit(children)).max(initial=0) > 0.99
    return turn_of(matrix.round()) if along_an_axis and np.abs(matrix).max(axis=0).min() > IN_LINE + 0.01 else turn


def _straight_at_zero(skeleton: Skeleton, found: SkeletonMap) -> list[int]:
    places, parents, bones = skeleton.world()[0], skeleton.parents, found.bones
    ways = unit(places - places[parents])
    back = _back(skeleton, found)
    straight = [
        bone
        for bone, child in pairwise(back)
        if ways[bone] @ ways[child] > IN_LINE or not (ways[bone].any() and ways[child].any())
    ]
    straight += back[-1:] * (parents[back[-1]] in straight)  # What hangs from a head need not show its line.
    for side in (side for side in SIDES if f"index1_{side}" not in bones):  # Fingers show how a hand lies.
        wrist = bones[f"wrist_{side}"]
        straight += [wrist] * bool((ways[parents == wrist] @ ways[wrist] > IN_LINE).any())
    return straight


def _with_flat_feet(skeleton: Skeleton, found: SkeletonMap) -> Skeleton:
    """A take need not show a foot lying flat. Where it does, the soles are calibrated later."""
    (places, facings), turns = skeleton.world(), skeleton.rotations.copy()
    for side in SIDES:
        ankle = found.bones[f"ankle_{side}"]
        for toe in np.flatnonzero(skeleton.parents == ankle)[:1]:
            way = unit(places[found.bones.get(f"toe_{side}", toe)] - places[ankle])
            if way.any():
                ahead = unit(way * [1, 0, 1]) if way[2] > 0.5 else np.array([0, 0, 1.0])
                flat = swing(way, np.cos(FOOT_SLOPE) * ahead - [0, np.sin(FOOT_SLOPE), 0])
                above = rotations.inverse(facings[skeleton.parents[ankle]])
                turns[ankle] = rotations.multiply(above, rotations.multiply(flat, facings[ankle]))
    return replace(skeleton, rotations=turns)
