"""Free flight: where nothing bears the body, its centre of mass follows a parabola. World metres."""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.jumps import GRAVITY
from posewright.core.signals import nearness, runs
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.banded import SmoothFit, at_rate

_COSTS = (1.0, 0.0, 12.0)  # Of the crouch before a flight and after it, as `SmoothFit` takes them: assumptions


def plan_flights(plan: MotionPlan) -> None:
    """Move the reference's root. It sinks before each flight and after it, so that its speed never jumps."""
    airborne, count = _airborne(plan), len(plan.reference)
    if not airborne.any():
        return
    fit, shifts = SmoothFit(count, at_rate(np.outer(_COSTS, np.ones(3)), plan.fps)), np.zeros((count, 3))
    held = nearness(airborne, 0.4 * plan.fps) == 0
    held[[0, -1]] = True
    for first, last in runs(airborne):
        span = slice(first - 1, last + 2)
        centres = plan.body.centres_of_mass(plan.reference[span])
        shifts[span], held[span] = _parabola(plan, centres) - centres, True
    shifts[[0, -1]] = 0
    for axis in range(3):
        fit.add(-shifts[:, axis], {axis: 1.0}, 1e6 * held)
    fit.step()
    plan.reference[:, :3] += fit.values


def hold_flights(plan: MotionPlan, poses: Floats) -> None:
    """Take out of solved poses what their limbs' corrections did to each flight, unless that would lower the body."""
    for first, last in runs(_airborne(plan)):
        centres = plan.body.centres_of_mass(poses[first - 1 : last + 2])
        poses[first - 1 : last + 2, :3] += np.maximum(_parabola(plan, centres) - centres, (-np.inf, 0, -np.inf))


def _airborne(plan: MotionPlan) -> Bools:
    airborne = ~plan.in_contact()
    for first, last in runs(airborne):
        airborne[first : last + 1] = first > 0 and last < len(airborne) - 1
    return airborne


def _parabola(plan: MotionPlan, centres: Floats) -> Floats:
    """(frames, 3): the fall from the first of some centres of mass to the last."""
    path, seconds = np.linspace(centres[0], centres[-1], len(centres)), np.arange(len(centres)) / plan.fps
    path[:, Y] += GRAVITY * plan.body.scale / 2 * seconds * seconds[::-1]
    return path
