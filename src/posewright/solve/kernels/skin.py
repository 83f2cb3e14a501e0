"""Probes: a few thousand of the skin's own vertices, skinned as the character's are."""

from typing import Annotated

import numpy as np

from posewright.core.arrays import Floats, Floats1, Floats2, Floats3, Ints, Ints1
from posewright.core.jit import inlined, int64, kernel, subroutine
from posewright.solve.kernels.kinematics import altitude, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, dot, plus, store, vector

INFLUENCES = 4

PROBE = np.dtype(
    [
        ("link", "i8"),  # The link that moves it most
        ("count", "i8"),
        ("drivers", "u2", INFLUENCES),  # Placements
        ("weights", "f8", INFLUENCES),
        ("points", "f8", 3 * INFLUENCES),  # In each driver's space
    ]
)

PATCH = np.dtype(  # A run of neighbouring probes, and a sphere that holds them in any pose
    [("link", "u4"), ("first", "u4"), ("end", "u4"), ("centre", "f8", 3), ("radius", "f8")], align=True
)


@inlined
def probe_point(probes: Records, index: int, placed: Floats) -> Vector:
    probe = probes[index]
    at = (0.0, 0.0, 0.0)
    for k in range(probe.count):
        local = (probe.points[3 * k], probe.points[3 * k + 1], probe.points[3 * k + 2])
        at = plus(at, point(placed, int64(probe.drivers[k]), local), probe.weights[k])
    return at


@inlined
def probe_altitude(probes: Records, index: int, placed: Floats) -> float:
    probe, height = probes[index], 0.0
    for k in range(INFLUENCES):  # A fixed count is unrolled, and most probes have only one or two.
        local = (probe.points[3 * k], probe.points[3 * k + 1], probe.points[3 * k + 2])
        height += probe.weights[k] * altitude(placed, int64(probe.drivers[k]), local)
        if k + 1 >= probe.count:
            break
    return height


@inlined
def probe_height(probes: Records, index: int, placed: Floats, up: Vector) -> float:
    """How far along `up` a probe is. Straight up is by far the commonest, and a third of the work."""
    return probe_altitude(probes, index, placed) if up[1] == 1 else dot(probe_point(probes, index, placed), up)


@subroutine
def patch_bottom(patches: Records, index: int, placed: Floats, up: Vector) -> float:
    """A height along `up` that none of a patch's probes is under."""
    patch = patches[index]
    return float(dot(point(placed, int64(patch.link), vector(patch.centre)), up) - patch.radius)


@subroutine
def lowest_probe(probes: Records, patches: Records, region: Ints, placed: Floats, up: Vector) -> int:
    """Among the probes of a region's patches, the one that is least far along `up`."""
    likeliest, least = 0, np.inf
    for member in range(len(region)):
        bottom = patch_bottom(patches, region[member], placed, up)
        if bottom < least:
            likeliest, least = member, bottom
    lowest, least = int64(patches[region[0]].first), np.inf
    for turn in range(len(region)):  # A good first guess rules most other patches out.
        index = region[(likeliest + turn) % len(region)]
        if patch_bottom(patches, index, placed, up) < least:
            for probe in range(int64(patches[index].first), patches[index].end):
                height = probe_height(probes, probe, placed, up)
                if height < least:
                    lowest, least = probe, height
    return lowest


@kernel
def probe_points(probes: Annotated[Records, PROBE, 1], placed: Floats3, points: Floats3) -> None:
    """Fill `points` (frames, probes, 3), in the world."""
    for frame in range(len(placed)):
        _place_probes(probes, placed[frame], points[frame])


@subroutine
def _place_probes(probes: Records, placed: Floats, points: Floats) -> None:
    for index in range(len(probes)):
        store(points[index], probe_point(probes, index, placed))


@kernel
def lowest_point(
    probes: Annotated[Records, PROBE, 1],
    patches: Annotated[Records, PATCH, 1],
    region: Ints1,
    placed: Floats3,
    up: Floats1,
    at: Floats2,
) -> None:
    """Fill `at` (frames, 3) with the place of the probe that `lowest_probe` finds."""
    for frame in range(len(placed)):
        own = placed[frame]
        store(at[frame], probe_point(probes, lowest_probe(probes, patches, region, own, vector(up)), own))
