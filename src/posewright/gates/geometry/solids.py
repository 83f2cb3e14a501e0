"""A tree of boxes over each solid's faces. It is built at rest, and only refitted for a pose."""

from typing import NamedTuple

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.gates.geometry import solid_kernels as kernels

_LEAF_FACES = 8


class Buried(NamedTuple):
    """One row for each sample and each solid that it is inside."""

    samples: Ints
    solids: Ints
    windings: Floats
    depths: Floats  # metres, to the nearest face of the solid


class Solids:
    def __init__(self, points: Floats, faces: Ints, face_solids: Ints) -> None:
        """points: (nodes, 3) at rest. face_solids: (faces,), numbered from 0 with none left out."""
        centres, order = points[faces].mean(axis=1), np.argsort(face_solids, kind="stable")
        links: list[list[int]] = []

        def grow(first: int, stop: int) -> int:
            node, half = len(links), (stop - first) // 2
            links.append([0, first, stop])
            if stop - first > _LEAF_FACES:
                own = centres[order[first:stop]]
                longest = (own.max(axis=0) - own.min(axis=0)).argmax()
                order[first:stop] = order[first:stop][own[:, longest].argpartition(half)]
                grow(first, first + half)
                grow(first + half, stop)
            links[node][kernels.AFTER] = len(links)
            return node

        counts = np.bincount(face_solids)
        self._roots = np.array(list(map(grow, (counts.cumsum() - counts).tolist(), counts.cumsum().tolist())))
        self._faces, self._links = np.ascontiguousarray(faces[order]), np.array(links)

    def buried(self, points: Floats, samples: Floats, starts: Ints, wanted: Bools, least: float) -> Buried:
        """points: (nodes, 3), posed. The rest is as in `kernels.find_inside`."""
        corners, boxes = self._refitted(points)
        room, count = -1, 2 * len(samples)
        while count > room:
            room, found = count, np.empty((count, 4))
            count = kernels.find_inside(self._links, corners, boxes, self._roots, samples, starts, wanted, least, found)
        rows = found[:count].T
        return Buried(rows[0].astype(np.int64), rows[1].astype(np.int64), rows[2], rows[3])

    def depths(self, points: Floats, others: Floats) -> Floats:
        """(others, solids), metres: how far some other points (n, 3) are inside each solid. points: the posed nodes."""
        depths = np.zeros((len(others), len(self._roots)))
        kernels.find_depths(self._links, *self._refitted(points), self._roots, others, depths)
        return depths

    def _refitted(self, points: Floats) -> tuple[Floats, Floats]:
        corners, boxes = np.empty((len(self._faces), 9)), np.empty((len(self._links), kernels.WIDTH))
        kernels.refit(points, self._faces, self._links, corners, boxes)
        return corners, boxes
