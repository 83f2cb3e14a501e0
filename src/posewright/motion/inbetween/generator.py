"""From the ends of a gap to a Transition: plan, sketch, follow, and join to both ends."""

from dataclasses import dataclass, replace

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.filters import calming, fading, rate_of, smoothing
from posewright.core.humanoid import FIRST_FINGER, JOINTS
from posewright.core.signals import ease, eased, within
from posewright.core.transition import Transition
from posewright.motion.inbetween.ends import STILL, Ends, Moment
from posewright.motion.inbetween.features import (
    FEET,
    MOVING,
    PITCH,
    POSE,
    SHOULDERS,
    XS,
    YAWS,
    ZS,
    Build,
    ground_of,
    moved,
)
from posewright.motion.inbetween.following import follow
from posewright.motion.inbetween.footsteps import Footsteps, Hunch, plan_footsteps
from posewright.motion.inbetween.kernels.limbs import to_shoulder_angles, write_ankles
from posewright.motion.inbetween.kernels.restraint import untwist
from posewright.motion.inbetween.kernels.schedules import HEEL_BEHIND, NARROWEST
from posewright.motion.inbetween.network import Weights
from posewright.motion.inbetween.root_trajectory import RATE, Course, course_over, upright
from posewright.motion.inbetween.sketching import LEARNT, LONGEST, plain_guess, sketch
from posewright.motion.inbetween.stabilize import composed
from posewright.solve.body.joints import LIMB_CHANNELS, TRUNK_CHANNELS
from posewright.solve.body.kinematic_tree import HEADING, X, Y, Z

# Assumptions, set on takes that were held out from CMU's training set.
DOUBTED = -2.0  # The log-odds of a gap's being like a captured one, at which the sketch is not heeded at all
SURE = 1.2
AWKWARD = 3.0  # A cost of footsteps
TOPPLING = 0.25  # Legs from the hips to the feet, along the floor, for about a stride
BODY_FRAMES, FOOT_FRAMES = 18, 9  # In this long, what is peculiar to one end's pose fades.
STIRRING_FRAMES = 5
_ARMS = np.concatenate([LIMB_CHANNELS["arm_left"], LIMB_CHANNELS["arm_right"]])
_ARMS = _ARMS[_ARMS < POSE]
_UNLEARNT = np.setdiff1d(np.arange(MOVING), LEARNT)
_LASTING = np.isin(np.arange(MOVING), [Y, *TRUNK_CHANNELS[3:], *_ARMS])
_LASTING[HEADING] = False
_SLOW, _SLOWER = np.array([X, Z, *TRUNK_CHANNELS[3:]]), np.array([HEADING, *_ARMS])


@dataclass(frozen=True, eq=False)
class Plan:
    ends: Ends
    course: Course
    steps: Footsteps
    hunch: Hunch | None


def plan(weights: Weights, ends: Ends, frames: int, by_rule: bool = False) -> Plan:
    """Where the request is like the captured ones, the sketch leads. Elsewhere the rules do."""
    ends, course, turns = course_over(ends, frames)
    if turns:
        ends = ends.wound(turns)
        # The ends are centred on their mean heading, so half of those turns has gone into the course's own space.
        spin = (-1) ** turns
        course = replace(
            course, hips=spin * course.hips, centre=spin * course.centre, heading=course.heading - np.pi * turns
        )
    least = -np.inf if ends.perched else DOUBTED if frames <= LONGEST else np.inf
    if (by_rule and not ends.perched) or (sketched := sketch(weights, ends.figures, frames, least)) is None:
        return Plan(ends, course, plan_footsteps(ends, course), None)
    figures, odds, familiar = sketched
    hunch = Hunch(figures, odds, 1.0 if ends.perched else eased(1 - familiar / DOUBTED), eased(familiar / SURE))
    led = _towards(course, hunch)
    if ends.perched:
        down = odds.T > 0
        down[:, :: frames + 1] = ends.bearing.T
        return Plan(ends, led, Footsteps(down, ground_of(figures)[:, 1:].T, figures[:, YAWS[1:]].T), hunch)
    steps = plan_footsteps(ends, led, hunch)
    # A sketch gives way to the rules if it would topple, or if it is unsure and hard to step through.
    allowed = AWKWARD * (1 + 60 * hunch.sureness**2) if _stays_over_its_feet(led, steps) else -np.inf
    if steps.cost > allowed and (plain := plan_footsteps(ends, course)).cost < steps.cost - allowed:
        return Plan(ends, course, plain, None)
    return Plan(ends, led, steps, hunch)


def transition_of(weights: Weights, planned: Plan, context: Moment, target: Moment, build: Build) -> Transition:
    ends, steps, hunch = planned.ends, planned.steps, planned.hunch
    count, belief = steps.down.shape[1], 1.0 if ends.perched else _agreement(planned)
    figures = np.zeros((count, MOVING)) if hunch is None else hunch.figures
    if belief < 1:
        followed = composed(_joined(follow(weights, planned.course, steps, ends.half_width), ends), planned.course)
        followed[:, _UNLEARNT] = plain_guess(ends.figures[None], count - 2)[0][:, _UNLEARNT]
        figures = followed + belief * (figures - followed)
    figures = moved(_calmed(_apart(_untwisted(figures), steps.down), ends, belief), ends.turn, ends.shift)

    share = ease(np.arange(count) / (count - 1))
    first, last = (pose[3:].reshape(-1, 3) for pose in (context.poses[-1], target.poses[0]))
    angles = np.empty((count, len(JOINTS), 3))
    angles[:] = first + share[:, None, None] * (last - first)
    arms = (SHOULDERS[:, 0] - 3) // 3
    shoulders, ankles = np.ascontiguousarray(angles[:, arms]), np.empty((count, 2, 3))
    to_shoulder_angles(np.ascontiguousarray(figures[:, SHOULDERS]), shoulders)
    angles[:, :FIRST_FINGER] = figures[:, 3:POSE].reshape(count, -1, 3)
    angles[:, arms] = shoulders
    feet, floor = np.ascontiguousarray(figures[:, FEET]), ends.floors[0] + share * (ends.floors[1] - ends.floors[0])
    write_ankles(feet, build.ball / build.leg, ankles)
    return Transition(angles, figures[:, :3], ankles, feet[..., PITCH:], steps.down.T, floor)


def _stays_over_its_feet(course: Course, steps: Footsteps) -> bool:
    """As far as its ends do: one who sits or leans on something need not."""
    off = np.abs(smoothing(len(course.heading), 6.0) @ (course.centre - steps.places.mean(axis=0)))
    return bool(off.max() < max(off[0], off[-1], 0.15) + TOPPLING)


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
    doubt = np.mean(1 / (1 + np.exp(within(hunch.odds.T * (2 * steps.down - 1), -20, 20))))
    return hunch.trust * (1 - eased(max(astray / 0.07, doubt / 0.16) / (1 + hunch.sureness) - 0.8))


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


def _calmed(figures: Floats, ends: Ends, belief: float) -> Floats:
    """Without jitter, and running on from three given frames at each end. The sketch is smooth already."""
    whole = np.concatenate([ends.figures[1:3, :MOVING], figures, ends.figures[5:7, :MOVING]])
    calm = calming(len(whole), 3, 0.8) @ whole
    if belief < 0.5:
        calm[:, _SLOW] = calming(len(whole), 3, 1.7) @ whole[:, _SLOW]
        calm[:, _SLOWER] = calming(len(whole), 3, 2.4) @ whole[:, _SLOWER]
        # A straight knee shoots forward at the least dip of the hips, so one who stands starts and stops gently.
        for end, frames in enumerate((calm[2:], calm[-3::-1])):
            if np.abs(ends.rates[end, :MOVING]).max() < STILL and len(figures) > 3 * STIRRING_FRAMES:
                share = ease(np.arange(STIRRING_FRAMES) / STIRRING_FRAMES)[:, None]
                frames[:STIRRING_FRAMES] = frames[0] + share * (frames[:STIRRING_FRAMES] - frames[0])
    return np.asarray(calm[2:-2])


def _untwisted(figures: Floats) -> Floats:
    untwist(figures := figures.copy(), YAWS)
    return figures


def _apart(figures: Floats, down: Bools) -> Floats:
    """A swinging foot goes round the other, not through it."""
    count, ahead, balls = len(figures), np.exp(1j * figures[:, HEADING]), ground_of(figures)[:, 1:].T
    gap, turns = (balls[0] - balls[1]) / ahead, np.sin(figures[:, YAWS[1:]].T - figures[:, HEADING])
    across = gap.imag - HEEL_BEHIND * np.maximum(turns[0] - turns[1], 0)  # Heels meet first, if the toes are out.
    steps = np.arange(count)
    allowed = np.minimum(NARROWEST, np.minimum(across[0] + 0.012 * steps, across[-1] + 0.012 * steps[::-1]))
    lacking = np.maximum(allowed - across, 0) * np.exp(-((gap.real / 0.38) ** 4))
    if lacking.max() < 0.005:
        return figures
    lacking = np.maximum(1.2 * smoothing(count, 2.0) @ lacking, 0.8 * lacking)
    free = within(2.4 * (smoothing(count, 1.3) @ ~down.T).T - 1, 0, 1) * ~down
    balls = balls + 1j * ahead * [[1], [-1]] * np.minimum(lacking, 0.2) * free / np.maximum(free.sum(axis=0), 1)
    figures = figures.copy()
    figures[:, ZS[1:]], figures[:, XS[1:]] = balls.real.T, balls.imag.T
    return figures
