"""Euler angles and rotation vectors, to and from quaternions.

Angles are (..., 3) about X, Y and Z, in radians, whatever their order. An order names the outermost axis first.
"""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.vectors import unit


def from_euler(angles: Floats, order: str) -> Floats:
    """Quaternions (..., 4)."""
    i, j, k, sign = _axes(order)
    halves, turns = angles / 2, np.empty((*angles.shape[:-1], 4))
    cosines, sines = np.cos(halves), np.sin(halves)
    ci, cj, ck, si, sj, sk = (wave[..., axis] for wave in (cosines, sines) for axis in (i, j, k))
    sc, cs, cc, ss, signed = si * cj, ci * sj, ci * cj, si * sj, sign * sk
    turns[..., i], turns[..., j] = sc * ck + cs * signed, cs * ck - sc * signed
    turns[..., k], turns[..., 3] = cc * sk + sign * ss * ck, cc * ck - ss * signed
    return turns


def to_euler(turns: Floats, order: str) -> Floats:
    """The angles whose middle one is within a right angle. They give the rotation exactly, even in gimbal lock."""
    i, j, k, sign = _axes(order)
    w, x, y, z = turns[..., 3], turns[..., i], turns[..., j], sign * turns[..., k]
    half_sum, half_difference = np.arctan2(x + z, w + y), np.arctan2(x - z, w - y)
    angles = np.empty((*turns.shape[:-1], 3))
    angles[..., i] = wrapped(half_sum + half_difference)
    angles[..., j] = 2 * np.arctan2(np.hypot(w + y, x + z), np.hypot(w - y, x - z)) - np.pi / 2
    angles[..., k] = wrapped(sign * (half_sum - half_difference))
    return angles


def euler_near(turns: Floats, order: str, near: Floats) -> Floats:
    """Of all the angles that give each rotation, those nearest to `near`."""
    plain = to_euler(turns, order)
    one, other = wrapped(plain - near), wrapped(_twin(plain, order) - near)
    return np.asarray(near + np.where(_size(one)[..., None] <= _size(other)[..., None], one, other))


def euler_track(turns: Floats, order: str) -> Floats:
    """Angles (frames, 3) that run on without a jump through rotations (frames, 4)."""
    plain = to_euler(turns, order)
    twin = _twin(plain, order)
    swaps = _size(wrapped(twin[1:] - plain[:-1])) < _size(wrapped(plain[1:] - plain[:-1]))
    swapped = np.cumsum(np.r_[False, swaps]) % 2 == 1
    return np.unwrap(np.where((swapped ^ (swapped.mean() > 0.5))[:, None], twin, plain), axis=0)


def closed_track(angles: Floats, order: str) -> Floats:
    """A track (frames, 3) that ends in its first rotation, turned about the outermost axis or not, in the same angles.

    One that passes gimbal lock may end on the other set that gives that rotation. It then changes sets at the lock.
    """
    inner, twin = list(_axes(order)[1:3]), _twin(angles, order)
    if _size(wrapped(angles[-1] - angles[0])[inner]) <= _size(wrapped(twin[-1] - angles[0])[inner]) + 0.5:
        return angles
    lock = 1 + np.abs(np.sin(angles[1:, inner[0]])).argmax()
    return np.unwrap(np.concatenate([angles[:lock], twin[lock:]]), axis=0)


def to_vector(turns: Floats) -> Floats:
    """Each rotation's axis times its angle (..., 3), the short way round."""
    sine = np.linalg.norm(turns[..., :3], axis=-1, keepdims=True)
    angle = 2 * np.arctan2(sine, np.abs(turns[..., 3:]))
    return np.asarray(turns[..., :3] * np.copysign(angle / np.maximum(sine, 1e-12), turns[..., 3:]))


def from_vector(vectors: Floats) -> Floats:
    angle = np.linalg.norm(vectors, axis=-1)
    return rotations.about(vectors / np.maximum(angle, 1e-12)[..., None], angle)


def swing(start: Floats, end: Floats) -> Floats:
    """The least turns (..., 4) from directions (..., 3) to others, which must not be opposite."""
    lengths = np.linalg.norm(start, axis=-1) * np.linalg.norm(end, axis=-1)
    turns = np.concatenate([np.cross(start, end), (lengths + (start * end).sum(-1) + 1e-12)[..., None]], axis=-1)
    return unit(turns)


def wrapped(radians: Floats) -> Floats:
    """The same angles, within half a turn of zero."""
    return np.asarray(radians - 2 * np.pi * np.rint(radians / (2 * np.pi)))


def _axes(order: str) -> tuple[int, int, int, int]:
    i, j, k = map("XYZ".index, order)
    return i, j, k, 1 if (j - i) % 3 == 1 else -1


def _twin(angles: Floats, order: str) -> Floats:
    """The same rotations, with the middle angle past a right angle."""
    return wrapped(np.pi + angles * np.where(np.arange(3) == _axes(order)[1], -1, 1))


def _size(angles: Floats) -> Floats:
    return np.asarray(np.abs(angles).sum(-1))
