"""ufbx's lists and matrices, as NumPy's."""

from collections.abc import Collection

import numpy as np
import ufbx

from posewright.core.arrays import Floats, Ints


def indices(numbers: Collection[int] | ufbx.Uint32List) -> Ints:
    return np.fromiter(numbers, np.int64, len(numbers))


def rows(vectors: ufbx.Vec2List | ufbx.Vec3List | ufbx.Vec4List, width: int) -> Floats:
    """(count, width): the first parts of each."""
    return np.asarray(vectors, float)[:, :width] if len(vectors) else np.zeros((0, width))


def matrix(columns: ufbx.Matrix) -> Floats:
    """(4, 4), acting on column vectors."""
    return np.vstack([np.array(columns).T, [0.0, 0.0, 0.0, 1.0]])
