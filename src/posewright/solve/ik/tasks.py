"""Residuals that hold a part of the body to something."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import subroutine
from posewright.solve.ik.residuals import add_shift, add_turn
from posewright.solve.kernels.kinematics import direction, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import lowest_probe, patch_bottom, probe_height, probe_point
from posewright.solve.kernels.vectors import Vector, cross, dot, plus, tangents, times, vector

ROWS_A_GOAL = 10
TOUCHING = 0.005  # Metres above its lowest point, within which skin is taken to touch

TASK = np.dtype(  # Each weight switches its own part on.
    [
        ("link", "i8"),
        ("anchor", "i8"),  # The link in whose space the targets are given, or -1 for the world
        ("top", "i8"),  # The highest link that may move to meet it: 0 for the whole body, or the top of a limb
        ("site", "f8", 3),  # A point of the link...
        ("target", "f8", 3),  # ...and where it should be
        ("normal", "f8", 3),  # Of the surface there
        ("along", "f8"),  # Weight of the site's place along the surface
        ("across", "f8"),  # Weight of its height above the surface
        ("first", "i8"),  # A region of the skin...
        ("end", "i8"),
        ("level", "f8"),  # ...and how far along the normal its lowest point should be
        ("rest", "f8"),  # Weight of that height
        ("friction", "f8"),  # Weight of that point's staying where it was a frame ago, so that the region rolls
        ("face", "f8", 3),  # A direction of the link that should point into the surface
        ("flat", "f8"),  # Its weight
        ("axis", "f8", 3),  # A second direction of the link...
        ("bearing", "f8", 3),  # ...and where it should point
        ("aim", "f8"),  # Its weight
    ]
)


@subroutine
def _align(rows: Records, count: int, link: int, other: int, now: Vector, wanted: Vector, weight: float) -> int:
    off = cross(wanted, now)
    first, second = tangents(wanted)
    count = add_turn(rows, count, link, other, first, dot(off, first), weight)
    return add_turn(rows, count, link, other, second, dot(off, second), weight)


@subroutine
def _slip(
    probes: Records, patches: Records, region: Ints, placed: Floats, before: Floats, up: Vector
) -> tuple[Vector, Vector]:
    """The middle of the skin that touched a frame ago, and how far it has moved since."""
    level = dot(probe_point(probes, lowest_probe(probes, patches, region, before, up), before), up) + TOUCHING
    middle, moved, total = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 1e-12
    for member in range(len(region)):
        if patch_bottom(patches, region[member], before, up) < level:
            for probe in range(patches[region[member]].first, patches[region[member]].end):
                pressure = level - probe_height(probes, probe, before, up)
                if pressure > 0:
                    was, now = probe_point(probes, probe, before), probe_point(probes, probe, placed)
                    middle, moved = plus(middle, now, pressure), plus(moved, plus(now, was, -1.0), pressure)
                    total += pressure
    return times(middle, 1 / total), times(moved, 1 / total)


@subroutine
def goal_rows(
    goals: Records,
    probes: Records,
    patches: Records,
    members: Ints,
    placed: Floats,
    before: Floats,
    rows: Records,
    count: int,
) -> int:
    """Add the rows of one frame's goals. `before` holds the previous frame's placements."""
    for index in range(len(goals)):
        goal, own = goals[index], count
        link, anchor = goal.link, goal.anchor
        target, normal = vector(goal.target), vector(goal.normal)
        if anchor >= 0:
            target, normal = point(placed, anchor, target), direction(placed, anchor, normal)
        first, second = tangents(normal)
        at = point(placed, link, vector(goal.site))
        off = plus(at, target, -1.0)
        if goal.along > 0:
            count = add_shift(rows, count, link, anchor, at, first, dot(off, first), goal.along)
            count = add_shift(rows, count, link, anchor, at, second, dot(off, second), goal.along)
        if goal.across > 0:
            count = add_shift(rows, count, link, anchor, at, normal, dot(off, normal), goal.across)
        if goal.rest > 0 or goal.friction > 0:
            region = members[goal.first : goal.end]
            lowest = lowest_probe(probes, patches, region, placed, normal)
            at, owner = probe_point(probes, lowest, placed), probes[lowest].link if link > 0 else 0
            count = add_shift(rows, count, owner, anchor, at, normal, dot(at, normal) - goal.level, goal.rest)
            if goal.friction > 0:
                at, off = _slip(probes, patches, region, placed, before, normal)
                count = add_shift(rows, count, owner, anchor, at, first, dot(off, first), goal.friction)
                count = add_shift(rows, count, owner, anchor, at, second, dot(off, second), goal.friction)
        if goal.flat > 0:
            inward = (-normal[0], -normal[1], -normal[2])
            count = _align(rows, count, link, anchor, direction(placed, link, vector(goal.face)), inward, goal.flat)
        if goal.aim > 0:
            now = direction(placed, link, vector(goal.axis))
            count = _align(rows, count, link, anchor, now, vector(goal.bearing), goal.aim)
        for row in range(own, count):
            rows[row].top = goal.top
    return count
