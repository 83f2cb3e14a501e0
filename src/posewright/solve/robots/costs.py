"""Where a humanoid pose wants each of a robot's links, and what it costs to be elsewhere."""

import math

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.environment.queries import Ground, height_at, top_near
from posewright.solve.kernels.kinematics import facing, origin
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Vector,
    compose,
    cross,
    dot,
    hinge,
    plus,
    quaternion,
    store,
    times,
    turn,
    undo,
    vector,
)
from posewright.solve.robots.descent import SLOPE, add_row
from posewright.solve.robots.links import ELBOW, SHOULDER, WRIST, point_of, put

# Assumptions, in metres and radians.
NEAR_FLOOR = 0.03  # Skin that is wanted lower than this is held, the more firmly the lower it is.
UNDERSIDE = 0.012  # A link is held by the mean of its skin that is about this near to its lowest.
FLOOR_COST = 1e5  # Of a squared metre below it
FLOOR_GIVE = 0.001
DEEPEST = 0.1  # A point that is further under the ground has gone into a riser, and is not lifted out.
CLEARANCE = 0.007  # Skin that is wanted off the floor stays this far off, where it cannot be taken to slide.
EXACT = 0.004  # A link's torque is at its greatest from about this error on.
WOUND_UP = 1.4
GRIP_RADIUS = 0.03  # A hand or a foot on the floor resists spinning as if it were held this far out.

# A link's row of `wanted`: its place; its underside, in its own space; its lowest height; its hold's further cost on
# the floor; an elbow's angle; its least height over the ground.
WANTED = 14
_SITE, _LOWEST, _GROUND, BEND, _GAP = 7, 10, 11, 12, 13
_UP = (0.0, 1.0, 0.0)
_NONE = (0.0, 0.0, 0.0)


@subroutine
def _lowest(links: Records, probes: Floats, index: int, up: Vector) -> float:
    """The height of a link's lowest skin, from its origin. up: in the link's space."""
    lowest = math.inf
    for probe in range(links[index].first, links[index].end):
        lowest = min(lowest, dot(up, vector(probes[probe])))
    return lowest


@subroutine
def _gap(ground: Ground, at: Vector) -> float:
    """How far a point of the world is over ground that is not level. A call costs more than the floor's own sum."""
    gap = at[1] - height_at(ground, at[0], at[2], at[1])[0]
    return gap if gap > -DEEPEST else DEEPEST


@subroutine
def want(links: Records, probes: Floats, ground: Ground, placed: Floats, wanted: Floats) -> None:
    """Where the humanoid pose puts each link, measured from the floor beneath its root."""
    beneath, level = (placed[0, 0], 0.0, placed[0, 2]), len(ground.grid.normals) == 0
    for index in range(len(links)):
        link = links[index]
        at = plus(point_of(placed, link.driver, vector(link.from_driver)), beneath, -1.0)
        q = compose(facing(placed, link.driver), quaternion(link.in_stance))
        if link.role == ELBOW:  # A person's forearm rolls from the elbow, and a robot's only from further down.
            straight = compose(facing(wanted, link.parent), quaternion(link.tilt))
            x, y, z, w = compose(undo(straight), q)
            wanted[index, BEND] = 2 * math.atan(dot((x, y, z), vector(link.axis)) / (w + 1e-12))
            q = compose(straight, hinge(vector(link.axis), wanted[index, BEND]))
        put(wanted, index, at, q)
        top = ground.floor if level else top_near(ground, plus(at, beneath, 1.0), link.radius)
        wanted[index, _LOWEST], wanted[index, _GAP], wanted[index, _GROUND] = math.inf, math.inf, 0.0
        if link.end == link.first or (link.hold == 0 and at[1] - top > link.radius + NEAR_FLOOR):
            continue
        up, site, total = turn(undo(q), _UP), _NONE, 0.0
        lowest = at[1] + _lowest(links, probes, index, up)
        gap = lowest - top if level else math.inf
        for probe in range(link.first, link.first if level else link.end):
            gap = min(gap, _gap(ground, plus(point_of(wanted, index, vector(probes[probe])), beneath, 1.0)))
        for probe in range(link.first, link.end):
            own = at[1] + dot(up, vector(probes[probe])) - top
            if not level:
                own = _gap(ground, plus(point_of(wanted, index, vector(probes[probe])), beneath, 1.0))
            share = max(1 - (own - gap) / UNDERSIDE, 0.0) ** 2
            site, total = plus(site, vector(probes[probe]), share), total + share
        store(wanted[index, _SITE:], times(site, 1 / total))
        wanted[index, _LOWEST], wanted[index, _GAP] = lowest, gap
        wanted[index, _GROUND] = link.ground * min(max(1 - gap / NEAR_FLOOR, 0.0), 1.0) ** 6


@subroutine
def _draw(cost: Floats, link: int, at: Vector, error: Vector, weight: float) -> None:
    add_row(cost, link, (0.0, at[2], -at[1]), (1.0, 0.0, 0.0), weight, error[0])
    add_row(cost, link, (-at[2], 0.0, at[0]), _UP, weight, error[1])
    add_row(cost, link, (at[1], -at[0], 0.0), (0.0, 0.0, 1.0), weight, error[2])


@subroutine
def add_costs(links: Records, probes: Floats, wanted: Floats, places: Floats, cost: Floats) -> None:
    heed = 1.0
    for index in range(len(links)):
        link, q = links[index], facing(wanted, index)
        for i in range(SLOPE + 1):
            for j in range(6):
                cost[index, i, j] = 0.0
        if link.turn[0] > 0:
            x, y, z, w = compose(q, undo(facing(places, index)))
            error, part = times((x, y, z), math.copysign(2.0, w)), compose(q, undo(quaternion(link.in_stance)))
            down = wanted[index, _GROUND] / max(link.ground, 1.0)
            torque = link.torque[0] + down * (link.torque[1] - link.torque[0])
            for slot, own in enumerate(((1.0, 0.0, 0.0), _UP, (0.0, 0.0, 1.0))):
                axis = turn(part, own)
                wrong = dot(axis, error)
                add_row(cost, index, axis, _NONE, heed * (link.turn[slot] + torque / (abs(wrong) + EXACT)), wrong)
            # Below a shoulder that is far out, a forearm and a hand that turned as is wanted would keep it wound up.
            if link.role == SHOULDER:
                heed = min(max((WOUND_UP - math.sqrt(dot(error, error))) / (WOUND_UP / 3), 0.0), 1.0)
            elif link.role == WRIST:
                heed = 1.0
            if link.hold > 0 and wanted[index, _GROUND] > 0:
                add_row(cost, index, _UP, _NONE, GRIP_RADIUS**2 * wanted[index, _GROUND], error[1])
        if link.place > 0:
            at = origin(places, index)
            _draw(cost, index, at, plus(origin(wanted, index), at, -1.0), link.place)
        if link.hold + wanted[index, _GROUND] > 0:
            site = vector(wanted[index, _SITE:])
            at = point_of(places, index, site)
            error = plus(point_of(wanted, index, site), at, -1.0)
            # A link that is tilted otherwise than is wanted comes down on another edge, and that is the one to hold.
            share = min(max(2 - 2 * wanted[index, _GAP] / NEAR_FLOOR, 0.0), 1.0)
            lowest = places[index, 1] + _lowest(links, probes, index, turn(undo(facing(places, index)), _UP))
            error = (error[0], error[1] + share * (wanted[index, _LOWEST] - lowest - error[1]), error[2])
            hold = min(link.hold, link.pull / (math.sqrt(dot(error, error)) + 1e-9))
            _draw(cost, index, at, error, hold + wanted[index, _GROUND])


@subroutine
def add_floor(
    links: Records, probes: Floats, ground: Ground, beneath: Vector, wanted: Floats, places: Floats, cost: Floats
) -> None:
    """No link comes nearer to the ground than its clearance, or than it is wanted if that is nearer.

    beneath: the place in the world from which `places` are measured.
    """
    level, floor = len(ground.grid.normals) == 0, ground.floor
    for index in range(len(links)):
        link, least = links[index], min(wanted[index, _GAP], CLEARANCE) - FLOOR_GIVE
        top = floor if level else top_near(ground, plus(origin(places, index), beneath, 1.0), link.radius)
        if places[index, 1] - link.radius < least + top:
            up = turn(undo(facing(places, index)), _UP)
            for probe in range(link.first, link.end):
                point = vector(probes[probe])
                gap = places[index, 1] + dot(up, point) - floor
                if not level:
                    gap = _gap(ground, plus(point_of(places, index, point), beneath, 1.0))
                if gap < least:
                    add_row(cost, index, cross(point_of(places, index, point), _UP), _UP, FLOOR_COST, least - gap)
