"""Fit a robot's hinges to humanoid placements, frame after frame, each starting from the last."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import lean_kernel, subroutine
from posewright.solve.environment.queries import Ground
from posewright.solve.kernels.kinematics import facing, origin
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    compose,
    cross,
    dot,
    hinge,
    plus,
    quaternion,
    store,
    times,
    undo,
    vector,
)
from posewright.solve.robots.balls import best_way, present_excess
from posewright.solve.robots.costs import BEND, add_costs, add_floor, want
from posewright.solve.robots.descent import DRAWN, GOAL, HIGH, LOW, SCALARS, TWIST, step
from posewright.solve.robots.links import ELBOW, HIP, SHOULDER, WRIST, place_below_root, put

# Assumptions, in radians.
FASTEST = 0.45  # A frame, beyond twice what is wanted
WORTH_A_FLIP = 0.9  # A shoulder changes to its other way if that lies this much less far outside the limits...
FLIP_STEP = 0.3  # ...by this much a frame.
LONGEST_STEP = 0.5  # A round
SETTLED = 1e-3
WHOLE_ROUNDS, MOST_ROUNDS = 7, 10  # Later rounds take half steps, which ends any rocking against a limit.


@subroutine
def _fastest(placed: Floats, frame: int, driver: int) -> float:
    """The radians that an arm's hinges may turn in this frame."""
    neighbour = frame - 1 if frame else min(1, len(placed) - 1)
    x, y, z, _ = compose(facing(placed[frame], driver), undo(facing(placed[neighbour], driver)))
    return FASTEST + 4 * math.sqrt(x * x + y * y + z * z)


@subroutine
def _slow(bounds: Floats, index: int, angle: float, most: float) -> None:
    bounds[LOW, index], bounds[HIGH, index] = (
        max(bounds[LOW, index], angle - most),
        min(bounds[HIGH, index], angle + most),
    )


@subroutine
def _bound(
    links: Records, placed: Floats, frame: int, wanted: Floats, angles: Floats, bounds: Floats, fresh: bool
) -> None:
    """Set each hinge's range for this frame, and the angle that it is drawn to."""
    for index in range(len(links)):
        link = links[index]
        bounds[LOW, index], bounds[HIGH, index], bounds[DRAWN, index] = link.lower, link.upper, angles[index]
        if link.role == ELBOW:
            bounds[DRAWN, index] = wanted[index, BEND]
            _slow(bounds, index, angles[index], math.inf if fresh else _fastest(placed, frame, link.driver))
        elif link.role > HIP or (link.role == HIP and fresh):
            best, excess = best_way(links, wanted, index, angles)
            most = math.inf if fresh else _fastest(placed, frame, link.driver)
            flips = link.role == SHOULDER and present_excess(links, wanted, index, angles) > excess + WORTH_A_FLIP
            for slot in range(3):
                each = index - 2 + slot
                if fresh:
                    angles[each] = best[slot]
                elif flips:
                    angles[each], most = min(max(best[slot], angles[each] - FLIP_STEP), angles[each] + FLIP_STEP), 0.0
                bounds[DRAWN, each] = best[slot] if link.role == WRIST else angles[each]
                _slow(bounds, each, angles[each], most)


@lean_kernel
def fit_frames(
    links: Records,
    probes: Floats,
    ground: Ground,
    placed: Floats,
    angles: Floats,
    fresh: bool,
    room: tuple[Floats, Floats, Floats, Floats, Floats],
    roots: Floats,
    rotations: Floats,
) -> None:
    """Fill `roots` (frames, 3) and local `rotations` (frames, links, 4) for placements (frames, joints, PLACEMENT).

    angles: (links,), the frame before's, and afterwards the last frame's. fresh: there was no frame before.
    """
    wanted, places, bounds, cost, work = room
    shift, tilt = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0)  # How the last frame's root was off its wanted place
    for frame in range(len(placed)):
        want(links, probes, ground, placed[frame], wanted)
        first, beneath = fresh and frame == 0, (placed[frame, 0, 0], 0.0, placed[frame, 0, 2])
        _bound(links, placed, frame, wanted, angles, bounds, first)
        at, q = plus(origin(wanted, 0), shift, 1.0), compose(tilt, facing(wanted, 0))
        spare = 3 * MOST_ROUNDS * first
        for number in range(-spare, MOST_ROUNDS):
            put(places, 0, at, q)
            place_below_root(links, angles, places)
            add_costs(links, probes, wanted, places, cost)
            if number > -spare:  # The first round's limbs are still where the last frame left them.
                add_floor(links, probes, ground, beneath, wanted, places, cost)
            largest = step(links, places, angles, bounds, cost, work)
            share = min(1.0 if number < WHOLE_ROUNDS else 0.5, LONGEST_STEP / (largest + 1e-12))
            for index in range(1, len(links)):
                angles[index] = work[index, SCALARS, GOAL] + (1 - share) * (angles[index] - work[index, SCALARS, GOAL])
            turning = times(vector(work[0, TWIST]), share)
            at = plus(plus(at, cross(turning, at), 1.0), vector(work[0, TWIST, 3:]), share)
            size = math.sqrt(dot(turning, turning))
            if size > 0:
                q = compose(hinge(times(turning, 1 / size), size), q)
            if largest < SETTLED and number > -spare:
                break
        shift, tilt = plus(at, origin(wanted, 0), -1.0), compose(q, undo(facing(wanted, 0)))
        store(roots[frame], plus(at, beneath, 1.0))
        for index in range(len(links)):
            link, out = links[index], rotations[frame, index]
            own = compose(quaternion(link.tilt), hinge(vector(link.axis), angles[index])) if index else q
            out[0], out[1], out[2], out[3] = own
