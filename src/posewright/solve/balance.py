"""The centre of mass over the supports: small shifts that a person makes without being told, and what is left."""

import numpy as np

from posewright.solve.draft import Draft, Key
from posewright.solve.kernels.stability import base_extent
from posewright.solve.linkage import X, Z
from posewright.solve.physique import Physique
from posewright.solve.scenery import Scenery

# Assumptions, in metres for the standard body: the most that the hips move to find balance.
SIDEWAYS_SHIFT = 0.09
BACKWARD_SHIFT = 0.16
SHIFT_STIFFNESS = 60.0
ON_SURFACE = 0.02  # Skin this near to a support's surface counts as part of the base.

_ANGLES = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def shift_weight(draft: Draft) -> None:
    """Bring the hips over a single standing foot, and back from a trunk that leans out past the toes."""
    supports = [support for support in draft.supports.values() if support.style != "touch"]
    if draft.low or draft.request.travels or not supports or any(support.style != "sole" for support in supports):
        return
    body = draft.body
    balls = np.array([each.position(draft.placed) if each.place is None else each.place for each in supports])
    over = body.centre_of_mass(draft.placed) - balls
    forward, widest = draft.forward, SIDEWAYS_SHIFT * body.scale
    ahead = min(over.dot(forward).tolist()) + 0.1 * body.foot_front
    shift = -forward * min(1.2 * max(ahead, 0), BACKWARD_SHIFT * body.scale)
    if len(supports) == 1:
        shift -= draft.leftward * min(max(over[0].dot(draft.leftward), -widest), widest)
    if shift.any():
        draft.wanted[:3] += shift
        draft.stiffness[[X, Z]] = SHIFT_STIFFNESS


def imbalance(body: Physique, scenery: Scenery, key: Key) -> float:
    """Metres by which the centre of mass is outside the supports. A grip or a wall holds any pose."""
    if any(support.style == "grip" for support in key.supports.values()):
        return 0.0
    near, wall = ON_SURFACE * body.scale, scenery.anchors.get("wall")
    if wall and (body.points(key.placed) @ wall.normal).min() < wall.level + near:
        return 0.0
    raised = (each.anchor for each in key.supports.values() if each.bears_weight and each.anchor.level > 0)
    tops, extent = np.array([(top.low, top.high) for top in raised]).reshape(-1, 2, 3), np.empty(len(_ANGLES))
    base_extent(body.probes, body.patches, key.placed, tops, near, _DIRECTIONS, extent)
    if extent[0] == -np.inf:
        return 0.0
    return max(0.0, float((body.centre_of_mass(key.placed)[::2].dot(_DIRECTIONS) - extent).max()))
