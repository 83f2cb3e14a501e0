"""Send a limb round what lies on the straight way between its keys, as an arm sweeps out when its owner lies prone."""

from collections.abc import Callable

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.ranges import axis_of
from posewright.solve.body.joints import JOINT_CHANNELS, LIMBS, within_ranges
from posewright.solve.body.kinematic_tree import CHANNELS, channel
from posewright.solve.ik.solver import IKSolver
from posewright.solve.kernels.series import roughness_of
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import size_of

DEEP = 0.06  # Metres for the standard body. The frame solver slides a limb past anything shallower.
BLOCK_DEPTH = 3  # An edge catches a limb that goes only a little way in, so its depth counts for more.
SLIGHT = 0.35  # Radians. A limb that moves less than this has no way to go round...
CARRIED = 0.15  # ...unless the body carries it this many metres, past a prop.
PRICE = 0.03  # Metres of depth that one radian of detour must save
JAMMED = 0.35  # Radians by which a limb ends short of its key
JAM_PRICE = 0.05  # Radians of that which one radian of detour must save

_SAMPLES = np.array([0.25, 0.5, 0.75])
# Each is added in full at the middle of the way, in degrees.
_DETOURS = {
    "arm": (
        *({("shoulder", "abduct"): degrees} for degrees in (30, 60, 90)),
        {("shoulder", "flex"): 35},
        {("shoulder", "extend"): 35},
        {("elbow", "flex"): 70},
        {("shoulder", "abduct"): 45, ("elbow", "flex"): 70},
        {("shoulder", "flex"): 30, ("shoulder", "abduct"): 30},
    ),
    "leg": (
        {("knee", "flex"): 50},
        {("hip", "flex"): 30, ("knee", "flex"): 60},
        {("hip", "flex"): 30},
        {("hip", "extend"): 25},
        {("hip", "extend"): 35, ("knee", "flex"): 40},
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


def add_detours(ik: IKSolver, span: Span, free_limbs: list[str]) -> None:
    moves = np.abs(span.after.pose - span.before.pose) > SLIGHT
    carried = len(span.blocks) > 0 and size_of(span.after.pose[:3] - span.before.pose[:3]) > CARRIED * span.body.scale
    limbs = [limb for limb in free_limbs if carried or moves[JOINT_CHANNELS[limb]].any()]
    if not limbs:
        return
    frames = np.minimum(np.searchsorted(span.progress, _SAMPLES), len(span.times) - 1)
    in_floor = float(span.after.low)  # The floor under a standing body is for its steps to clear.
    depths = ik.depths(span.wanted[frames], BLOCK_DEPTH, in_floor).max(0)
    if depths.max() <= DEEP * span.body.scale:
        return
    swell = np.sin(np.pi * span.progress)[:, None]
    for limb in limbs:
        bends, depth = _BENDS[limb], depths[LIMBS[limb]].max()
        if depth > DEEP * span.body.scale:
            trials = within_ranges(span.wanted[frames] + swell[frames] * bends[:, None]).reshape(-1, CHANNELS)
            left = ik.depths(trials, BLOCK_DEPTH, in_floor)[:, LIMBS[limb]].reshape(len(bends), -1).max(1)
            costs = left + PRICE * span.body.scale * np.linalg.norm(bends, axis=1)
            if costs.min() < 0.7 * depth:
                span.wanted[:] = within_ranges(span.wanted + swell * bends[costs.argmin()])


def solve_without_jams(
    solved: Callable[[Floats, Floats], Floats], span: Span, history: Floats, free_limbs: list[str]
) -> Floats:
    """Solve a span. If a limb is caught short of its key, solve it again by each detour, and keep the best way.

    solved: from wanted poses and a history, which it updates, to poses.
    """

    def shortfalls(poses: Floats) -> dict[str, float]:
        return {limb: float(np.abs(poses[-1] - span.after.pose)[JOINT_CHANNELS[limb]].max()) for limb in free_limbs}

    start = history.copy()
    poses, swell = solved(span.wanted, history), np.sin(np.pi * span.progress)[:, None]
    direct = shortfalls(poses)
    best = max(direct.values(), default=0.0)
    for limb in (limb for limb, short in direct.items() if short > JAMMED):
        for bend in _BENDS[limb] if best > JAMMED else ():
            state = start.copy()
            trial = solved(within_ranges(span.wanted + swell * bend), state)
            cost = max(shortfalls(trial).values()) + roughness_of(trial) + JAM_PRICE * float(np.linalg.norm(bend))
            if cost < best:
                poses, best, history[:] = trial, cost, state
    return poses
