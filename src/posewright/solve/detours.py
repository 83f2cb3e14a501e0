"""Send a limb round what lies on the straight way between its keys, as an arm sweeps out when its owner lies prone."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.ranges import axis_of
from posewright.solve.fitting import Fitter
from posewright.solve.joints import JOINT_CHANNELS, LIMBS, within_ranges
from posewright.solve.kernels.obstacles import BLOCK, FLOOR
from posewright.solve.linkage import CHANNELS, channel
from posewright.solve.span import Span

DEEP = 0.06  # Metres for the standard body. The frame solver slides a limb past anything shallower.
BLOCK_DEPTH = 3  # An edge catches a limb that goes only a little way in, so its depth counts for more.
SLIGHT = 0.35  # Radians. A limb that moves less than this has no way to go round.
PRICE = 0.03  # Metres of depth that one radian of detour must save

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
_IN_LIMB = {limb: np.isin(np.arange(CHANNELS + 1), links) for limb, links in LIMBS.items()}


def add_detours(fitter: Fitter, span: Span, free_limbs: list[str]) -> None:
    change = np.abs(span.after.pose - span.before.pose)
    limbs = [limb for limb in free_limbs if change[JOINT_CHANNELS[limb]].max() > SLIGHT]
    if not limbs:
        return
    frames = np.searchsorted(span.progress, _SAMPLES).clip(max=len(span.times) - 1)
    swell = np.sin(np.pi * span.progress)[:, None]
    for limb, depth in zip(limbs, _depths(fitter, span, span.wanted[frames], limbs), strict=True):
        if depth > DEEP * span.body.scale:
            costs = [
                _depths(fitter, span, within_ranges(span.wanted[frames] + swell[frames] * bend), [limb])[0]
                + PRICE * span.body.scale * np.linalg.norm(bend)
                for bend in _BENDS[limb]
            ]
            if min(costs) < 0.7 * depth:
                span.wanted[:] = within_ranges(span.wanted + swell * _BENDS[limb][int(np.argmin(costs))])


def _depths(fitter: Fitter, span: Span, poses: Floats, limbs: list[str]) -> list[float]:
    """How deep each limb goes into anything, at the worst of the poses."""
    rows = np.concatenate([fitter.intrusions(pose) for pose in poses])
    rows["error"][rows["other"] == BLOCK] *= BLOCK_DEPTH
    if not span.after.low:  # The floor under a standing body's legs is for the steps to clear.
        rows = rows[rows["other"] != FLOOR]
    inside = (_IN_LIMB[limb] for limb in limbs)
    return [-float(rows["error"][own[rows["link"]] | own[rows["other"]]].min(initial=0)) for own in inside]
