"""Send a limb round what lies on the straight way between its keys, as an arm sweeps out when its owner lies prone."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.ranges import axis_of
from posewright.solve.body.joints import JOINT_CHANNELS, LIMBS, within_ranges
from posewright.solve.body.kinematic_tree import CHANNELS, channel
from posewright.solve.ik.solver import IKSolver
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import size_of
from posewright.solve.keyframes.timing import smoothstep
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.full_body import roughness_of

# Assumptions.
SHALLOW = {"arm": 0.06, "leg": 0.03}  # Metres for the standard body. The frame solver slides a limb past so much.
BLOCK_DEPTH = 3  # An edge catches a limb that goes only a little way in, so its depth counts for more.
PRICE = 0.03  # Metres of depth that one radian of detour must save
STAND_OFF = 0.23  # Radians by which an elbow opens on the way to the head or from it, and for each of two touches
JAMMED = 0.35  # Radians by which a limb ends short of its key

_SAMPLES = np.linspace(0.15, 0.85, 7)
_SHOULDERS = [channel("shoulder_left", 0), channel("shoulder_right", 0)]
# Degrees at the middle of the way. A leg goes over a block by the first.
_DETOURS = {
    "arm": (
        {("shoulder", "abduct"): 65},
        {("shoulder", "flex"): 35},
        {("shoulder", "extend"): 35},
        {("elbow", "flex"): 70},
        {("shoulder", "abduct"): 45, ("elbow", "flex"): 70},
        {("shoulder", "flex"): 30, ("shoulder", "abduct"): 30},
    ),
    "leg": (
        {("hip", "extend"): 15, ("knee", "flex"): 55},
        {("hip", "flex"): 30, ("knee", "flex"): 60},
        {("hip", "flex"): 30, ("knee", "extend"): 20},
        {("hip", "extend"): 25},
        {("hip", "abduct"): 25},
    ),
}


def _bends(limb: str) -> Floats:
    kind, side = limb.split("_")
    bends = np.zeros((len(_DETOURS[kind]), CHANNELS))
    for bend, actions in zip(bends, _DETOURS[kind], strict=True):
        for (joint, action), degrees in actions.items():
            axis, sign = axis_of(f"{joint}_{side}", action)
            bend[channel(f"{joint}_{side}", axis)] = sign * np.radians(degrees)
    return bends


_BENDS = {limb: _bends(limb) for limb in LIMBS}


def plan_detours(ik: IKSolver, span: Span) -> None:
    """Fill `span.detours`. The ways round are blended by their costs, so that small edits change little."""
    for side in SIDES:
        ends = [key.supports.get(f"hand_{side}") for key in (span.before, span.after)]
        touched = [each.landmark for each in ends if each and each.flat is not None and each.landmark >= 0]
        if (len(touched) == 2 or INDEX["head"] in touched) and not (ends[1] and ends[1].stays):
            span.detours[:, channel(f"elbow_{side}", 0)] = STAND_OFF * len(touched) * np.sin(np.pi * span.progress)
    moves, scale = np.abs(span.after.pose - span.before.pose) > JAMMED, span.body.scale
    carried = len(span.blocks) > 0 and size_of(span.after.pose[:3] - span.before.pose[:3]) > 0.15 * scale
    limbs = [limb for limb in span.free_limbs if carried or moves[JOINT_CHANNELS[limb]].any()]
    if not limbs:
        return
    frames = np.minimum(np.searchsorted(span.progress, _SAMPLES), len(span.times) - 1)
    swell = np.sin(np.pi * span.progress)[:, None]
    depths = ik.depths(span.reference[frames if carried else frames[1::2]], BLOCK_DEPTH, span.after.low).max(0) / scale
    for limb in (limb for limb in limbs if depths[LIMBS[limb]].max() > 0.7 * SHALLOW[limb[:3]]):
        poses = span.reference[frames]
        if limb.startswith("leg"):  # An arm gives way to a leg.
            poses[:, _SHOULDERS] = -np.pi
        in_floor = (
            span.after.low * SHALLOW[limb[:3]] / SHALLOW["arm"]
        )  # Under a standing body, it is for steps to clear.
        span.detours[:] += swell * _detour(ik, poses, swell[frames], limb, in_floor)


def _detour(ik: IKSolver, poses: Floats, swell: Floats, limb: str, in_floor: float) -> Floats:
    """(CHANNELS,): what to add to some poses (samples, CHANNELS), each by its share `swell` (samples, 1)."""
    bends, shallow = _BENDS[limb], SHALLOW[limb[:3]]
    in_body, in_all = (ik.depths(poses, weight, in_floor)[:, LIMBS[limb]].max() for weight in (0, BLOCK_DEPTH))
    if in_all < shallow * ik.body.scale:
        return np.zeros(CHANNELS)
    bends = bends[:1] if limb.startswith("leg") and in_body < in_all else bends
    sizes = np.linspace(0.35, 1.4, 3 if len(bends) > 1 else 8)
    trials = within_ranges(poses + swell * (bends[:, None] * sizes[:, None])[:, :, None], ik.body.limits)
    left = ik.depths(trials.reshape(-1, CHANNELS), BLOCK_DEPTH, in_floor)[:, LIMBS[limb]] / ik.body.scale
    costs = left.reshape(len(bends), len(sizes), -1).max(2).clip(shallow / 2)
    costs += PRICE * np.outer(np.linalg.norm(bends, axis=1), sizes)
    weights, direct = np.exp((costs.min() - costs) / (PRICE / (len(bends) + 1))), in_all / ik.body.scale
    worth = smoothstep(np.array([direct / shallow - 1, 3 * (0.85 - costs.min() / direct)])).min()
    return np.asarray(worth * (weights @ sizes @ bends / weights.sum()))


def free_jammed_limbs(ik: IKSolver, plan: MotionPlan, spans: list[Span], poses: Floats) -> bool:
    """Where a limb is caught short of its key, edit the plan to take the best detour. Returns whether any was."""
    assert plan.margins is not None
    edited, end = False, 1
    for span in spans:
        first, end = end, end + len(span.times)
        least = JAMMED / 3 if ik.layout.rods else JAMMED  # What is caught behind a rod would leap past it later.
        if span.hops or np.abs(poses[end - 1] - span.after.pose).max() < least:
            continue
        direct = _shortfalls(poses[end - 1], span)
        best = max(direct.values())
        swell, was, room = (
            np.sin(np.pi * span.progress)[:, None],
            plan.reference[first:end].copy(),
            plan.margins[:, first:end].copy(),
        )
        ways = [(bend, 0.0) for limb in span.free_limbs if direct[limb] > JAMMED for bend in _BENDS[limb]]
        for bend, slack in (*ways, (np.zeros(CHANNELS), SHALLOW["arm"] * span.body.scale)):  # At last it brushes past.
            if best < least:
                break
            reference, history = within_ranges(was + swell * bend, ik.body.limits), np.zeros((3, CHANNELS))
            history[0], margins = (
                span.before.pose,
                room + np.array([0, slack])[:, None, None] * np.minimum(8 * swell, 1),
            )
            trial = ik.frames(reference, span.stiffness, plan.tasks[first:end], margins, history, plan.settings.lag)
            cost = max(_shortfalls(trial[-1], span).values()) + roughness_of(trial).max() + 0.05 * np.linalg.norm(bend)
            if cost < best:
                best, edited, plan.reference[first:end], plan.margins[:, first:end] = cost, True, reference, margins
    return edited


def _shortfalls(pose: Floats, span: Span) -> dict[str, float]:
    """Radians by which each limb is off its key."""
    off = np.abs(pose - span.after.pose)
    return {limb: float(off[channels].max()) for limb, channels in JOINT_CHANNELS.items()}
