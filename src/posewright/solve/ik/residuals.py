"""The one form of every residual: a row that says how far off it is, and which motion of a link changes that."""

import numpy as np

from posewright.core.jit import subroutine
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, cross, store

MOST_TERMS = 32  # Unknowns between any two links

ROW = np.dtype(
    [
        ("link", "i8"),
        ("other", "i8"),  # The link that it is measured against, or -1 for the world
        ("force", "f8", 3),  # The error's change with the link's velocity at the world's origin
        ("moment", "f8", 3),  # And with its angular velocity
        ("error", "f8"),  # Metres, or radians
        ("weight", "f8"),
        ("top", "i8"),  # The highest link that may move for it
        ("one_sided", "i8"),  # An obstacle: only a negative error counts.
        ("active", "i8"),  # The rest is the step's working space.
        ("terms", "i8"),
        ("slopes", "f8", MOST_TERMS),
        ("unknowns", "u2", MOST_TERMS),
    ]
)


@subroutine
def add_shift(
    rows: Records, count: int, link: int, other: int, at: Vector, along: Vector, error: float, weight: float
) -> int:
    """Add a row for a point of a link that is too far along a direction. Returns the new count."""
    row = rows[count]
    row.link, row.other, row.error, row.weight = link, other, error, weight
    row.one_sided = row.top = 0
    store(row.force, along)
    store(row.moment, cross(at, along))
    return count + 1


@subroutine
def add_gap(
    rows: Records, count: int, link: int, other: int, at: Vector, out: Vector, gap: float, weight: float
) -> int:
    """Add a row for a point of a link whose gap to an obstacle must not be negative. Returns the new count."""
    add_shift(rows, count, link, other, at, out, gap, weight)
    rows[count].one_sided = 1
    return count + 1


@subroutine
def add_turn(rows: Records, count: int, link: int, other: int, about: Vector, error: float, weight: float) -> int:
    """Add a row for a link that is turned too far about an axis. Returns the new count."""
    row = rows[count]
    row.link, row.other, row.error, row.weight = link, other, error, weight
    row.one_sided = row.top = 0
    store(row.force, (0.0, 0.0, 0.0))
    store(row.moment, about)
    return count + 1
