"""Lift a transition's swinging feet over whatever stands in their way. Lengths are in legs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import from_euler
from posewright.core.filters import smoothing
from posewright.core.signals import ease
from posewright.core.transition import Transition
from posewright.solve.body.kinematic_tree import X, Y, Z

Terrain = Callable[[np.ndarray, float], Floats]  # The height of what is within a margin of places, given as z + ix

# Assumptions.
MARGIN = 0.07
_EASING_FRAMES = 7


def lifted(transition: Transition, terrain: Terrain, sole: Floats) -> Transition:
    """sole: (points, 3), along the underside of a foot, from its ankle."""
    points = transition.ankles[:, :, None] + rotations.rotate(from_euler(transition.feet, "YZX")[:, :, None], sole)
    tops = terrain(points[..., Z] + 1j * points[..., X], MARGIN)
    lacking = ((tops > 0) * (tops + MARGIN / 2 - points[..., Y])).max(axis=2).clip(0) * ~transition.bearing
    if not lacking[1:-1].any():
        return transition
    steps = np.arange(len(lacking))
    near = 1 - ease(np.abs(steps - steps[:, None]) / _EASING_FRAMES)
    lift = smoothing(len(steps), 0.8) @ (1.05 * (near[:, :, None] * lacking).max(axis=1))
    # It is nothing where the foot is down, or is given.
    fixed = transition.bearing.copy()
    fixed[[0, -1]] = True
    apart = np.where(fixed, np.abs(steps - steps[:, None])[:, :, None], len(steps)).min(axis=1)
    ankles = transition.ankles.copy()
    ankles[..., Y] += lift * ease(apart / 2.5)
    return replace(transition, ankles=ankles)
