"""Fit a few bounded angles on every frame at once, and keep to one of the ways in which they can be written."""

from collections.abc import Callable

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.signals import blur

# Assumptions, against a weight of 1 for a segment's direction.
JUMP = 0.5  # The cost of a square radian's change from one frame to the next
_ROUNDS = 5
_NUDGE = 1e-4  # Radians

Residuals = Callable[[Floats], Floats]  # From radians (..., frames, unknowns) to (..., frames, residuals)


def fitted(residuals: Residuals, starts: Floats, lower: Floats, upper: Floats, thrift: Floats) -> Floats:
    """Radians (frames, unknowns), as are the bounds. starts: several guesses. thrift: each angle's pull to zero."""
    found = np.clip(starts, lower, upper)
    for _ in range(_ROUNDS):
        found = _step(residuals, found, lower, upper, 0 * found, thrift)
    costs = np.square(residuals(found)).sum(-1) + np.square(thrift * found).sum(-1)
    best = found[_smoothest(found, costs), np.arange(len(lower))]
    for _ in range(3):  # Only an angle that the limb's direction leaves open is moved far by this.
        best = _step(residuals, best, lower, upper, blur(best, 2.0), 3 * thrift)
    return best


def _step(residuals: Residuals, angles: Floats, lower: Floats, upper: Floats, near: Floats, pull: Floats) -> Floats:
    """Of damped Gauss-Newton. near, pull: angles to stay close to, and how close."""
    unit, now = np.eye(angles.shape[-1]), residuals(angles)
    slopes = np.stack([(residuals(angles + _NUDGE * each) - now) / _NUDGE for each in unit], axis=-2)
    gradient = (slopes @ now[..., None])[..., 0] + pull**2 * (angles - near)
    free = ~((angles <= lower) & (gradient > 0) | (angles >= upper) & (gradient < 0))
    slopes *= free[..., None]
    damping = pull**2 + 0.3 * np.square(now).sum(-1)[..., None, None]
    step = np.linalg.solve(slopes @ slopes.swapaxes(-1, -2) + damping * unit, (gradient * free)[..., None])
    return np.asarray(np.clip(angles - step[..., 0], lower, upper))


def _smoothest(options: Floats, costs: Floats) -> Ints:
    """Which option (options, frames, unknowns) to take on each frame, by Viterbi's method."""
    jumps = JUMP * np.square(options[:, None, 1:] - options[None, :, :-1]).sum(-1)
    totals, came_from = costs[:, 0], []
    for frame in range(1, costs.shape[1]):
        ways = totals + jumps[:, :, frame - 1]
        came_from.append(ways.argmin(axis=1))
        totals = ways.min(axis=1) + costs[:, frame]
    path = [int(totals.argmin())]
    for earlier in reversed(came_from):
        path.append(earlier[path[-1]])
    return np.array(path[::-1])
