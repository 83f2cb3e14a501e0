"""Which way is up for a skeleton, which way it faces, and so which limbs are its left ones."""

from collections.abc import Sequence

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.part import Part
from posewright.core.vectors import unit
from posewright.rig.mapping.bone_features import NotHumanoidRigError, Survey
from posewright.rig.mapping.limbs import ARM, LEG, Limb, Pair
from posewright.rig.mesh.orientation import AXES
from posewright.rig.skeleton.bone_tree import skin_of

# Assumptions. Within these angles of one of the file's axes, a body is taken to lie along it.
_UP_SNAP, _MOVING_UP_SNAP, _FACING_SNAP = np.cos(np.radians([15, 40, 12]))
_STOOPED = np.cos(np.radians(60))


def require_two_legged(survey: Survey, arms: Pair, legs: Pair) -> None:
    shoulders, _, wrists = _middles(survey, arms)
    hips, _, ankles = _middles(survey, legs)
    trunk, down = unit(shoulders - hips), unit(ankles - hips)
    if -trunk @ down < _STOOPED and unit(wrists - shoulders) @ down > 0:
        raise NotHumanoidRigError("its trunk lies level, on four legs or more")


def up_of(survey: Survey, arms: Pair, legs: Pair, in_motion: bool) -> Floats:
    rise = unit(_middles(survey, arms)[0] - _middles(survey, legs)[2])
    return _snapped(rise, _MOVING_UP_SNAP if in_motion else _UP_SNAP)


def sides_of(
    survey: Survey, arms: Pair, legs: Pair, parts: Sequence[Part], up: Floats, facing: Floats | None
) -> tuple[Floats, dict[str, tuple[Limb, Limb]]]:
    """The facing, and each side's arm and leg. `facing`, if given, is believed."""
    leg, other_leg = legs.limbs
    across = survey.places[leg[0]] - survey.places[other_leg[0]]
    arm, other_arm = sorted(arms.limbs, key=lambda limb: -survey.places[limb[0]] @ across)
    across = unit(across) + unit(survey.places[arm[0]] - survey.places[other_arm[0]])
    ahead = _snapped(unit(np.cross(across, up)), _FACING_SNAP)  # If `leg` is the left one
    ahead = unit(ahead - (ahead @ up) * up)
    if not ahead.any():
        raise NotHumanoidRigError("its left and right limbs start at one place")

    if facing is None:
        # Feet outvote names, which a mirrored file has the wrong way round.
        votes = 3 * _feet_vote(survey, legs, parts, ahead) + 0.1 * np.sign(ahead @ [0.01, -0.1, 1])
        votes += np.sign(_left_vote(survey, arm, leg) - _left_vote(survey, other_arm, other_leg)) * 2
        hips, knees, ankles = _middles(survey, legs)
        votes += np.clip(10 * (knees - (hips + ankles) / 2) @ ahead / survey.apart(leg[0], leg[2]), -1, 1)
        for kind, bones in zip(ARM + LEG, zip(arm + leg, other_arm + other_leg, strict=True), strict=True):
            stated = survey.given.get(f"{kind}_left"), survey.given.get(f"{kind}_right")
            votes += 10 * (
                (stated[0] == bones[0] or stated[1] == bones[1]) - (stated[0] == bones[1] or stated[1] == bones[0])
            )
        facing = ahead * (1 if votes >= 0 else -1)
    both = [(arm, leg), (other_arm, other_leg)]
    left, right = both if facing @ ahead >= 0 else both[::-1]
    return facing, {"left": left, "right": right}


def _feet_vote(survey: Survey, legs: Pair, parts: Sequence[Part], ahead: Floats) -> float:
    """1 if the feet reach that way from the ankles, -1 if the other, and 0 if they do not tell."""
    reach = np.zeros(3)
    for _, _, ankle in legs.limbs:
        foot = survey.places[survey.carries[ankle]]
        foot = foot if len(foot) > 1 else np.r_[foot, skin_of(parts, survey.carries[ankle])]
        reach += unit(foot.mean(axis=0) - survey.places[ankle]) / 2
    return float(np.sign(reach @ ahead) * (abs(reach @ ahead) > 0.25))


def _left_vote(survey: Survey, *limbs: Limb) -> int:
    sides = [survey.labels[bone].side for limb in limbs for bone in limb]
    return sides.count("left") - sides.count("right")


def _middles(survey: Survey, pair: Pair) -> Floats:
    """(3, 3): midway between the two tops, the two hinges and the two ends."""
    return np.asarray(survey.places[np.array(pair.limbs)].mean(axis=0))


def _snapped(direction: Floats, cosine: float) -> Floats:
    return next((axis for axis in AXES.values() if axis @ direction > cosine), direction)
