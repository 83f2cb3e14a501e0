"""Choose where each footfall lands on the ground: which tread, how long a stride, and how the sole is tilted.

A beam search lengthens or shortens each step of a motion that was made on a level floor. World metres.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.errors import PosewrightError
from posewright.solve.environment import Environment
from posewright.solve.plan import Settings

# Assumptions. Lengths are in legs.
HIGHEST_RISE, EASY_RISE = 0.55, 0.3  # Of one step, up or down. The easy one costs as much as a step that goes nowhere.
STEEPEST = np.radians(40)  # Of a sole
SHORTEST_STEP, WALKING_STEP = 0.12, 0.75  # A longer one is a runner's, and rises more easily.
LEEWAY = 0.2  # How far any step may be lengthened, and a foot that stands be moved
GRAIN = 0.02  # Ground this far under a sole does not bear it, and toes keep this far from a riser.
DROP, LEAST_BORNE = 0.1, 0.3  # This share of a sole must not hang over such a drop.
_CHOICE, _BEAM = 0.0125, 12  # The legs between the lengths of step that are tried, and how many plans are kept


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


def plan_footsteps(environment: Environment, footprints: Sequence[Footprint], leg: float, settings: Settings) -> Floats:
    """The footprints are of both feet, in the order in which the hips pass them.

    Returns (footprints, 8): the shift of each ball on to the ground, its sole's normal, the step that leads to it as a
    share of its source's, and 1 if the ball is borne, so that the heel may rise.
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
            shifts, near = shifts[parents] + changes[:, None] * way, heights[parents]
        else:
            parents, settled, near = (
                np.zeros(1, int),
                (footprint.place[::2] - footprint.ball)[None],
                footprint.place[1:2],
            )
            changes, shifts = (settled - shifts[0]) @ way * (footprint is not before), settled
        found, normals, rolls, poorness, faults = _tried(environment, footprint, shifts, near, leg, settings.sole_roll)
        rises = (found - heights[parents]) * (footprint is not before)
        between = np.linspace(starts[parents], footprint.ball + shifts, 7)[1:-1]  # A step must get over all of that.
        peaks = environment.under(np.insert(between, 1, near + HIGHEST_RISE * leg, axis=2))[0].max(axis=0)
        climbs = np.maximum(np.abs(rises), peaks - np.minimum(found, heights[parents]))
        easy = EASY_RISE * leg * np.sqrt(max(length / (WALKING_STEP * leg), 1))
        costs = costs[parents] + (changes / max(length, leg / 2)) ** 2 + np.minimum((climbs / easy) ** 4, 50) + poorness
        costs += 1e3 * (faults[:, 1:].any(axis=1) | (np.abs(rises) > HIGHEST_RISE * leg))
        order = np.argsort(costs, kind="stable")  # The cheapest are kept, with no two that are much alike.
        firsts = np.unique(np.round(shifts[order] / (4 * _CHOICE * leg)) @ (1, 1j), return_index=True)[1]
        kept, stretches = order[np.sort(firsts)[:_BEAM]], 1 + changes / max(length, LEEWAY * leg)
        holds = np.column_stack([shifts[:, 0], found, shifts[:, 1], normals, stretches, rolls, rises, faults])
        history.append((parents[kept], holds[kept]))
        shifts, costs, heights = shifts[kept], costs[kept], found[kept]

    chosen, index = np.empty((len(footprints), holds.shape[1])), 0
    for row, (parents, holds) in zip(chosen[::-1], history[::-1], strict=True):
        row[:], index = holds[index], parents[index]
    for footprint, row in zip(footprints, chosen, strict=True) if settings.refuses else ():
        _refuse(footprint, footprint.ball + row[:3:2], row[8], row[9:] > 0, leg)
    return chosen[:, :8]


def _step_changes(step: Floats, way: Floats, leg: float) -> tuple[Floats, float, Floats]:
    """A step's direction (2,) and length, and the changes of that length to try."""
    length = float(np.linalg.norm(step))
    shortening = max(length - min(SHORTEST_STEP * leg, 0.3 * length), LEEWAY * leg - length)
    choices = np.arange(-int(shortening / (_CHOICE * leg)), int(LEEWAY / _CHOICE) + 1, dtype=float)
    turns_off = length > LEEWAY * leg / 2 and step @ way < 0.8 * length  # Less than that is the sway of the hips.
    return step / length if turns_off else way, length, _CHOICE * leg * choices


def _tried(
    environment: Environment, footprint: Footprint, shifts: Floats, near: Floats, leg: float, most_roll: float
) -> tuple[Floats, Floats, Bools, Floats, Bools]:
    """Lay the sole along the mean slope at each of some places (trials, 2), near to heights (trials,), and lower it.

    Returns its heights, its normals, whether its ball is borne, and how poor a hold it has; and (trials, 3) whether it
    is off the ground, too steep, or has too little to stand on.
    """
    (right, heel), (left, toes) = footprint.extent
    shares, room = np.linspace(0, 1, 11), GRAIN * leg * np.array([1, 3])  # The room that it must have, and would like
    along = np.r_[heel + shares * (toes - heel), np.c_[heel - room, toes + room].ravel()].repeat(3)
    sole, needed, liked = slice(-12), slice(-12, -6), slice(-6, None)
    leftward = footprint.forward[::-1] * (1, -1)
    offsets = np.outer(along, footprint.forward) + np.outer(
        np.resize([right, (left + right) / 2, left], len(along)), leftward
    )
    points = np.insert((footprint.ball + shifts)[:, None] + offsets, 1, near[:, None] + HIGHEST_RISE * leg, axis=2)
    heights, normals, found = environment.under(points)

    # The bevel of a tread is no slope to stand on, unless there is nothing else.
    say = (found * np.where(normals[..., 1] > np.cos(STEEPEST), 1, 1e-9))[:, sole, None] + 1e-15
    slopes = (say * -normals[:, sole, ::2] / np.maximum(normals[:, sole, 1:2], 0.1)).sum(axis=1) / say.sum(axis=1)
    sideways, most = slopes @ leftward, np.tan(most_roll)  # Across a steeper slope it stands on its edge.
    tilts = slopes - np.outer(sideways - sideways.clip(-most, most), leftward)
    levels = np.where(found, heights - slopes @ offsets.T, -1e9)
    under = (levels[:, sole].max(axis=1, keepdims=True) - levels) / leg
    # Where the ground ends, the plan goes on as if it did not. It would otherwise shuffle at the edge.
    off, fits = found[:, sole].mean(axis=1) <= 0.5, (under[:, needed] >= -2 * GRAIN).all(axis=1)
    bears = np.maximum(fits[:, None] * (1 - np.minimum(under[:, sole] / GRAIN, 1) ** 2), off[:, None])
    worth = np.repeat(0.25 + np.exp(-(((shares - 0.65) / 0.3) ** 2)), 3)  # A heel may overhang sooner than a ball.
    poorness = 3 * (1 - bears @ worth / worth.sum()) + 0.3 * (under[:, liked] < -2 * GRAIN).mean(axis=1)
    narrow = ~off & (fits * (under[:, sole] < DROP).mean(axis=1) < LEAST_BORNE)
    return (
        np.where(off, near, (levels + (slopes - tilts) @ offsets.T)[:, sole].max(axis=1)),
        np.insert(-tilts, 1, 1, axis=1) / np.sqrt(1 + (tilts**2).sum(axis=1, keepdims=True)),
        bears[:, along[sole] > -0.12 * (toes - heel)].max(axis=1) > 0.25,
        poorness,
        np.column_stack([off, np.linalg.norm(slopes, axis=1) > np.tan(STEEPEST), narrow]),
    )


def _refuse(footprint: Footprint, place: Floats, rise: float, faults: Bools, leg: float) -> None:
    where, (off, steep, narrow) = whereabouts(footprint.seconds, place), faults
    if off:
        way_out = "extend or move the terrain, which is in metres with Y up, or shorten the motion"
        raise PosewrightError(f"the path leaves the ground {where}; {way_out}")
    if steep:
        limit = f"{np.degrees(STEEPEST):.0f} degrees"
        raise PosewrightError(f"the ground is steeper than {limit} {where}; make it gentler, or cut steps in it")
    if abs(rise) > HIGHEST_RISE * leg:
        raise too_high(rise, where, leg)
    if narrow:
        length = f"{np.ptp(footprint.extent[:, 1]):.2f} m"
        raise PosewrightError(f"a foot {length} long finds too little to stand on {where}; make the treads deeper")


def whereabouts(seconds: float, place: Floats) -> str:
    """place: (2,), in x and z."""
    return f"at {max(seconds, 0):.1f} s, near x = {place[0]:z.1f}, z = {place[1]:z.1f}"


def too_high(rise: float, where: str, leg: float) -> PosewrightError:
    most = f"these legs step at most {np.floor(100 * HIGHEST_RISE * leg) / 100:.2f} m"
    cause = f"the ground {'rises' if rise > 0 else 'drops'} {abs(rise):.2f} m {where}"
    return PosewrightError(f"{cause}, and {most}; use lower steps or a taller character")
