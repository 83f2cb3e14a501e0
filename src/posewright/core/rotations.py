"""Quaternions as (..., 4) arrays in the order x, y, z, w. All functions broadcast."""

import numpy as np
from numpy.typing import ArrayLike

from posewright.core.arrays import Floats

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b`, then `a`."""
    ax, ay, az, aw = np.moveaxis(a, -1, 0)
    bx, by, bz, bw = np.moveaxis(b, -1, 0)
    parts = (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )
    return np.stack(parts, axis=-1)


def inverse(rotation: Floats) -> Floats:
    return np.asarray(rotation * np.array([-1.0, -1.0, -1.0, 1.0]))


def rotate(rotation: Floats, vector: Floats) -> Floats:
    """vector: (..., 3)."""
    twice = 2 * np.cross(rotation[..., :3], vector)
    return np.asarray(vector + rotation[..., 3:] * twice + np.cross(rotation[..., :3], twice))


def about(axis: ArrayLike, radians: ArrayLike) -> Floats:
    """The turn about a unit axis (..., 3) by an angle (...)."""
    half = np.asarray(radians, float)[..., None] / 2
    vector = np.sin(half) * np.asarray(axis, float)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def to_matrix(rotation: Floats) -> Floats:
    """(..., 3, 3), acting on column vectors."""
    x, y, z, w = np.moveaxis(rotation, -1, 0)
    rows = (
        (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    )
    return np.stack([np.stack(row, axis=-1) for row in rows], axis=-2)
