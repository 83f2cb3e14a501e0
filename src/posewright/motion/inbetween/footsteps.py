"""When and where the feet are put down along a course. Lengths are in legs, and places on the floor are z + ix."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.filters import rate_of, smoothing
from posewright.core.signals import ease, within
from posewright.motion.inbetween.ends import Ends
from posewright.motion.inbetween.features import FEET, PITCH, YAWS, ground_of
from posewright.motion.inbetween.kernels.pacing import SPEEDS, STRIDE_FRAMES, pace
from posewright.motion.inbetween.kernels.schedules import BODY, find_schedule
from posewright.motion.inbetween.kernels.tracks import FOOT
from posewright.motion.inbetween.root_trajectory import RATE, Course

# Assumptions.
LIFTING = 0.005  # A foot rises by this times the square of the frames since it left the floor.
PUZZLING = 12.0  # Footsteps that cost more are searched for again, more widely.
SHIFTING_FRAMES = 5  # A walker needs this long to free a flat foot, or to settle on one.
BELIEF = 0.25  # The cost in a frame of a unit of the sketch's log-odds


@dataclass(frozen=True, eq=False)
class Footsteps:
    """Arrays are (sides, frames)."""

    down: Bools
    places: np.ndarray  # Of the balls
    yaws: Floats
    cost: float = 0.0


@dataclass(frozen=True, eq=False)
class Hunch:
    """What the sketch has the feet do, and how far it is trusted."""

    figures: Floats  # (frames, MOVING)
    odds: Floats  # (frames, sides)
    trust: float  # From 0 to 1: how far it leads the rules
    sureness: float  # From 0 to 1, once it leads altogether: how far it may go against them


def stride_frames(speed: float) -> float:
    return float(np.interp(speed, SPEEDS, STRIDE_FRAMES))


def plan_footsteps(ends: Ends, course: Course, hunch: Hunch | None = None, thorough: bool = True) -> Footsteps:
    count = len(course.heading)
    rate, body, feet = rate_of(count) * RATE, np.empty(count, BODY), np.zeros((2, count), FOOT)
    body["hips"], body["heading"], body["flying"] = course.centre, course.heading, course.flying
    body["pushing"] = smoothing(count, 3.0) @ course.flying > 0.04
    velocity = rate @ course.centre
    acceleration = smoothing(count, 2.0) @ (rate @ velocity)
    pace(velocity, acceleration, rate @ course.heading, course.height, ends.half_width, body, feet)
    homes, yaws, suggested = feet["home"], feet["home_yaw"], np.ones((2, count), bool) & ~course.flying
    if hunch is not None and hunch.trust > 0:
        homes += hunch.trust * (ground_of(hunch.figures)[:, 1:].T - homes)
        yaws += hunch.trust * (hunch.figures[:, YAWS[1:]].T - yaws)
        feet["odds"], suggested = (
            BELIEF * (hunch.trust + 3 * hunch.sureness) * within(hunch.odds.T, -4, 4),
            hunch.odds.T > 0,
        )
    edges, places = feet[:, :: count - 1], ground_of(ends.inner)[:, 1:].T
    edges["place"], edges["yaw"], edges["rate"] = places, ends.inner[:, YAWS[1:]].T, ground_of(ends.rates)[:, 1:].T
    rolled = ease(ends.inner[:, FEET[:, PITCH]].T / [0.6, -0.3])  # Onto its toes to leave, or on its heel, just landed
    shifting = SHIFTING_FRAMES * (1 - rolled) * (1 - ease(body["speed"][:: count - 1] / 1.2 - 1))
    edges["soonest"] = np.where(ends.bearing.T, shifting, np.sqrt(np.maximum(ends.soles.T - ends.floors, 0) / LIFTING))
    suggested = np.ascontiguousarray(suggested)
    suggested[:, :: count - 1] = ends.bearing.T
    down, cost = find_schedule(suggested, feet, body, 2 * thorough)
    if thorough and cost > PUZZLING and hunch is None:
        down, cost = find_schedule(suggested, feet, body, 8)
    return Footsteps(down, feet["place"], feet["yaw"], cost)
