"""Local features: how full the space round a point is, near by in detail and farther off in outline.

They depend on the solid alone, and not on how it is divided into parts and triangles. Lengths are in body heights.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Floats, Ints, Pixels
from posewright.rig.kernels.occupancy import read_pattern
from posewright.rig.mesh.voxels import rim_of, voxelise

Singles = NDArray[np.float32]

CELL = 1 / 128
PROBES = 1200


def _ball(spacing: float, *reach: float) -> Floats:
    steps = np.array(list(itertools.product(range(-4, 5), repeat=3)))
    return np.asarray(spacing * steps[((steps / reach) ** 2).sum(1) <= 1])


# Where each level is read. The networks were trained on exactly these.
_PATTERNS = (
    _ball(0.017, 2.5, 2.5, 2.5),
    _ball(0.036, 3.1, 3.1, 2.4),
    _ball(0.075, 3.5, 3.9, 2.1),
    _ball(0.15, 3.3, 4.5, 1.6),
)
WIDTH = sum(map(len, _PATTERNS)) + 2


@dataclass(frozen=True, eq=False)
class Occupancy:
    """A solid, blurred at four scales."""

    levels: tuple[tuple[Pixels, Floats, float], ...]  # Each one's grid, its first cell's centre (3,), and its cell
    probes: Floats  # (probes, 3), spread evenly over the outside

    def features(self, points: Floats, view: Floats, shift: Floats | float = 0.0) -> Singles:
        """(n, WIDTH): round `points` (n, 3), as they look with each place p at view · p + shift."""
        found, first, back = np.empty((len(points), WIDTH), np.float32), 0, np.linalg.inv(view).T
        for (grid, origin, cell), pattern in zip(self.levels, _PATTERNS, strict=True):
            read_pattern(
                grid.ravel(), np.array(grid.shape), (points - origin) / cell, pattern @ back / cell, first, found
            )
            first += len(pattern)
        far = found[:, len(_PATTERNS[0]) + len(_PATTERNS[1]) : first]
        np.sqrt(far, out=far)  # An arm fills little of a large cell.
        found[:, first:] = (points @ view.T + shift)[:, :2] * [6, 3]
        return found


def occupancy_of(points: Floats, faces: Ints, probes: int = PROBES) -> Occupancy:
    """points: (n, 3) of a body that is about 1 tall. A symmetric body gets symmetric probes."""
    volume = voxelise(points, faces, CELL)
    grid, first, levels = volume.filled.astype(np.float32), np.rint(volume.origin / volume.cell).astype(np.int64), []
    for level in range(1, len(_PATTERNS) + 1):
        for axis in range(3):
            grid, first[axis] = _halved(grid, axis, int(first[axis]))
        cell = volume.cell * 2**level
        levels.append((np.pad(np.rint(255 * grid).astype(np.uint8), 1), (first - 1) * cell, cell))
    rim = volume.places(np.argwhere(rim_of(volume.filled)))
    steps = np.rint(np.c_[np.abs(rim[:, 0]), rim[:, 1:]] / volume.cell)
    chosen = steps @ [0.8191725134, 0.6710436067, 0.5497004779] % 1 < probes / len(rim)  # A low-discrepancy lattice
    return Occupancy(tuple(levels), rim[chosen] if chosen.any() else rim[:1])


def _halved(grid: Singles, axis: int, first: int) -> tuple[Singles, int]:
    """Blurred, with only the even cells along an axis; and the new number of its first cell."""
    before = 1 + first % 2
    layers = np.moveaxis(grid, axis, 0)
    padded = np.zeros(((len(layers) + before + 1) // 2 * 2 + 1, *layers.shape[1:]), np.float32)
    padded[before : before + len(layers)] = layers
    blurred = np.asarray((padded[:-2:2] + 2 * padded[1:-1:2] + padded[2::2]) / 4, np.float32)
    return np.moveaxis(blurred, 0, axis), first // 2
