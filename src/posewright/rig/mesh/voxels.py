"""A surface as solid cells, and distances that stay inside them."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.vectors import unit
from posewright.rig.kernels.graphs import spread_distance
from posewright.rig.kernels.voxels import count_crossings, mark_faces
from posewright.rig.mesh.surface import face_crosses

Field = NDArray[np.float32]  # A length for each cell

MARGIN = 2  # Empty cells round the grid, so that no walk needs to check its bounds
FAR = 1e3  # The distance of what cannot be reached
MAX_GRID_CELLS = 4_000_000
_NEIGHBOURS = np.array([step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)])
_OFF_GRID = np.array([1.37e-4, 2.71e-4, 3.14e-4])  # Keeps rays off the edges of meshes built on round numbers.
_SKIN, _WALL = 1, 2


@dataclass(frozen=True, eq=False)
class Volume:
    """Cell (i, j, k) has its centre at origin + cell · (i, j, k)."""

    origin: Floats  # (3,)
    cell: float
    inside: Bools  # The centre is within the surface.
    skin: Bools  # The surface passes through.
    wall: Bools  # A surface that faces the plane x = 0 passes through, as an arm's does where it lies on the ribs.

    @cached_property
    def filled(self) -> Bools:
        return self.inside | self.skin

    @cached_property
    def depth(self) -> Field:
        """From each centre to the air; 0 outside."""
        depth = geodesic(self.inside, self.cell, np.nonzero(rim_of(self.inside)), self.cell / 2)
        depth[~self.inside] = 0
        return depth

    def places(self, cells: Ints) -> Floats:
        """(n, 3) indices to their centres."""
        return np.asarray(self.origin + self.cell * cells)

    def cells(self, points: Floats) -> tuple[Ints, ...]:
        """The index of the cell nearest each of `points` (..., 3)."""
        nearest = np.rint((points - self.origin) / self.cell).astype(np.int64)
        return tuple(np.moveaxis(np.clip(nearest, 0, np.array(self.inside.shape) - 1), -1, 0))

    def coordinates(self, axis: int) -> Floats:
        return np.asarray(self.origin[axis] + self.cell * np.arange(self.inside.shape[axis]))

    def index(self, axis: int, coordinate: float) -> int:
        return int(np.clip(round((coordinate - self.origin[axis]) / self.cell), 0, self.inside.shape[axis] - 1))


def geodesic(
    cost: Bools | NDArray[np.uint8], cell: float, seeds: tuple[Ints, ...], start: Floats | float = 0, limit: float = FAR
) -> Field:
    """The shortest way from any seed to each cell, through cells whose cost is not 0.

    Each seed begins at `start`. Cells farther than `limit` are left at `FAR`.
    """
    costs = np.ascontiguousarray(cost, np.uint8).ravel()
    flat = np.atleast_1d(np.ravel_multi_index(seeds, cost.shape))
    usable = costs[flat] > 0
    distance = np.full(costs.size, FAR, np.float32)
    np.minimum.at(distance, flat[usable], np.broadcast_to(start, flat.shape)[usable].astype(np.float32))
    first = np.unique(flat[usable])
    queue, queued = np.empty(np.count_nonzero(costs) + 1, np.int64), np.zeros(costs.size, bool)
    queue[: len(first)], queued[first] = first[np.argsort(distance[first], kind="stable")], True
    lengths = cell * np.linalg.norm(_NEIGHBOURS, axis=1)
    spread_distance(costs, _NEIGHBOURS @ _strides(cost.shape), lengths, distance, queue, len(first), queued, limit)
    return distance.reshape(cost.shape)


def cell_for(points: Floats, faces: Ints, solid_cells: int, finest: float) -> float:
    """The size that gives about `solid_cells` cells inside, so that stout and slender bodies cost the same."""
    coarse = 4 * finest
    grid = _Grid(points, faces, coarse)
    return max(
        finest, grid.cell * float(np.count_nonzero(_wound(grid.points, faces, grid.shape)) / solid_cells) ** (1 / 3)
    )


def voxelise(points: Floats, faces: Ints, cell: float) -> Volume:
    """Sound on open and overlapping shells. One layer of cells has its centres on x = 0."""
    from scipy import ndimage

    grid = _Grid(points, faces, cell)
    across = unit(face_crosses(points, faces))[:, 0]
    x = points[faces, 0].mean(1)
    walls = np.where(np.abs(x) < cell / 2, np.abs(across) > 0.8, across * np.sign(x) < -0.5)
    marks = np.zeros(grid.shape, np.uint8)
    mark_faces(grid.points, faces, (_SKIN + _WALL * walls).astype(np.uint8), _strides(grid.shape), marks.ravel())
    skin = marks > 0
    air = np.asarray(ndimage.label(~skin)[0])
    sealed = (air != air[0, 0, 0]) & ~skin  # Found whichever way the faces are wound.
    inside = _wound(grid.points, faces, grid.shape)
    if np.count_nonzero(sealed & ~inside) > 0.1 * np.count_nonzero(sealed):
        inside |= skin
    inside |= sealed
    for axis in range(3):
        np.moveaxis(inside, axis, 0)[[0, -1]] = False
    return Volume(grid.origin, grid.cell, inside, skin, marks >= _WALL)


class _Grid:
    def __init__(self, points: Floats, faces: Ints, cell: float) -> None:
        used = np.zeros(len(points), bool)
        used[faces] = True
        low, high = points[used].min(0), points[used].max(0)
        while np.prod((high - low) / cell + 2 * MARGIN + 2) > MAX_GRID_CELLS:
            cell *= 1.1
        self.cell = cell
        self.origin = (np.floor(low / cell) - MARGIN) * cell
        self.shape = tuple(int(size) for size in np.ceil((high - self.origin) / cell) + MARGIN + 1)
        self.points = np.ascontiguousarray((points - self.origin) / cell + _OFF_GRID)


def _wound(points: Floats, faces: Ints, shape: tuple[int, ...]) -> Bools:
    """Cells that the surface winds round, as seen from most of six directions. A hole misleads only one or two."""
    votes = np.zeros(shape, np.int8)
    for axis in range(3):
        winding = np.zeros(shape, np.int16)
        count_crossings(points, faces, axis, _strides(shape), winding.ravel())
        layers = np.moveaxis(winding, axis, 0)
        for layer in range(1, len(layers)):  # Several times faster than cumsum
            layers[layer] += layers[layer - 1]
        votes += winding > 0
        votes += winding > np.take(winding, [-1], axis)
    return votes >= 4


def rim_of(solid: Bools) -> Bools:
    """The cells that have air beside them."""
    core = solid.copy()
    for axis in range(3):
        kept, whole = np.moveaxis(core, axis, 0), np.moveaxis(solid, axis, 0)
        kept[1:] &= whole[:-1]
        kept[:-1] &= whole[1:]
    return solid & ~core


def _strides(shape: tuple[int, ...]) -> Ints:
    return np.array([shape[1] * shape[2], shape[2], 1], np.int64)
