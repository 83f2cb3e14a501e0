"""Plan the frames from one key pose to the next."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import JOINTS
from posewright.core.keyframes import Phase
from posewright.solve.body.joints import (
    CLAVICLE_CHANNELS,
    HIP_CHANNELS,
    LIMB_CHANNELS,
    LIMBS,
    STIFFNESS,
    TOE_CHANNELS,
    TRUNK_CHANNELS,
    within_ranges,
)
from posewright.solve.body.kinematic_tree import CHANNELS, HEADING, PITCH, X, Y, Z
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.equipment.loads import grip_tasks, loaded
from posewright.solve.ik.solver import IKSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.keyframes import contact_tasks, schedule
from posewright.solve.keyframes.draft import Key
from posewright.solve.keyframes.jump import follow_jump, plan_jump
from posewright.solve.keyframes.limb_avoidance import plan_detours
from posewright.solve.keyframes.placement import FREE_TILT
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import as_tasks, size_of
from posewright.solve.keyframes.timing import Curve, smoothstep
from posewright.solve.plan import clearance_of

LED_ROOT = 25.0  # The root's stiffness where no steady support places it
PLANTED_HEEL = 3.0
HOP_LEAN = 0.25  # Metres for the standard body: an assumption

_EVEN_STIFFNESS = np.concatenate([STIFFNESS[:3], np.maximum(STIFFNESS[3:], 0.4)])  # A loose joint would flick about.
_EVEN_STIFFNESS[TRUNK_CHANNELS[3:]] *= 5  # The keys have settled the trunk; between them the limbs adapt.
_FLYING = np.concatenate([[X, Y, Z, HEADING], LIMB_CHANNELS["leg_left"], LIMB_CHANNELS["leg_right"]])


def plan_phase(ik: IKSolver, before: Key, after: Key, curve: Curve, phase: Phase, first: int, fps: float) -> Span:
    """The frames from just after one key, which is at the frame `first`, to the next."""
    frames, carried = phase.frames, tuple(grasp for grasp in before.grasps if grasp in after.grasps)
    ik = ik.carrying(loaded(ik.body, carried))
    body, times = ik.body, np.arange(1, frames + 1) / frames
    margins = np.empty((2, frames, len(JOINTS)))
    span = Span(
        body,
        first,
        ik.layout.blocks,
        before,
        after,
        curve,
        frames / fps,
        times,
        curve.progress(times),
        curve.at(times),
        margins,
        np.zeros((frames, CHANNELS)),
    )
    margins[0] = clearance_of(body)
    margins[1] = kept = np.minimum(before.margins[1], after.margins[1])
    for support in (each for each in after.supports.values() if each.flat is not None and not each.stays):
        margins[1][:, support.effector.touching] = kept[support.effector.touching] = 0
    for key, near in ((before, 1 - span.progress), (after, span.progress)):
        if key.margins[1].any():  # Slack is for the moment of touching, and not for the way there.
            margins[1] += smoothstep(2.5 * near - 1.5)[:, None] * (key.margins[1] - kept)

    jump = plan_jump(span, phase.jump) if phase.jump else None
    plan = schedule.leap(before, after, jump.flight) if jump else schedule.plan(before, after, span.seconds, body.scale)
    span.hops = bool(plan.flight)
    if plan.flight and not jump:
        _hop(span, plan.flight)
    led = {each.support.effector.limb for each in plan.tracks if each.leaves and each.lands}
    led |= {f"arm_{side}" for grasp in carried for side in grasp.sides if len(grasp.sides) > 1}
    span.free_limbs = [limb for limb in LIMBS if limb not in led]
    plan_detours(ik, span)
    grips = [task for grasp in carried for task in grip_tasks(body, grasp)]
    span.tasks = np.zeros((frames, len(plan.tracks) + len(grips)), TASK)
    if grips:
        span.tasks[:, len(plan.tracks) :] = as_tasks(grips)
    for column, track in enumerate(plan.tracks):
        contact_tasks.add(span, track, column)
    if jump:
        follow_jump(span, jump)
    if span.detours.any():
        span.reference[:] = within_ranges(span.reference + span.detours, body.limits)
    _follow_with_clavicles(span)
    span.stiffness = _stiffness(span, plan)
    return span


def _follow_with_clavicles(span: Span) -> None:
    """On the way they follow the arms, and at each end they are as the key has them."""
    ends = np.array([span.before.pose, span.after.pose])
    following = np.concatenate([ends, span.reference])
    share_with_clavicles(following)
    first, last = (ends - following[:2])[:, CLAVICLE_CHANNELS]
    departure = first + span.progress[:, None] * (last - first)
    span.reference[:, CLAVICLE_CHANNELS] = following[2:, CLAVICLE_CHANNELS] + departure


def _hop(span: Span, flight: schedule.Swing) -> None:
    """The body makes its whole journey in the air."""
    distance = size_of(span.after.pose[:3] - span.before.pose[:3]) / span.body.scale
    lead = flight.start * (0.35 if distance < HOP_LEAN else -0.5)  # On a long hop the hips wait for the feet to lift.
    span.reference[:, _FLYING] = span.curve.at(span.retimed(flight.start - lead, flight.end + lead))[:, _FLYING]


def _stiffness(span: Span, plan: schedule.Schedule) -> Floats:
    before, after, stiffness = span.before, span.after, _EVEN_STIFFNESS.copy()
    if (not after.low and any(each.swings for each in plan.tracks if each.support.effector.kind == "foot")) or (
        len(span.blocks) and not after.low
    ):
        stiffness[[X, Z]] = LED_ROOT  # A leg that meets something gives way, and the body keeps to its path.
    if (before.low or after.low) and "pelvis" not in before.supports | after.supports:
        stiffness[PITCH] = 2 * FREE_TILT
        if any(each.swings and each.support.effector.kind == "knee" for each in plan.tracks):
            stiffness[PITCH + Z] = 4  # A thigh cannot shorten, so the hip rises to lift a knee.
    if plan.stepping or plan.flight:
        stiffness[[X, Z]] = LED_ROOT
        stiffness[TOE_CHANNELS] = 0.4
    elif not after.low:
        stiffness[TOE_CHANNELS] = PLANTED_HEEL
    if "pelvis" in before.supports and "pelvis" in after.supports:  # A thigh that stirs drags its skin on the floor.
        stiffness[HIP_CHANNELS] *= 8
    for each in plan.tracks:  # A leg that is too long bends, and does not buckle sideways.
        if each.support.effector.kind in ("foot", "knee") and not (each.leaves and each.lands):
            stiffness[LIMB_CHANNELS[str(each.support.effector.limb)][1:3]] = 4
    if span.climbs:
        stiffness[[X, Y, Z]] = 4 * LED_ROOT
    if plan.flight:
        stiffness[[X, Y, Z]] = 40 * LED_ROOT
    return stiffness
