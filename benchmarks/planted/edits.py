"""Ways to spoil a solved motion or a character. Lengths are centimetres, as on a body 1.75 m tall."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.part import Part
from posewright.core.props import Prop
from posewright.gates.geometry.mesh import JOINT_LIMBS, LIMBS, mesh_of
from posewright.gates.subject import Subject

LEFT, UP, AHEAD = np.eye(3)


def with_clip(subject: Subject, **changes: object) -> Subject:
    return replace(subject, solution=replace(subject.solution, clip=replace(subject.clip, **changes)))


def shifted(subject: Subject, way: Floats, cm: Floats | float) -> Subject:
    """The whole body. cm: one amount, or one for each frame."""
    roots = (subject.clip.skeleton.parents < 0)[:, None]
    by = np.broadcast_to(cm, subject.clip.frame_count)[:, None, None] * way / subject.mesh.to_cm
    return with_clip(subject, offsets=subject.clip.offsets + by * roots)


def turned(subject: Subject, joint: str, axis: Floats, degrees: Floats | float) -> Subject:
    """A joint with all below it, about one of the world's axes."""
    clip, bone = subject.clip, subject.character.bones[joint]
    facing = clip.skeleton.world(clip.offsets, clip.rotations)[1][:, bone]
    own_axis, turns = rotations.rotate(rotations.inverse(facing), axis), clip.rotations.copy()
    angles = np.radians(np.broadcast_to(degrees, clip.frame_count))
    turns[:, bone] = rotations.multiply(turns[:, bone], rotations.about(own_axis, angles))
    return with_clip(subject, rotations=turns)


def toppled(subject: Subject, degrees: float) -> Subject:
    """Backward over the heels."""
    leant = turned(subject, "pelvis", LEFT, -degrees)
    return shifted(
        leant, UP, -np.array([leant.mesh.posed(pose)[:, 1].min() for _, pose in leant.poses()]) * subject.mesh.to_cm
    )


def among(subject: Subject, prop: Prop) -> Subject:
    return with_clip(subject, props=(*subject.clip.props, prop))


def ramp(subject: Subject) -> Floats:
    return np.linspace(0, 1, subject.clip.frame_count)


def swell(subject: Subject, middle: float = 0.5, width: float = 0.3) -> Floats:
    """(frames,): smoothly up to 1 and down again, about a phase."""
    return np.asarray(np.cos(np.clip((ramp(subject) - middle) / width, -1, 1) * np.pi / 2) ** 2)


def one_frame(subject: Subject) -> Floats:
    return (np.arange(subject.clip.frame_count) == round(0.4 * subject.clip.frame_count)).astype(float)


def rebound(character: Character, limbs: Sequence[str], joint: str, percent: float) -> Character:
    """The skin of some limbs, with a share of its weight given to another joint."""
    own = np.isin(JOINT_LIMBS[mesh_of(character).bone_joints], [LIMBS.index(limb) for limb in limbs])
    masks = ((own[part.bones] * part.weights).sum(axis=1) > 0.5 for part in character.parts)
    parts = (
        _given(part, mask, character.bones[joint], percent) for part, mask in zip(character.parts, masks, strict=True)
    )
    return replace(character, parts=tuple(parts))


def with_stray_vertex(character: Character, near: str, joint: str, percent: float) -> Character:
    """The vertex in front of one joint, likewise."""
    at = mesh_of(character).joint_at(near) + AHEAD
    nearest = min(np.linalg.norm(part.positions - at, axis=1).min() for part in character.parts)
    masks = (np.linalg.norm(part.positions - at, axis=1) < nearest + 1e-7 for part in character.parts)
    parts = (
        _given(part, mask, character.bones[joint], percent) for part, mask in zip(character.parts, masks, strict=True)
    )
    return replace(character, parts=tuple(parts))


def _given(part: Part, mask: Floats, bone: int, percent: float) -> Part:
    bones, weights, rows = part.bones.copy(), part.weights.copy(), np.flatnonzero(mask)
    least = weights[rows].argmin(axis=1)
    weights[rows, least] = 0
    weights[rows] *= (1 - percent / 100) / weights[rows].sum(axis=1, keepdims=True)
    bones[rows, least], weights[rows, least] = bone, percent / 100
    return replace(part, bones=bones, weights=weights)


def with_button(character: Character, at: Floats, joints: tuple[str, str], percent: float) -> Character:
    """A part 4 cm across, of its own. percent: of its weight that is on the second joint."""
    ways = np.r_[np.eye(3), -np.eye(3)]
    faces = np.array([(x, y, z) if (x + y + z) % 2 else (x, z, y) for x in (0, 3) for y in (1, 4) for z in (2, 5)])
    bones = np.tile([*(character.bones[joint] for joint in joints), 0, 0], (6, 1))
    weights = np.tile([1 - percent / 100, percent / 100, 0, 0], (6, 1))
    button = Part("Button", at + 2 * ways / mesh_of(character).to_cm, ways, faces, bones, weights, (0.9, 0.6, 0.1))
    return replace(character, parts=(*character.parts, button))


def with_joints_moved(character: Character, moves: dict[str, Floats]) -> Character:
    """The skin and all other joints stay where they are. moves: (3,) by joint, in the world at rest."""
    skeleton = character.skeleton
    places, facings = skeleton.world()
    for joint, cm in moves.items():
        places[character.bones[joint]] += cm / mesh_of(character).to_cm
    above = np.maximum(skeleton.parents, 0)
    offsets = rotations.rotate(rotations.inverse(facings[above]), places - places[above])
    offsets = np.where(skeleton.parents[:, None] < 0, places, offsets)
    return replace(character, skeleton=replace(skeleton, offsets=offsets))


def toward(character: Character, joint: str, other: str) -> Floats:
    """(3,), unit, at rest."""
    way = mesh_of(character).joint_at(other) - mesh_of(character).joint_at(joint)
    return np.asarray(way / np.linalg.norm(way))
