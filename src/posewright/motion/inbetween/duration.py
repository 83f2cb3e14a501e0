"""How long a gap should be, and whether a person could cross it in the time. Legs and seconds, unless named."""

from collections.abc import Sequence

import numpy as np

from posewright.core.filters import rate_of
from posewright.motion.inbetween.ends import Ends
from posewright.motion.inbetween.features import POSE, ground_of
from posewright.motion.inbetween.footsteps import plan_footsteps
from posewright.motion.inbetween.root_trajectory import RATE, Course, course_over
from posewright.solve.body.kinematic_tree import HEADING, Y

FRAMES_A_TOKEN, FRAMES_NOT_PLAYED = 4, 6
FEWEST_TOKENS, MOST_TOKENS = 6, 16

# Assumptions: about the most that a fit person does. The acceleration is what a shoe's grip allows.
TOP_SPEED = 7.0
TOP_ACCELERATION = 7.5
TOP_SIDEWAYS_SPEED = 2.6
TOP_TURN = 7.0  # Radians a second
TOP_RISE = 1.6  # Of the hips, except in a leap
_HASTE = 0.7  # The cost of a second, against that of the squared accelerations


def frames_of(tokens: int) -> int:
    return FRAMES_A_TOKEN * tokens - FRAMES_NOT_PLAYED


def choose_frames(ends: Ends, choices: Sequence[int]) -> int:
    """The length that costs least effort for its time, or a neighbour of it that fits the steps better."""
    if len(choices) == 1:
        return choices[0]
    seconds = (np.array(choices) + 1) / RATE
    inner, velocities = ends.inner, ground_of(ends.rates)[:, 0] * RATE
    way = np.diff(ground_of(inner)[:, 0])[0] / seconds
    last = 1.5 * way - 0.5 * velocities[0] if ends.passing else velocities[1]
    early, late = way - velocities[0], way - last
    effort = 0.1 * 4 * (np.abs(early) ** 2 + (early * np.conj(late)).real + np.abs(late) ** 2) / seconds
    change = np.abs(inner[1] - inner[0])
    # The turn to face the way and back again counts too.
    facing = np.abs(np.angle(way[0] * np.exp(-1j * inner[:, HEADING]))).sum() * min(abs(way[0] * seconds[0]) / 2, 1)
    turn = max(change[HEADING], facing * (np.abs(velocities).max() < 0.5))
    # Gravity times a leap, and a stride swings the limbs in any case.
    posing = 7 * change[Y] ** 2 * ends.bearing.any(axis=1).all() + 0.02 * change[6:POSE].max() ** 2
    effort += (0.12 * turn**2 + posing / (1 + np.abs(velocities).min() ** 2)) / seconds**3
    costs = effort + _HASTE * seconds * (0.25 + 0.75 / (1 + np.abs(velocities).min()))
    best = int(costs.argmin())
    near = [
        index for index in (best - 1, best, best + 1) if 0 <= index < len(choices) and costs[index] < costs[best] + 0.15
    ]
    if len(near) > 1 and np.abs(velocities).min() > 0.4:
        for index in near:
            timed, course, turns = course_over(ends, choices[index])
            costs[index] += 0.03 * (20 if turns else plan_footsteps(timed, course, thorough=False).cost)
    return choices[min(near, key=lambda index: costs[index])]


def beyond_a_person(course: Course, leg: float) -> str | None:
    """Why nobody could follow a course, if that is so. leg: metres."""
    rate = rate_of(len(course.heading)) * RATE
    velocity, grounded = rate @ course.centre, ~course.flying
    speed, acceleration = np.abs(velocity), np.abs(np.diff(velocity)) * RATE
    astray = speed * (np.cos(np.angle(velocity) - course.heading) < 0.3)
    rise = np.abs(rate @ course.height) * (not course.flying.any())
    for asked, limit, words in (
        (speed.max() * leg, TOP_SPEED * leg, "a speed of {:.1f} m/s"),
        (
            np.sort(acceleration)[-min(3, len(acceleration))] * leg,
            TOP_ACCELERATION * leg,
            "an acceleration of {:.1f} m/s²",
        ),
        ((astray * grounded).max() * leg, TOP_SIDEWAYS_SPEED * leg, "{:.1f} m/s sideways or backwards"),
        (np.degrees(np.abs(rate @ course.heading).max()), np.degrees(TOP_TURN), "a turn of {:.0f}° a second"),
        (rise.max() * leg, TOP_RISE * leg, "the hips to rise or sink at {:.1f} m/s"),
    ):
        if asked > limit:
            return f"it takes {words.format(asked)}, and a person manages {limit:.{0 if limit > 99 else 1}f}"
    return None
