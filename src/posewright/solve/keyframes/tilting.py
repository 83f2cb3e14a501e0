"""How a body that is not on its feet lies: tilted until what should bear its weight does."""

import math

import numpy as np

from posewright.core.humanoid import INDEX, SIDES
from posewright.solve.body.joints import links_below
from posewright.solve.body.kinematic_tree import PITCH, Y
from posewright.solve.keyframes.draft import Draft

STEEPEST_LEVELLING = math.radians(60)
# Assumption: muscles hold a body whose centre of mass overhangs its support by less than this, in metres.
HELD_OVERHANG = 0.11

_TILTS = np.radians(np.arange(-60.0, 61.0, 2.0))
_TRUNK_AND_LEGS = [INDEX[joint] for joint in ("pelvis", "spine", "chest")]
_TRUNK_AND_LEGS += [INDEX[f"{joint}_{side}"] for joint in ("clavicle", "hip", "knee") for side in SIDES]
_ENDS = {
    f"{kind}_{side}": links_below(f"{top}_{side}")
    for kind, top in (("foot", "ankle"), ("hand", "elbow"))
    for side in SIDES
}


def level(draft: Draft, front: list[str], rear: list[str]) -> bool:
    """Tilt the body until two sets of effectors are at one height. False if that would turn over a body that
    was not on them already."""
    for _ in range(2):  # The lowest points move as it tilts.
        ahead, behind = (min(map(draft.base, names), key=lambda at: at[Y]) for names in (front, rear))
        span = float((ahead - behind) @ draft.forward)
        tilt = math.atan2((ahead - behind)[Y] * math.copysign(1, span), abs(span))
        if abs(tilt) > STEEPEST_LEVELLING and not all(map(draft.before, (*front, *rear))):
            return False
        draft.bend(PITCH, draft.pose[PITCH] + tilt)
    return True


def topple(draft: Draft, ends: list[str]) -> None:
    """Let the rigid body roll forward or back to rest. Hands and feet prop it only if they are in `ends`."""
    body = draft.body
    bearing = np.zeros(len(draft.placed), bool)
    bearing[np.concatenate([_TRUNK_AND_LEGS, *(_ENDS[name] for name in ends)])] = True
    points = body.points(draft.placed)[bearing[body.probes["link"]]] - body.centre_of_mass(draft.placed)
    side_on = np.stack([points[:, Y], points @ draft.forward]).astype(np.float32)
    heights = -(np.stack([np.cos(_TILTS), -np.sin(_TILTS)], 1).astype(np.float32) @ side_on).min(1)
    worthwhile = HELD_OVERHANG * body.scale * (_TILTS[1] - _TILTS[0])
    at = middle = len(_TILTS) // 2
    way = 1 if heights[at + 1] < heights[at - 1] else -1
    while 0 < at < len(_TILTS) - 1 and heights[at] - heights[at + way] > worthwhile:
        at += way
    if at != middle:
        draft.bend(PITCH, draft.pose[PITCH] + _TILTS[at])
