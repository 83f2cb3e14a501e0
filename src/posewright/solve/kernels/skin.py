"""Probes: a few thousand of the skin's own vertices, skinned as the character's are."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import lean_kernel, subroutine
from posewright.solve.kernels.kinematics import point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, dot, plus, store, vector

INFLUENCES = 4

PROBE = np.dtype(
    [
        ("link", "i8"),  # The link that moves it most
        ("count", "i8"),
        ("drivers", "i8", INFLUENCES),  # Placements
        ("weights", "f8", INFLUENCES),
        ("points", "f8", 3 * INFLUENCES),  # In each driver's space
    ]
)

PATCH = np.dtype(  # A run of neighbouring probes, and a sphere that holds them in any pose
    [("link", "i8"), ("first", "i8"), ("end", "i8"), ("centre", "f8", 3), ("radius", "f8")]
)


@subroutine
def probe_point(probes: Records, index: int, placed: Floats) -> Vector:
    probe = probes[index]
    at = (0.0, 0.0, 0.0)
    for k in range(probe.count):
        local = (probe.points[3 * k], probe.points[3 * k + 1], probe.points[3 * k + 2])
        at = plus(at, point(placed, probe.drivers[k], local), probe.weights[k])
    return at


@subroutine
def lowest_probe(probes: Records, members: Ints, first: int, end: int, placed: Floats, up: Vector) -> int:
    """Among the probes members[first:end], the one that is least far along `up`."""
    lowest, least = members[first], np.inf
    for member in range(first, end):
        height = dot(probe_point(probes, members[member], placed), up)
        if height < least:
            lowest, least = members[member], height
    return int(lowest)


@lean_kernel
def probe_points(probes: Records, placed: Floats, points: Floats) -> None:
    """Fill `points` (probes, 3), in the world."""
    for index in range(len(probes)):
        store(points[index], probe_point(probes, index, placed))


@lean_kernel
def lowest_point(probes: Records, members: Ints, first: int, end: int, placed: Floats, up: Floats, at: Floats) -> int:
    """As `lowest_probe`, and fill `at` (3,) with where it is."""
    lowest = lowest_probe(probes, members, first, end, placed, vector(up))
    store(at, probe_point(probes, lowest, placed))
    return lowest
