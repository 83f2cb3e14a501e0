"""A rig that must not be bound."""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.report import Reading, Verdict
from posewright.gates.geometry.mesh import marks
from posewright.gates.geometry.stored_skin import stored_skins
from posewright.gates.subject import Subject

SUM_TOLERANCE = 1e-4
MOST_INFLUENCES = 4

_UNREADABLE = "export the character again"
_NORMALISE = "limit each vertex to four weights and normalise them, then export again"


def payload(subject: Subject) -> Verdict:
    character = subject.character
    stored = list(stored_skins(character))
    readings = list(_skeleton(subject))
    for part in character.parts:
        readings += _structure(part.name, part.positions, part.faces, part.bones, part.weights, subject)
        if part.name not in {skin.name for skin in stored}:
            readings += _weights(part.name, part.positions, part.weights)
    for skin in stored:
        readings += _weights(skin.name, skin.positions, skin.weights)
        stray = ((skin.slots >= len(skin.binds)) & (skin.weights != 0)).any(axis=1)
        readings += _vertices(skin.name, skin.positions, stray, "name a joint that is not there", _UNREADABLE)
    unseen = "Whether sound weights are good ones, and morph targets."
    return Verdict("payload", "Payload", "faults", 0, tuple(readings), unseen, blame="rig")


def can_be_posed(verdict: Verdict) -> bool:
    """Whether, by this gate's verdict, the others can pose the character at all."""
    return all(fault.advice != _UNREADABLE for fault in verdict.faults)


def _skeleton(subject: Subject) -> Iterator[Reading]:
    skeleton, clip = subject.character.skeleton, subject.clip
    parents = skeleton.parents
    if count := int(((parents >= np.arange(len(parents))) | (parents < -1)).sum()):
        message = f"{count} bones are in a cycle, or have no parent before them"
        yield Reading("skeleton", count, None, None, message, _UNREADABLE)
        return
    arrays = (skeleton.offsets, skeleton.rotations, clip.offsets, clip.rotations)
    if count := sum(int((~np.isfinite(values)).sum()) for values in arrays):
        yield Reading("skeleton", count, None, None, f"{count:,} bone transforms are not finite", _UNREADABLE)
    tops = np.arange(len(parents))
    for bone in np.flatnonzero(parents >= 0):
        tops[bone] = tops[parents[bone]]
    used = np.concatenate([part.bones[part.weights > 0] for part in subject.character.parts])
    roots = np.unique(tops[used[(used >= 0) & (used < len(tops))]])
    # Tools keep control bones at the top, so the body's own joints may hang from several roots.
    if len(roots) > 1 and not np.isin(roots, tops[list(subject.character.bones.values())]).all():
        message = f"the skin hangs from {len(roots)} roots: {', '.join(skeleton.names[root] for root in roots[:4])}"
        yield Reading("skeleton", len(roots) - 1, None, None, message, "put every bone under one root")


def _structure(name: str, at: Floats, faces: Ints, bones: Ints, weights: Floats, subject: Subject) -> Iterator[Reading]:
    yield from _vertices(name, at, ~np.isfinite(np.c_[at, weights]).all(axis=1), "are not finite", _UNREADABLE)
    stray = ((bones < 0) | (bones >= len(subject.character.skeleton.names))).any(axis=1)
    yield from _vertices(name, at, stray, "name a bone that is not there", _UNREADABLE)
    if bones.shape[1] != MOST_INFLUENCES:
        yield Reading(name, len(at), None, None, f"{name} has {bones.shape[1]} bones a vertex, not 4", _UNREADABLE)
    if count := int(((faces < 0) | (faces >= len(at))).any(axis=1).sum()):
        yield Reading(name, count, None, None, f"{count:,} faces of {name} name a missing vertex", _UNREADABLE)


def _weights(name: str, at: Floats, weights: Floats) -> Iterator[Reading]:
    sums = weights.sum(axis=1)
    farthest = sums[np.abs(sums - 1).argmax()]
    words = f"have weights that do not sum to 1, the worst to {farthest:.4f}"
    yield from _vertices(name, at, np.abs(sums - 1) > SUM_TOLERANCE, words, _NORMALISE)
    yield from _vertices(name, at, (weights < 0).any(axis=1), "have a negative weight", _NORMALISE)
    yield from _vertices(name, at, (weights > 0).sum(axis=1) > MOST_INFLUENCES, "have over 4 influences", _NORMALISE)


def _vertices(name: str, at: Floats, wrong: Bools | np.bool_, words: str, advice: str) -> Iterator[Reading]:
    if count := int(wrong.sum()):
        yield Reading(name, count, None, None, f"{count:,} vertices of {name} {words}", advice, marks=marks(at[wrong]))
