"""What a body can rest on or touch: the floor, and a clip's boxes and rods at any angle. World metres."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.props import Prop

FACING_UP = 0.5  # The least height of a face's normal, for it to bear weight


class Surfaces(NamedTuple):
    turns: Floats  # (boxes, 3, 3), from the world to each box's axes
    centres: Floats  # (boxes, 3), along its own axes
    halves: Floats  # (boxes, 3), half of each side
    rods: Floats  # (rods, 7): two ends and a radius

    def distances(self, points: Floats) -> Floats:
        """(...,): from points (..., 3) to the nearest box or rod. It is 0 inside one, and infinite if there is none."""
        nearest = np.full(points.shape[:-1], np.inf)
        for turn, centre, half in zip(self.turns, self.centres, self.halves, strict=True):
            nearest = np.minimum(nearest, np.linalg.norm((np.abs(points @ turn.T - centre) - half).clip(0), axis=-1))
        for rod in self.rods:
            nearest = np.minimum(nearest, (from_segment(points, rod[:3], rod[3:6]) - rod[6]).clip(0))
        return nearest

    def near(self, points: Floats, reach: float) -> "Surfaces":
        """Without the boxes that are further than `reach` from the bounds of some points (..., 3)."""
        low, high = points.reshape(-1, 3).min(axis=0), points.reshape(-1, 3).max(axis=0)
        apart = np.abs(self.turns @ (low + high) / 2 - self.centres) - self.halves
        kept = apart.max(axis=1) < reach + np.linalg.norm(high - low) / 2
        return Surfaces(self.turns[kept], self.centres[kept], self.halves[kept], self.rods)


def surfaces_of(props: Iterable[Prop]) -> Surfaces:
    boxes, rods = [], []
    for prop in props:
        turn = np.eye(3) if prop.turn is None else rotations.to_matrix(np.array(prop.turn))
        boxes += [(*turn.T.flat, *block.low, *block.high) for block in prop.blocks]
        rods += [(*turn @ rod.start, *turn @ rod.end, rod.radius) for rod in prop.rods]
    turns, low, high = np.split(np.array(boxes, float).reshape(-1, 15), [9, 12], axis=1)
    turns = np.ascontiguousarray(turns).reshape(-1, 3, 3)
    return Surfaces(turns, (low + high) / 2, (high - low) / 2, np.array(rods, float).reshape(-1, 7))


def from_segment(points: Floats, start: Floats, end: Floats) -> Floats:
    """(...,): the distances of points (..., 3) from a line between two others."""
    along = ((points - start) @ (end - start) / (np.sum((end - start) ** 2) + 1e-12)).clip(0, 1)
    return np.asarray(np.linalg.norm(points - start - along[..., None] * (end - start), axis=-1))
