"""Skin that touches the ground either keeps its place or is lifted: what the solved frames drag is given a step."""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Bools, Floats, Floats1, Floats2, Floats3, Ints1
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.core.jit import inlined, lean_kernel
from posewright.core.signals import ease, nearness, runs
from posewright.solve.body.joints import links_below
from posewright.solve.body.kinematic_tree import HEADING, PITCH
from posewright.solve.environment.queries import Ground, height_at, top_near
from posewright.solve.kernels.kinematics import HINGE, LINK, PLACEMENT, ROLL, altitude, origin, place_links, place_rolls
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import PATCH, PROBE, probe_altitude, probe_point
from posewright.solve.kernels.vectors import Vector, vector
from posewright.solve.plan import CONTACT_CLEARANCE, MotionPlan, clearance_of

# As multiples of the clearance.
TOUCHING = 0.625  # Skin this near to the ground is on it, as the report has it.
NEARLY = (
    1.15,
    0.8,
)  # Where no probe is, a vertex between those this near may be: the solver's own, and the finer skin's.
TOLERATED = 1.15  # A part may slip so far in all, which is just under the centimetre that the report allows.
TRUNK_TOLERATED = 1.4  # A body hovers while its trunk is lifted, so that waits for the whole centimetre.

_WAYS, _STILL = 32, 2e-6  # Directions along the ground, and the metres a frame that are nothing
_COSINES, _SINES = (each(np.arange(_WAYS) * math.tau / _WAYS) for each in (np.cos, np.sin))
# The skin of each is of one piece, which is lifted as a whole.
_SEAT = [INDEX[joint] for joint in ("pelvis", "hip_left", "hip_right")]
_SHOULDERS = [INDEX[joint] for joint in ("chest", "neck", "clavicle_left", "clavicle_right")]
_ENDS = tuple((INDEX[f"wrist_{side}"], INDEX[f"ankle_{side}"]) for side in SIDES)
_FEET = [ankle for _, ankle in _ENDS]
_PARTS = np.arange(len(JOINTS))  # The link that each link's skin counts with: a hand is one part, and so is a foot.
for _end in (f"{joint}_{side}" for joint in ("wrist", "ankle") for side in SIDES):
    _PARTS[links_below(_end)] = INDEX[_end]


def lift_slipping_parts(plan: MotionPlan, ground: Ground, poses: Floats) -> Floats:
    """Edit the plan, so that each part is off the ground while it moves. Returns each frame's highest lift."""
    assert plan.margins is not None
    least, slips = clearance_of(plan.body), slips_of(plan, ground, poses)
    for each in (each for each in plan.contacts if each.kind == "sliding"):
        effector = plan.body.effectors[each.part]
        slips[each.first : each.last + 1, _PARTS[effector.touching]] = 0
    tolerated = TOLERATED * least / (2 if len(ground.grid.normals) else 1)  # An edge hides slip between the probes.
    lifts, slipping = np.zeros(slips.shape), np.flatnonzero(slips.sum(axis=0) > tolerated)
    if not len(slipping):
        return lifts[:, 0]
    frames = np.arange(len(lifts))
    inside = ease(np.minimum(np.minimum(frames, frames[::-1]) / (plan.fps / 10), 1))  # 0 at each end of the motion
    for part in slipping:
        slip, together = slips[:, part], next((each for each in (_SEAT, _SHOULDERS) if part in each), [part])
        if len(together) > 1 and slip.sum() <= TRUNK_TOLERATED * least:
            continue
        moving = slip >= np.sort(slip)[np.sort(slip).cumsum() > tolerated / 3][0]  # Less adds up to little.
        # A slip takes two frames. Where the part is on its way up or down in one of them, that one is enough.
        borne = plan.margins[0][:, part] <= CONTACT_CLEARANCE
        held = moving & borne & np.roll(borne, 1)
        lift = np.maximum(nearness(held | np.roll(held, -1), plan.fps / 5), (moving | np.roll(moving, -1)) & ~borne)
        # If it had its clearance already, an edge or a fold of skin has come between the solver's probes.
        lift *= least * (0.9 if len(together) > 1 else 1.1) + plan.margins[0][:, part].clip(0) * ~borne
        for first, last in runs(nearness(held, plan.fps / 15) > 0):
            arch = np.sin(np.linspace(0, np.pi, last - first + 3)[1:-1])
            lift[first : last + 1] += arch * np.clip(0.1 * slip[first : last + 1].sum() - least / 2, 0, 4 * least)
        if len(together) > 1 and slip[inside < 1].sum() < least:  # Or the whole body would drop in the last frame.
            lift *= inside
        lifts[:, together] = np.maximum(lifts[:, together], lift[:, None])
    lifts[[0, -1]] = 0
    if lifts.any():
        tasks, by_link = plan.tasks, lifts[:, _PARTS]
        by_link = (CONTACT_CLEARANCE + by_link - plan.margins[0]).clip(0) * (by_link > 0)
        plan.margins[0] += by_link
        raised = np.take_along_axis(by_link, tasks["link"], axis=1) * (tasks["anchor"] < 0) * tasks["normal"][..., 1]
        tasks["target"][..., 1] += raised
        tasks["level"] += raised
    return np.asarray(lifts.max(axis=1))


def slips_of(plan: MotionPlan, ground: Ground, poses: Floats) -> Floats:
    """(frames, links before the fingers): metres that each part is dragged since the frame before."""
    body, slips = plan.body, np.zeros((len(poses), FIRST_FINGER))
    tree, least = body.tree, clearance_of(body)
    pieces = np.r_[_PARTS, len(JOINTS) + np.arange(len(tree.rolls))]  # A limb's skin twists, so each ring may slip.
    placed, parts = np.zeros((2, len(pieces), PLACEMENT)), np.r_[_PARTS, tree.rolls["link"]]
    space = placed, np.empty(FIRST_FINGER), np.empty((len(pieces), 2, _WAYS)), np.arange(len(JOINTS))
    skeleton, hand, by_props = (
        (tree.links, tree.hinges, tree.rolls),
        1.3 * body.hand_length,
        len(ground.grid.normals) > 0,
    )
    for first, last in runs(_unsure(plan, poses)):
        span = slice(max(first - 1, 0), last + 1)
        # The solver's own probes show whether the finer skin is worth its cost, except at the edges of props.
        for skin, nearly in list(zip(((body.probes, body.patches), body.fine_skin), NEARLY, strict=True))[by_props:]:
            _measure(
                skeleton,
                skin,
                (pieces, parts),
                ground,
                (TOUCHING * least, nearly * least),
                hand,
                poses[span],
                space,
                slips[span],
            )
            if slips[span].sum(axis=0).max() < least / 2:
                break
    return slips


def _unsure(plan: MotionPlan, poses: Floats) -> Bools:
    """(frames,). Nothing can slip in a body that stands high on planted feet, and has had no trouble in doing so."""
    assert plan.margins is not None
    standing = (plan.margins[0][:, _FEET] <= CONTACT_CLEARANCE).all(axis=1) & (poses[:, 1] > 0.8 * plan.leg)
    standing &= np.abs(poses - plan.reference)[:, : 3 + 3 * FIRST_FINGER].max(axis=1) < 0.2
    standing &= (
        (poses[:, PITCH] < 0.8)
        & (np.abs(np.diff(poses[:, HEADING], prepend=0)) < 0.01)
        & (not plan.props or not len(plan.props.blocks))
    )
    return np.asarray(~standing | ~np.roll(standing, 1))


@inlined
def _gap(ground: Ground, at: Vector) -> float:
    return at[1] - height_at(ground, at[0], at[2], at[1] + 0.02)[0]


@inlined
def _advance(advances: Floats, x: float, z: float) -> float:
    """Take a probe's step into the least that any has gone each way (_WAYS,). Returns the most of those."""
    most, first = 0.0, advances[0] == np.inf
    for way in range(_WAYS):
        advance = x * _COSINES[way] + z * _SINES[way]
        advances[way] = advance if first else min(advances[way], advance)
        most = max(most, advances[way])
    return most


@lean_kernel
def _measure(
    tree: tuple[Annotated[Records, LINK, 1], Annotated[Records, HINGE, 1], Annotated[Records, ROLL, 1]],
    skin: tuple[Annotated[Records, PROBE, 1], Annotated[Records, PATCH, 1]],
    groups: tuple[Ints1, Ints1],
    ground: Ground,
    gaps: tuple[float, float],
    hand: float,
    poses: Floats2,
    space: tuple[Floats3, Floats1, Floats3, Ints1],
    slips: Floats2,
) -> None:
    """A part slips by as much as all its touching skin goes one way, so rolling and pivoting count as nothing.

    groups: for each placement, the piece of skin that is measured as one, and its part. gaps: touching, and nearly.
    """
    (pieces, parts), (touching, nearly) = groups, gaps
    (links, hinges, rolls), (probes, patches), (placed, tops, advances, every) = tree, skin, space
    for frame in range(len(poses)):
        now, before = placed[frame % 2], placed[1 - frame % 2]
        place_links(links, hinges, poses[frame], every[:FIRST_FINGER], now, now)
        place_rolls(links, rolls, poses[frame], now)
        for part in range(FIRST_FINGER):  # A height over which its skin is clear. Minus infinity passes the part over.
            top = top_near(ground, origin(now, part), 3 * hand) if len(ground.grid.normals) else ground.floor
            tops[part] = nearly + top if frame else -np.inf
            slips[frame, part] = 0.0
        for piece in range(len(advances)):
            advances[piece, 0, 0] = advances[piece, 1, 0] = np.inf
        for wrist, ankle in _ENDS:
            if now[wrist, 1] - hand < tops[wrist]:
                place_links(links, hinges, poses[frame], every[FIRST_FINGER:], now, now)
                place_links(links, hinges, poses[frame - 1], every[FIRST_FINGER:], before, now)
            else:
                tops[wrist] = -np.inf
            moved = 0.0
            for column in range(7):
                moved += abs(now[ankle, column] - before[ankle, column]) + abs(
                    now[ankle + 1, column] - before[ankle + 1, column]
                )
            if moved < 3e-4:  # Most feet are planted.
                tops[ankle] = -np.inf
        for index in range(len(patches)):
            patch, part = patches[index], parts[patches[index].link]
            if not altitude(now, patch.link, vector(patch.centre)) - patch.radius < tops[part]:
                continue
            for probe in range(patch.first, patch.end):
                piece = pieces[probes[probe].drivers[0]]
                if advances[piece, 0, 0] > -np.inf and probe_altitude(probes, probe, now) < tops[part]:
                    at, was = probe_point(probes, probe, now), probe_point(probes, probe, before)
                    gap = max(_gap(ground, at), _gap(ground, was))
                    if gap < touching:
                        if _advance(advances[piece, 0], at[0] - was[0], at[2] - was[2]) < _STILL:
                            advances[piece, 0, 0] = -np.inf
                            tops[part] = -np.inf if piece == part else tops[part]
                    elif gap < nearly and advances[piece, 0, 0] == np.inf:
                        _advance(advances[piece, 1], at[0] - was[0], at[2] - was[2])
        for piece in range(len(advances)):
            band = int(advances[piece, 0, 0] == np.inf)
            for way in range(_WAYS if abs(advances[piece, band, 0]) < np.inf else 0):
                slips[frame, parts[piece]] = max(slips[frame, parts[piece]], advances[piece, band, way])
