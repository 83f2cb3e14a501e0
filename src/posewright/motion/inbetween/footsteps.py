"""When and where the feet are put down along a course. Lengths are in legs, and places on the floor are z + ix."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.filters import rate_of, smoothing
from posewright.core.signals import ease, within
from posewright.motion.inbetween.course import RATE, Course
from posewright.motion.inbetween.ends import Ends
from posewright.motion.inbetween.figures import FEET, PITCH, YAWS, ground_of
from posewright.motion.inbetween.kernels.schedules import BODY, find_schedule
from posewright.motion.inbetween.kernels.tracks import FOOT

# The medians of CMU's training walks and runs, at speeds in legs a second
_SPEEDS = np.array([0.0, 0.55, 0.95, 1.35, 1.8, 2.4, 2.9, 3.6, 4.4])
_STRIDE_FRAMES = np.array([40.0, 38, 35, 32, 27, 22, 20.5, 19.5, 18.5])
_SWING_STEPS = np.array([0.6, 0.62, 0.7, 0.76, 0.84, 1.1, 1.2, 1.27, 1.3])
_AHEAD = np.array([0.1, 0.08, 0.07, 0.06, 0.05, 0.0, -0.01, -0.01, -0.02])  # Of the hips, the middle of a stance
_NARROWER = np.array([-0.01, 0.0, 0.03, 0.035, 0.04, 0.035, 0.04, 0.05, 0.05])  # Than the hip joints
# Assumptions.
TOE_OUT = 0.09  # Radians
BRACING = 0.045  # Seconds squared: a foot is put this far against the body's acceleration.
LIFTING = 0.005  # A foot rises by this times the square of the frames since it left the floor.
PUZZLING = 12.0  # Footsteps that cost more are searched for again, more widely.
SHIFTING_FRAMES = 5  # A walker needs this long to free a flat foot, or to settle on one.
BELIEF = 0.25  # The cost in a frame of a unit of the sketch's log-odds
_SIDES = np.array([[1.0], [-1.0]])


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
    return float(np.interp(speed, _SPEEDS, _STRIDE_FRAMES))


def plan_footsteps(ends: Ends, course: Course, hunch: Hunch | None = None, thorough: bool = True) -> Footsteps:
    count = len(course.heading)
    velocity = rate_of(count) @ course.centre * RATE
    acceleration = smoothing(count, 2.0) @ (rate_of(count) @ velocity) * RATE
    speed, ahead = np.abs(velocity), np.exp(1j * course.heading)
    # Speeding up, turning and going sideways all take quicker steps than their speed alone would.
    turning = np.abs(rate_of(count) @ course.heading) * RATE
    hurry = speed + 0.13 * np.abs(acceleration) + 0.2 * turning
    hurry += 0.6 * np.abs((velocity / ahead).imag)
    burden = ease((0.72 - course.height) / 0.2) * (1 - ease(speed))

    body = np.empty(count, BODY)
    body["hips"], body["ahead"], body["heading"], body["speed"] = course.centre, ahead, course.heading, speed
    body["running"], body["flying"], body["burden"] = (
        ease((0.6 * hurry + 0.4 * speed - 1.8) / 0.8),
        course.flying,
        0.4 * burden,
    )
    body["pushing"] = smoothing(count, 3.0) @ course.flying > 0.04
    body["reach"] = 0.44 + 0.5 * within(1 - course.height, 0, 0.2)
    body["steps"] = np.cumsum(
        2 / np.interp(hurry, _SPEEDS, _STRIDE_FRAMES) * (0.4 + 0.6 * ease(hurry / 0.4) - 0.3 * burden)
    )
    body["swing"] = np.interp(0.6 * hurry + 0.4 * speed, _SPEEDS, _SWING_STEPS)

    across = ends.half_width - np.interp(np.maximum((velocity / ahead).real, 0), _SPEEDS, _NARROWER)
    across += 0.07 * np.minimum(np.abs((velocity / ahead).imag), 1) + 0.1 * within(1 - course.height, 0, 0.4)
    across += 0.02 * np.minimum(turning, 2)
    bracing = BRACING * acceleration / np.maximum(np.abs(acceleration) / 5, 1)
    homes = course.centre - bracing + ahead * (np.interp(speed, _SPEEDS, _AHEAD) + 1j * _SIDES * across)
    yaws, places = course.heading + _SIDES * TOE_OUT, ground_of(ends.inner)[:, 1:].T
    feet, suggested = np.zeros((2, count), FOOT), np.ones((2, count), bool) & ~course.flying
    if hunch is not None and hunch.trust > 0:
        homes += hunch.trust * (ground_of(hunch.figures)[:, 1:].T - homes)
        yaws += hunch.trust * (hunch.figures[:, YAWS[1:]].T - yaws)
        feet["odds"], suggested = (
            BELIEF * (hunch.trust + 3 * hunch.sureness) * within(hunch.odds.T, -4, 4),
            hunch.odds.T > 0,
        )
    feet["home"], feet["home_yaw"] = homes, yaws
    edges = feet[:, :: count - 1]
    edges["place"], edges["yaw"], edges["rate"] = places, ends.inner[:, YAWS[1:]].T, ground_of(ends.rates)[:, 1:].T
    rolled = ease(ends.inner[:, FEET[:, PITCH]].T / [0.6, -0.3])  # Onto its toes to leave, or on its heel, just landed
    shifting = SHIFTING_FRAMES * (1 - rolled) * (1 - ease(speed[:: count - 1] / 1.2 - 1))
    edges["soonest"] = np.where(ends.bearing.T, shifting, np.sqrt(np.maximum(ends.soles.T - ends.floors, 0) / LIFTING))
    suggested = np.ascontiguousarray(suggested)
    suggested[:, :: count - 1] = ends.bearing.T
    down, cost = find_schedule(suggested, feet, body, 2 * thorough)
    if thorough and cost > PUZZLING and hunch is None:
        down, cost = find_schedule(suggested, feet, body, 8)
    return Footsteps(down, feet["place"], feet["yaw"], cost)
