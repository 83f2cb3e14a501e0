"""The one form of every residual: how far off something is, and which motion of a link changes that."""

import numpy as np

from posewright.core.jit import subroutine
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, cross, store

CENTRE_OF_MASS = -1  # In place of a link

RESIDUAL = np.dtype(
    [
        ("link", "i8"),
        ("other", "i8"),  # The link that it is measured against, or negative for the world
        ("force", "f8", 3),  # The error's change with the link's velocity at the world's origin
        ("moment", "f8", 3),  # And with its angular velocity
        ("error", "f8"),  # Metres, or radians
        ("weight", "f8"),
        ("most", "f8"),  # The hardest that it pulls, however large the error (Huber's loss), or 0 for its weight
        ("top", "i8"),  # The highest link that may move for it
        ("one_sided", "i8"),  # An obstacle: only a negative error counts.
        ("active", "i8"),  # Whether it is in the normal equations
        ("last", "i8"),  # The last unknown that changes it, or -1
    ]
)


@subroutine
def add_turn(residuals: Records, count: int, link: int, other: int, about: Vector, error: float, weight: float) -> int:
    """Add a residual for a link that is turned too far about an axis. Returns the new count."""
    residual = residuals[count]
    residual.link, residual.other, residual.error, residual.weight = link, other, error, weight
    residual.one_sided, residual.top, residual.most = 0, 0, 0.0
    store(residual.force, (0.0, 0.0, 0.0))
    store(residual.moment, about)
    return count + 1


@subroutine
def add_shift(
    residuals: Records, count: int, link: int, other: int, at: Vector, along: Vector, error: float, weight: float
) -> int:
    """Likewise, for a point of a link that is too far along a direction."""
    add_turn(residuals, count, link, other, cross(at, along), error, weight)
    store(residuals[count].force, along)
    return count + 1


@subroutine
def add_gap(
    residuals: Records, count: int, link: int, other: int, at: Vector, out: Vector, gap: float, weight: float
) -> int:
    """Likewise, for a point whose gap to an obstacle must not be negative. It is left out if there is no room."""
    if count == len(residuals):
        return count
    add_shift(residuals, count, link, other, at, out, gap, weight)
    residuals[count].one_sided = 1
    return count + 1
