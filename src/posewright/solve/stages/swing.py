"""Carry a part from one contact to the next, clear of the ground between them. World metres."""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Floats1, Ints1
from posewright.core.jit import kernel, rare_kernel, subroutine
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, compose, dot, plus, quaternion, store, undo, vector
from posewright.solve.plan import MotionPlan, clearance_of
from posewright.solve.stages.ball_joints import rotation_of, store_rotation, vector_of
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.holds import HOLD, Held
from posewright.solve.stages.tracks import LIFT_SECONDS, TRACK, bridge, end_to_end, time_tracks

# Assumptions.
REJOIN_SECONDS = 0.6  # A foot that stays in the air is back on its path after this long.
LOWEST, MID_SWING = 0.011, 1.6  # Its clearance beside a footfall, in legs, and how many times that is later
# For a path with no lift of its own, and the standard body: the most metres, and half of metres a second squared
STEP_LIFT, LIFT_ACCELERATION = 0.055, 3.2


def least_clearance(plan: MotionPlan) -> float:
    """Of a foot in the air. Short legs lift it less, but it must still not scrape."""
    if plan.holds:  # Their arches are gentler, and a straight knee could not give this much in one frame.
        return 0.0
    return max(LOWEST * plan.leg, 0.87 * clearance_of(plan.body))


def swing_feet(plan: MotionPlan, feet: Records) -> None:
    """Give each foot in the air its `clearance`, and its `place`: the path, moved to leave and meet its footfalls."""
    _clear(feet, plan.fps, least_clearance(plan))
    _swing(*end_to_end(feet), np.full(len(feet), REJOIN_SECONDS * plan.fps))


def swing_holds(plan: MotionPlan, held: Held) -> None:
    """Likewise for the parts that key poses hold. Their paths skim the ground, so each is given an arch."""
    tracks, starts, holds = held[:3]
    timing = LIFT_SECONDS * plan.fps, EASING_SECONDS * plan.fps
    time_tracks(tracks, starts, *timing)
    _arch_all(tracks, starts, holds, plan.fps, plan.body.scale)
    time_tracks(tracks, starts, *timing)
    _swing(tracks, starts, np.where(holds["led"] > 0, np.inf, REJOIN_SECONDS * plan.fps))


@rare_kernel
def _clear(feet: Annotated[Records, TRACK, 2], fps: float, clearance: float) -> None:
    for side in range(2):
        foot, last = feet[side], feet.shape[1] - 1
        for frame in range(last + 1):
            step = foot[frame]
            away = eased(min(step.since, step.until) / (EASING_SECONDS * fps))
            step.clearance = clearance * (1 + (MID_SWING - 1) * away)
            for end, apart in ((foot[0], frame), (foot[last], last - frame)):
                if end.fixed:  # It may be lower, and the foot rises from there no faster than from a footfall.
                    height = end.place[1] - end.depth - end.floor
                    step.clearance = min(step.clearance, height + clearance * apart * 30 / fps)


@subroutine
def _climb(swing: Records, up: Vector, lead: int, leaps: bool, scale: float) -> None:
    """Give one swing a straight path, which rises first and comes down last. A leap keeps its own height."""
    start, way = vector(swing[0].place), plus(vector(swing[-1].place), vector(swing[0].place), -1.0)
    climb, wait = dot(way, up), 0.15 if leaps else min(max(math.hypot(way[0], way[2]) / scale, 0.3), 0.42)
    late, early = wait * (climb > 0), wait * (climb < 0)
    falls = 1.3 * min(early, 0.3)  # However far it has to go, it needs this long to come down.
    for frame in range(len(swing)):
        through = (frame - lead) / (len(swing) - 1 - 2 * lead)
        along, risen = eased((through - late) / (1 - late - early)), eased((through - falls) / (1 - 1.3 * late - falls))
        height = dot(plus(vector(swing[frame].path), start, -1.0), up) if leaps else climb * risen
        store(swing[frame].path, plus(plus(start, way, along), up, height - climb * along))


@subroutine
def _arch(swing: Records, hold: Records, fps: float, scale: float) -> None:
    """Set one swing's `floor` and `clearance`. The part first rises in its place, and stops before it comes down."""
    start, end, frames, up = swing[0], swing[-1], len(swing) - 1, vector(hold.up)
    leaves, lands, way = start.in_contact, end.in_contact, plus(vector(end.place), vector(start.place), -1.0)
    level, climb, lead = (
        dot(vector(start.place), up),
        dot(way, up),
        min(math.ceil(0.99 * LIFT_SECONDS * fps), frames // 5),
    )
    length = math.sqrt(dot(way, way)) + 0.15 * scale * abs(hold.turn)  # A foot that turns sweeps its heel round.
    height = max(
        min(hold.lift + (0.03 if hold.climbs else 0.12) * length * (leaves and lands), STEP_LIFT * scale), hold.lift
    )
    pace = 3 / frames if hold.on_rod else max(math.sqrt(LIFT_ACCELERATION * scale / height) / fps, 2.2 / frames)
    if hold.climbs:
        _climb(swing, up, lead, hold.leaps, scale)
    for frame in range(1, frames):
        step, edges = swing[frame], ((start, frame), (end, frames - frame))
        step.floor, step.clearance = level + climb * (not leaves), height
        for edge, apart in edges:
            step.clearance *= -math.expm1(-((pace * apart) ** 2)) if edge.in_contact else eased(4 * apart / frames)
            if not edge.in_contact:  # An end in the air may be under the surface's level.
                step.floor -= max(climb if lands else -climb, 0.0) * (1 - eased(apart / frames))
        if (hold.climbs and not hold.leaps) or hold.on_rod:
            step.floor = dot(vector(step.path), up)
        for edge, apart in edges:
            if edge.in_contact and apart <= lead:
                own = dot(plus(vector(step.path), vector(edge.path), -1.0), up)  # It may leap with the body.
                store(step.place, plus(vector(edge.place), up, max(step.clearance, own)))
                store_rotation(step.turn, quaternion(step.turn if hold.side >= 0 else edge.turn))  # A foot may pivot.
                step.in_contact = True


@kernel
def _arch_all(
    tracks: Annotated[Records, TRACK, 1], starts: Ints1, holds: Annotated[Records, HOLD, 1], fps: float, scale: float
) -> None:
    """And in the air a part turns as the reference does, but from one contact's turn to the next's."""
    for index in range(len(holds)):
        track, first = tracks[starts[index] : starts[index + 1]], 0
        for frame in range(len(track)):
            step = track[frame]
            store(step.change, vector_of(compose(quaternion(step.turn), undo(quaternion(step.posed_turn)))))
        bridge(track, math.inf)
        for frame in range(len(track)):
            step = track[frame]
            store_rotation(step.turn, compose(rotation_of(vector(step.change)), quaternion(step.posed_turn)))
            if step.since == 0:
                if frame > first + 1:
                    _arch(track[first : frame + 1], holds[index], fps, scale)
                first = frame


@kernel
def _swing(tracks: Annotated[Records, TRACK, 1], starts: Ints1, rejoining: Floats1) -> None:
    """rejoining: for each track, the frames after which a part that stays in the air is back on its path."""
    for index in range(len(starts) - 1):
        track = tracks[starts[index] : starts[index + 1]]
        for frame in range(len(track)):
            store(track[frame].change, plus(vector(track[frame].place), vector(track[frame].path), -1.0))
        bridge(track, rejoining[index])
        for frame in range(len(track)):
            step, up = track[frame], vector(track[frame].up)
            place = plus(vector(step.path), vector(step.change), 1.0)
            lacking = step.floor + step.depth + step.clearance - dot(place, up)
            store(step.place, plus(place, up, max(lacking, 0.0) if step.on_path and step.since > 0 else 0.0))
