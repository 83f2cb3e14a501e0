"""From the rotations of a humanoid's joints to reference angles for the hinges that stand for each.

Three hinges in a row give any rotation in two ways. A joint follows one of them until that leaves its range, and then
eases over to the other. A shoulder's angles may instead have been planned for the whole motion, in `arm_paths`.
"""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.kinematics import facing, origin, put
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Quaternion,
    Vector,
    compose,
    cross,
    dot,
    hinge,
    plus,
    store,
    times,
    turn,
    undo,
    vector,
    wrapped,
)

# Assumptions.
WORTH_A_FLIP = 0.9  # Radians. A joint changes to a solution that lies this much less far outside its range...
FLIP_ACCELERATION = 80.0  # ...with at most these radians a second squared.
GIMBAL_SECONDS = 0.001  # Where the outer axes nearly line up, the first hinge lags rather than spin.


@subroutine
def angle_about(axis: Vector, start: Vector, end: Vector) -> float:
    return math.atan2(dot(axis, cross(start, end)), dot(start, end) - dot(axis, start) * dot(axis, end))


@subroutine
def _near(angles: Vector, others: Vector) -> Vector:
    x, y, z = plus(angles, others, -1.0)
    return plus(others, (wrapped(x), wrapped(y), wrapped(z)), 1.0)


@subroutine
def _clamped(joint: Records, angles: Vector) -> Vector:
    (x, y, z), low, high = angles, joint.lower, joint.upper
    return min(max(x, low[0]), high[0]), min(max(y, low[1]), high[1]), min(max(z, low[2]), high[2])


@subroutine
def _excess(joint: Records, angles: Vector) -> float:
    x, y, z = plus(angles, _clamped(joint, angles), -1.0)
    return abs(x) + abs(y) + abs(z)


@subroutine
def followed(joint: Records, whole: Quaternion, seconds: float) -> Vector:
    """The angles nearest to the last frame's that give a rotation. The middle axis is square to the other two."""
    a, b, c, (first, middle, _) = vector(joint.a), vector(joint.b), vector(joint.c), vector(joint.angles)
    if joint.hinges == 3:  # It brings the middle axis square to where the last should point.
        aim = turn(hinge(a, -first), turn(whole, c))
        x, y = dot(cross(a, b), aim), -dot(b, aim)
        first += math.atan2(2 * x * y, x * x - y * y + GIMBAL_SECONDS / seconds) / 2
        whole = compose(hinge(a, -first), whole)
    if joint.hinges >= 2:
        middle = angle_about(b, c, turn(whole, c))
        whole = compose(hinge(b, -middle), whole)
    last = 2 * math.atan2(dot((whole[0], whole[1], whole[2]), c), whole[3])
    return _near((first, middle, last), vector(joint.angles))


@subroutine
def _best_solution(joint: Records, angles: Vector) -> Vector:
    """Of those that give the same rotation, the angles that lie least far outside the ranges."""
    centre = times(plus(vector(joint.lower), vector(joint.upper), 1.0), 0.5)
    lined_up = angle_about(vector(joint.b), vector(joint.c), vector(joint.a))
    one, other = _near(angles, centre), (angles[0] + math.pi, 2 * lined_up - angles[1], angles[2] + math.pi)
    other = _near(other, centre)
    return other if joint.hinges == 3 and _excess(joint, other) < _excess(joint, one) else one


@subroutine
def _reference(joint: Records, whole: Quaternion, seconds: float) -> Vector:
    """Advance a joint by one frame. Returns its angles, within their ranges."""
    angles, shown = followed(joint, whole, seconds), _clamped(joint, vector(joint.angles))
    worth = 0.0 if joint.fresh else WORTH_A_FLIP
    if joint.progress >= 1 and _excess(joint, angles) > worth:
        best = _best_solution(joint, angles)
        if _excess(joint, best) + worth < _excess(joint, angles):
            shown = shown if joint.resumed else _clamped(joint, angles)
            angles, joint.progress = best, math.inf if joint.fresh else 0.0
    gap = plus(shown, _clamped(joint, angles), -1.0)
    if joint.resumed and dot(gap, gap) > WORTH_A_FLIP**2:  # It was under way, so it only has to slow down.
        joint.progress = 0.5
        store(joint.offset, times(gap, 2.0))
    elif joint.progress == 0:
        store(joint.offset, gap)
    if joint.progress < 2:
        size = math.sqrt(dot(vector(joint.offset), vector(joint.offset)))
        joint.progress += seconds / math.sqrt(6 * size / FLIP_ACCELERATION + 1e-12)
    store(joint.angles, angles)
    joint.fresh = joint.resumed = False
    return _clamped(joint, plus(_clamped(joint, angles), vector(joint.offset), 1 - eased(joint.progress)))


@subroutine
def map_joint(joint: Records, links: Records, seconds: float, leaving: float, targets: Floats, pose: Floats) -> None:
    """Set a joint's channels of `pose` from the placements `targets`, and turn those by what the joint cannot do.

    A shortfall within the joint's tolerance is left for IK to make up. Past that the limb's targets go with the joint,
    since a hand that was held to its own would keep the arm wound up against a limit, and then snap.
    leaving: of a planned joint, the least share of its shortfall by which they go with it.
    """
    above, target = facing(targets, joint.parent), facing(targets, joint.link)
    if joint.planned:
        angles = pose[joint.channels[0]], pose[joint.channels[1]], pose[joint.channels[2]]
    else:
        angles = _reference(joint, compose(undo(above), target), seconds)
        leaving = eased(min(3 * joint.progress, 2 - joint.progress))  # All, while it changes its solution
    first, middle, last = angles
    for slot in range(3 - joint.hinges, 3):
        pose[joint.channels[slot]] = angles[slot]
    if joint.elbow:  # A person's forearm rolls from the elbow, and a robot's only from further down.
        put(targets, joint.link, origin(targets, joint.link), compose(above, hinge(vector(joint.c), joint.angles[2])))
    if joint.tolerance == math.inf or (angles == vector(joint.angles) and not joint.planned):
        return
    own = compose(compose(hinge(vector(joint.a), first), hinge(vector(joint.b), middle)), hinge(vector(joint.c), last))
    x, y, z, w = compose(compose(above, own), undo(target))
    sine = math.sqrt(x * x + y * y + z * z) + 1e-12
    shortfall, pivot = 2 * math.atan2(sine, abs(w)), origin(targets, joint.pivot)
    share = 1 - (1 - leaving) * (1 - eased(2 * (shortfall - joint.tolerance) / (math.pi - joint.tolerance)))
    aside = hinge(times((x, y, z), math.copysign(1 / sine, w)), share * shortfall)
    for link in range(joint.pivot, len(links) if share > 0 else 0):
        ancestor = link
        while ancestor > joint.pivot:
            ancestor = links[ancestor].parent
        if ancestor == joint.pivot:
            at = plus(pivot, turn(aside, plus(origin(targets, link), pivot, -1.0)), 1.0)
            put(targets, link, at, compose(aside, facing(targets, link)))
