"""SOMA's 77 joints, as Kimodo's BVH files have them: under a `Root`, with fingers and with tips.

Their zero angles are either the T-pose, or by default a pose that lays each bone along its own X axis.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from posewright.bodies.soma import JOINTS, soma
from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.skeleton import Skeleton
from posewright.core.vectors import unit
from posewright.rig.mapping.mapping import turn_of

# Source: Kimodo's standard T-pose. Centimetres, from the joint above, on the left; the right is its mirror image.
_FINGERS = {
    "Thumb": ((2.276, -1.392, 3.191), (4.013, -1.828, 1.642), (2.799, 0, 0), (3.181, 0, 0)),
    "Index": ((3.248, -0.532, 2.296), (6.365, 0.012, 0.179), (3.662, 0, 0), (2.329, 0, 0), (2.76, -0.181, -0.113)),
    "Middle": ((3.163, 0.241, 1), (6.191, -0.259, -1.003), (4.357, 0, 0), (2.997, 0, 0), (2.304, -0.295, -0.032)),
    "Ring": ((2.883, -0.054, -0.323), (5.855, -0.486, -1.374), (4.351, 0, 0), (2.651, 0, 0), (1.936, 0.078, 0)),
    "Pinky": ((2.866, -0.31, -1.6), (5.088, -1.331, -1.771), (3.071, 0, 0), (1.55, 0, 0), (1.945, -0.158, 0.057)),
}
_HEAD_END, _TOE_END, _HIPS = (0.004, 16.065, -1.835), (-0.01, -1.648, 6.513), (0, 100, 0)
_THUMB_HINGE = (0.158, -0.513, -0.844)  # Of the left thumb's first bone, in the T-pose
_ALIGNED = np.cos(np.radians(20))


@cache
def _t_pose() -> Skeleton:
    """In metres, in the order of the files."""
    rows: dict[str, tuple[str | None, tuple[float, ...]]] = {"Root": (None, (0, 0, 0))}
    for name, (parent, *offset) in JOINTS.items():
        if name.endswith("End"):
            continue
        rows[name], mirror = (parent or "Root", tuple(offset) if parent else _HIPS), (1 - 2 * ("Right" in name), 1, 1)
        if name == "Head":
            rows["HeadEnd"] = name, _HEAD_END
        elif name.endswith("ToeBase"):
            rows[name.replace("Base", "End")] = name, tuple(np.multiply(_TOE_END, mirror))
        elif name.endswith("Hand"):
            for finger, steps in _FINGERS.items():
                chain = [name, *(f"{name}{finger}{knuckle}" for knuckle in [*range(1, len(steps)), "End"])]
                for above, bone, step in zip(chain, chain[1:], steps, strict=False):
                    rows[bone] = above, tuple(np.multiply(step, mirror))
    names = tuple(rows)
    parents = np.array([-1 if parent is None else names.index(parent) for parent, _ in rows.values()])
    offsets = np.array([offset for _, offset in rows.values()]) / 100
    return Skeleton(names, parents, offsets, np.tile(rotations.IDENTITY, (len(names), 1)))


@cache
def _bone_axes() -> Floats:
    """(bones, 4): each one's axes in the T-pose. X runs along it, or back along a right limb, and Z is its hinge."""
    skeleton, axes = _t_pose(), [rotations.IDENTITY]
    for bone, name in list(enumerate(skeleton.names))[1:]:
        children, sign = np.flatnonzero(skeleton.parents == bone), -1 if name.startswith("Right") else 1
        if not len(children):
            axes.append(axes[skeleton.parents[bone]])
            continue
        along = np.array([1.0, 0, 0]) if name.endswith("Hand") else sign * unit(skeleton.offsets[children[0]])
        hinge = np.array([0, -sign, 0] if any(word in name for word in ("Shoulder", "Arm", "Hand")) else [1, 0, 0])
        if "Thumb" in name:
            hinge = np.multiply(_THUMB_HINGE if name.endswith("1") else (0, 0, -1), (1, sign, sign))
        across = unit(np.cross(hinge, along))
        axes.append(turn_of(np.stack([along, across, np.cross(along, across)], axis=1)))
    return np.array(axes)


def _along_x() -> Skeleton:
    """Resting in the T-pose, on bones whose axes are `_bone_axes`."""
    skeleton, axes = _t_pose(), _bone_axes()
    back = rotations.inverse(axes[np.maximum(skeleton.parents, 0)])
    return replace(skeleton, offsets=rotations.rotate(back, skeleton.offsets), rotations=rotations.multiply(back, axes))


def with_t_pose(clip: Clip) -> Clip:
    """A clip on SOMA's bones along X, of any proportions, with the T-pose as its rest pose. Any other is kept."""
    own = clip.skeleton
    if "LeftHandPinkyEnd" not in own.names or not set((known := _along_x()).names) <= set(own.names):
        return clip
    bones = [own.names.index(name) for name in known.names]
    if np.mean((unit(own.offsets[bones]) * unit(known.offsets)).sum(axis=1) > _ALIGNED) < 0.9:
        return clip
    turns = own.rotations.copy()
    turns[bones] = known.rotations
    return replace(clip, skeleton=replace(own, rotations=turns))


def require_soma(character: Character) -> None:
    own = soma().skeleton
    if character.skeleton.names != own.names or not np.allclose(character.skeleton.offsets, own.offsets):
        way_out = "use --character soma, without a height or other bone names"
        raise PosewrightError(f"Kimodo's BVH holds SOMA's joints at their true size; {way_out}")


def on_77_joints(clip: Clip, t_pose: bool) -> Clip:
    """A clip of `soma`, whose fingers stay straight. t_pose: zero angles are the T-pose, not the bones along X."""
    skeleton = _t_pose()
    turns = np.tile(rotations.IDENTITY, (clip.frame_count, len(skeleton.names), 1))
    for bone, name in enumerate(clip.skeleton.names):
        if not name.endswith("End"):
            turns[:, skeleton.names.index(name)] = clip.rotations[:, bone]
    if not t_pose:
        skeleton, axes = replace(_along_x(), rotations=skeleton.rotations), _bone_axes()
        turns = rotations.multiply(rotations.inverse(axes[np.maximum(skeleton.parents, 0)]), turns)
        turns = rotations.multiply(turns, axes)
    offsets = np.tile(skeleton.offsets, (clip.frame_count, 1, 1))
    offsets[:, 1] = clip.offsets[:, 0]
    return replace(clip, skeleton=skeleton, offsets=offsets, rotations=turns)
