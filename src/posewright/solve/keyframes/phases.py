"""Solve the frames from one key pose to the next."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import JOINTS
from posewright.solve.body.joints import (
    CLAVICLE_CHANNELS,
    HIP_CHANNELS,
    LIMB_CHANNELS,
    LIMBS,
    STIFFNESS,
    TRUNK_CHANNELS,
    within_ranges,
)
from posewright.solve.body.kinematic_tree import CHANNELS, HEADING, PITCH, X, Y, Z, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.ik.solver import IKSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.keyframes import schedule, tracks
from posewright.solve.keyframes.draft import Key
from posewright.solve.keyframes.limb_avoidance import plan_detours, solve_without_jams
from posewright.solve.keyframes.placement import FREE_TILT
from posewright.solve.keyframes.smoothing import close_loop, solve_smoothly
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import size_of
from posewright.solve.keyframes.timing import Curve, smoothstep
from posewright.solve.plan import clearance_of as skim

LED_ROOT = 25.0  # The root's stiffness where no steady support places it
PLANTED_HEEL = 3.0
# Assumptions, in metres for the standard body: how far a hop sinks into the knees, and how far it rises from there.
HOP_SINK = 0.03
HOP_RISE = 0.065
HOP_LEAN = 0.25

_EVEN_STIFFNESS = np.concatenate([STIFFNESS[:3], np.maximum(STIFFNESS[3:], 0.4)])  # A loose joint would flick about.
_EVEN_STIFFNESS[TRUNK_CHANNELS[3:]] *= 5  # The keys have settled the trunk; between them the limbs adapt.
_TOES = [channel("toe_left", X), channel("toe_right", X)]
_FLYING = np.concatenate([[X, Y, Z, HEADING], LIMB_CHANNELS["leg_left"], LIMB_CHANNELS["leg_right"]])


def solve_phase(
    ik: IKSolver, before: Key, after: Key, curve: Curve, frames: int, fps: float, history: Floats
) -> Floats:
    """Poses (frames, CHANNELS), from just after one key to the next."""
    body, times = ik.body, np.arange(1, frames + 1) / frames
    margins = np.empty((2, frames, len(JOINTS)))
    span = Span(
        body,
        ik.layout.blocks,
        before,
        after,
        curve,
        frames / fps,
        times,
        curve.progress(times),
        curve.at(times),
        margins[0],
        margins[1],
        np.zeros((frames, CHANNELS)),
    )
    margins[0] = skim(body)
    margins[1] = kept = np.minimum(before.margins[1], after.margins[1])
    for key, near in ((before, 1 - span.progress), (after, span.progress)):
        if key.margins[1].any():  # Slack is for the moment of touching, and not for the way there.
            margins[1] += smoothstep(2.5 * near - 1.5)[:, None] * (key.margins[1] - kept)

    plan = schedule.plan(before, after, curve, span.seconds, body.scale)
    if plan.flight:
        _hop(span, plan.flight)
    led = {each.support.effector.limb for each in plan.passages if each.leaves and each.lands}
    free = [limb for limb in LIMBS if limb not in led]
    plan_detours(ik, span, free)
    goals = np.empty((frames, len(plan.passages)), TASK)
    for column, passage in enumerate(plan.passages):
        tracks.fill(span, passage, goals[:, column], plan.passages)
    if span.detours.any():
        span.wanted[:] = within_ranges(span.wanted + span.detours)
    _follow_with_clavicles(span)
    stiffness = _stiffness(before, after, plan)
    if len(span.blocks) and not after.low:  # A leg that meets a block gives way, and the body keeps to its path.
        stiffness[[X, Z]] = LED_ROOT

    def solved(wanted: Floats, state: Floats) -> Floats:
        return solve_smoothly(ik, wanted, stiffness, goals, margins, state, fps)

    poses = solve_without_jams(solved, span, history, free)
    return close_loop(ik, poses, after.pose, stiffness, goals, margins, fps) if after.closes else poses


def _follow_with_clavicles(span: Span) -> None:
    """On the way they follow the arms, and at each end they are as the key has them."""
    ends = np.array([span.before.pose, span.after.pose])
    following = np.concatenate([ends, span.wanted])
    share_with_clavicles(following)
    first, last = (ends - following[:2])[:, CLAVICLE_CHANNELS]
    departure = first + span.progress[:, None] * (last - first)
    span.wanted[:, CLAVICLE_CHANNELS] = following[2:, CLAVICLE_CHANNELS] + departure


def _hop(span: Span, flight: schedule.Swing) -> None:
    """The body sinks a little, makes its whole journey in the air, and lands into bent knees."""
    distance = size_of(span.after.pose[:3] - span.before.pose[:3]) / span.body.scale
    lead = flight.start * (0.35 if distance < HOP_LEAN else -0.5)  # On a long hop the hips wait for the feet to lift.
    span.wanted[:, _FLYING] = span.curve.at(span.retimed(flight.start - lead, flight.end + lead))[:, _FLYING]
    sunk = smoothstep(span.times / (1.5 * flight.start)) * smoothstep((1 - span.times) / (1.5 * flight.start))
    aloft = np.sin(np.pi * np.clip((span.times - flight.start) / (flight.end - flight.start), 0, 1)) ** 2
    span.wanted[:, Y] += span.body.scale * (HOP_RISE * aloft - HOP_SINK * sunk)


def _stiffness(before: Key, after: Key, plan: schedule.Schedule) -> Floats:
    stiffness = _EVEN_STIFFNESS.copy()
    if (before.low or after.low) and "pelvis" not in before.supports | after.supports:
        stiffness[[PITCH, PITCH + Z]] = 2 * FREE_TILT, 8
    if plan.stepping or plan.flight:
        stiffness[[X, Z]] = LED_ROOT
        stiffness[_TOES] = 0.4
    elif not after.low:
        stiffness[_TOES] = PLANTED_HEEL
    if "pelvis" in before.supports and "pelvis" in after.supports:  # A thigh that stirs drags its skin on the floor.
        stiffness[HIP_CHANNELS] *= 8
    for each in plan.passages:  # A leg that is too long bends, and does not buckle sideways.
        if each.support.effector.kind in ("foot", "knee") and not (each.leaves and each.lands):
            stiffness[LIMB_CHANNELS[str(each.support.effector.limb)][1:3]] = 4
    if plan.flight:
        stiffness[Y] = 10 * LED_ROOT
    return stiffness
