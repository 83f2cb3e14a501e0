"""A mesh seen from one side, in parallel projection."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.render.camera import direction
from posewright.render.raster import rasterise

PIXELS = 220  # Along the longest side of the posed mesh
_NO_TEXTURE = (np.zeros((1, 5), np.int64), np.zeros((1, 4), np.uint8))


@dataclass(frozen=True, eq=False)
class Silhouette:
    faces: Ints  # (rows, columns), the face seen at each pixel, or -1. The border is empty.
    screen: Floats  # (nodes, 3), each node's column, row and nearness

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.faces >= 0))

    def holes(self, least: float) -> list[tuple[int, Ints]]:
        """The area of each enclosed gap of over `least` pixels, and the faces round it, pixel by pixel."""
        from scipy import ndimage

        labels = ndimage.label(self.faces < 0)[0]
        areas, found = np.bincount(labels.ravel()), []
        for label in np.flatnonzero(areas[2:] > least) + 2:  # 0 is the body and 1 the outside.
            rim = self.faces[ndimage.binary_dilation(labels == label)]
            found.append((int(areas[label]), rim[rim >= 0]))
        return found


def silhouette(points: Floats, faces: Ints, azimuth: float) -> Silhouette:
    """faces: (triangles, 4), three nodes and a 0. azimuth: degrees; 0 looks from +Z, and 90 from +X."""
    axes = np.array([direction(azimuth + 90, 0), (0, -1, 0), direction(azimuth, 0)])
    seen = np.ascontiguousarray(axes @ points.T)
    low, extent = seen.min(axis=1), np.ptp(seen, axis=1)
    scale = PIXELS / max(float(extent.max()), 1e-9)
    screen = np.ascontiguousarray((seen.T - low) * scale + 2)
    shape = int(extent[1] * scale) + 5, int(extent[0] * scale) + 5
    nearness, ids = np.zeros(shape, np.float32), np.full(shape, -1, np.int32)
    rasterise(screen, faces, np.zeros((1, 5)), *_NO_TEXTURE, 0, 0, nearness, ids, 0)
    return Silhouette(ids.astype(np.int64), screen)
