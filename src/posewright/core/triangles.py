"""Normals and areas of triangles, from their corners (triangles, 3, 3), anticlockwise from outside."""

import numpy as np

from posewright.core.arrays import Floats


def face_normals(corners: Floats) -> Floats:
    """(triangles, 3), outwards. Each is as long as twice its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def face_areas(corners: Floats) -> Floats:
    """(triangles,)."""
    return np.asarray(np.linalg.norm(face_normals(corners), axis=1) / 2)
