"""A mesh seen from one side, in parallel projection."""

from dataclasses import dataclass
from math import inf
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Bools, Floats, Floats1, Floats2, Ints, Ints1, Ints2
from posewright.core.jit import kernel
from posewright.render.camera import direction
from posewright.render.raster import rasterise
from posewright.rig.mesh.surface import components

PIXELS = 220  # Along the longest side of the posed mesh. With its border, a row or column fits in a byte.
_NO_TEXTURE = (np.zeros((1, 5), np.int64), np.zeros((1, 4), np.uint8))

Cells = Annotated[NDArray[np.uint16], 1]  # For each node, the row and column of the pixel centre before it


@dataclass(frozen=True, eq=False)
class Silhouette:
    faces: Ints  # (rows, columns), the face seen at each pixel, or -1. The border is empty.

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.faces >= 0))

    def holes(self, least: float) -> list[tuple[int, Ints]]:
        """The area of each enclosed gap of over `least` pixels, and the faces round it, pixel by pixel."""
        labels = _gaps(self.faces < 0)
        areas, found = np.bincount(labels.ravel()), []
        for label in np.flatnonzero(areas[2:] > least) + 2:  # 0 is the body and 1 the outside.
            gap = labels == label
            rim = self.faces[1:-1, 1:-1][gap[:-2, 1:-1] | gap[2:, 1:-1] | gap[1:-1, :-2] | gap[1:-1, 2:]]
            found.append((int(areas[label]), rim[rim >= 0]))
        return found


def _gaps(empty: Bools) -> Ints:
    """As `scipy.ndimage.label`, whose import takes a fifth of a whole `gate`. It joins runs of pixels."""
    begins = empty.copy()
    begins[:, 1:] &= ~empty[:, :-1]
    runs = begins.cumsum().reshape(empty.shape) - 1
    meet = empty[:-1] & empty[1:] & (begins[:-1] | begins[1:])
    labels = components(np.stack([runs[:-1][meet], runs[1:][meet]], axis=1), int(runs[-1, -1]) + 1) + 1
    return np.asarray(labels[runs] * empty)


def silhouette(points: Floats, faces: Ints, azimuth: float, turn: Floats | None = None) -> Silhouette:
    """faces: (triangles, 3). azimuth: degrees; 0 looks from +Z, and 90 from +X. turn: (3, 3), of those axes."""
    axes = np.array([direction(azimuth + 90, 0), (0, -1, 0), direction(azimuth, 0)])
    screen, cells, extent = np.empty_like(points), np.empty(len(points), np.uint16), np.empty(3)
    _project(points, axes if turn is None else axes @ turn.T, screen, cells, extent)
    kept, drawn = np.empty(len(faces) + 1, np.int64), np.empty((len(faces), 4), np.int64)
    count = _keep_covering(faces, cells, kept, drawn)
    shape, kept[-1] = (int(extent[1]) + 5, int(extent[0]) + 5), -1
    nearness, ids = np.zeros(shape, np.float32), np.full(shape, -1, np.int32)
    rasterise(screen, drawn[:count], np.zeros((1, 5)), *_NO_TEXTURE, 0, 0, nearness, ids, 0)
    return Silhouette(kept[ids])


@kernel
def _project(points: Floats2, axes: Floats2, screen: Floats2, cells: Cells, extent: Floats1) -> None:
    """Fill `screen` (nodes, 3) with each node's column, row and nearness, and `extent` (3,) with their ranges."""
    low_x = low_y = low_z = inf
    high_x = high_y = high_z = -inf
    for node in range(len(points)):
        for axis in range(3):
            along = axes[axis, 0] * points[node, 0] + axes[axis, 1] * points[node, 1]
            screen[node, axis] = along + axes[axis, 2] * points[node, 2]
        x, y, z = screen[node, 0], screen[node, 1], screen[node, 2]
        low_x, low_y, low_z = min(low_x, x), min(low_y, y), min(low_z, z)
        high_x, high_y, high_z = max(high_x, x), max(high_y, y), max(high_z, z)
    scale = PIXELS / max(max(high_x - low_x, high_y - low_y), max(high_z - low_z, 1e-9))
    extent[0], extent[1], extent[2] = (high_x - low_x) * scale, (high_y - low_y) * scale, (high_z - low_z) * scale
    for node in range(len(points)):
        x, y = (screen[node, 0] - low_x) * scale + 2, (screen[node, 1] - low_y) * scale + 2
        screen[node, 0], screen[node, 1], screen[node, 2] = x, y, (screen[node, 2] - low_z) * scale + 2
        cells[node] = np.int64(y - 0.5) << 8 | np.int64(x - 0.5)


@kernel
def _keep_covering(faces: Ints2, cells: Cells, kept: Ints1, drawn: Ints2) -> int:
    """List the faces that reach over a row and a column of pixel centres, as few of a dense mesh's do.

    Returns how many. kept: their numbers. drawn: (faces, 4), as `rasterise` takes them.
    """
    count = 0
    for face in range(len(faces)):
        first = cells[np.uint64(faces[face, 0])]
        apart = (first ^ cells[np.uint64(faces[face, 1])]) | (first ^ cells[np.uint64(faces[face, 2])])
        kept[np.uint64(count)] = face
        count += (apart > 255) & (apart & 255 > 0)
    for index in range(count):
        face = kept[index]
        drawn[index, 0], drawn[index, 1], drawn[index, 2] = faces[face, 0], faces[face, 1], faces[face, 2]
        drawn[index, 3] = 0
    return count
