"""A body's convex solids, and the exact gaps between them. Metres.

A solid is the hull of some balls: a capsule has two, and a mesh has one of no radius at each corner. Gaps are found by
Gilbert, Johnson and Keerthi's method. Solids that overlap are first drawn apart, along the last way out that is known.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats, Floats2, Floats3, Ints
from posewright.core.jit import rare_kernel, subroutine
from posewright.core.props import GROUND, Block, Prop, floor_under
from posewright.solve.body.capsules import PAIR
from posewright.solve.kernels.kinematics import direction, facing, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, cross, dot, plus, store, times, turn, undo, vector

SOLID = np.dtype([("link", "i8"), ("first", "i8"), ("end", "i8"), ("centre", "f8", 3), ("radius", "f8")])
# `out` is the way for the pair's first solid, whose nearest point is `at`.
GAP = np.dtype([("frame", "i8"), ("pair", "i8"), ("gap", "f8"), ("at", "f8", 3), ("out", "f8", 3)])
WORLD = -1  # In place of a link
RESTING = 0.002  # What rests on a prop may be this far in it.
_PRECISION, _APART = 2e-5, 0.002
_ROUNDS, _DRAWS = 24, 6
_UNMOVED = np.r_[0, 0, 0, rotations.IDENTITY, np.eye(3).ravel()]


class Solids(NamedTuple):
    each: Annotated[Records, SOLID, 1]
    balls: Floats2  # (balls, 4): a centre in its link's space, and a radius
    pairs: Annotated[Records, PAIR, 1]  # Those that must stay apart

    def gaps(self, placed: Floats, reach: float) -> Records:
        """Of GAP, by frame: each pair that is nearer than `reach`, beyond what it may overlap."""
        room = 16
        if (self.each["link"] == WORLD).any():
            placed = np.concatenate([placed, np.tile(_UNMOVED, (len(placed), 1, 1))], axis=1)
        while True:
            found, ways = np.empty(room * len(placed), GAP), np.zeros((len(self.pairs), 3))
            count = _find_gaps(self, placed, reach, (ways, np.empty((len(self.each), 3)), np.empty((4, 2, 3))), found)
            if count < len(found):
                return found[:count]
            room *= 4

    def between(self, links: Ints) -> "Solids":
        """Only the pairs among some links and the world. The links are then numbered as they are listed."""
        each, fixed = self.each.copy(), self.each["link"] == WORLD
        own = each["link"][:, None] == links
        each["link"], kept = np.where(fixed, WORLD, own.argmax(axis=1)), fixed | own.any(axis=1)
        return Solids(each, self.balls, self.pairs[kept[self.pairs["one"]] & kept[self.pairs["other"]]])

    def links_of(self, gaps: Records) -> Ints:
        """(2, gaps). Only the second may be the world."""
        return np.array([self.each["link"][self.pairs[name][gaps["pair"]]] for name in ("one", "other")])

    def among(self, props: Sequence[Prop], path: Floats, reach: float) -> "Solids":
        """With the floor and the props' blocks that a path (frames, 3) comes near, each paired with all its own."""
        low, high = path.min(axis=0) - reach, path.max(axis=0) + reach
        blocks, floor = [], Block((low[0], floor_under(props) - reach, low[2]), (high[0], floor_under(props), high[2]))
        for prop in (*props, Prop(GROUND, (floor,))):
            turn = rotations.to_matrix(np.array(prop.turn or rotations.IDENTITY))
            for block in prop.blocks:
                if np.abs(np.clip(own := path @ turn, block.low, block.high) - own).max(axis=1).min() < reach:
                    corners = np.array([*product(*zip(block.low, block.high, strict=True))]) @ turn.T
                    if corners[:, 1].max() > RESTING:  # The floor is no way out of what stands on it.
                        corners[np.abs(corners[:, 1]) < RESTING, 1] = -reach
                    blocks.append(np.c_[corners, np.zeros(8)])
        count, balls = len(self.each), [self.balls[each["first"] : each["end"]] for each in self.each]
        pairs = np.array([(*pair, RESTING) for pair in product(range(count), count + np.arange(len(blocks)))], PAIR)
        return solids_of(
            np.r_[self.each["link"], np.full(len(blocks), WORLD)], balls + blocks, np.r_[self.pairs, pairs]
        )


def solids_of(links: Ints, balls: Sequence[Floats], pairs: Records) -> Solids:
    """balls: for each solid (balls, 4)."""
    each, ends = np.zeros(len(links), SOLID), np.cumsum([0, *map(len, balls)])
    each["link"], each["first"], each["end"] = links, ends[:-1], ends[1:]
    for solid, own in zip(each, balls, strict=True):
        solid["centre"] = (own[:, :3].min(axis=0) + own[:, :3].max(axis=0)) / 2
        solid["radius"] = (np.linalg.norm(own[:, :3] - solid["centre"], axis=1) + own[:, 3]).max()
    return Solids(each, np.concatenate([np.zeros((0, 4)), *balls]), pairs)


@subroutine
def _furthest(solid: Records, balls: Floats, placed: Floats, way: Vector) -> Vector:
    """The solid's point that lies furthest along a unit direction, in the world."""
    own, best, most = turn(undo(facing(placed, solid.link)), way), solid.first, -math.inf
    for ball in range(solid.first, solid.end):
        reach = balls[ball, 0] * own[0] + balls[ball, 1] * own[1] + balls[ball, 2] * own[2] + balls[ball, 3]
        if reach > most:
            best, most = ball, reach
    return plus(point(placed, solid.link, (balls[best, 0], balls[best, 1], balls[best, 2])), way, balls[best, 3])


@subroutine
def _reduce(simplex: Floats, count: int) -> tuple[int, Vector, Vector]:
    """Keep the newest corner, and the one or two others that come nearest to the origin with it.

    simplex: (4, 2, 3): each corner, and its point on the first solid. The newest follows `count` others.
    Returns how many are kept, the nearest point, and its point on the first solid.
    """
    new = vector(simplex[count, 0])
    nearest, first, second, along, across = new, count, count, 0.0, 0.0
    for i in range(count):
        u = plus(vector(simplex[i, 0]), new, -1.0)
        for j in range(i + 1):
            v = plus(vector(simplex[j, 0]), new, -1.0)
            normal = cross(u, v)
            s, t = -dot(new, u) / (dot(u, u) + 1e-30), 0.0
            if j < i:
                s, t = dot(cross(v, new), normal), dot(cross(new, u), normal)
                s, t = s / (dot(normal, normal) + 1e-30), t / (dot(normal, normal) + 1e-30)
            at = plus(plus(new, u, s), v, t)
            if s > 0 and t >= 0 and s + t <= 1 and dot(at, at) < dot(nearest, nearest):
                nearest, first, second, along, across = at, j, i, t if j < i else s, s if j < i else 0.0
    witness = times(vector(simplex[count, 1]), 1 - along - across)
    witness, kept = plus(plus(witness, vector(simplex[first, 1]), along), vector(simplex[second, 1]), across), 0
    for corner in range(count + 1):
        if corner in (first, second, count):
            store(simplex[kept, 0], vector(simplex[corner, 0]))
            store(simplex[kept, 1], vector(simplex[corner, 1]))
            kept += 1
    return kept, nearest, witness


@subroutine
def _gap(
    one: Records, other: Records, balls: Floats, placed: Floats, out: Vector, reach: float, simplex: Floats
) -> tuple[float, Vector, Vector]:
    """The widest gap along any direction near `out`, that direction, and a point. It stops at a gap past `reach`."""
    widest, witness = -math.inf, out
    for _ in range(_DRAWS):
        way, count, shift, before = out, 0, (0.0, 0.0, 0.0), widest
        for _ in range(_ROUNDS):
            at = _furthest(one, balls, placed, times(way, -1.0))
            apart = plus(at, _furthest(other, balls, placed, way), -1.0)
            if dot(apart, way) > widest:
                widest, out = dot(apart, way), way
                if widest > reach:
                    return widest, out, at
            if not count:
                shift = times(way, max(_APART - widest, 0.0))
            apart = plus(apart, shift, 1.0)
            store(simplex[count, 0], apart)
            store(simplex[count, 1], at)
            count, nearest, witness = _reduce(simplex, count)
            distance = math.sqrt(dot(nearest, nearest)) + 1e-30
            if distance - dot(apart, way) < _PRECISION:
                break
            way = times(nearest, 1 / distance)
        if dot(shift, shift) == 0 or widest - before < _PRECISION:
            break
    return widest, out, witness


@rare_kernel
def _find_gaps(
    solids: Solids,
    placed: Floats3,
    reach: float,
    space: tuple[Floats2, Floats2, Floats3],
    found: Annotated[Records, GAP, 1],
) -> int:
    """space: each pair's last way out, which starts at zero; and room for the solids' centres and for a simplex."""
    (ways, centres, simplex), count = space, 0
    for frame in range(len(placed)):
        now = placed[frame]
        for index in range(len(centres)):
            store(centres[index], point(now, solids.each[index].link, vector(solids.each[index].centre)))
        for index in range(len(ways)):
            pair = solids.pairs[index]
            one, other = solids.each[pair.one], solids.each[pair.other]
            apart = plus(vector(centres[pair.one]), vector(centres[pair.other]), -1.0)
            if dot(apart, apart) > (one.radius + other.radius + reach) ** 2:
                store(ways[index], (0.0, 0.0, 0.0))
                continue
            out = direction(now, other.link, vector(ways[index]))
            if dot(out, out) == 0:
                out = times(plus(apart, (1e-9, 0.0, 0.0), 1.0), 1 / (math.sqrt(dot(apart, apart)) + 1e-9))
            gap, out, at = _gap(one, other, solids.balls, now, out, reach - pair.allowed, simplex)
            store(ways[index], turn(undo(facing(now, other.link)), out))
            if gap + pair.allowed <= reach and count < len(found):
                found[count].frame, found[count].pair, found[count].gap = frame, index, gap + pair.allowed
                store(found[count].at, at)
                store(found[count].out, out)
                count += 1
    return count
