"""Filters along a short stretch of time, as matrices: one product is quicker than a filter's many calls."""

from functools import lru_cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import blur, ease


@lru_cache(maxsize=256)
def rate_of(count: int) -> Floats:
    """(count, count): gives each frame's change a frame."""
    return np.asarray(np.gradient(np.eye(count), axis=0))


@lru_cache(maxsize=512)
def smoothing(count: int, width: float) -> Floats:
    """(count, count): a Gaussian blur that keeps a steady trend, and so the first and last values."""
    return blur(np.eye(count), width, keep_slope=True)


@lru_cache(maxsize=512)
def fading(count: int, frames: int) -> Floats:
    """(2, count): curves that are gone after `frames`, or by the last. One starts at 1, and one at 0 rising by 1."""
    steps, frames = np.arange(count, dtype=float), min(frames, count - 1)
    brief = min(frames, 9)
    rising = steps * np.maximum(1 - steps / brief, 0) ** 2
    return np.stack([1 - ease(steps / frames), rising])


@lru_cache(maxsize=512)
def calming(count: int, given: int, frames: float) -> Floats:
    """(count, count): the nearest curve with little jerk, which keeps the first and last `given` values.

    frames: about the shortest time in which that curve changes its course.
    """
    jerk = np.diff(np.eye(count), 3, axis=0)
    costs, free = np.eye(count) + frames**6 * jerk.T @ jerk, slice(given, count - given)
    matrix, pulls = np.eye(count), np.eye(count)[free] - costs[free]
    pulls[:, free] = np.eye(count - 2 * given)
    matrix[free] = np.linalg.solve(costs[free, free], pulls)
    return matrix
