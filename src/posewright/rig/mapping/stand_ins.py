"""Limbs that end without a bone for the hand or the foot. That joint gets a stand-in, which moves no skin."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.core.vectors import unit
from posewright.rig.mapping.bone_features import Survey
from posewright.rig.mapping.limbs import Pair, find_limbs
from posewright.rig.mesh.part_names import kind_of
from posewright.rig.skeleton.bone_tree import skin_of, with_bones

STAND_IN = "_stand_in"  # After the name of the bone that one hangs from

# Assumptions. The first two are shares of the reach of a forearm's or a shin's skin.
_LIKELY_END = 0.75  # Where a wrist would be. Limbs are compared by this.
_NEAR_THE_TIP = 0.95  # The hand cannot bend away from what it touches, so the stand-in is near its tip.
_SHORTEST = 0.12  # Of the skeleton's size: a limb's two bones together
_MOST_OF_A_HAND = 0.6  # Of the skin past a wrist, that the wrist's own bone must move


def limbs_with_stand_ins(
    skeleton: Skeleton, parts: Sequence[Part], given: Mapping[str, int]
) -> tuple[Skeleton, Pair, Pair]:
    """The skeleton with any stand-ins after its own bones; its arms; and its legs."""
    own = Survey(skeleton, skeleton.world()[0], parts, given)
    count = len(own.names)
    last = [bone for bone in range(count) if own.own_load[bone] > 0 and own.load[bone] == own.own_load[bone]]
    reaches = {bone: _reach(own, parts, bone) for bone in last if own.parents[bone] >= 0}
    hinges = [bone for bone, reach in reaches.items() if _could_be_a_hinge(own, bone, float(np.linalg.norm(reach)))]
    trial = _with_ends(skeleton, {bone: own.places[bone] + _LIKELY_END * reaches[bone] for bone in hinges})
    arms, legs = find_limbs(Survey(trial, trial.world()[0], parts, given, first_stand_in=count))
    endless = [hinge for pair in (arms, legs) for _, hinge, end in pair.limbs if end >= count]
    endless += [hinge for _, hinge, end in arms.limbs if end < count and _is_one_of_several(own, hinge, end)]
    ends = {hinge: count + place for place, hinge in enumerate(endless)}

    def ended(pair: Pair) -> Pair:
        one, other = ((top, hinge, ends.get(hinge, end)) for top, hinge, end in pair.limbs)
        return replace(pair, limbs=(one, other))

    places = {hinge: own.places[hinge] + _NEAR_THE_TIP * _reach(own, parts, hinge) for hinge in endless}
    return _with_ends(skeleton, places), ended(arms), ended(legs)


def _reach(survey: Survey, parts: Sequence[Part], bone: int) -> Floats:
    """(3,), from a bone to the far end of the skin that it carries. A thumb or a foot does not turn it aside."""
    body = [part for part in parts if kind_of(part.name) != "item"]
    skin = skin_of(body, survey.carries[bone]) - survey.places[bone]
    if not len(skin):
        return np.zeros(3)
    distances = np.linalg.norm(skin, axis=1) / (np.linalg.norm(skin, axis=1).max() or 1)
    middle = skin[np.abs(distances - 0.5) <= max(0.2, np.abs(distances - 0.5).min() + 0.1)]
    along = unit(middle.min(axis=0) + middle.max(axis=0))
    return np.asarray(along * (skin @ along).max())


def _could_be_a_hinge(survey: Survey, bone: int, reach: float) -> bool:
    upper, kinds = max(survey.apart(bone, above) for above in survey.path(bone)[-3:]), survey.labels[bone].kinds
    is_long = reach > 0.4 * survey.apart(bone, survey.parents[bone]) and reach + upper > _SHORTEST * survey.size
    return is_long and (not kinds or not kinds.isdisjoint(("elbow", "knee")))


def _is_one_of_several(survey: Survey, elbow: int, end: int) -> bool:
    """Whether an arm's last bone is one of a palm's or a finger's, which hang from the forearm side by side."""
    if end in survey.given.values() or survey.named(end, "wrist") or not survey.has_skin:
        return False
    forearm = survey.places[end] - survey.places[elbow]
    by_the_wrist = (survey.places - survey.places[elbow]) @ forearm > 0.8 * forearm @ forearm
    beside = [bone for bone in survey.children[survey.parents[end]] if by_the_wrist[bone] and survey.children[bone]]
    return bool(survey.load[end] < _MOST_OF_A_HAND * survey.load[beside].sum())


def _with_ends(skeleton: Skeleton, places: Mapping[int, Floats]) -> Skeleton:
    """places: (3,) in the world, by the bone from which each hangs."""
    return with_bones(skeleton, [(skeleton.names[bone] + STAND_IN, bone, place) for bone, place in places.items()])
