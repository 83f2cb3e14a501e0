"""A key pose that is written the same on both sides stays so, however much its contacts bend it."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.solve.body.joints import JOINT_CHANNELS
from posewright.solve.body.kinematic_tree import X, Y, Z, channel
from posewright.solve.ik.solver import IKSolver
from posewright.solve.keyframes.draft import UNMOVED, KeyDraft
from posewright.solve.keyframes.fitting import fit

_LEFT, _RIGHT = (np.concatenate([JOINT_CHANNELS[f"{limb}_{side}"] for limb in ("arm", "leg")]) for side in SIDES)
_MIRROR = np.where(_LEFT % 3 == X, 1, -1)
_SIDEWAYS = [channel(joint, axis) for joint in ("pelvis", "spine", "chest", "neck", "head") for axis in (Y, Z)]
_HELD = [*_SIDEWAYS, *(channel(f"hip_{side}", axis) for side in SIDES for axis in (Y, Z))]
_STIFF = 300.0


def unbuckle(ik: IKSolver, draft: KeyDraft) -> None:
    """Limbs that are too long for their contacts may all have leant one way. Fit the shape again, without that."""
    if _lopsidedness(draft.pose) < UNMOVED or _lopsidedness(draft.request.pose) > UNMOVED or draft.posture.roll:
        return
    kinds = [
        (each.effector.kind, each.style, each.anchor.name) for each in draft.supports.values() if each.effector.limb
    ]
    if any(kinds.count(kind) != 2 for kind in kinds):
        return
    reference, stiffness, pose = draft.reference, draft.stiffness, draft.pose.copy()
    pose[_LEFT] = (pose[_LEFT] + _MIRROR * pose[_RIGHT]) / 2
    pose[_RIGHT], pose[_SIDEWAYS] = _MIRROR * pose[_LEFT], reference[_SIDEWAYS]
    draft.reference, draft.stiffness = reference.copy(), stiffness.copy()
    draft.reference[_HELD], draft.stiffness[_HELD] = pose[_HELD], _STIFF
    draft.show(pose)
    fit(ik, draft, blocked=False)
    draft.reference, draft.stiffness = reference, stiffness


def _lopsidedness(pose: Floats) -> float:
    """Radians by which a pose (CHANNELS,) differs from its mirror image, apart from its heading."""
    return float(max(np.abs(pose[_LEFT] - _MIRROR * pose[_RIGHT]).max(), np.abs(pose[_SIDEWAYS[1:]]).max()))
