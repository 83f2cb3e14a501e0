"""Measure how far solved frames drag each part of the skin over the floor and the boxes. World metres."""

import math
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core.arrays import Bools, Bools1, Floats, Floats2, Floats3, Ints1
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.core.jit import inlined, kernel, subroutine
from posewright.solve.body.body_model import BodyModel
from posewright.solve.body.joints import links_below
from posewright.solve.body.kinematic_tree import HEADING, PITCH
from posewright.solve.environment.queries import Ground, box_distance, height_at
from posewright.solve.kernels.kinematics import HINGE, LINK, PLACEMENT, ROLL, origin, place_links, place_rolls, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import PATCH, PROBE, probe_altitude, probe_point
from posewright.solve.kernels.vectors import Vector, vector
from posewright.solve.plan import CONTACT_CLEARANCE, MotionPlan, clearance_of

# As multiples of the clearance.
TOUCHING = 0.61  # Skin this near to the ground is on it. The report takes a hair more, which can only find less drag.
# Where no probe touches, a vertex beside the lowest may, if that is this near: a coarse probe, or a fine one.
NEARLY = 1.15, 0.8

_DEEPEST = 0.02  # Metres. Skin that is further under the top of a box is at its side.
_WAYS, _STILL = 32, 1e-5  # Directions along the ground, and the metres a frame that are nothing
_GAP, _STEP = _WAYS, _WAYS + 1  # After a piece's least advance each way: its lowest probe's gap, and how far that went
_COSINES, _SINES = (each(np.arange(_WAYS) * math.tau / _WAYS) for each in (np.cos, np.sin))
_ENDS = tuple((INDEX[f"wrist_{side}"], INDEX[f"ankle_{side}"]) for side in SIDES)
_FEET = [ankle for _, ankle in _ENDS]
PARTS = np.arange(len(JOINTS))  # The link that each link's skin counts with: a hand is one part, and so is a foot.
for _end in (f"{joint}_{side}" for joint in ("wrist", "ankle") for side in SIDES):
    PARTS[links_below(_end)] = INDEX[_end]


class _Skin(NamedTuple):
    probes: Annotated[Records, PROBE, 1]
    patches: Annotated[Records, PATCH, 1]
    pieces: Ints1  # For each placement, the piece of skin that is measured as one: a part, or a ring of a twisting limb
    parts: Ints1  # And the part that that is of
    touching: float
    nearly: float
    hand: float  # How far from its wrist any of a hand can be
    coarse: bool  # A prop's edge can come between its probes, so a part that is near one is left unmeasured.


def drags_of(plan: MotionPlan, ground: Ground, poses: Floats) -> Floats:
    """(frames, links before the fingers): metres that each part is dragged since the frame before, if that adds up."""
    tree, drags = plan.body.tree, np.zeros((len(poses), FIRST_FINGER))
    drags[1:][_unsure(plan, poses)[1:]] = np.inf
    for skin in _skins(plan.body):  # The solver's own probes show where the finer skin is worth its cost.
        drags[:, drags.sum(axis=0) < clearance_of(plan.body) / 2] = 0
        if drags.any():
            placed, advances = np.zeros((2, len(skin.pieces), PLACEMENT)), np.empty((len(skin.pieces), _WAYS + 2))
            space = placed, np.empty(FIRST_FINGER, bool), advances, np.arange(len(JOINTS))
            _measure((tree.links, tree.hinges, tree.rolls), skin, ground, poses, space, drags)
    return drags


@lru_cache(maxsize=16)
def _skins(body: BodyModel) -> tuple[_Skin, _Skin]:
    rolls, least = body.tree.rolls["link"], clearance_of(body)
    groups, hand = (np.r_[PARTS, len(JOINTS) + np.arange(len(rolls))], np.r_[PARTS, rolls]), 1.3 * body.hand_length
    return (
        _Skin(body.probes, body.patches, *groups, TOUCHING * least, NEARLY[0] * least, hand, True),
        _Skin(*body.fine_skin, *groups, TOUCHING * least, NEARLY[1] * least, hand, False),
    )


def _unsure(plan: MotionPlan, poses: Floats) -> Bools:
    """(frames,). Nothing can slip in a body that stands high on planted feet, and has had no trouble in doing so."""
    assert plan.margins is not None
    if plan.props and len(plan.props.blocks):
        return np.ones(len(poses), bool)
    body = slice(3 + 3 * FIRST_FINGER)
    standing = (plan.margins[0][:, _FEET] <= CONTACT_CLEARANCE).all(axis=1) & (poses[:, 1] > 0.8 * plan.leg)
    standing &= (poses[:, PITCH] < 0.8) & (np.abs(poses[:, body] - plan.reference[:, body]).max(axis=1) < 0.2)
    return np.append(True, ~(standing[1:] & standing[:-1]) | (np.abs(np.diff(poses[:, HEADING])) >= 0.01))


@kernel
def _measure(
    tree: tuple[Annotated[Records, LINK, 1], Annotated[Records, HINGE, 1], Annotated[Records, ROLL, 1]],
    skin: _Skin,
    ground: Ground,
    poses: Floats2,
    space: tuple[Floats3, Bools1, Floats2, Ints1],
    drags: Floats2,
) -> None:
    """Measure those of `drags` that are not zero."""
    (links, hinges, rolls), (placed, chosen, advances, every), last = tree, space, -1
    for frame in range(len(poses)):
        wanted = False
        for part in range(FIRST_FINGER):
            wanted |= drags[frame, part] > 0
        if not wanted:
            continue
        for each in range(max(frame - 1, last + 1), frame + 1):
            place_links(links, hinges, poses[each], every[:FIRST_FINGER], placed[each % 2], placed[each % 2])
            place_rolls(links, rolls, poses[each], placed[each % 2])
        now, before, last = placed[frame % 2], placed[1 - frame % 2], frame
        if _choose_parts(ground, skin.hand, now, before, chosen, drags[frame]):
            place_links(links, hinges, poses[frame], every[FIRST_FINGER:], now, now)
            place_links(links, hinges, poses[frame - 1], every[FIRST_FINGER:], before, now)
        _drag(skin, ground, now, before, chosen, advances, drags[frame])


@subroutine
def _choose_parts(ground: Ground, hand: float, now: Floats, before: Floats, chosen: Bools, drags: Floats) -> bool:
    """Mark the parts to measure, and clear their drags. Returns whether a hand is one."""
    for part in range(FIRST_FINGER):
        chosen[part], drags[part] = drags[part] > 0, 0.0
    for wrist, ankle in _ENDS:
        chosen[wrist] &= now[wrist, 1] - hand < ground.floor or _by_a_top(ground, origin(now, wrist), hand)
        moved = 0.0
        for link in range(ankle, ankle + 2):
            for column in range(7):
                moved += abs(now[link, column] - before[link, column])
        chosen[ankle] &= moved > 3e-4  # Most feet are planted.
    return bool(chosen[_ENDS[0][0]] or chosen[_ENDS[1][0]])


@subroutine
def _by_a_top(ground: Ground, at: Vector, reach: float) -> bool:
    """Whether a sphere may hold some of the top of a box."""
    boxes, near = ground.boxes, False
    for box in range(len(boxes)):
        near = near or (abs(at[1] - boxes[box].top) < reach and box_distance(boxes[box], at)[0] < reach)
    return near


@subroutine
def _drag(
    skin: _Skin, ground: Ground, now: Floats, before: Floats, chosen: Bools, advances: Floats, drags: Floats
) -> None:
    """A piece is dragged by as much as all its touching skin goes one way, so rolling and pivoting count as nothing."""
    probes, patches, pieces, parts, touching, nearly, _, coarse = skin
    floor, has_boxes = ground.floor, len(ground.boxes) > 0
    for piece in range(len(advances)):
        advances[piece, 0], advances[piece, _GAP], advances[piece, _STEP] = np.inf, nearly, 0.0
    for index in range(len(patches)):
        patch, part = patches[index], parts[patches[index].link]
        if not chosen[part]:
            continue
        centre = point(now, patch.link, vector(patch.centre))
        raised = has_boxes and _by_a_top(ground, centre, patch.radius + nearly)
        if raised and coarse:
            chosen[part], drags[part] = False, np.inf
        elif raised or centre[1] - patch.radius < floor + nearly:
            for probe in range(patch.first, patch.end):
                piece, height = pieces[probes[probe].drivers[0]], probe_altitude(probes, probe, now)
                if advances[piece, 0] == -np.inf or not (
                    height < floor + nearly or (raised and _at_a_top(ground, height, nearly))
                ):
                    continue
                at, was = probe_point(probes, probe, now), probe_point(probes, probe, before)
                gap = max(_gap(ground, at), _gap(ground, was)) if raised else max(at[1], was[1]) - floor
                own, x, z = advances[piece], at[0] - was[0], at[2] - was[2]
                if gap < touching and not _advance(own, x, z):
                    own[0], chosen[part] = -np.inf, chosen[part] and piece != part
                if gap < own[_GAP]:
                    own[_GAP], own[_STEP] = gap, math.hypot(x, z)
    for piece in range(len(advances)):
        own, part = advances[piece], parts[piece]
        drags[part] = max(drags[part], own[_STEP] if own[0] == np.inf else 0.0)
        for way in range(_WAYS if abs(own[0]) < np.inf else 0):
            drags[part] = max(drags[part], own[way])


@inlined
def _at_a_top(ground: Ground, height: float, nearly: float) -> bool:
    boxes, near = ground.boxes, False
    for box in range(len(boxes)):
        near |= -_DEEPEST < height - boxes[box].top < nearly
    return near


@inlined
def _gap(ground: Ground, at: Vector) -> float:
    return at[1] - height_at(ground, at[0], at[2], at[1] + _DEEPEST)[0]


@inlined
def _advance(advances: Floats, x: float, z: float) -> bool:
    """Take a probe's step into the least that any has gone each way (_WAYS,). Returns whether any way is left."""
    left, first = 0, advances[0] == np.inf
    for way in range(_WAYS):
        advance = x * _COSINES[way] + z * _SINES[way]
        advances[way] = advance if first or advance < advances[way] else advances[way]
        left += advances[way] > _STILL
    return left > 0
