"""The pelvis, spine, chest, neck, head and clavicles, on the line through the middle of the trunk."""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.landmarks.measurements import SIGNS, Anatomy, Landmark
from posewright.rig.mesh.voxels import Volume

# Assumptions: a surface does not show where a spine bends.
SPINE_SHARE, CHEST_SHARE = 0.25, 0.58  # Of the way from the hips to the shoulders
CLAVICLE_SHARE = 0.2  # Of the way from the midline to the shoulder
NECK_ROOM = 0.6  # Of half the shoulders' width: how far the neck may be ahead of them or behind
NECK_NARROWING = 1.15  # How much thicker than a neck the head and the chest both are


def half_widths(half: Volume, solid: Bools) -> Floats:
    """(layers,): how far the `solid` cells reach from the midline at each height before they meet air."""
    runs = np.logical_and.accumulate(solid[1:], axis=0).sum(0)
    return np.asarray(np.maximum(runs.max(1) - 0.5, 0) * half.cell)


def find_neck(half: Volume, lowest: float, highest: float) -> float | None:
    """The height at which the body is narrowest for what lies above and below, if it narrows."""
    y = half.coordinates(1)
    core = np.logical_and.accumulate(half.inside[1:], axis=0)
    girth = np.sqrt(core.sum((0, 2)) + 1.0)
    girth = np.maximum(girth, np.minimum(np.roll(girth, 1), np.roll(girth, -1)))  # A crack between parts is no neck.
    around = np.minimum(np.maximum.accumulate(girth), np.maximum.accumulate(girth[::-1])[::-1])
    pinch = np.where((y > lowest) & (y < highest), around / girth, 0)
    if pinch.max() < NECK_NARROWING:
        return None
    narrowest = y[pinch >= 0.95 * pinch.max()]
    return float(np.median(narrowest[narrowest < narrowest[0] + 0.06]))


def find_trunk(volume: Volume, half: Volume, anatomy: Anatomy) -> None:
    """Add the trunk's joints to an anatomy that has its limbs."""
    hips, shoulders = (np.mean([anatomy.place(f"{j}_{side}") for side in SIGNS], axis=0) for j in ("hip", "shoulder"))
    z, middle = volume.coordinates(2), volume.depth[volume.index(0, 0.0)].astype(float)
    top = float(volume.coordinates(1)[volume.filled[volume.index(0, 0.0)].any(1)].max(initial=shoulders[1] + 0.05))

    def centred(height: float, source: str, measured: bool = False) -> Landmark:
        row = volume.index(1, height)
        depth = middle[max(row - 1, 0) : row + 2].max(0)
        if height > shoulders[1]:  # Hair or a hood may be thicker than the neck, but it is not over the shoulders.
            depth = depth * (np.abs(z - shoulders[2]) < NECK_ROOM * abs(anatomy.place("shoulder_left")[0]))
        centre = float(depth**3 @ z / (depth**3).sum()) if depth.any() else float(shoulders[2])
        return Landmark(np.array([0.0, height, centre]), source, measured, max(float(depth.max()), volume.cell))

    joints, rise = anatomy.joints, shoulders[1] - hips[1]
    pelvis = centred(hips[1] + 0.06 * rise, "")
    joints["pelvis"] = Landmark(np.array([0, pelvis.place[1], hips[2]]), "between the hips", True, pelvis.radius)
    for joint, share in (("spine", SPINE_SHARE), ("chest", CHEST_SHARE)):
        joints[joint] = centred(hips[1] + share * rise, f"{share:.0%} of the way from the hips to the shoulders")

    narrow = find_neck(half, shoulders[1] + 0.01, shoulders[1] + 0.6 * (top - shoulders[1]))
    seen = narrow is not None
    length = max(narrow - shoulders[1] if narrow else min(0.07, 0.35 * (top - shoulders[1])), 0.02)
    source = "the narrowing above the shoulders" if seen else "a neck's length above the shoulders: none shows"
    throat = centred(shoulders[1] + length, source, seen)
    for joint, share in (("neck", 0.6), ("head", 1.15)):
        place = np.array([0, shoulders[1] + share * length, throat.place[2]])
        joints[joint] = Landmark(place, source, seen, throat.radius)
    anatomy.tips["head"] = np.array([0, max(top, joints["head"].place[1] + 0.02), throat.place[2]])
    for side in SIGNS:
        shoulder = joints[f"shoulder_{side}"]
        source = f"{CLAVICLE_SHARE:.0%} of the way from the midline to the shoulder"
        joints[f"clavicle_{side}"] = Landmark(shoulder.place * [CLAVICLE_SHARE, 1, 1], source, False, shoulder.radius)
