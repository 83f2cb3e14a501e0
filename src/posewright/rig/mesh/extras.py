"""The islands that are not the body, set aside so that a sword is not taken for an arm, or a cape for legs."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.mesh.part_names import kind_of
from posewright.rig.mesh.surface import Surface

LARGEST_ITEM = 0.3  # Of the whole surface's area


@dataclass(frozen=True, eq=False)
class Extras:
    """Each is (islands,)."""

    items: Bools  # Perhaps carried: named so, or without a mirror image
    capes: Bools
    kinds: list[str | None]  # What the name of each island's part says, where the island is in no other part


def find_extras(surface: Surface, mirrored: Bools, limbs: Bools) -> Extras:
    """surface: upright, at height 1. mirrored: (samples,), which have a mirror image.

    limbs: (islands,), those that are of the body even if they have none.
    """
    count, areas = surface.island_count, surface.island_areas
    low, high = surface.island_bounds
    size, centres = high - low, (low + high) / 2
    strewn = np.bincount(surface.samples.islands, minlength=count)
    matched = np.bincount(surface.samples.islands, mirrored, count)
    lone = (matched <= 0.35 * strewn) & ~_twinned(surface, areas, centres[:, 0])
    lone &= (strewn >= 3) | (np.abs(centres[:, 0]) > size[:, 0])
    # A blade in each hand has a mirror image, but no part of a body is so long from front to back and so far out.
    blades = (size[:, 2] > 0.2) & (size[:, 2] > 2.5 * size[:, :2].min(1)) & (np.abs(centres[:, 0]) > 0.12)
    blades &= (low[:, 1] > 0.1) & (low[:, 0] * high[:, 0] > 0)
    for blade in np.flatnonzero(blades)[:8]:  # Its guard and pommel are flat or small, and in line with it.
        in_line = (np.abs(centres - centres[blade])[:, :2] < 0.25 * size[blade, :2].max() + 0.01).all(1)
        blades |= (
            in_line & (size.max(1) < size[blade, 2] / 2) & ((size.min(1) < 0.6 * size.max(1)) | (size.max(1) < 0.04))
        )
    items = (lone | blades) & (areas < LARGEST_ITEM) & ~limbs
    capes = _capes(surface, low, high)

    kinds: list[str | None] = [None] * count
    part_islands = [np.unique(surface.islands[nodes]) for nodes in surface.part_nodes]
    owners = np.bincount(np.concatenate(part_islands), minlength=count)
    for name, islands in zip(surface.part_names, part_islands, strict=True):
        kind, area = kind_of(name), areas[islands].sum()
        if area > 0.5 or not len(islands):
            continue  # A whole character may be called "Sword Maiden".
        for island in islands if (owners[islands] == 1).all() else ():
            kinds[island] = kind
        limb_like = kind is None and areas[islands[items[islands]]].sum() < 0.7 * area
        if area < LARGEST_ITEM and kind in ("item", "pouch", "pack", None) and not limb_like:
            items[islands[areas[islands] < LARGEST_ITEM]] = True
        if kind == "cape":
            capes[islands[owners[islands] == 1]] = True
    return Extras(items & ~capes, capes, kinds)


def _twinned(surface: Surface, areas: Floats, x: Floats) -> Bools:
    """Islands with a like one on the other side, as limbs have even when they are posed unalike."""
    faces = np.bincount(surface.islands[surface.faces[:, 0]], minlength=len(areas))
    keys = faces * 100.0 + np.log(areas)  # Equal counts of faces, then near areas
    twinned = np.zeros(len(areas), bool)
    for side in (x > 0, x < 0):
        others = np.sort(keys[~side])
        twinned[side] = np.searchsorted(others, keys[side] + 0.12) > np.searchsorted(others, keys[side] - 0.12)
    return twinned


def _capes(surface: Surface, low: Floats, high: Floats) -> Bools:
    """Tall islands across the middle that hang from the upper body, wholly behind the rest; and wings."""
    points, islands = surface.samples.points, surface.samples.islands
    capes = (high[:, 1] - low[:, 1] > 0.25) & (low[:, 0] < -0.05) & (high[:, 0] > 0.05)
    capes &= (high[:, 1] > 0.4) & (high[:, 1] < 0.92) & (low[:, 1] < 0.55)
    flat = surface.island_sums(np.abs(surface.normals[:, 2:]))[:, 0] / surface.island_areas > 0.8
    wings = (
        flat & ((high - low)[:, :2] > [0.2, 0.1]).all(1) & (np.maximum(-low, high)[:, 0] > 0.25) & (high[:, 1] > 0.55)
    )
    wings &= (low + high)[:, 2] / 2 < np.median(points[:, 2]) - 0.05
    for island in np.flatnonzero(capes):
        band = (points[:, 1] > low[island, 1]) & (points[:, 1] < 0.3 * low[island, 1] + 0.7 * high[island, 1])
        band &= np.abs(points[:, 0]) < 0.4 * high[island, 0]
        own, rest = points[band & (islands == island), 2], points[band & (islands != island), 2]
        capes[island] = min(len(own), len(rest)) > 10 and np.quantile(own, 0.95) < np.quantile(rest, 0.2)
    return np.asarray(capes | wings)
