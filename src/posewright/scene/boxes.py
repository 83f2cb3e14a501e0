"""Boxes at any angle, and a grid that finds those near a place. Humanoid space: metres, Y up; on the floor, z + ix."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Generic, TypeVar

import numpy as np

from posewright.core.arrays import Floats

Thing = TypeVar("Thing")

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_CYCLES = ((0, 1, 2), (1, 2, 0), (2, 0, 1))
_MOST_CELLS = 400  # A box that covers more is looked at from everywhere.


@dataclass(frozen=True, eq=False)
class Box:
    centre: Floats  # (3,)
    axes: Floats  # (3, 3): its own, as columns
    half: Floats  # (3,), along each

    @cached_property
    def corners(self) -> Floats:
        return np.asarray(self.centre + (_CORNERS * self.half) @ self.axes.T)

    @cached_property
    def heights(self) -> tuple[float, float]:
        """Its lowest and its highest."""
        return float(self.corners[:, 1].min()), float(self.corners[:, 1].max())

    @cached_property
    def footprint(self) -> tuple[complex, complex, float, float]:
        """The rectangle of the floor that it is over: its middle, a unit along it, and half its length and width."""
        shadows = (self.axes[2] + 1j * self.axes[0]) * self.half
        along = complex(shadows[np.abs(shadows).argmax()])
        along = along / abs(along) if along else 1.0
        sizes = shadows / along
        return (
            complex(self.centre[2], self.centre[0]),
            along,
            np.abs(sizes.real).sum().item(),
            np.abs(sizes.imag).sum().item(),
        )

    def way_out(self, place: complex) -> tuple[float, complex]:
        """How far a place is outside the footprint, negative inside, and the unit direction that leads away."""
        middle, along, length, width = self.footprint
        own = (place - middle) / along
        beyond, beside = abs(own.real) - length, abs(own.imag) - width
        if beyond > 0 and beside > 0:
            away = complex(math.copysign(beyond, own.real), math.copysign(beside, own.imag))
            return abs(away), along * away / abs(away)
        if beyond > beside:
            return beyond, along * math.copysign(1, own.real)
        return beside, along * 1j * math.copysign(1, own.imag)

    def is_between(self, start: complex, end: complex) -> bool:
        """Whether a straight way on the floor goes into the footprint and out again."""
        middle, along, length, width = self.footprint
        first, change = (start - middle) / along, (end - start) / along
        enters, leaves = -math.inf, math.inf
        for at, step, half in ((first.real, change.real, length), (first.imag, change.imag, width)):
            near, far = sorted((edge - at) / (step or 1e-12) for edge in (-half, half))
            enters, leaves = max(enters, near), min(leaves, far)
        return 0 < enters < leaves < 1

    @cached_property
    def is_upright(self) -> bool:
        """Whether one of its axes is vertical, so that its footprint and heights describe it exactly."""
        return bool(np.abs(self.axes[1]).max() > 1 - 1e-12)

    def footprint_meets(self, middle: complex, along: complex, length: float, width: float) -> bool:
        """Another rectangle of the floor, given as `footprint` gives one. By the separating axis test."""
        own_middle, own_along, own_length, own_width = self.footprint
        turn, here, there = along / own_along, (middle - own_middle) / own_along, (middle - own_middle) / along
        cosine, sine = abs(turn.real), abs(turn.imag)
        return (
            abs(here.real) <= own_length + length * cosine + width * sine
            and abs(here.imag) <= own_width + length * sine + width * cosine
            and abs(there.real) <= length + own_length * cosine + own_width * sine
            and abs(there.imag) <= width + own_length * sine + own_width * cosine
        )

    def overlaps(self, other: "Box") -> bool:
        """By the separating axis test."""
        turn, apart = (self.axes.T @ other.axes).tolist(), ((other.centre - self.centre) @ self.axes).tolist()
        size, own, its = [[abs(each) + 1e-9 for each in row] for row in turn], self.half.tolist(), other.half.tolist()
        for i, j, k in _CYCLES:  # In plain numbers, for NumPy's calls would be all the cost
            if abs(apart[i]) > own[i] + size[i][i] * its[i] + size[i][j] * its[j] + size[i][k] * its[k]:
                return False
            along = apart[i] * turn[i][i] + apart[j] * turn[j][i] + apart[k] * turn[k][i]
            if abs(along) > its[i] + size[i][i] * own[i] + size[j][i] * own[j] + size[k][i] * own[k]:
                return False
        return all(
            abs(apart[k] * turn[j][a] - apart[j] * turn[k][a])
            <= own[j] * size[k][a] + own[k] * size[j][a] + its[b] * size[i][c] + its[c] * size[i][b]
            for i, j, k in _CYCLES
            for a, b, c in _CYCLES
        )

    def depths(self, points: Floats) -> Floats:
        """How far points (..., 3) are inside it; negative outside."""
        return np.asarray((self.half - np.abs((points - self.centre) @ self.axes)).min(axis=-1))


class Grid(Generic[Thing]):
    """Things by where their boxes are, so that a large scene costs a frame no more than a small one."""

    def __init__(self, boxes: Iterable[tuple[Box, Thing]], reach: float) -> None:
        """reach: `near` finds every box within this distance, and some that are further."""
        self._side = reach
        self._cells: dict[tuple[int, int], list[tuple[Box, Thing]]] = {}
        self._everywhere: list[tuple[Box, Thing]] = []
        for box, thing in boxes:
            (x, z), (last_x, last_z) = (
                np.floor(edge / reach + way).astype(int).tolist()
                for edge, way in ((box.corners[:, ::2].min(axis=0), -1), (box.corners[:, ::2].max(axis=0), 1))
            )
            if (last_x - x + 1) * (last_z - z + 1) > _MOST_CELLS:
                self._everywhere.append((box, thing))
                continue
            for cell in product(range(x, last_x + 1), range(z, last_z + 1)):
                self._cells.setdefault(cell, []).append((box, thing))

    def near(self, place: complex) -> list[tuple[Box, Thing]]:
        cell = math.floor(place.imag / self._side), math.floor(place.real / self._side)
        return self._cells.get(cell, []) + self._everywhere
