"""From the ends of a gap to a Passage: plan, sketch, follow, and join to both ends."""

from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.euler import euler_near, from_euler, from_vector
from posewright.core.filters import fading, rate_of, smoothing
from posewright.core.humanoid import FIRST_FINGER, JOINTS
from posewright.core.passage import Passage
from posewright.core.signals import ease
from posewright.motion.inbetween.course import RATE, Course, plan_course, upright
from posewright.motion.inbetween.ends import Ends, Moment
from posewright.motion.inbetween.figures import FEET, MOVING, PITCH, POSE, SHOULDERS, XS, YAWS, ZS, Build, ground_of, moved
from posewright.motion.inbetween.following import follow
from posewright.motion.inbetween.footsteps import Footsteps, Hunch, plan_footsteps
from posewright.motion.inbetween.network import Weights
from posewright.motion.inbetween.sketching import LEARNT, LONGEST, plain_guess, sketch
from posewright.solve.joints import LIMB_CHANNELS, TRUNK_CHANNELS
from posewright.solve.linkage import HEADING, Y

# Assumptions.
BODY_FRAMES, FOOT_FRAMES = 18, 9  # In this long, what is peculiar to one end's pose fades.
_UNLEARNT = np.setdiff1d(np.arange(MOVING), LEARNT)
_LASTING = np.isin(np.arange(MOVING), [*TRUNK_CHANNELS[3:], *LIMB_CHANNELS["arm_left"], *LIMB_CHANNELS["arm_right"]])
_LASTING[[HEADING, *range(POSE, MOVING)]] = False


@dataclass(frozen=True, eq=False)
class Plan:
    ends: Ends
    course: Course
    steps: Footsteps
    hunch: Hunch | None


def plan(weights: Weights, ends: Ends, frames: int) -> Plan:
    """Where the request is like the captured ones, the sketch leads. Elsewhere the rules do."""
    ends = ends.over(frames)
    course, turns = plan_course(ends, frames)
    if turns:
        ends = ends.wound(turns)
        course = plan_course(ends, frames)[0]
    trust, hunch = 1.0 if ends.perched else _familiarity(ends, course) * (frames <= LONGEST), None
    if trust > 0:
        hunch = Hunch(*sketch(weights, ends.figures, frames), trust)
        course = _towards(course, hunch)
    if ends.perched and hunch is not None:
        down = hunch.odds.T > 0
        down[:, :: frames + 1] = ends.bearing.T
        return Plan(ends, course, Footsteps(down, ground_of(hunch.figures)[:, 1:].T, hunch.figures[:, YAWS[1:]].T), hunch)
    return Plan(ends, course, plan_footsteps(ends, course, hunch), hunch)


def passage_of(weights: Weights, planned: Plan, context: Moment, target: Moment, build: Build) -> Passage:
    ends, steps, hunch = planned.ends, planned.steps, planned.hunch
    count, belief = steps.down.shape[1], 1.0 if ends.perched else _agreement(planned)
    figures = np.zeros((count, MOVING)) if hunch is None else hunch.figures
    if belief < 1:
        followed = _joined(follow(weights, planned.course, steps, ends.half_width), ends)
        followed[:, _UNLEARNT] = plain_guess(ends.figures[None], count - 2)[0][:, _UNLEARNT]
        figures = followed + belief * (figures - followed)
    figures = moved(_apart(figures, steps.down), ends.turn, ends.shift)

    share = ease(np.arange(count) / (count - 1))
    first, last = (pose[3:].reshape(-1, 3) for pose in (context.poses[-1], target.poses[0]))
    angles = np.empty((count, len(JOINTS), 3))
    angles[:] = first + share[:, None, None] * (last - first)
    arms = (SHOULDERS[:, 0] - 3) // 3
    shoulders = euler_near(from_vector(figures[:, SHOULDERS]), "XYZ", angles[:, arms])
    angles[:, :FIRST_FINGER] = figures[:, 3:POSE].reshape(count, -1, 3)
    angles[:, arms] = shoulders
    feet = figures[:, FEET[:, PITCH:]]
    ankles = figures[:, FEET[:, :3]] - rotations.rotate(from_euler(feet, "YZX"), build.ball / build.leg)
    return Passage(angles, figures[:, :3], ankles, feet, steps.down.T, ends.floors[0] + share * np.diff(ends.floors))


def _familiarity(ends: Ends, course: Course) -> float:
    """From 1, for a course as plain as nearly all captured ones are, to 0."""
    count = len(course.heading)
    velocity = rate_of(count) @ course.hips * RATE
    speed, acceleration = np.abs(velocity), np.abs(np.diff(velocity)).mean() * RATE
    share = np.arange(count) / (count - 1)
    swerve = np.abs(course.heading - course.heading[0] - ease(share) * (course.heading[-1] - course.heading[0])).max()
    burst = speed.max() - max(speed[0], speed[-1])
    sitting = np.abs(course.hips - course.centre).max() * abs(course.centre[-1] - course.centre[0])
    strangeness = max(acceleration / 6, swerve / 0.7, burst / 0.9, sitting / 0.12)
    return float(1 - ease(np.array(2 * strangeness - 1.6)))


def _towards(course: Course, hunch: Hunch) -> Course:
    count, figures, trust = len(course.heading), hunch.figures, hunch.trust
    calm = smoothing(count, 4.0)
    shift = trust * (calm @ ground_of(figures)[:, 0] - course.hips)
    height = upright(smoothing(count, 2.0) @ figures[:, Y], np.abs(rate_of(count) @ course.hips) * RATE)
    aloft = (hunch.odds < 0).all(axis=1) & (figures[:, FEET[:, Y]].min(axis=1) > 0.1) if trust > 0.5 else course.flying
    return replace(
        course,
        hips=course.hips + shift,
        centre=course.centre + shift,
        heading=course.heading + trust * (calm @ figures[:, HEADING] - course.heading),
        height=course.height + trust * (height - course.height),
        flying=aloft & course.flying,
    )


def _agreement(planned: Plan) -> float:
    """How far the sketch's own feet keep to the footsteps. If they do, the rest of it is in time with them too."""
    if (hunch := planned.hunch) is None:
        return 0.0
    steps = planned.steps
    astray = (np.abs(ground_of(hunch.figures)[:, 1:].T - steps.places) * steps.down).sum() / max(steps.down.sum(), 1)
    doubt = np.mean(1 / (1 + np.exp(np.clip(hunch.odds.T * (2 * steps.down - 1), -20, 20))))
    return hunch.trust * float(1 - ease(np.array(max(astray / 0.07, doubt / 0.16) - 0.8)))


def _joined(figures: Floats, ends: Ends) -> Floats:
    """Figures with each end's own values and rates. What both ends' upper bodies have in common lasts throughout."""
    count = len(figures)
    offsets = ends.inner[:, :MOVING] - figures[:: count - 1]
    rates = ends.rates[:, :MOVING] - (figures[[1, -1]] - figures[[0, -2]])
    common = _LASTING * np.where(offsets[0] * offsets[1] > 0, np.sign(offsets[0]) * np.abs(offsets).min(axis=0), 0)
    figures = figures + common
    for columns, frames in ((slice(POSE), BODY_FRAMES), (slice(POSE, MOVING), FOOT_FRAMES)):
        curves, own = fading(count, frames), (offsets - common)[:, columns]
        figures[:, columns] += curves.T @ [own[0], rates[0, columns]] + curves.T[::-1] @ [own[1], -rates[1, columns]]
    return figures


def _apart(figures: Floats, down: Bools) -> Floats:
    """A swinging foot goes round the other, not through it."""
    count, ahead, balls = len(figures), np.exp(1j * figures[:, HEADING]), ground_of(figures)[:, 1:].T
    gap = (balls[0] - balls[1]) / ahead
    allowed = np.minimum(0.11, np.minimum(*(gap.imag[:: count - 1, None] + 0.012 * np.abs([[0], [count - 1]] - np.arange(count)))))
    lacking = np.maximum(allowed - gap.imag, 0) * np.exp(-((gap.real / 0.33) ** 4))
    if lacking.max() < 0.005:
        return figures
    lacking = np.maximum(1.2 * smoothing(count, 2.0) @ lacking, 0.8 * lacking)
    free = np.clip(2 * (smoothing(count, 1.5) @ ~down.T).T - 1, 0, 1)
    balls = balls + 1j * ahead * [[1], [-1]] * np.minimum(lacking, 0.2) * free / np.maximum(free.sum(axis=0), 1)
    figures = figures.copy()
    figures[:, ZS[1:]], figures[:, XS[1:]] = balls.real.T, balls.imag.T
    return figures
