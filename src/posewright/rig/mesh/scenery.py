"""What a file holds besides the character: a base or a floor that it stands on, and stray specks.

All the thresholds are assumptions. Lengths are in heights of the body.
"""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.mesh.surface import Surface, components, face_crosses

THICKEST_BASE = 0.45  # Of the whole, body and base together
SMALLEST_TOP = 0.012  # The area of a base that faces up
SUNK = 0.06  # How far feet may lie under the highest point of an uneven base
SMALLEST_STANCE = 0.085  # Feet cover this much each way. Two ankles do not, so shoes are no base.
FLAT = 0.004
GAP, STRAY_AREA, SPECK = 0.004, 0.01, 0.04


def find_bases(surface: Surface) -> Iterator[tuple[Floats, Bools]]:
    """Each way up (3,) in which the shape may be a body on a base, with the nodes of that base.

    A hat is a base too, upside down. The caller finds out which reading makes a standing body.
    """
    samples, ways = surface.samples, list(np.eye(3))
    for island in np.argsort(-surface.island_areas)[:8]:
        normals = samples.normals[samples.islands == island][:400]
        alike = np.abs(normals @ normals.T) > 0.995
        if len(normals) and alike.mean(1).max() > 0.2:
            commonest = normals[alike[alike.sum(1).argmax()]]
            way = np.linalg.eigh(commonest.T @ commonest)[1][:, -1]
            ways += [way] if np.abs(np.array(ways) @ way).max() < 0.9995 else []
    area = float(np.linalg.norm(face_crosses(surface.points, surface.faces), axis=1).sum()) / 2
    for up in (sign * way for way in ways for sign in (1, -1)):
        frame = np.linalg.svd(up[None])[2][[1, 0, 2]]
        frame[1] = up
        upright = surface.moved(frame, 1.0, np.zeros(3))
        base = _made_apart(upright, area)
        base = _of_one_piece(upright, area) if base is None else base
        if base is not None:
            yield up, base


def _made_apart(surface: Surface, area: float) -> Bools | None:
    """Islands that all the rest stands on. surface: with +Y up, in any units. area: of all of it."""
    samples, (low, high) = surface.samples, surface.island_bounds
    bottom, top = np.quantile(samples.points[:, 1], [0.001, 0.999])
    level = np.bincount(samples.islands, np.abs(samples.normals[:, 1]) > 0.7, len(low)) * area / len(samples.points)
    likely = (high[:, 1] < bottom + THICKEST_BASE * (top - bottom)) & (level > SMALLEST_TOP * (top - high[:, 1]) ** 2)
    for island in sorted(np.flatnonzero(likely), key=lambda island: -high[island, 1])[:12]:
        floor = high[island, 1]
        tall = float(high[:, 1].max() - floor)
        base = (high[:, 1] <= floor + FLAT * tall) & (low[:, 1] < floor - 0.01 * tall)
        base[island] = True
        rest = samples.points[~base[samples.islands]]
        if len(rest) and rest[:, 1].min() > floor - SUNK * tall:
            stance = rest[rest[:, 1] < max(rest[:, 1].min(), floor) + 0.07 * tall, ::2]
            if len(stance) and _bears(np.array([low[island, ::2], high[island, ::2]]), stance, tall, -0.02):
                return np.asarray(base[surface.islands])
    return None


def _of_one_piece(surface: Surface, area: float) -> Bools | None:
    """All under a flat top that the feet grow out of, as in a scan or a model for printing."""
    samples, y = surface.samples, surface.points[:, 1]
    heights, whole = samples.points[:, 1], float(np.ptp(y))
    level = np.sort(heights[(samples.normals[:, 1] > 0.95) & (heights < y.min() + THICKEST_BASE * whole)])
    if not len(level):
        return None
    counts = np.searchsorted(level, level + 2 * FLAT * whole, "right") - np.arange(len(level))
    floor = float(np.median(level[counts.argmax() :][: counts.max()]))
    tall = float(y.max() - floor)
    if counts.max() * area / len(heights) < SMALLEST_TOP * tall**2:
        return None
    flat = samples.points[(samples.normals[:, 1] > 0.95) & (np.abs(heights - floor) < FLAT * whole), ::2]
    stance = samples.points[(heights > floor + 2 * FLAT * tall) & (heights < floor + 0.04 * tall), ::2]
    if min(len(stance), len(flat)) < 3 or not _bears(flat, stance, tall, 0.005):
        return None
    under = y < floor + FLAT * tall
    pieces = components(surface.edges[under[surface.edges].any(1)], len(y))
    shares = np.bincount(pieces, surface.areas * under)
    if shares.max() < 0.7 * shares.sum():  # Two boots with flat tops
        return None
    under[surface.faces[~under[surface.faces].all(1)]] = False
    return np.asarray(under)


def _bears(top: Floats, stance: Floats, tall: float, margin: float) -> bool:
    """Whether a top reaches round feet, by a margin. Both are (n, 2), seen from above."""
    stance = np.quantile(stance, [0.04, 0.96], axis=0)  # Not the foot of a staff
    spare = np.r_[stance.min(0) - top.min(0), top.max(0) - stance.max(0)]
    feet = np.ptp(stance, axis=0).min() > SMALLEST_STANCE * tall
    return bool(spare.min() > (margin if feet else 0.03) * tall)


def find_strays(surface: Surface) -> tuple[Bools, Bools]:
    """(islands,) each: specks under the soles, and specks that float clear of the body on another side.

    surface: upright, at height 1.
    """
    (low, high), areas = surface.island_bounds, surface.island_areas
    below = _beyond_a_gap(low[:, 1], high[:, 1], areas)
    tiny = (high - low).max(1) < SPECK
    if areas[~tiny & ~below].sum() > 0.5:
        floor = low[~tiny & ~below, 1].min()
        for island in np.flatnonzero(tiny & (low[:, 1] < floor - GAP))[:64]:
            studs = np.count_nonzero(tiny & (np.abs(low[:, 1] - low[island, 1]) < 0.0005)) > 1
            below[island] |= high[island, 1] < floor - GAP / 2 or not studs
    sides = [_beyond_a_gap(low[:, axis], high[:, axis], areas) for axis in (0, 2)]
    sides += [_beyond_a_gap(-high[:, axis], -low[:, axis], areas) for axis in range(3)]
    return below, np.any(sides, axis=0) & ~below


def _beyond_a_gap(starts: Floats, ends: Floats, areas: Floats) -> Bools:
    """The first islands along an axis, if they are small and clear space parts them from all the rest."""
    order = np.argsort(starts)
    gaps = starts[order[1:]] - np.maximum.accumulate(ends[order])[:-1] > GAP
    last = np.flatnonzero(gaps & (np.cumsum(areas[order])[:-1] < STRAY_AREA))
    return np.asarray(starts <= starts[order[last[-1]]] if len(last) else np.zeros(len(starts), bool))
