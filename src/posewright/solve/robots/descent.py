"""One Gauss-Newton step for a tree of hinges with limits, by Featherstone's articulated-body recursion.

A link's small movement is a twist: a turn about the world's origin, then a shift. Its costs are a quadratic in that
twist, held as 7 rows of 6: the curvature, then the downhill slope. The work grows only with the number of links.
"""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.kernels.kinematics import facing, origin
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, cross, turn, vector

SLOPE = 6
SCREW, COUPLING, TWIST, SCALARS = range(4)  # The rows of a link's `work`
_CURVATURE, _SLOPE, _STRAIN, GOAL = range(4)  # Its scalars
LOW, HIGH, DRAWN = range(3)  # The rows of `bounds`
DAMPING = 0.004
# Metres. A limb under strain bends its costs in a way that their slopes do not show, and a straight one would overshoot
# without end. So each hinge is damped by the force through it, times this.
LEVER = 0.08


@subroutine
def add_row(cost: Floats, link: int, turning: Vector, shifting: Vector, weight: float, error: float) -> None:
    """Ask that the link's twist, times the row (turning, shifting), come to `error`."""
    row = (turning[0], turning[1], turning[2], shifting[0], shifting[1], shifting[2])
    for i in range(6):
        scaled = weight * row[i]
        cost[link, SLOPE, i] += scaled * error
        cost[link, i, 0] += scaled * row[0]
        cost[link, i, 1] += scaled * row[1]
        cost[link, i, 2] += scaled * row[2]
        cost[link, i, 3] += scaled * row[3]
        cost[link, i, 4] += scaled * row[4]
        cost[link, i, 5] += scaled * row[5]


@subroutine
def _gather(links: Records, places: Floats, angles: Floats, bounds: Floats, cost: Floats, work: Floats) -> None:
    """From the tips inward, pass each link's costs to its parent, less what its own hinge can meet."""
    for index in range(len(links) - 1, 0, -1):
        link, parent = links[index], links[index].parent
        axis = turn(facing(places, index), vector(link.axis))
        x, y, z = cross(origin(places, index), axis)
        work[index, SCREW, 0], work[index, SCREW, 1], work[index, SCREW, 2] = axis
        work[index, SCREW, 3], work[index, SCREW, 4], work[index, SCREW, 5] = x, y, z
        curvature = DAMPING + link.steadiness + LEVER * work[index, SCALARS, _STRAIN]
        slope = link.steadiness * (bounds[DRAWN, index] - angles[index])
        for i in range(6):
            coupling = 0.0
            for j in range(6):
                coupling += cost[index, i, j] * work[index, SCREW, j]
            work[index, COUPLING, i] = coupling
            curvature += coupling * work[index, SCREW, i]
            slope += cost[index, SLOPE, i] * work[index, SCREW, i]
        work[index, SCALARS, _CURVATURE], work[index, SCALARS, _SLOPE] = curvature, slope
        give = 1 / curvature if bounds[LOW, index] < angles[index] < bounds[HIGH, index] else 0.0
        for i in range(6):
            met = give * work[index, COUPLING, i]
            cost[parent, SLOPE, i] += cost[index, SLOPE, i] - met * slope
            for j in range(6):
                cost[parent, i, j] += cost[index, i, j] - met * work[index, COUPLING, j]


@subroutine
def _solve_root(cost: Floats, work: Floats) -> None:
    for i in range(6):
        for k in range(i + 1, 6):
            share = cost[0, k, i] / cost[0, i, i]
            cost[0, SLOPE, k] -= share * cost[0, SLOPE, i]
            for j in range(i, 6):
                cost[0, k, j] -= share * cost[0, i, j]
    for i in range(5, -1, -1):
        left = cost[0, SLOPE, i]
        for j in range(i + 1, 6):
            left -= cost[0, i, j] * work[0, TWIST, j]
        work[0, TWIST, i] = left / cost[0, i, i]


@subroutine
def _strain(cost: Floats, work: Floats, link: int) -> float:
    """The force that a link and all below it will still bear after the step."""
    total = 0.0
    for i in range(3, 6):
        force = cost[link, SLOPE, i]
        for j in range(6):
            force -= cost[link, i, j] * work[link, TWIST, j]
        total += force * force
    return math.sqrt(total)


@subroutine
def step(links: Records, places: Floats, angles: Floats, bounds: Floats, cost: Floats, work: Floats) -> float:
    """Leave in `work` the root's twist, and the angle that each hinge should go to. Returns the largest change.

    A hinge at a bound is rigid on the way in, and comes free on the way out if its costs now draw it off the bound.
    """
    _gather(links, places, angles, bounds, cost, work)
    _solve_root(cost, work)
    largest = 0.0
    for i in range(6):
        largest = max(largest, abs(work[0, TWIST, i]))
    for index in range(1, len(links)):
        parent, slope = links[index].parent, work[index, SCALARS, _SLOPE]
        for i in range(6):
            slope -= work[index, COUPLING, i] * work[parent, TWIST, i]
        free = angles[index] + slope / work[index, SCALARS, _CURVATURE]
        work[index, SCALARS, GOAL] = min(max(free, bounds[LOW, index]), bounds[HIGH, index])
        change = work[index, SCALARS, GOAL] - angles[index]
        for i in range(6):
            work[index, TWIST, i] = work[parent, TWIST, i] + change * work[index, SCREW, i]
        work[index, SCALARS, _STRAIN] = _strain(cost, work, index)
        largest = max(largest, abs(change))
    return largest
