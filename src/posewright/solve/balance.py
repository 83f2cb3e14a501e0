"""The centre of mass over the supports: small shifts that a person makes without being told, and what is left."""

import numpy as np

from posewright.solve.draft import Draft, Key
from posewright.solve.linkage import X, Y, Z
from posewright.solve.physique import Physique
from posewright.solve.scenery import Scenery
from posewright.solve.surface import points_of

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
    ahead = (over @ draft.forward).min() + 0.1 * body.foot_front
    shift = -draft.forward * min(1.2 * max(ahead, 0), BACKWARD_SHIFT * body.scale)
    if len(supports) == 1:
        shift -= draft.leftward * np.clip(over[0] @ draft.leftward, *(SIDEWAYS_SHIFT * body.scale * np.array([-1, 1])))
    if shift.any():
        draft.wanted[:3] += shift
        draft.stiffness[[X, Z]] = SHIFT_STIFFNESS


def imbalance(body: Physique, scenery: Scenery, key: Key) -> float:
    """Metres by which the centre of mass is outside the supports. A grip or a wall holds any pose."""
    if any(support.style == "grip" for support in key.supports.values()):
        return 0.0
    standing = not scenery.props and all(support.style == "sole" for support in key.supports.values())
    points = points_of(body.soles if standing else body.probes, key.placed)
    near = ON_SURFACE * body.scale
    if (wall := scenery.anchors.get("wall")) and (points @ wall.normal).min() < wall.level + near:
        return 0.0
    base = points[:, Y] < near
    for support in key.supports.values():
        if support.bears_weight and support.anchor.level > 0:
            base |= np.linalg.norm(points - support.anchor.nearest(points), axis=1) < near
    if not base.any():
        return 0.0
    around = (points[base] - body.centre_of_mass(key.placed))[:, ::2]
    return max(0.0, -float((around @ _DIRECTIONS).max(0).min()))
