"""Residuals that keep the body out of the floor, the props and itself."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import ZERO, inlined, int64, subroutine
from posewright.solve.environment.queries import Ground, box_distance, distance_at, top_near
from posewright.solve.ik.residuals import add_gap
from posewright.solve.kernels.kinematics import altitude, origin, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import probe_altitude, probe_point
from posewright.solve.kernels.vectors import UPWARD, Vector, dot, plus, store, times, vector

FLOOR, BLOCK = ZERO - 1, ZERO - 2  # What a residual against the floor, or a prop, gives as its other link
WATCHED_GAP = 0.008  # Metres. A part this near to an obstacle is kept from stepping into it.
DEEPEST = 0.05  # Metres. The way out of a mesh is sought this far.
TOLERATED_DEPTH = 0.001  # Metres, in the floor
SOLID_WEIGHT = 350.0
FLESH_WEIGHT = 25.0  # The body gives way to a contact, and the floor does not.


@subroutine
def floor_residuals(
    probes: Records, patches: Records, floor: float, clearance: Floats, placed: Floats, residuals: Records, count: int
) -> int:
    """Add a residual for the lowest probe of each patch that nears its link's clearance from the floor."""
    for index in range(len(patches)):
        patch = patches[index]
        link, least = int64(patch.link), floor + clearance[patch.link]
        if altitude(placed, link, vector(patch.centre)) < least + patch.radius + WATCHED_GAP:
            lowest, gap = patch.end, WATCHED_GAP
            for probe in range(int64(patch.first), patch.end):
                height = probe_altitude(probes, probe, placed) - least
                if height < gap:
                    lowest, gap = probe, height
            if gap < WATCHED_GAP:
                at = probe_point(probes, lowest, placed)
                count = add_gap(residuals, count, link, FLOOR, at, UPWARD, gap, SOLID_WEIGHT)
    return count


@inlined
def _distance(ground: Ground, solid: int, at: Vector, reach: float) -> tuple[float, Vector]:
    return box_distance(ground.boxes[solid], at) if solid >= 0 else distance_at(ground, at, reach)


@subroutine
def solid_residuals(
    probes: Records,
    patches: Records,
    ground: Ground,
    extent: float,
    clearance: Floats,
    placed: Floats,
    residuals: Records,
    count: int,
) -> int:
    """Likewise, for the ground's mesh and each of its boxes. No patch is further than `extent` from the root."""
    for solid in range(-1 if ground.has_mesh else 0, len(ground.boxes)):
        if solid >= 0 and box_distance(ground.boxes[solid], origin(placed, ZERO))[0] > extent:
            continue
        for index in range(len(patches)):
            patch = patches[index]
            link = int64(patch.link)
            watched, centre = clearance[link] + WATCHED_GAP, point(placed, link, vector(patch.centre))
            reach = patch.radius + watched
            top = ground.boxes[solid].top if solid >= 0 else top_near(ground, centre, reach)
            if centre[1] - reach > top or _distance(ground, solid, centre, reach)[0] >= reach:
                continue
            deepest, least = patch.end, watched
            for probe in range(int64(patch.first), patch.end):
                distance, _ = _distance(ground, solid, probe_point(probes, probe, placed), DEEPEST)
                if distance < least:
                    deepest, least = probe, distance
            if least < watched:
                at, gap = probe_point(probes, deepest, placed), least - clearance[link]
                _, out = _distance(ground, solid, at, DEEPEST)
                count = add_gap(residuals, count, link, BLOCK, at, out, gap, SOLID_WEIGHT)
    return count


@subroutine
def _nearest(apart: Vector, one: Vector, other: Vector) -> tuple[float, float]:
    """How far along two segments, from 0 to 1, their nearest points are. `apart` runs between their starts."""
    a, b, c = dot(one, one) + 1e-12, dot(one, other), dot(other, other) + 1e-12
    d, e = dot(one, apart), dot(other, apart)
    tie = 1e-3 * a * c  # Near-parallel segments meet in the middle, rather than at either end by turns.
    s = min(max((b * e - c * d + 0.5 * tie) / (a * c - b * b + tie), 0.0), 1.0)
    t = min(max((b * s + e) / c, 0.0), 1.0)
    return min(max((b * t - d) / a, 0.0), 1.0), t


@subroutine
def capsule_residuals(
    capsules: Records, pairs: Records, slack: Floats, placed: Floats, ends: Floats, residuals: Records, count: int
) -> int:
    """Add a residual for each pair that nearly overlaps, beyond its links' slack. ends: scratch (capsules, 3, 3)."""
    for index in range(len(capsules)):
        capsule = capsules[index]
        start, end = vector(capsule.start), vector(capsule.end)
        if capsule.link >= 0:
            start, end = point(placed, capsule.link, start), point(placed, capsule.link, end)
        store(ends[index, 0], start)
        store(ends[index, 1], plus(end, start, -1.0))
        store(ends[index, 2], times(plus(start, end, 1.0), 0.5))
    for index in range(len(pairs)):
        i, j = pairs[index].one, pairs[index].other
        one, other = capsules[i], capsules[j]
        apart = plus(vector(ends[i, 2]), vector(ends[j, 2]), -1.0)
        squared, span, other_span = dot(apart, apart), vector(ends[i, 1]), vector(ends[j, 1])
        if squared > (one.bound + other.bound) ** 2:
            continue
        # Seen along the line between their middles, most pairs that lie side by side are apart too.
        between = squared - (abs(dot(span, apart)) + abs(dot(other_span, apart))) / 2
        thickest = max(one.start_radius, one.end_radius) + max(other.start_radius, other.end_radius) + WATCHED_GAP
        if between * abs(between) > squared * thickest**2:
            continue
        apart = plus(vector(ends[i, 0]), vector(ends[j, 0]), -1.0)
        s, t = _nearest(apart, span, other_span)
        apart = plus(plus(apart, span, s), other_span, -t)
        reach = one.start_radius + s * (one.end_radius - one.start_radius)
        reach += other.start_radius + t * (other.end_radius - other.start_radius)
        reach -= pairs[index].allowed + max(slack[one.link], slack[other.link] if other.link >= 0 else 0.0)
        if reach > -WATCHED_GAP and 1e-18 < dot(apart, apart) < (reach + WATCHED_GAP) ** 2:
            distance = math.sqrt(dot(apart, apart))
            at, out = plus(vector(ends[i, 0]), span, s), times(apart, 1 / distance)
            count = add_gap(residuals, count, one.link, other.link, at, out, distance - reach, FLESH_WEIGHT)
    return count
