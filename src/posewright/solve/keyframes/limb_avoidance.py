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
from posewright.solve.keyframes.timing import smoothstep

# Assumptions.
SHALLOW = 0.06  # Metres for the standard body. The frame solver slides a limb past so much.
BLOCK_DEPTH = 3  # An edge catches a limb that goes only a little way in, so its depth counts for more.
PRICE = 0.03  # Metres of depth that one radian of detour must save
JAMMED = 0.35  # Radians by which a limb ends short of its key

_SAMPLES = np.array([0.2, 0.35, 0.5, 0.65, 0.8])
_SIZES = np.array([0.0, 0.35, 0.7, 1.0, 1.4])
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
        {("hip", "flex"): 30},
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


def plan_detours(ik: IKSolver, span: Span, free_limbs: list[str]) -> None:
    """Fill `span.detours`. The ways round are blended by their costs, so that small edits change little."""
    moves, scale = np.abs(span.after.pose - span.before.pose) > JAMMED, span.body.scale
    carried = len(span.blocks) > 0 and size_of(span.after.pose[:3] - span.before.pose[:3]) > 0.15 * scale
    limbs = [limb for limb in free_limbs if carried or moves[JOINT_CHANNELS[limb]].any()]
    if not limbs:
        return
    frames = np.minimum(np.searchsorted(span.progress, _SAMPLES), len(span.times) - 1)
    in_floor = float(span.after.low)  # The floor under a standing body is for its steps to clear.
    depths, swell = ik.depths(span.wanted[frames], BLOCK_DEPTH, in_floor).max(0), np.sin(np.pi * span.progress)[:, None]
    for limb in (limb for limb in limbs if depths[LIMBS[limb]].max() > SHALLOW * scale):
        bends = _BENDS[limb]
        if (
            limb.startswith("leg")
            and ik.depths(span.wanted[frames], 1, 0)[:, LIMBS[limb]].max() < depths[LIMBS[limb]].max() * 0.99
            and not in_floor
        ):
            bends = bends[:1]
        trials = within_ranges(span.wanted[frames] + swell[frames] * (bends[:, None] * _SIZES[:, None])[:, :, None])
        left = ik.depths(trials.reshape(-1, CHANNELS), BLOCK_DEPTH, in_floor)[:, LIMBS[limb]] / scale
        costs = left.reshape(len(bends), len(_SIZES), -1).max(2).clip(SHALLOW / 2)
        costs += PRICE * np.outer(np.linalg.norm(bends, axis=1), _SIZES)
        weights = np.exp((costs.min() - costs) / (PRICE / 4))
        worth = smoothstep(np.array([costs[0, 0] / SHALLOW - 1, 3 * (0.85 - costs.min() / costs[0, 0])])).min()
        span.detours[:] += worth * swell * (weights @ _SIZES @ bends / weights.sum())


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
            cost = max(shortfalls(trial).values()) + roughness_of(trial) + 0.05 * float(np.linalg.norm(bend))
            if cost < best:
                poses, best, history[:] = trial, cost, state
    return poses
