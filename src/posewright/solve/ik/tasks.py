"""Tasks, which hold a part of the body to something, and their residuals.

To hold the centre of mass, give a task the `link` CENTRE_OF_MASS, an `anchor` of -1, a `target` and a `normal`. With a
normal that points up, `along` weighs its place over the floor, and `across` its height. Its other weights stay zero.
"""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import int64, subroutine
from posewright.solve.ik.residuals import CENTRE_OF_MASS, add_shift, add_turn
from posewright.solve.kernels.kinematics import direction, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import lowest_probe, patch_bottom, probe_height, probe_point
from posewright.solve.kernels.vectors import Vector, cross, dot, plus, tangents, times, vector

RESIDUALS_A_TASK = 10
TOUCHING = 0.005  # Metres above its lowest point, within which skin is taken to touch

TASK = np.dtype(  # Each weight switches its own part on.
    [
        ("link", "i8"),  # Or CENTRE_OF_MASS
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
        ("force", "f8"),  # The hardest that it pulls on a place or a height, or 0 for that one's weight
        ("torque", "f8"),  # Likewise, on a direction
    ]
)


def packed_task(**fields: object) -> bytes:
    """One TASK. By default its targets are in the world, on a surface that faces up."""
    task = np.zeros(1, TASK)
    for name, value in ({"anchor": -1, "normal": (0, 1, 0)} | fields).items():
        task[name] = value
    return task.tobytes()


@subroutine
def _align(residuals: Records, count: int, link: int, other: int, now: Vector, wanted: Vector, weight: float) -> int:
    off = cross(wanted, now)
    first, second = tangents(wanted)
    count = add_turn(residuals, count, link, other, first, dot(off, first), weight)
    return add_turn(residuals, count, link, other, second, dot(off, second), weight)


@subroutine
def _slip(
    probes: Records, patches: Records, region: Ints, placed: Floats, before: Floats, up: Vector
) -> tuple[Vector, Vector]:
    """The middle of the skin that touched a frame ago, and how far it has moved since."""
    level = dot(probe_point(probes, lowest_probe(probes, patches, region, before, up), before), up) + TOUCHING
    middle, moved, total = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 1e-12
    for member in range(len(region)):
        if patch_bottom(patches, region[member], before, up) < level:
            for probe in range(int64(patches[region[member]].first), patches[region[member]].end):
                pressure = level - probe_height(probes, probe, before, up)
                if pressure > 0:
                    was, now = probe_point(probes, probe, before), probe_point(probes, probe, placed)
                    middle, moved = plus(middle, now, pressure), plus(moved, plus(now, was, -1.0), pressure)
                    total += pressure
    return times(middle, 1 / total), times(moved, 1 / total)


@subroutine
def task_residuals(
    tasks: Records,
    mass_centre: Vector,
    probes: Records,
    patches: Records,
    members: Ints,
    placed: Floats,
    before: Floats,
    residuals: Records,
    count: int,
) -> int:
    """Add the residuals of one frame's tasks. `before` holds the previous frame's placements."""
    for index in range(len(tasks)):
        task, own = tasks[index], count
        if task.along + task.across + task.rest + task.friction + task.flat + task.aim == 0:
            continue
        link, anchor = task.link, task.anchor
        target, normal = vector(task.target), vector(task.normal)
        if anchor >= 0:
            target, normal = point(placed, anchor, target), direction(placed, anchor, normal)
        first, second = tangents(normal)
        at = mass_centre if link == CENTRE_OF_MASS else point(placed, link, vector(task.site))
        off = plus(at, target, -1.0)
        if task.along > 0:
            count = add_shift(residuals, count, link, anchor, at, first, dot(off, first), task.along)
            count = add_shift(residuals, count, link, anchor, at, second, dot(off, second), task.along)
        if task.across > 0:
            count = add_shift(residuals, count, link, anchor, at, normal, dot(off, normal), task.across)
        if task.rest > 0 or task.friction > 0:
            region = members[task.first : task.end]
            lowest = lowest_probe(probes, patches, region, placed, normal)
            at, owner = probe_point(probes, lowest, placed), probes[lowest].link if link > 0 else 0
            count = add_shift(residuals, count, owner, anchor, at, normal, dot(at, normal) - task.level, task.rest)
            if task.friction > 0:
                at, off = _slip(probes, patches, region, placed, before, normal)
                count = add_shift(residuals, count, owner, anchor, at, first, dot(off, first), task.friction)
                count = add_shift(residuals, count, owner, anchor, at, second, dot(off, second), task.friction)
        places = count
        if task.flat > 0:
            now = direction(placed, link, vector(task.face))
            count = _align(residuals, count, link, anchor, now, times(normal, -1.0), task.flat)
        if task.aim > 0:
            now = direction(placed, link, vector(task.axis))
            bearing = direction(placed, anchor, vector(task.bearing)) if anchor >= 0 else vector(task.bearing)
            count = _align(residuals, count, link, anchor, now, bearing, task.aim)
        for each in range(own, count):
            residuals[each].top, residuals[each].most = task.top, task.force if each < places else task.torque
    return count
