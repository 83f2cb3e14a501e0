"""Three hinges in a row give any rotation in two ways. Descent never leaves the way that it is on, so this chooses."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.kernels.kinematics import facing
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, compose, cross, dot, hinge, quaternion, turn, undo, vector


@subroutine
def _angle_about(axis: Vector, start: Vector, end: Vector) -> float:
    return math.atan2(dot(axis, cross(start, end)), dot(start, end) - dot(axis, start) * dot(axis, end))


@subroutine
def _angles(links: Records, wanted: Floats, last: int, way: float) -> Vector:
    """The angles that turn link `last` as is wanted. way: 1 or -1. The middle axis is square to the other two."""
    first_tilt = quaternion(links[last - 2].tilt)
    second_tilt = compose(first_tilt, quaternion(links[last - 1].tilt))
    third_tilt = compose(second_tilt, quaternion(links[last].tilt))
    a = turn(first_tilt, vector(links[last - 2].axis))
    b = turn(second_tilt, vector(links[last - 1].axis))
    c = turn(third_tilt, vector(links[last].axis))
    whole = compose(compose(undo(facing(wanted, links[last - 2].parent)), facing(wanted, last)), undo(third_tilt))
    aim = turn(whole, c)
    middle = _angle_about(b, c, a) + way * math.acos(min(max(dot(a, aim), -1.0), 1.0))
    first = _angle_about(a, turn(hinge(b, middle), c), aim)
    return first, middle, _angle_about(c, turn(undo(whole), a), turn(hinge(b, -middle), a))


@subroutine
def _near(angle: float, other: float) -> float:
    return angle - math.tau * math.floor((angle - other) / math.tau + 0.5)


@subroutine
def _within(links: Records, index: int, angle: float) -> float:
    link = links[index]
    return float(min(max(_near(angle, (link.lower + link.upper) / 2), link.lower), link.upper))


@subroutine
def _judged(links: Records, last: int, found: Vector, angles: Floats, centred: bool) -> tuple[float, float]:
    """How far some angles lie outside the limits, and from the present ones, when taken near those or mid-range."""
    outside, away = 0.0, 0.0
    for slot in range(3):
        link, now = links[last - 2 + slot], angles[last - 2 + slot]
        angle = _near(found[slot], (link.lower + link.upper) / 2 if centred else now)
        outside += max(link.lower - angle, angle - link.upper, 0.0)
        away += abs(angle - now)
    return outside, away


@subroutine
def best_way(links: Records, wanted: Floats, last: int, angles: Floats) -> tuple[Vector, float]:
    """The angles that lie least far outside the limits, brought within them, and how far outside that was."""
    one, other = _angles(links, wanted, last, 1.0), _angles(links, wanted, last, -1.0)
    one_outside, one_away = _judged(links, last, one, angles, True)
    other_outside, other_away = _judged(links, last, other, angles, True)
    if other_outside + 0.1 * other_away < one_outside + 0.1 * one_away:
        one, one_outside = other, other_outside
    within = _within(links, last - 2, one[0]), _within(links, last - 1, one[1]), _within(links, last, one[2])
    return within, one_outside


@subroutine
def present_excess(links: Records, wanted: Floats, last: int, angles: Floats) -> float:
    """How far outside the limits the way lies that the joint is on."""
    one_outside, one_away = _judged(links, last, _angles(links, wanted, last, 1.0), angles, False)
    other_outside, other_away = _judged(links, last, _angles(links, wanted, last, -1.0), angles, False)
    return one_outside if one_away < other_away else other_outside
