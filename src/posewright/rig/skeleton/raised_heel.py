"""A foot that was modelled in mid-step, and must lie as the other does when the body stands."""

from collections.abc import Mapping, Sequence

import numpy as np

from posewright.core.humanoid import SIDES
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.core.vectors import unit
from posewright.rig.skeleton.bone_tree import below, skin_of

LEAST = np.radians(5)  # Assumption: feet whose pitches differ by less were meant to be alike.


def raised_heels(skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part]) -> dict[int, float]:
    """By its ankle's bone, the radians by which a foot's heel is raised more than the flatter foot's."""
    if not parts or any(f"toe_{side}" not in bones for side in SIDES):
        return {}
    pitches = {bones[f"ankle_{side}"]: _pitch(skeleton, bones, parts, side) for side in SIDES}
    flatter = min(pitches.values(), key=abs)
    return {ankle: pitch - flatter for ankle, pitch in pitches.items() if abs(pitch - flatter) > LEAST}


def _pitch(skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part], side: str) -> float:
    """Radians by which a sole rises from its ball to its heel."""
    ankle, toe = skeleton.world()[0][[bones[f"ankle_{side}"], bones[f"toe_{side}"]]]
    foot = skin_of(parts, below(skeleton, bones[f"ankle_{side}"])) - ankle
    along = foot @ unit((toe - ankle) * [1, 0, 1])
    if not len(foot) or not np.ptp(along):
        return 0.0
    share, angles = (along - along.min()) / np.ptp(along), np.radians(np.arange(-40, 60, 0.5))
    heights = np.outer(foot[:, 1], np.cos(angles)) + np.outer(along, np.sin(angles))
    return float(angles[np.abs(heights[share < 0.4].min(0) - heights[share > 0.6].min(0)).argmin()])
