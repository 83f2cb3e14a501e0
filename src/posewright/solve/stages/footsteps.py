"""Choose where each footfall lands on the ground: which tread, how long a stride, and how the sole is tilted.

A beam search lengthens or shortens each step of a motion that was made on a level floor. World metres.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.errors import PosewrightError
from posewright.solve.environment import Environment

# Assumptions. Lengths are in legs.
HIGHEST_RISE = 0.55  # Of one step, up or down
EASY_RISE = 0.3  # A step that rises this much costs as much as one that goes nowhere.
STEEPEST = np.radians(40)  # Of a sole
SHORTEST_STEP = 0.12
LEEWAY = 0.2  # How far any step may be lengthened, and a foot that stands be moved
WALKING_STEP = 0.75  # A longer step is a runner's, and rises more easily.
TOE_ROOM, AMPLE_ROOM = 0.02, 0.06  # From a riser: what a foot must have, and what it would like
LEVEL_WITHIN = 0.02  # Ground this far under a sole does not bear it.
DROP, LEAST_BORNE = 0.1, 0.3  # This share of a sole must not hang over such a drop.

_CHOICE = 0.0125  # Legs, between the lengths of step that are tried
_BEAM, _ALIKE = 12, 0.05  # How many plans are kept, and the legs within which two count as one
_IMPOSSIBLE = 1e3
_ALONG = np.linspace(0, 1, 11)  # From the heel to the toes
_BEARS = np.repeat(0.25 + np.exp(-(((_ALONG - 0.65) / 0.3) ** 2)), 3)  # A heel may overhang sooner than a ball.
_SOLE, _ROOM = len(_BEARS), len(_BEARS) + 6  # Where each kind of sample ends


@dataclass(frozen=True, eq=False)
class Footprint:
    """A footfall as its source has it, on a floor at zero. Vectors are (2,), in x and z."""

    seconds: float  # When it begins
    ball: Floats
    forward: Floats  # Unit, the way that the toes point
    extent: Floats  # (2, 2): the sole's least and greatest reach from its ball, to the left and forward
    hips: Floats  # Where they pass over it
    way: Floats  # Unit: the way that they are going, or if they are at rest, `forward`
    place: Floats | None = None  # (3,), of its ball on the ground, if that is settled already


@dataclass(frozen=True, eq=False)
class Foothold:
    shift: Floats  # (3,), from the footprint's ball to its place on the ground
    normal: Floats  # (3,), of the sole
    stretch: float  # The step that leads to it, as a share of its source's
    rolls: bool  # Its ball is on the ground, so its heel may rise.


@dataclass(frozen=True, eq=False)
class _Trials:
    """Places for one footfall. Arrays are (trials,) or (trials, 2)."""

    heights: Floats  # Under the ball
    slopes: Floats  # The sole's rise in a metre along x and z
    steep: Bools
    borne: Floats  # The share of the sole that hangs over no drop
    balls: Floats  # The share that is on the ground, with the skin round the ball counting most
    cramped: Floats  # The share of the room round it that a riser takes
    rolls: Bools
    on_ground: Bools


def plan_footsteps(
    environment: Environment, footprints: Sequence[Footprint], leg: float, most_roll: float, refuses: bool = True
) -> list[Foothold]:
    """One foothold for each footprint. They are of both feet, in the order in which the hips pass them.

    most_roll: the radians that a sole may tilt to one side. Across a steeper slope it stands on its edge.
    refuses: ground that cannot be crossed is an error. Otherwise the least bad plan is taken.
    """
    shifts, costs = np.zeros((1, 2)), np.zeros(1)
    if not (start := environment.under(np.insert(footprints[0].ball, 1, leg)[None]))[2].all():
        start = environment.under(np.insert(footprints[0].ball, 1, np.inf)[None])  # It is all far above zero.
    heights, history = start[0], []
    for before, footprint in zip([footprints[0], *footprints], footprints, strict=False):
        way, length, changes = _step_changes(footprint.hips - before.hips, footprint.way, leg)
        parents, changes = np.arange(len(costs)).repeat(len(changes)), np.tile(changes, len(costs))
        starts = before.ball + shifts
        if footprint.place is None:
            shifts = shifts[parents] + changes[:, None] * way
        else:
            parents, settled = np.zeros(1, int), (footprint.place[::2] - footprint.ball)[None]
            changes, shifts = (settled - shifts[0]) @ way * (footprint is not before), settled
        last_heights = heights[parents] if footprint.place is None else footprint.place[1:2]
        trials = _tried(environment, footprint, shifts, last_heights, leg, most_roll)
        rises = (trials.heights - heights[parents]) * (footprint is not before)
        peaks = _peaks(environment, starts[parents], footprint.ball + shifts, last_heights + HIGHEST_RISE * leg)
        climbs = np.maximum(np.abs(rises), peaks - np.minimum(trials.heights, heights[parents]))
        easy = EASY_RISE * leg * np.sqrt(max(length / (WALKING_STEP * leg), 1))
        faults = _faults(trials, rises, leg)
        costs = costs[parents] + (changes / max(length, leg / 2)) ** 2 + np.minimum((climbs / easy) ** 4, 50)
        costs += 3 * (1 - trials.balls) + 0.3 * trials.cramped + _IMPOSSIBLE * faults.any(axis=0)
        kept = _cheapest(costs, shifts / (_ALIKE * leg))
        shifts, costs, heights = shifts[kept], costs[kept], trials.heights[kept]
        stretches = 1 + changes[kept] / max(length, LEEWAY * leg)
        found = (
            shifts,
            heights,
            stretches,
            *(each[kept] for each in (trials.slopes, trials.rolls, rises, faults.T, trials.on_ground)),
        )
        history.append((parents[kept], found))

    chosen, index = [], 0
    for parents, found in reversed(history):
        chosen.append([each[index] for each in found])
        index = parents[index]
    footholds = []
    for footprint, (shift, height, stretch, slope, rolls, rise, faults, on_ground) in zip(
        footprints, chosen[::-1], strict=True
    ):
        if refuses:
            _refuse(footprint, footprint.ball + shift, rise, faults, on_ground, leg)
        normal = np.array([-slope[0], 1, -slope[1]]) / np.sqrt(1 + slope @ slope)
        footholds.append(Foothold(np.array([shift[0], height, shift[1]]), normal, float(stretch), bool(rolls)))
    return footholds


def _step_changes(step: Floats, way: Floats, leg: float) -> tuple[Floats, float, Floats]:
    """A step's direction (2,) and length, and the changes of that length to try."""
    length = float(np.linalg.norm(step))
    shortening = max(length - min(SHORTEST_STEP * leg, 0.3 * length), LEEWAY * leg - length)
    changes: Floats = (
        _CHOICE * leg * np.arange(-int(shortening / (_CHOICE * leg)), int(LEEWAY / _CHOICE) + 1, dtype=float)
    )
    turns_off = length > LEEWAY * leg / 2 and step @ way < 0.8 * length  # Less than that is the sway of the hips.
    return step / length if turns_off else way, length, changes


def _tried(
    environment: Environment,
    footprint: Footprint,
    shifts: Floats,
    last_heights: Floats,
    leg: float,
    most_roll: float,
) -> _Trials:
    """The sole is laid along the mean slope under it, and lowered until it, or the room that it needs, touches."""
    (right, heel), (left, toes) = footprint.extent
    room = leg * np.array([TOE_ROOM, AMPLE_ROOM])
    along = np.r_[heel + _ALONG * (toes - heel), np.c_[heel - room, toes + room].ravel()].repeat(3)
    across = np.resize([right, (left + right) / 2, left], len(along))
    leftward = footprint.forward[::-1] * (1, -1)
    offsets = np.outer(along, footprint.forward) + np.outer(across, leftward)
    points = np.empty((len(shifts), len(offsets), 3))
    points[..., ::2], points[..., 1] = (
        (footprint.ball + shifts)[:, None] + offsets,
        last_heights[:, None] + HIGHEST_RISE * leg,
    )
    heights, normals, found = environment.under(points)

    # The bevel of a tread is no slope to stand on, unless there is nothing else.
    say = (found * np.where(normals[..., 1] > np.cos(STEEPEST), 1, 1e-9))[:, :_SOLE, None] + 1e-15
    slopes = (say * -normals[:, :_SOLE, ::2] / np.maximum(normals[:, :_SOLE, 1:2], 0.1)).sum(axis=1) / say.sum(axis=1)
    sideways, most = slopes @ leftward, np.tan(most_roll)
    soles = slopes - np.outer(sideways - sideways.clip(-most, most), leftward)
    levels = np.where(found, heights - slopes @ offsets.T, -1e9)
    height, spare = levels[:, :_SOLE].max(axis=1), LEVEL_WITHIN * leg
    risers = (levels[:, _SOLE:] - height[:, None]) > 2 * spare
    bears = 1 - np.minimum((height[:, None] - levels[:, :_SOLE]) / spare, 1) ** 2
    fits = ~risers[:, : _ROOM - _SOLE].any(axis=1)
    bears *= fits[:, None]
    borne = fits * (height[:, None] - levels[:, :_SOLE] < DROP * leg).mean(axis=1)
    # Where the ground ends, the plan goes on as if it did not. It would otherwise shuffle at the edge.
    on_ground = found[:, :_SOLE].mean(axis=1) > 0.5
    cramped = risers[:, _ROOM - _SOLE :].mean(axis=1)
    height = (levels + (slopes - soles) @ offsets.T)[:, :_SOLE].max(axis=1)
    bears[~on_ground], borne[~on_ground], height = 1, 1, np.where(on_ground, height, last_heights)
    steep = np.linalg.norm(slopes, axis=1) > np.tan(STEEPEST)
    rolls = bears[:, along[:_SOLE] > -0.12 * (toes - heel)].max(axis=1) > 0.25
    return _Trials(height, soles, steep, borne, bears @ _BEARS / _BEARS.sum(), cramped, rolls, on_ground)


def _peaks(environment: Environment, starts: Floats, ends: Floats, ceilings: Floats) -> Floats:
    """(trials,): the highest ground between places (trials, 2), which a step must get over."""
    between = np.linspace(starts, ends, 7)[1:-1]
    return np.asarray(environment.under(np.insert(between, 1, ceilings, axis=2))[0].max(axis=0))


def _faults(trials: _Trials, rises: Floats, leg: float) -> Bools:
    """(3, trials): too steep, too high, and too little to stand on."""
    return np.array([trials.steep, np.abs(rises) > HIGHEST_RISE * leg, trials.borne < LEAST_BORNE])


def _cheapest(costs: Floats, places: Floats) -> Ints:
    """The cheapest trials, in order, with no two in one unit square. places: (trials, 2)."""
    order = np.argsort(costs, kind="stable")
    firsts = np.unique(np.round(places[order]) @ (1, 1j), return_index=True)[1]
    return np.asarray(order[np.sort(firsts)[:_BEAM]])


def _refuse(footprint: Footprint, place: Floats, rise: float, faults: Bools, on_ground: bool, leg: float) -> None:
    where = whereabouts(footprint.seconds, place)
    if not on_ground:
        way_out = "extend or move the terrain, which is in metres with Y up, or shorten the motion"
        raise PosewrightError(f"the path leaves the ground {where}; {way_out}")
    if faults[0]:
        limit = f"{np.degrees(STEEPEST):.0f} degrees"
        raise PosewrightError(f"the ground is steeper than {limit} {where}; make it gentler, or cut steps in it")
    if faults[1]:
        raise too_high(rise, where, leg)
    if faults[2]:
        length = f"{np.ptp(footprint.extent[:, 1]):.2f} m"
        raise PosewrightError(f"a foot {length} long finds too little to stand on {where}; make the treads deeper")


def whereabouts(seconds: float, place: Floats) -> str:
    """place: (2,), in x and z."""
    return f"at {max(seconds, 0):.1f} s, near x = {place[0]:z.1f}, z = {place[1]:z.1f}"


def too_high(rise: float, where: str, leg: float) -> PosewrightError:
    most = f"these legs step at most {np.floor(100 * HIGHEST_RISE * leg) / 100:.2f} m"
    cause = f"the ground {'rises' if rise > 0 else 'drops'} {abs(rise):.2f} m {where}"
    return PosewrightError(f"{cause}, and {most}; use lower steps or a taller character")
