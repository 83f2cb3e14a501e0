"""What is drawn over a solved motion to explain it. All is in world metres, over one loop."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.humanoid import JOINTS, SIDES
from posewright.core.signals import runs
from posewright.gates.brief import ContactInterval
from posewright.gates.geometry.skin import region_names
from posewright.gates.motion.contacts import contact_misses
from posewright.gates.motion.floating import SUPPORTED_CM
from posewright.gates.subject import Subject
from posewright.solve.body.body_model import body_model_of

OUTLINE_CORNERS = 24
_ANGLES = np.linspace(0, 2 * np.pi, OUTLINE_CORNERS, endpoint=False)
_AROUND = np.stack([np.cos(_ANGLES), np.zeros(OUTLINE_CORNERS), np.sin(_ANGLES)])
_OUTWARDS = np.array([way for way in product((-3.0, -1.0, 1.0, 3.0), repeat=3) if max(map(abs, way)) == 3]).T
_FRAMES_AT_ONCE = 256
_JOINT_OF = {"foot": "ankle", "hand": "wrist", "fist": "wrist", "back": "spine"}


@dataclass(frozen=True)
class ContactSpan:
    effector: str
    bone: int  # The one that carries the effector
    hold: str
    target: str
    start: float  # seconds
    end: float
    line: int | None = None
    miss_cm: float = 0.0  # At `end`
    missed: bool = False


@dataclass(frozen=True, eq=False)
class Footprint:
    side: str
    start: float  # seconds
    end: float
    outline: Floats  # (OUTLINE_CORNERS, 3)


@dataclass(frozen=True, eq=False)
class Balance:
    centres: Floats  # (frames, 3), of mass
    supports: Floats  # (frames, OUTLINE_CORNERS, 3), round all that rests on the floor or a prop; NaN in the air
    footprints: tuple[Footprint, ...]


def contact_spans(subject: Subject) -> list[ContactSpan]:
    """Each contact that was declared; or, for a gait or a clip that declares none, each footfall."""
    contacts, clip = subject.brief.contacts, subject.clip

    def span(contact: ContactInterval, *rest: Any) -> ContactSpan:
        return ContactSpan(contact.part, _bone_of(subject.character, contact.part), *rest)

    verdict, spans = contact_misses(subject), []
    for contact, reading in zip((each for each in contacts if each.hold != "rest"), verdict.readings, strict=False):
        step, missed = clip.markers[subject.step_at(contact.last)], verdict.severity(reading) != "pass"
        spans.append(
            span(contact, contact.hold, contact.target, step.start, step.end, contact.line, reading.amount, missed)
        )
    falls = (each for each in contacts if each.part.startswith("foot"))
    return spans or [span(each, "footfall", "floor", each.first / clip.fps, each.last / clip.fps) for each in falls]


def balance_of(character: Character, clip: Clip) -> Balance:
    near, (skin, regions) = SUPPORTED_CM / 100 * body_model_of(character).scale, _outer_skin(character)
    centres, supports = [], []
    soles: dict[str, list[Floats]] = {side: [] for side in SIDES}
    for first in range(0, clip.frame_count, _FRAMES_AT_ONCE):
        frames = slice(first, first + _FRAMES_AT_ONCE)
        matrices = clip.skeleton.skinning_matrices(clip.offsets[frames], clip.rotations[frames])
        rows = matrices.transpose(0, 2, 1, 3).reshape(3 * len(matrices), -1)
        points = (rows @ skin).reshape(len(matrices), 3, -1).swapaxes(1, 2)
        resting = _resting(points, clip, near)
        centres.append((rows @ _mass(character)).reshape(-1, 3))
        supports.append(_outlines(points, resting))
        for side in SIDES:
            soles[side].append(_outlines(points, resting & (regions == f"foot_{side}")))
    prints = (each for side in SIDES for each in _footprints(side, np.concatenate(soles[side]), clip.fps))
    return Balance(np.concatenate(centres), np.concatenate(supports), tuple(prints))


def _bone_of(character: Character, effector: str) -> int:
    kind, joiner, side = effector.partition("_")
    return character.bones[_JOINT_OF.get(kind, kind) + joiner + side]


@lru_cache(maxsize=4)
def _outer_skin(character: Character) -> tuple[Floats, np.ndarray]:
    """Each bone's outermost vertices as columns (4 * bones, points) for skinning matrices, and each one's region."""
    positions, bones, weights = (
        np.concatenate([getattr(part, field) for part in character.parts if not part.held])
        for field in ("positions", "bones", "weights")
    )
    owners = bones[np.arange(len(bones)), weights.argmax(1)]
    owned = [np.flatnonzero(owners == bone) for bone in np.unique(owners)]
    chosen = np.unique(np.concatenate([own[(positions[own] @ _OUTWARDS).argmax(0)] for own in owned]))
    columns = np.zeros((len(chosen), len(character.skeleton.names), 4))
    shares = weights[chosen, :, None] * np.c_[positions[chosen], np.ones(len(chosen))][:, None]
    np.add.at(columns, (np.arange(len(chosen))[:, None], bones[chosen]), shares)
    return columns.reshape(len(chosen), -1).T, np.array(region_names(character))[owners[chosen]]


@lru_cache(maxsize=4)
def _mass(character: Character) -> Floats:
    """The solver's centre of mass, as one such column (4 * bones,)."""
    body, skeleton = body_model_of(character), character.skeleton
    to_stance = skeleton.skinning_matrices(skeleton.offsets, character.stance)
    column = np.zeros((len(skeleton.names), 4))
    for link in np.flatnonzero(body.masses):
        bone = character.bones[JOINTS[link]]
        at_rest = (body.tree.stance[link] + body.mass_centres[link] - to_stance[bone, :, 3]) @ to_stance[bone, :, :3]
        column[bone] += body.masses[link] * np.r_[at_rest, 1]
    return column.ravel()


def _resting(points: Floats, clip: Clip, near: float) -> Bools:
    """(frames, points): on the floor, or on top of a prop."""
    resting = points[..., 1] < near
    for block in (block for prop in clip.props for block in prop.blocks):
        over = ((points >= block.low) & (points <= block.high))[..., ::2].all(-1)
        resting |= over & (np.abs(points[..., 1] - block.high[1]) < near)
    return resting


def _outlines(points: Floats, chosen: Bools) -> Floats:
    """(frames, OUTLINE_CORNERS, 3): round each frame's chosen points, seen from above; NaN where there are none."""
    ever = chosen.any(0)
    if not ever.any():
        return np.full((len(points), OUTLINE_CORNERS, 3), np.nan)
    points, chosen = points[:, ever], chosen[:, ever]
    corners = np.where(chosen[..., None], points @ _AROUND, -np.inf).argmax(1)
    return np.where(chosen[..., None].any(1, keepdims=True), np.take_along_axis(points, corners[..., None], 1), np.nan)


def _footprints(side: str, outlines: Floats, fps: float) -> list[Footprint]:
    """One for each stay on the ground, from the frame in which most of the sole is down."""
    x, z = outlines[..., 0], outlines[..., 2]
    areas = np.abs((x * np.roll(z, 1, 1) - z * np.roll(x, 1, 1)).sum(1))
    return [
        Footprint(side, first / fps, last / fps, outlines[first + areas[first : last + 1].argmax()])
        for first, last in runs(~np.isnan(areas))
    ]
