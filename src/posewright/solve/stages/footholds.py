"""Put a plan's footfalls on the ground, and blend what each finds there through the swings. World metres."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.core.signals import blur, ease, runs
from posewright.core.vectors import unit
from posewright.solve.body.body_model import UP
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.kernels.records import Records
from posewright.solve.plan import ACROSS, ContactInterval, MotionPlan
from posewright.solve.stages.feet import legs_of
from posewright.solve.stages.footsteps import DROP, LEEWAY, Footprint, plan_footsteps
from posewright.solve.stages.full_body import EASING_SECONDS


def find_footholds(plan: MotionPlan, feet: Records, balls: Floats) -> tuple[Floats, Floats, Floats]:
    """Give the feet their planes, and the plan's footfalls their places. balls: (sides, frames, 3), on a level floor.

    Returns how far the ground moves each ball (sides, frames, 3); whether it goes up stairs or down, from 1 to -1
    (sides, frames); and its step as a share of its source's (sides, frames).
    """
    falls = [(side, *span) for side, foot in enumerate(feet) for span in runs(foot["in_contact"])]
    falls.sort(key=lambda fall: fall[1] + fall[2])
    prints = [_footprint(plan, feet, balls, *fall) for fall in falls]
    holds = plan_footsteps(plan.environment, prints, plan.leg, plan.settings)
    places = np.insert([each.ball for each in prints], Y, 0, axis=1) + holds[:, :3]
    # A step is on stairs as far as its rise is not its slope's.
    rises = (np.diff(places, axis=0) * (holds[1:, 3:6] + holds[:-1, 3:6])).sum(axis=1) / 2
    stairs = np.clip(np.r_[rises[:1].sum(), rises] / (DROP * plan.leg), -1, 1)
    values, contacts = np.zeros((*feet.shape, 12)), [each for each in plan.contacts if not each.part.startswith("foot")]
    for (side, first, last), hold, place, stair in zip(falls, holds, places, stairs, strict=True):
        values[side, first : last + 1] = np.r_[hold, place, stair]
        contacts.append(ContactInterval(f"foot_{SIDES[side]}", first, last, place=place))
    plan.contacts = tuple(contacts)
    guides = [side if foot["in_contact"].any() else 1 - side for side, foot in enumerate(feet)]  # A hop has one foot.
    values = np.array([_blended(plan, feet[k], values[k], own[:, ::2]) for k, own in zip(guides, balls, strict=True)])
    feet["normal"] = values[..., 3:6] / np.linalg.norm(values[..., 3:6], axis=2, keepdims=True)
    feet["rolls"], feet["level"] = values[..., 7], (feet["normal"] * values[..., 8:11]).sum(axis=2)
    feet["floor"] = values[..., Y]
    return values[..., :3], values[..., 11], values[..., 6]


def _footprint(plan: MotionPlan, feet: Records, balls: Floats, side: int, first: int, last: int) -> Footprint:
    foot, legs, end = feet[side], legs_of(plan.body), feet.shape[1] - 1

    def hips(frame: int) -> Floats:
        return np.asarray(feet["hip"][:, min(max(frame, 0), end), ::2].mean(axis=0))

    flattest = first + int(np.abs(foot["pitch"][first : last + 1]).argmin())
    forward = np.cross(rotations.rotate(foot["turn"][flattest], ACROSS), UP)[::2]
    forward = unit(forward)
    over, way = hips((first + last) // 2), hips(last + 2) - hips(first - 2)
    if first == 0 or last == end:  # It is cut short, so its middle is not where the hips pass it.
        over = over + way * ((foot["place"][flattest, ::2] - over) @ way) / (way @ way + (0.01 * plan.leg) ** 2)
    way = hips(last + round(plan.fps / 2)) - hips(first - round(plan.fps / 2))
    way = way / np.linalg.norm(way) if np.linalg.norm(way) > LEEWAY * plan.leg else forward  # Or they only sway.
    skin = (legs.soles[side].sum(axis=0).T - legs.bones[side, 3])[:, ::2]
    ball, extent = balls[side, flattest, ::2], np.array([skin.min(axis=0), skin.max(axis=0)])
    own = (each for each in plan.contacts if each.part == f"foot_{SIDES[side]}" and first <= each.first <= last)
    place = next(own).place
    if place is None and plan.shown is not None and first < len(plan.shown):  # It was shown on the level floor.
        place = np.insert(ball, Y, 0)
    return Footprint((first - plan.run_up) / plan.fps, ball, forward, extent, over, way, place)


def _blended(plan: MotionPlan, foot: Records, values: Floats, balls: Floats) -> Floats:
    """values: (frames, n), known where the foot is in contact; the first three are shifts. balls: (frames, 2)."""
    known, leg, frames = foot["in_contact"], plan.leg, np.arange(len(foot))
    gone = np.r_[0, np.linalg.norm(np.diff(balls, axis=0), axis=1).cumsum()] + 1e-3 * leg * frames / plan.fps
    phases = np.nan_to_num(foot["since"], posinf=0) / np.maximum(foot["since"] + foot["until"], 1)
    in_time = np.maximum.accumulate(known.cumsum() + ease(phases))
    for index, column in enumerate(values.T.copy()):
        progress = gone if index in (0, 2) else in_time
        values[:, index] = np.interp(progress, progress[known], column[known])
    # A swing that the motion's start or end cuts short goes on as its neighbour did, over the ground that is there.
    shifts, easing, (first, last) = values[:, :3], EASING_SECONDS * plan.fps, np.flatnonzero(known)[[0, -1]]
    for edge, cut in ((first, frames < first), (last, frames > last)):
        if cut.any():
            shifts[cut, ::2] += (min(values[edge, 6], 1) - 1) * (balls[cut] - balls[edge])
            under = np.insert(balls + shifts[:, ::2], Y, shifts[edge, Y] + leg, axis=1)
            rises = np.clip(plan.environment.under(under)[0] - shifts[edge, Y], -0.4 * leg, 0.4 * leg) * cut
            shifts[cut, Y] += (blur(rises, easing / 2) * ease(abs(frames - edge) / easing))[cut]
    return values
