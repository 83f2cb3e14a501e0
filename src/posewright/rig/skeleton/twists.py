"""How an arm's roll is shared among the bones along it."""

from collections.abc import Mapping, Sequence

import numpy as np

from posewright.core.character import Twist
from posewright.core.humanoid import SIDES
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.skeleton.bone_tree import below, skin_loads

# Assumptions. The last two are shares of the limb's length.
_LONE_SHARE = 0.5  # With one bone, the wringing is split between its two ends.
_OFF_AXIS = 0.1
_NEAR_TOP = 0.2


def twists_of(skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part] = ()) -> tuple[Twist, ...]:
    """Each upper arm's and forearm's own bone, and the twist bones on its axis. With `parts`, only those with skin."""
    places = skeleton.world()[0]
    useful = skin_loads(skeleton, parts) > 0 if parts else np.ones(len(places), bool)
    twists = []
    for side in SIDES:
        for joint, end in ((f"shoulder_{side}", f"elbow_{side}"), (f"elbow_{side}", f"wrist_{side}")):
            top = bones[joint]
            axis, from_top = places[bones[end]] - places[top], places - places[top]
            along = from_top @ axis / max(axis @ axis, 1e-18)
            on_axis = np.linalg.norm(from_top - along[:, None] * axis, axis=1) <= _OFF_AXIS * np.linalg.norm(axis)
            within = useful & on_axis & (np.abs(along - 0.5) < 0.52) & below(skeleton, top)
            found = [int(bone) for bone in np.flatnonzero(within & ~below(skeleton, bones[end])) if bone != top]
            shares = np.clip(along[found], 0, 1)
            if joint.startswith("elbow") and not useful[below(skeleton, bones[end])].any():
                own, found, shares = 1.0, [], shares[:0]  # A hand that rides on the forearm rolls only with all of it.
            elif not found:
                own = _LONE_SHARE
            elif shares.min() < _NEAR_TOP:  # A twist bone holds the top still, so the limb's own bone may roll.
                own = 1.0
            else:
                own, shares = 0.0, shares / shares.max()
            twists += [Twist(bone, joint, float(s)) for bone, s in zip([top, *found], [own, *shares], strict=True)]
    return tuple(twists)
