"""Binding that moved the surface."""

from collections.abc import Iterator

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.report import Reading, Verdict
from posewright.gates.geometry.mesh import marks
from posewright.gates.geometry.stored_skin import StoredSkin, stored_skins
from posewright.gates.subject import Subject

LIMIT_CM = 0.01


def rest_pose(subject: Subject) -> Verdict:
    character, to_cm, at_rest, readings = subject.character, subject.mesh.to_cm, subject.pose(None), []
    advice = "bind the skin again with the skeleton in its rest pose, and with weights that sum to 1"
    for part, original in zip(character.parts, _originals(subject), strict=True):
        skinned = part.posed(at_rest)
        gaps = np.linalg.norm(skinned - original, axis=1) * to_cm
        message, shown = f"binding moves {part.name} by {gaps.max():.2f} cm", marks(skinned[gaps > LIMIT_CM])
        readings.append(Reading(part.name, float(gaps.max()), None, None, message, advice, marks=shown))
    for skin in stored_skins(character):
        readings += _stored(skin, to_cm, advice)
    unseen = "Normals, textures and morph targets."
    assumed = (f"binding may move a vertex {LIMIT_CM} cm, for rounding",)
    return Verdict("rest_pose", "Rest pose", "cm", LIMIT_CM, tuple(readings), unseen, blame="rig", assumptions=assumed)


def _originals(subject: Subject) -> Iterator[Floats]:
    """Each part's vertices as its file has them, placed as the character is."""
    origin, parts = subject.character.origin, subject.character.parts
    if origin is None:
        yield from (part.positions for part in parts)
        return
    sources = iter(origin.model.parts)  # In the same order, though the character may lack some.
    for part in parts:
        same = (s for s in sources if (s.name, len(s.positions)) == (part.name, len(part.positions)))
        source = next((s for s in same if s.weights.any() or not origin.own_rig), None)
        if source is None:
            yield part.positions
        else:
            yield origin.scale * source.positions @ rotations.to_matrix(origin.rotation).T + origin.shift


def _stored(skin: StoredSkin, to_cm: float, advice: str) -> Iterator[Reading]:
    """A mesh may be stored in another pose than the rest pose. Its joints still meet then; in a bad bind they part."""
    loads = np.bincount(skin.slots[skin.weights > 0], skin.weights[skin.weights > 0], len(skin.binds))
    main = skin.binds[loads.argmax()]
    gaps = np.linalg.norm(skin.stored @ main[:3, :3].T + main[:3, 3] - skin.positions, axis=1) * to_cm
    if gaps.max() <= LIMIT_CM:
        return
    linked = np.flatnonzero((loads > 0) & (skin.parents >= 0) & (loads[skin.parents] > 0))
    places = np.c_[skin.places[linked], np.ones(len(linked))][..., None]
    by_parent = skin.binds[skin.parents[linked]] @ np.linalg.pinv(skin.binds[linked]) @ places
    parted = float(np.linalg.norm(by_parent - places, axis=1).max(initial=0)) * to_cm
    torn = parted > 100 * LIMIT_CM
    why = f"its bind pulls a joint {parted:.1f} cm apart" if torn else "it is stored in another pose"
    message = f"binding moves {skin.name} {gaps.max():.2f} cm from its stored shape: {why}"
    shown = marks(skin.positions[gaps > gaps.max() / 4])
    yield Reading(skin.name, float(gaps.max()), None, None, message, advice, None, not torn, shown)
