"""The tree of a skeleton whose file has none.

Exporters that keep only deforming bones often hang them all from one root.
A bone hangs from the one whose skin ends where it starts, and meets its own skin there.
"""

import re
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import FINGERS, PARENTS
from posewright.core.part import Part
from posewright.core.triangles import face_areas
from posewright.rig.mapping.bone_features import Survey
from posewright.rig.skeleton.bone_tree import ancestors, from_segments

# Assumptions.
_FEWEST_LOOSE = 4  # A body with IK feet has three skinned bones that hang from no other.
_HUB = 8  # Skinned children, spread over half the body, that make a bone a mere holder
_SLACK = 0.01  # Of the skeleton's size: how well a bone's end can be told from its skin
_UNTOUCHED, _JOINED = 0.003, 0.05  # The shares of skin in common that count as none, and as all
_MIRRORED = 0.03  # Two bones that would hang from each other equally well, within this share, are a pair.
_AGREED = 0.6  # Of the bones, whose skin lies along the same one of their own axes
_ON_AXIS = np.cos(np.radians(1))
_LIKELY = 0.3  # The factor on a link's cost for each clue in its favour

_CHAINS = [("neck", "head"), ("pelvis", "hip", "knee", "ankle", "toe")]
_CHAINS += [("clavicle", "shoulder", "elbow", "wrist", finger) for finger in FINGERS]
_KINDS = list(dict.fromkeys(kind for chain in _CHAINS for kind in chain))


def inferred_parents(survey: Survey, parts: Sequence[Part], facings: Floats) -> Ints | None:
    """(bones,), in which parents may come after their children. None if the file's own tree holds the body together.

    facings: (bones, 4), their rotations in the world.
    """
    members = _members(survey)
    loose = [bone for bone in members.tolist() if _is_loose(survey, bone, members)]
    if len(loose) < _FEWEST_LOOSE:
        return None
    costs = _costs(survey, parts, facings)
    root = next((bone for bone in loose if survey.named(bone, "pelvis") and not survey.labels[bone].side), -1)
    parents, waiting = np.array(survey.parents), set(loose) - {survey.given.get("pelvis", root)}
    piece = {bone: max(top for top in loose if survey.carries[top, bone]) for bone in members.tolist()}
    parents[loose] = -1

    pairs = np.unravel_index(np.argsort(costs[np.ix_(members, loose)], axis=None), (len(members), len(loose)))
    for above, bone in zip(members[pairs[0]].tolist(), np.array(loose)[pairs[1]].tolist(), strict=True):
        if bone in waiting and piece[above] != piece[bone]:
            parents[bone] = above
            waiting.remove(bone)
            piece.update({each: piece[above] for each, own in piece.items() if own == piece[bone]})
    _keep_given_order(survey, parents, set(loose))
    return parents


def _members(survey: Survey) -> Ints:
    """The bones that move skin or are stated; and any named as a joint, unless one of those is at its place."""
    known = (survey.own_load > 0) | np.isin(np.arange(len(survey.names)), list(survey.given.values()))
    named = [bool(label.kinds) and not label.aside for label in survey.labels]
    apart = np.linalg.norm(survey.places[:, None] - survey.places[known], axis=2).min(axis=1, initial=np.inf)
    return np.flatnonzero(known | (named & (apart > _SLACK * survey.size)))


def _is_loose(survey: Survey, bone: int, members: Ints) -> bool:
    if survey.carries[members, bone].sum() == 1:
        return True
    beside = [each for each in survey.children[survey.parents[bone]] if survey.load[each] > 0]
    return len(beside) >= _HUB and float(np.linalg.norm(np.ptp(survey.places[beside], axis=0))) > survey.size / 2


def _costs(survey: Survey, parts: Sequence[Part], facings: Floats) -> Floats:
    """(bones, bones): how unlikely it is that the second hangs from the first. facings: (bones, 4), in the world."""
    shared, moments = _shared_skin(parts, len(survey.names))
    areas = shared.sum(axis=1)
    middles = np.where(areas[:, None] > 0, moments.sum(axis=1) / np.maximum(areas, 1e-30)[:, None], survey.places)
    touching = shared / np.maximum(np.minimum(areas[:, None], areas), 1e-30)
    from_end = from_segments(survey.places, middles, 2 * middles - survey.places)
    from_seam = np.linalg.norm(moments / np.maximum(shared, 1e-30)[..., None] - survey.places, axis=2)
    apart = np.where(touching > _UNTOUCHED, (from_end + from_seam) / 2, from_end) / survey.size + _SLACK
    costs = apart * np.maximum(apart / apart.T, 1) / np.sqrt(touching.clip(_UNTOUCHED, _JOINED))
    costs[np.isclose(apart, apart.T, _MIRRORED)] /= _LIKELY**2  # Neither thigh hangs from the other.
    return np.asarray(costs * _LIKELY ** (2 * _pointed_at(survey.places, middles, facings) + _by_names(survey)))


def _shared_skin(parts: Sequence[Part], count: int) -> tuple[Floats, Floats]:
    """The area (bones, bones) that each two move together, and that times its middle (bones, bones, 3)."""
    from scipy.sparse import csr_array

    sums = np.zeros((count, count, 4))
    for part in parts:
        corners = part.positions[part.faces]
        triangle = np.repeat(np.arange(len(corners)), 12)
        entries = part.weights[part.faces].ravel() / 3, (triangle, part.bones[part.faces].ravel())
        weights = csr_array(entries, shape=(len(corners), count))
        for axis, factor in enumerate(np.c_[corners.mean(axis=1), np.ones(len(corners))].T * face_areas(corners)):
            sums[..., axis] += (csr_array(weights.multiply(factor[:, None])).T @ weights).toarray()
    return sums[..., 3], sums[..., :3]


def _pointed_at(places: Floats, middles: Floats, facings: Floats) -> Ints:
    """(bones, bones): 1 where the second is the nearest on that axis of the first which leads into its skin."""
    axes = rotations.to_matrix(facings)
    leads = np.einsum("bi,bij->bj", middles - places, axes)
    best = np.c_[leads, -leads].argmax(axis=1)
    votes = np.bincount(best[leads.any(axis=1)], minlength=6)
    if votes.max() > _AGREED * votes.sum():  # A trunk's skin may lie anywhere, but a tool keeps to one axis.
        best[:] = votes.argmax()
    ways, offsets = np.concatenate([axes, -axes], axis=2)[np.arange(len(places)), :, best], places - places[:, None]
    lengths = np.linalg.norm(offsets, axis=2)
    on_axis = np.einsum("abi,ai->ab", offsets, ways) > _ON_AXIS * lengths
    return np.asarray(on_axis & (lengths <= np.where(on_axis, lengths, np.inf).min(axis=1, keepdims=True) * 1.001), int)


def _by_names(survey: Survey) -> Ints:
    """(bones, bones): 1 where the names say that the second hangs from the first, and -2 where they deny it."""
    sides = np.array([{"left": 1, "right": -1, None: 0}[label.side] for label in survey.labels])
    kinds = np.array([[survey.named(bone, kind) for kind in _KINDS] for bone in range(len(sides))], float)
    down = np.full((len(_KINDS), len(_KINDS)), -1)  # How many joints the second lies below the first
    for chain in _CHAINS:
        for (high, one), (low, other) in combinations_with_replacement(enumerate(chain), 2):
            down[_KINDS.index(one), _KINDS.index(other)] = low - high
    next_joint, named = kinds @ (down == 1) @ kinds.T, np.asarray(kinds.any(axis=1))
    unrelated = named[:, None] & named & (kinds @ (down >= 0) @ kinds.T == 0)
    stems = np.unique([re.sub(r"[\W_\d]", "", name) for name in survey.names], return_inverse=True)[1]
    numbers = np.array([int(["0", *re.findall(r"\d{1,6}", name)][-1]) for name in survey.names])
    steps = np.where(stems[:, None] == stems, numbers - numbers[:, None], 0)
    denied = unrelated | (steps < 0) | ((sides[:, None] != 0) & (sides[:, None] != sides))
    return np.where(denied, -2, (next_joint > 0) | (steps == 1))


def _keep_given_order(survey: Survey, parents: Ints, loose: set[int]) -> None:
    """Where the skin has misled, the joints that a bone map or a VRM states still hang one from another."""

    for joint, above in PARENTS.items():
        while above is not None and above not in survey.given:
            above = PARENTS[above]
        bone, holder = survey.given.get(joint, -1), survey.given.get(above or "", -1)
        if bone in loose and holder >= 0 and holder not in ancestors(parents, bone) and holder != bone:
            if bone in ancestors(parents, holder):
                parents[holder] = parents[bone]
            parents[bone] = holder
