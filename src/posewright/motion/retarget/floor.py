"""Find a captured take's floor over time, and move the take so that this is level and still.

A floor may step or drift, or tilt with the camera that filmed it, and a take whose hips are pinned shows none at all.
Lengths are in legs, speeds in legs a second, and takes have `RATE` frames a second.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.clip import Clip
from posewright.core.euler import swing
from posewright.core.humanoid import SIDES
from posewright.core.signals import blur
from posewright.motion.retarget.contacts import RATE, REST_SHARE, REST_SPEED, belt_of, pace_of
from posewright.motion.retarget.source_skeleton import SourceSkeleton
from posewright.motion.retarget.take import FEET, Take, lowest_skin, speeds_of, usual_hulls
from posewright.rig.skeleton.bone_tree import ancestors

# Assumptions, set on CMU's training takes.
GRAVITY = 10.7
SMALLEST_JUMP = 0.04  # Of a whole body within one frame, beyond its own movement
PINNED = 0.004  # Hips that move less were never free to.
STANDING = 0.7  # The hips' height over a foot that is taken to bear the body
FASTEST_FLOOR = 1.5
LEVEL_ENOUGH = 0.06  # A floor that seems to wander less is the noise of capture.
STAIR, FASTEST_DRIFT, TALLEST_DRIFT = 0.1, 0.15, 0.3  # Feet that land further from the last ones have climbed.
STEEPEST_FLOOR = 0.07
FOOTFALL_NOISE = 0.015  # Of a foot's height, over a quarter of a second
# The mean line from the feet to the centre of mass: its noise and its lean forward, up to a walk's pace and for each
# leg a second beyond that
BALANCE_NOISE, USUAL_LEAN, WALKING = np.radians([1.8, 1.0]), np.radians([2.3, 3.0]), 1.3
LEAST_TILT = np.radians(1.5)
BALANCE_ALONE = 11.0  # The chi-square that a tilt must save, along a way in which no footfalls show it
_MASSES = {"pelvis": 0.22, "neck": 0.25, "head": 0.06}
_MASSES |= {
    f"{joint}_{side}": share
    for side in SIDES
    for joint, share in (("hip", 0.08), ("knee", 0.07), ("ankle", 0.035), ("elbow", 0.035), ("wrist", 0.015))
}
_UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True, eq=False)
class Correction:
    """What to do to a take: turn it about the origin, and then shift it."""

    tilt: Floats  # (4,)
    shifts: Floats  # (frames, 3), at RATE
    treadmill: bool  # It ran on the spot, and `shifts` has the travel that its feet imply.

    def of(self, take: Take, times: Floats | None = None) -> Take:
        """times: (frames,), the seconds of the take's frames, unless those are the ones that `shifts` has."""
        shifts = self.shifts
        if times is not None:
            shifts = np.stack([np.interp(times * RATE, np.arange(len(shifts)), each) for each in shifts.T], axis=1)
        return (take.turned(self.tilt) if self.tilt[:3].any() else take).shifted(shifts)


def without_jumps(clip: Clip, source: SourceSkeleton) -> Clip:
    """Take out each sudden change of height that the hips and the feet share, as where two takes were joined."""
    if clip.frame_count < 5:
        return clip
    pelvis = source.bones["pelvis"]
    place = clip.offsets[:, pelvis]
    for bone in ancestors(clip.skeleton.parents, pelvis):
        place = clip.offsets[:, bone] + rotations.rotate(clip.rotations[:, bone], place)
    up, reach = rotations.rotate(rotations.inverse(source.upright), _UP), max(round(0.1 * clip.fps), 2)

    def sudden(heights: Floats) -> Floats:
        steps = np.diff(heights, axis=0)
        return steps - _running_median(steps, reach)

    jumps = sudden(place @ up / source.leg)
    jumps[np.abs(jumps) < SMALLEST_JUMP] = 0
    if not jumps.any():
        return clip
    take = source.take(clip)
    feet = np.array([sudden(take.places[f"ankle_{side}"][:, 1]) for side in SIDES])
    jumps *= (np.abs(feet - jumps) < 0.5 * np.abs(jumps)).all(axis=0)
    lifts = np.outer(np.r_[0, np.cumsum(jumps)], source.leg * up)
    return replace(clip, offsets=clip.offsets - (clip.skeleton.parents < 0)[:, None] * lifts[:, None])


def correction_of(take: Take, sole: Floats) -> Correction:
    """sole: (2, 3), the heel and the ball from the ankle."""
    found = _put_down(take, sole, rotations.IDENTITY)
    if len(take.hips) < 5:
        return found
    footfalls_tell = not found.shifts.any()  # Otherwise their places are our own making.
    if (tilt := _tilt(found.of(take), sole, footfalls_tell)) is not None:
        found = _put_down(take, sole, tilt)
    return replace(found, shifts=found.shifts - np.outer(_drift(found.of(take), sole), _UP))


def is_pinned(take: Take) -> Bools:
    """(3,): along which axes the hips never move."""
    return np.asarray(np.minimum(np.ptp(take.hips, axis=0), np.ptp(take.places["pelvis"], axis=0)) < PINNED)


def footing(take: Take, sole: Floats) -> tuple[Bools, Floats]:
    """For each step: whether the body stands on its lower foot, and that foot's lowest point (steps, 3)."""
    points = take.soles(sole).reshape(4, -1, 3)
    lowest, steps = points[:, 1:, 1].argmin(axis=0), np.arange(len(take.hips) - 1)
    point, velocity = points[lowest, steps + 1], take.fps * np.diff(points, axis=1)[lowest, steps]
    still = np.linalg.norm(velocity[:, ::2], axis=1) < REST_SPEED + REST_SHARE * pace_of(take)
    falling = np.gradient(np.gradient(blur(take.hips[:, 1], 1.5, keep_slope=True)))[1:] * take.fps**2 < -GRAVITY / 2
    standing = take.hips[1:, 1] - point[:, 1] > STANDING
    return still & standing & ~falling & (np.abs(velocity[:, 1]) < FASTEST_FLOOR), point


def _put_down(take: Take, sole: Floats, tilt: Floats) -> Correction:
    """Give back the travel of a body on a treadmill, and both the height and the travel of one that is pinned."""
    pinned, shifts = is_pinned(take), np.zeros_like(take.hips)
    take = take.turned(tilt)
    skin = lowest_skin(take, usual_hulls(sole))
    heights = np.array([each[:, 1] for each in skin.values()])
    if held := pinned[1] and np.ptp(heights.min(axis=0)) > PINNED:
        shifts[:, 1] = -blur(heights.min(axis=0), 0.7, keep_slope=True)
    belt = belt_of(take.shifted(shifts), sole)
    if held and pinned.all() and not (belt.any() and _keeps_its_heading(take)):
        others = [places for part, places in skin.items() if part not in FEET]
        points = np.array([*take.soles(sole).reshape(4, -1, 3), *others])
        lifted = np.maximum(points[:, 1:, 1], points[:, :-1, 1])
        weights = np.exp((lifted.min(axis=0) - lifted) / 0.01)[..., None]
        steps = (weights * np.diff(points, axis=1)).sum(axis=0) / weights.sum(axis=0)
        shifts[1:, ::2] = -np.cumsum(blur(_running_median(steps[:, ::2], 3), 1.0), axis=0)
    else:
        shifts -= np.outer(np.arange(len(shifts)) / take.fps, belt)
    return Correction(tilt, shifts, bool(belt.any()))


def _keeps_its_heading(take: Take) -> bool:
    """Whether it ends as it began, as a cycle does, so that one steady speed is its travel."""
    first, last = (np.array([turns[frame] for turns in take.turns.values()]) for frame in (0, -1))
    return bool(np.abs((first * last).sum(axis=1)).min() > np.cos(np.radians(5) / 2))


def _tilt(take: Take, sole: Floats, footfalls_tell: bool) -> Floats | None:
    """(4,): the turn that levels the floor, if the camera was tilted.

    The footfalls then lie on a slope, and the body stands square to it. On a true slope, or a floor that only
    drifts, the body stands upright. Where no footfalls show the slope, as on one spot, the soles must lean too.
    """
    standing, points = footing(take, sole)
    if standing.sum() < 5:
        return None
    spread = points[standing] - points[standing].mean(axis=0)
    ways = np.linalg.eigh(spread[:, ::2].T @ spread[:, ::2])[1].T
    across, rise = spread[:, ::2] @ ways.T * footfalls_tell, spread[:, 1]
    slopes = np.linalg.solve(across.T @ across + 1e-6 * np.eye(2), across.T @ rise)
    noise = max(FOOTFALL_NOISE, float(np.std(rise - across @ slopes)))
    sureness = (across**2).sum(axis=0) / (0.25 * RATE * noise**2)
    ground = np.insert(-(slopes * sureness / (sureness + BALANCE_NOISE[0] ** -2)) @ ways, 1, 1)
    if (balance := _balance_slope(take, sole, ground)) is None:
        return None
    leaning, doubt, soles = ways @ balance[0], balance[1], ways @ _sole_slope(take, standing, sole, ground)
    best = (sureness * slopes + leaning / doubt**2) / (sureness + 1 / doubt**2)
    saved = (leaning**2 - (leaning - best) ** 2) / doubt**2
    shown = sureness * doubt**2 > 1
    agreed = (saved > BALANCE_ALONE) & (soles * np.sign(best) > 0.5 * np.abs(best))
    if not (found := (np.abs(best) > LEAST_TILT) & np.where(shown, saved > -1, agreed)).any():
        return None
    slope = best * (found | shown | (saved > 2)) @ ways  # A camera that is surely tilted one way may be the other too.
    return swing(np.array([-slope[0], 1, -slope[1]]), _UP)


def _balance_slope(take: Take, sole: Floats, ground: Floats) -> tuple[Floats, float] | None:
    """The rise (2,) along X and Z of a floor that would be square to the body's weight on average, and its noise.

    ground: (3,), the normal of the plane that the footfalls lie on.
    """
    soles, pace = take.soles(sole), pace_of(take)
    feet, lowest = soles.mean(axis=1)[:, 1:], (soles[:, :, 1:] @ ground).min(axis=1)
    still = speeds_of(soles, take.fps).min(axis=1) < REST_SPEED + REST_SHARE * pace
    still &= (take.hips[1:, 1] - feet[..., 1] > STANDING + 0.1) & (lowest < lowest.min(axis=0) + 0.07)
    if not len(frames := np.flatnonzero(still.any(axis=0))) or still[:, frames].mean(axis=1).min() < 0.15:
        return None  # On one leg, the usual masses and a flat sole are poor guesses.
    centre = np.average([take.places[joint] for joint in _MASSES], axis=0, weights=list(_MASSES.values()))
    support = (still[:, frames, None] * feet[:, frames]).sum(axis=0) / still[:, frames, None].sum(axis=0)
    line = (centre[frames + 1] - support).mean(axis=0)
    speed = np.diff(blur(centre, 2.0, keep_slope=True), axis=0) * take.fps
    push = (speed[frames[-1]] - speed[frames[0]]) * take.fps / (frames[-1] - frames[0] + 1) / GRAVITY
    haste = np.c_[np.ones(len(frames)), np.maximum(pace[frames] - WALKING, 0)]
    usual = (haste @ USUAL_LEAN) @ rotations.rotate(take.turns["pelvis"][frames], np.array([0, 0, 1.0])) / len(frames)
    return (push + usual - line / line[1])[::2], float(haste.mean(axis=0) @ BALANCE_NOISE)


def _sole_slope(take: Take, standing: Bools, sole: Floats, ground: Floats) -> Floats:
    """(2,): likewise, of the soles that bear the body, with each foot counting alike."""
    heights = (take.soles(sole)[:, :, 1:] @ ground).mean(axis=1)
    ups = []
    for side, down in zip(SIDES, standing & (heights < heights.min(axis=0) + 0.07), strict=True):
        if down.any():
            ups.append(np.median(rotations.rotate(take.turns[f"ankle_{side}"][1:][down], _UP), axis=0))
    up = np.mean(ups, axis=0)
    return np.asarray(-up[::2] / max(up[1], 0.1))


def _drift(take: Take, sole: Floats) -> Floats:
    """(frames,): the floor's height, or zero if it is level enough or if the body climbs on something."""
    standing, points = footing(take, sole)
    steps, none = np.flatnonzero(standing), np.zeros(len(take.hips))
    if len(steps) < 3:
        return none
    heights = _running_median(points[steps, 1], 2)
    allowed = np.minimum(STAIR + FASTEST_DRIFT * np.diff(steps) / take.fps, TALLEST_DRIFT)
    allowed += STEEPEST_FLOOR * np.linalg.norm(np.diff(points[steps, ::2], axis=0), axis=1)
    floor = blur(np.interp(np.arange(len(none)), steps + 1, _running_median(heights, 5)), 0.08 * take.fps)
    return none if (np.abs(np.diff(heights)) > allowed).any() or np.ptp(floor) < LEVEL_ENOUGH else floor


def _running_median(values: Floats, reach: int) -> Floats:
    """Along the first axis, over `reach` values on either side."""
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect" if len(values) > 1 else "edge")
    return np.asarray(np.median(sliding_window_view(padded, 2 * reach + 1, axis=0), axis=-1))
