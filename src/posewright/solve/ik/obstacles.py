"""Residuals that keep the body out of the floor, the props and itself."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.environment.queries import Ground, distance_at, top_near
from posewright.solve.ik.residuals import add_gap
from posewright.solve.kernels.kinematics import altitude, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import probe_altitude, probe_point
from posewright.solve.kernels.vectors import Vector, dot, plus, store, times, vector

FLOOR, BLOCK = -1, -2  # What a row against the floor, or a prop, gives as its other link
UP = (0.0, 1.0, 0.0)
WATCHED_GAP = 0.008  # Metres. A part this near to an obstacle is kept from stepping into it.
DEEPEST = 0.05  # Metres. The way out of the ground is sought this far.
SOLID_WEIGHT = 350.0
FLESH_WEIGHT = 25.0  # The body gives way to a contact, and the floor does not.


@subroutine
def _way_out(blocks: Floats, block: int, at: Vector) -> tuple[float, Vector]:
    """How deep a point is in a block (low and high corners), and the shortest way out that is not downward."""
    depth, out = blocks[block, 4] - at[1], UP
    if at[0] - blocks[block, 0] < depth:
        depth, out = at[0] - blocks[block, 0], (-1.0, 0.0, 0.0)
    if blocks[block, 3] - at[0] < depth:
        depth, out = blocks[block, 3] - at[0], (1.0, 0.0, 0.0)
    if at[2] - blocks[block, 2] < depth:
        depth, out = at[2] - blocks[block, 2], (0.0, 0.0, -1.0)
    if blocks[block, 5] - at[2] < depth:
        depth, out = blocks[block, 5] - at[2], (0.0, 0.0, 1.0)
    return depth, out


@subroutine
def ground_rows(
    probes: Records, patches: Records, ground: Ground, clearance: Floats, placed: Floats, rows: Records, count: int
) -> int:
    """Add a row for the deepest probe of each patch that nears its link's clearance from the ground's triangles."""
    for index in range(len(patches) if len(ground.grid.normals) else 0):
        patch = patches[index]
        watched, centre = clearance[patch.link] + WATCHED_GAP, point(placed, patch.link, vector(patch.centre))
        reach = patch.radius + watched
        if centre[1] - reach > top_near(ground, centre, reach) or distance_at(ground, centre, reach)[0] >= reach:
            continue
        least, where, way = watched, centre, UP
        for probe in range(patch.first, patch.end):
            at = probe_point(probes, probe, placed)
            distance, out = distance_at(ground, at, DEEPEST)
            if distance < least:
                least, where, way = distance, at, out
        if least < watched:
            count = add_gap(rows, count, patch.link, BLOCK, where, way, least - clearance[patch.link], SOLID_WEIGHT)
    return count


@subroutine
def solid_rows(
    probes: Records,
    patches: Records,
    floor: float,
    blocks: Floats,
    clearance: Floats,
    placed: Floats,
    rows: Records,
    count: int,
) -> int:
    """Add a row for the deepest probe of each patch that nears its link's clearance from the floor or a block."""
    for index in range(len(patches)):
        patch = patches[index]
        link = patch.link
        watched = clearance[link] + WATCHED_GAP
        if altitude(placed, link, vector(patch.centre)) - floor < patch.radius + watched:
            lowest, least = patch.end, watched
            for probe in range(patch.first, patch.end):
                height = probe_altitude(probes, probe, placed) - floor
                if height < least:
                    lowest, least = probe, height
            if least < watched:
                at = probe_point(probes, lowest, placed)
                count = add_gap(rows, count, link, FLOOR, at, UP, least - clearance[link], SOLID_WEIGHT)
        for block in range(len(blocks)):
            centre = point(placed, link, vector(patch.centre))
            if _way_out(blocks, block, centre)[0] < -patch.radius - watched:
                continue
            deepest, where, way = -watched, centre, centre
            for probe in range(patch.first, patch.end):
                at = probe_point(probes, probe, placed)
                depth, out = _way_out(blocks, block, at)
                if depth > deepest:
                    deepest, where, way = depth, at, out
            if deepest > -watched:
                count = add_gap(rows, count, link, BLOCK, where, way, -deepest - clearance[link], SOLID_WEIGHT)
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
def capsule_rows(
    capsules: Records, pairs: Records, slack: Floats, placed: Floats, ends: Floats, rows: Records, count: int
) -> int:
    """Add a row for each pair that nearly overlaps, beyond its links' slack. `ends` (capsules, 3, 3) is scratch."""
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
        if dot(apart, apart) > (one.bound + other.bound) ** 2:
            continue
        apart, span, other_span = plus(vector(ends[i, 0]), vector(ends[j, 0]), -1.0), ends[i, 1], ends[j, 1]
        s, t = _nearest(apart, vector(span), vector(other_span))
        apart = plus(plus(apart, vector(span), s), vector(other_span), -t)
        reach = one.start_radius + s * (one.end_radius - one.start_radius)
        reach += other.start_radius + t * (other.end_radius - other.start_radius)
        reach -= pairs[index].allowed + max(slack[one.link], slack[other.link] if other.link >= 0 else 0.0)
        distance = math.sqrt(dot(apart, apart))
        if 1e-9 < distance < reach + WATCHED_GAP:
            at, out = plus(vector(ends[i, 0]), vector(span), s), times(apart, 1 / distance)
            count = add_gap(rows, count, one.link, other.link, at, out, distance - reach, FLESH_WEIGHT)
    return count
