"""Fingers, where a hand branches. A mitten gets a thumb and one broad finger; a fist gets none."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.rig.body import Body
from posewright.rig.landmarks import Landmark, lengths_along, point_along
from posewright.rig.surface import unit
from posewright.rig.volume import FAR, Field, Volume, geodesic, voxelise

CELLS_PER_HAND = 40
SHORTEST_FINGER = 0.16  # Of the hand's length, from the web
# Assumptions: a finger goes on into the palm by a share of its free length, and bends at shares of its whole length.
KNUCKLE_DEPTH, THUMB_DEPTH = 0.22, 0.7
BENDS, THUMB_BENDS = (0.0, 0.45, 0.73), (0.0, 0.38, 0.7)
NAMES = {1: ("middle",), 2: ("index", "ring"), 3: ("index", "middle", "ring"), 4: ("index", "middle", "ring", "pinky")}


@dataclass(frozen=True, eq=False)
class Hand:
    volume: Volume  # Finer than the body's
    fingers: dict[str, Ints]  # The cells (n, 3) of each finger, beyond its web


def find_fingers(body: Body, side: str, arm: Bools) -> Hand | None:
    """Add one hand's knuckles to the body's anatomy. arm: (nodes,), those of its arm."""
    anatomy, surface = body.anatomy, body.surface
    wrist, tip = anatomy.place(f"wrist_{side}"), anatomy.tips[f"wrist_{side}"]
    length, axis = float(np.linalg.norm(tip - wrist)), unit(tip - wrist)
    offsets = surface.points - wrist
    near = (np.einsum("ij,ij->i", offsets, offsets) < (1.35 * length) ** 2) & (offsets @ axis > -0.4 * length)
    near &= arm & ~(body.extras.items | body.extras.capes)[surface.islands]
    faces = surface.faces[near[surface.faces].all(1)]
    if len(faces) < 20 or length < 0.02:
        return None
    used, faces = np.unique(faces, return_inverse=True)
    volume = voxelise(surface.points[used], faces.reshape(-1, 3), length / CELLS_PER_HAND)
    cells = np.argwhere(volume.inside)
    offsets = volume.places(cells) - wrist
    along = offsets @ axis
    within = np.linalg.norm(offsets - along[:, None] * axis, axis=1) < 1.3 * anatomy.joints[f"wrist_{side}"].radius
    cuff = within & (along > 0) & (along < 0.25 * length)
    room = np.zeros_like(volume.inside)
    room[tuple(cells[along > 0].T)] = True
    distance = geodesic(room, volume.cell, tuple(cells[cuff].T), along[cuff])
    branches = _branches(distance, length)
    if not 2 <= len(branches) <= 5:
        return None

    paths = [_axis(volume, distance, branch) for branch in branches]
    thumb = int(np.argmin([(path[0] + path[-1] - 2 * wrist) @ axis for path in paths]))
    others = sorted(set(range(len(paths))) - {thumb}, key=lambda i: np.linalg.norm(paths[i][0] - paths[thumb][0]))
    fingers = dict(zip(("thumb", *NAMES[len(others)]), (thumb, *others), strict=True))
    for name, index in fingers.items():
        path, free = paths[index], lengths_along(paths[index])[-1]
        if name == "thumb":
            root = path[0] + unit(wrist + 0.15 * length * axis - path[0]) * min(THUMB_DEPTH * free, 0.3 * length)
        else:
            depth = KNUCKLE_DEPTH * free if len(others) > 1 else 0.0
            root = path[0] + unit(unit(path[0] - point_along(path, free / 2)) + unit(wrist - path[0])) * depth
        path = np.vstack([root, path])
        radius = float(np.sqrt(len(branches[index]) * volume.cell**3 / (np.pi * free)))
        for knuckle, share in enumerate(THUMB_BENDS if name == "thumb" else BENDS, 1):
            source = "the web at the root of the finger" if knuckle == 1 else f"{share:.0%} of the finger's length"
            place = point_along(path, share * lengths_along(path)[-1])
            anatomy.joints[f"{name}{knuckle}_{side}"] = Landmark(place, source, knuckle == 1, radius)
        anatomy.tips[f"{name}3_{side}"] = path[-1]
    return Hand(volume, {name: branches[index] for name, index in fingers.items()})


def _branches(distance: Field, length: float) -> list[Ints]:
    """Come in from the fingertips. A piece that is long before it meets another long one is a finger."""
    from scipy import ndimage

    cells = np.argwhere(distance < FAR)
    if not len(cells):
        return []
    box = tuple(slice(low, high + 1) for low, high in zip(cells.min(0), cells.max(0), strict=True))
    field = np.where(distance[box] < FAR, distance[box], -1)
    local = tuple((cells - cells.min(0)).T)
    reach = field[local]
    if reach.max() > 1.7 * length:
        return []  # The hand is fused with something else.
    growing: dict[int, Ints] = {}  # By the cell at its tip, the cells of each piece that has met no other
    met: dict[int, Ints] = {}
    for level in np.arange(reach.max() - SHORTEST_FINGER * length, 0.15 * length, -0.04 * length):
        labels = np.asarray(ndimage.label(field > level)[0])[local]
        for label in np.unique(labels[reach > level + SHORTEST_FINGER * length]):
            members = np.flatnonzero(labels == label)
            tips = [tip for tip in (*growing, *met) if labels[tip] == label]
            if len(tips) > 1:
                met |= {tip: growing.pop(tip) for tip in tips if tip in growing}
            elif len(members) >= 20 and (not tips or tips[0] in growing):
                growing[tips[0] if tips else int(members[reach[members].argmax()])] = members
    return [cells[members] for members in met.values()]


def _axis(volume: Volume, distance: Field, cells: Ints) -> Floats:
    """(n, 3): the centres of a branch's sections, from its web to its tip."""
    reach = distance[tuple(cells.T)]
    level = np.unique(((reach - reach.min()) / (2 * volume.cell)).astype(int), return_inverse=True)[1]
    return np.stack([np.bincount(level, column) / np.bincount(level) for column in volume.places(cells).T], axis=1)
