"""What each bone follows, once the joints are known. Rigs tie many bones together by constraints, which files drop."""

from collections.abc import Mapping, Sequence

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import FIRST_FINGER, JOINTS, PARENTS
from posewright.core.part import Part
from posewright.rig.mapping.bone_features import Survey
from posewright.rig.skeleton.bone_tree import ancestors, from_segments

# Assumptions.
_OFF_AXIS = 0.1  # Of a limb's length: how far from its axis a bone of it may lie
_LOPSIDED = 0.5  # Of the skin's radius: how far from the axis its middle may lie, if it goes all round a limb
_BY_ITS_SKIN = 0.15  # Of the skeleton's size: a bone that is farther from its own skin is only a handle.
_LIMB_ENDS = [joint for joint in JOINTS if joint.startswith(("elbow", "wrist", "knee", "ankle"))]


def followed_parents(survey: Survey, parts: Sequence[Part], bones: Mapping[str, int]) -> Ints:
    """(bones,), in which parents may come after their children.

    Each joint hangs from the one above it in a body. Another bone that moves skin hangs from the limb that it lies in,
    if its skin goes round that limb; or from the nearest part of the body, if it hung from none.
    """
    parents, joints = np.array(survey.parents), set(bones.values())

    def hang(bone: int, holder: int) -> None:
        if bone != holder and bone not in ancestors(parents, holder):
            parents[bone] = holder

    for joint in JOINTS[1:]:
        if joint in bones and (holder := bones[_above(joint, bones)]) not in ancestors(parents, bones[joint]):
            hang(bones[joint], holder)
    for bone in (bone for bone in np.flatnonzero(survey.own_load > 0).tolist() if bone not in joints):
        carrier = next((each for each in ancestors(parents, bone) if each in joints), None)
        if (limb := _limb_round(survey, parts, bones, bone)) is not None and limb != carrier:
            hang(bone, limb)
        elif carrier is None:
            hang(bone, _nearest_part(survey, parts, bones, bone))
    return parents


def _above(joint: str, bones: Mapping[str, int]) -> str:
    parent = str(PARENTS[joint])
    return parent if parent in bones else _above(parent, bones)


def _skin(parts: Sequence[Part], bone: int) -> tuple[Floats, Floats]:
    """The vertices (n, 3) that a bone moves, and its weights (n,) on them."""
    weights = np.concatenate([(part.weights * (part.bones == bone)).sum(axis=1) for part in parts])
    return np.concatenate([part.positions for part in parts])[weights > 0], weights[weights > 0]


def _limb_round(survey: Survey, parts: Sequence[Part], bones: Mapping[str, int], bone: int) -> int | None:
    """The top of the upper arm, forearm, thigh or shin that a bone lies in and moves the skin of."""
    for end in _LIMB_ENDS:
        top = bones[str(PARENTS[end])]
        axis = survey.places[bones[end]] - survey.places[top]

        def measured(points: Floats, top: int = top, axis: Floats = axis) -> tuple[Floats, Floats]:
            """Along the limb, and off its axis, both in its lengths."""
            along = (points - survey.places[top]) @ axis / (axis @ axis)
            return along, (points - survey.places[top] - along[..., None] * axis) / np.linalg.norm(axis)

        along, aside = measured(survey.places[bone])
        if -0.03 < along < 0.9 and np.linalg.norm(aside) < _OFF_AXIS:
            points, weights = _skin(parts, bone)
            along, aside = measured(points)
            all_round = np.linalg.norm(weights @ aside) < _LOPSIDED * weights @ np.linalg.norm(aside, axis=1)
            if all_round and (survey.labels[bone].control or 0.05 < weights @ along / weights.sum() < 1):
                return top
    return None


def _nearest_part(survey: Survey, parts: Sequence[Part], bones: Mapping[str, int], bone: int) -> int:
    """The joint whose own place, or whose way to a joint below it, is nearest."""
    skin, place = _skin(parts, bone)[0], survey.places[bone]
    nearest = skin[np.linalg.norm(skin - place, axis=1).argmin()]
    place = place if np.linalg.norm(nearest - place) < _BY_ITS_SKIN * survey.size else nearest
    body = [joint for joint in JOINTS[:FIRST_FINGER] if joint in bones]
    ways = [(bones[joint], bones[joint]) for joint in body] + [(bones[_above(j, bones)], bones[j]) for j in body[1:]]
    starts, ends = survey.places[np.array(ways).T]
    return ways[int((from_segments(place[None], starts, ends)[:, 0] / survey.size).round(3).argmin())][0]
