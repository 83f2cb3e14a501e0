"""A skeleton can be fitted to anything. These are the signs that the shape is no humanoid."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.landmarks.anatomy import ARM, LEG
from posewright.rig.landmarks.measurements import (
    SIGNS,
    Anatomy,
    NotHumanoidError,
    lengths_along,
    offsets_from,
    point_along,
)
from posewright.rig.mesh.voxels import Volume

# Assumptions. Lengths are in body heights.
CONVEX = 0.95  # An outline that fills this share of its convex hull has no limbs.
IN_THE_FLESH = 0.6  # The share of a limb or a trunk that must lie within `ASTRAY` of the solid
ASTRAY = 0.025
FAR_FROM_BONES = 0.33


def require_limbs(volume: Volume) -> None:
    from scipy.spatial import ConvexHull

    outline = np.argwhere(volume.filled.any(2))
    if len(outline) < 4 or len(outline) > CONVEX * ConvexHull(outline, qhull_options="QJ").volume:
        raise NotHumanoidError("no arms stand out from its sides")


def require_humanoid(anatomy: Anatomy, volume: Volume) -> None:
    paths = {"trunk between its hips and shoulders": ["pelvis", "chest"], "head above its shoulders": ["head"]}
    for side in SIGNS:
        paths |= {f"{side} {limb}": [f"{j}_{side}" for j in joints] for limb, joints in (("arm", ARM), ("leg", LEG))}
    for name, joints in paths.items():
        if _share_in_the_flesh(anatomy.path(joints), volume, ASTRAY) < IN_THE_FLESH:
            raise NotHumanoidError(f"it has no {name}")
    for side in SIGNS:  # An arm that is missing is fitted along the flank, and ends in the air beside the thigh.
        hand = anatomy.path([f"wrist_{side}"])
        if not anatomy.joints[f"wrist_{side}"].measured and _share_in_the_flesh(hand, volume, ASTRAY / 4) < 0.4:
            raise NotHumanoidError(f"it has no {side} arm")
        if not _share_in_the_flesh(anatomy.path([f"knee_{side}"]), volume, 3 * ASTRAY):
            raise NotHumanoidError(f"its {side} knee is far outside its leg")
    hips, shoulders, ankles = (
        np.mean([anatomy.place(f"{j}_{side}") for side in SIGNS], axis=0) for j in ("hip", "shoulder", "ankle")
    )
    if not ankles[1] < hips[1] < shoulders[1] or max(abs(shoulders[2] - hips[2]), abs(hips[2] - ankles[2])) > 0.2:
        raise NotHumanoidError("its shoulders and hips are not above its feet")
    solid = volume.places(np.argwhere(volume.inside)[::7])
    apart = np.min([np.linalg.norm(offsets_from(anatomy.path(path), solid), axis=1) for path in paths.values()], axis=0)
    if np.count_nonzero((apart > FAR_FROM_BONES) & (solid[:, 1] < anatomy.place("head")[1])) > 0.1 * len(solid):
        raise NotHumanoidError("much of it lies far from any trunk, arm or leg")


def _share_in_the_flesh(path: Floats, volume: Volume, within: float) -> float:
    nearby = within * np.r_[np.zeros((1, 3)), np.eye(3), -np.eye(3), np.eye(3) / 2, -np.eye(3) / 2]
    points = point_along(path, np.linspace(0, lengths_along(path)[-1], 20))
    return float(volume.filled[volume.cells(points[:, None] + nearby)].any(1).mean())
