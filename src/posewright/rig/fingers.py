"""Fingers, where a hand branches. A mitten gets a thumb and one broad finger; a fist gets none."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.rig.body import Body
from posewright.rig.chains import cells_under
from posewright.rig.kernels.graphs import join_nodes
from posewright.rig.landmarks import Anatomy, Landmark, lengths_along, offsets_from, point_along
from posewright.rig.surface import unit, walk
from posewright.rig.volume import FAR, geodesic, voxelise

CELLS_PER_HAND = 36
SHORTEST_FINGER = 0.16  # Of the hand's length, from the web
# Assumptions: a finger goes on into the palm by a share of its free length, and bends at shares of its whole length.
KNUCKLE_DEPTH, THUMB_DEPTH = 0.22, 0.7
BENDS, THUMB_BENDS = (0.0, 0.45, 0.73), (0.0, 0.38, 0.7)
NAMES = {1: ("middle",), 2: ("index", "ring"), 3: ("index", "middle", "ring"), 4: ("index", "middle", "ring", "pinky")}

Hand = dict[str, Ints]  # The nodes of each finger, beyond its web


@dataclass(frozen=True, eq=False)
class _Branch:
    points: Floats  # (n, 3)
    reach: Floats  # (n,), from the wrist
    nodes: Ints


def find_fingers(body: Body, side: str, arm: Bools) -> Hand:
    """Add one hand's knuckles to the body's anatomy. arm: (nodes,), those of its arm."""
    anatomy, surface = body.anatomy, body.surface
    wrist, tip = anatomy.joints[f"wrist_{side}"], anatomy.tips[f"wrist_{side}"]
    length, axis = float(np.linalg.norm(tip - wrist.place)), unit(tip - wrist.place)
    offsets = surface.points - wrist.place
    near = (np.einsum("ij,ij->i", offsets, offsets) < (1.6 * length) ** 2) & (offsets @ axis > -0.4 * length)
    near &= arm & ~(body.extras.items | body.extras.capes)[surface.islands]
    if np.count_nonzero(near) < 20 or length < 0.02:
        return {}
    # The skin tells apart fingers that touch; the volume joins fingers that are made of separate pieces.
    branches = _along_the_skin(body, near & (offsets @ axis > 0), offsets @ axis, length)
    if len(branches) != 5:
        solid = _through_the_flesh(body, near, wrist, axis, length)
        branches = solid if len(branches) > 5 or len(branches) < len(solid) <= 5 else branches
    if not 2 <= len(branches) <= 5:
        return {}

    paths = [_axis(branch) for branch in branches]
    thumb = int(np.argmin([(path[0] + path[-1]) @ axis for path in paths]))
    others = sorted(
        set(range(len(paths))) - {thumb}, key=lambda i: float(np.linalg.norm(paths[i][0] - paths[thumb][0]))
    )
    fingers = dict(zip(("thumb", *NAMES[len(others)]), (thumb, *others), strict=True))
    for name, index in fingers.items():
        path, free = paths[index], lengths_along(paths[index])[-1]
        if name == "thumb":
            root = path[0] + unit(wrist.place + 0.15 * length * axis - path[0]) * min(THUMB_DEPTH * free, 0.3 * length)
        else:
            back = unit(unit(path[0] - point_along(path, free / 2)) + unit(wrist.place - path[0]))
            root = path[0] + back * KNUCKLE_DEPTH * free * (1 if len(others) > 1 else 0.1)
        radius = np.quantile(np.linalg.norm(offsets_from(path, branches[index].points), axis=1), 0.8)
        _add_knuckles(anatomy, name, side, np.vstack([root, path]), max(float(radius), 0.02 * length))
    return {name: branches[index].nodes for name, index in fingers.items()}


def _add_knuckles(anatomy: Anatomy, finger: str, side: str, path: Floats, radius: float) -> None:
    for knuckle, share in enumerate(THUMB_BENDS if finger == "thumb" else BENDS, 1):
        source = "the web at the root of the finger" if knuckle == 1 else f"{share:.0%} of the finger's length"
        place = point_along(path, share * lengths_along(path)[-1])
        anatomy.joints[f"{finger}{knuckle}_{side}"] = Landmark(place, source, knuckle == 1, radius)
    anatomy.tips[f"{finger}3_{side}"] = path[-1]


def _along_the_skin(body: Body, hand: Bools, along: Floats, length: float) -> list[_Branch]:
    surface = body.surface
    areas = np.bincount(surface.islands[hand], surface.areas[hand], 1)
    if areas.max() <= 0.5 * areas.sum():
        return []
    nodes = np.flatnonzero(hand & (surface.islands == areas.argmax()))
    local = np.full(len(hand), -1)
    local[nodes] = np.arange(len(nodes))
    edges = local[surface.edges]
    edges, points = edges[(edges >= 0).all(1)], surface.points[nodes]
    cuff = np.flatnonzero(along[nodes] <= along[nodes].min() + 0.1 * length)
    reach = walk(points, edges, cuff)[0] + along[nodes].min()
    return [_Branch(points[own], reach[own], nodes[own]) for own in _branches(edges, reach, length, 6)]


def _through_the_flesh(body: Body, near: Bools, wrist: Landmark, axis: Floats, length: float) -> list[_Branch]:
    surface = body.surface
    nodes, faces = np.unique(surface.faces[near[surface.faces].all(1)], return_inverse=True)
    if not len(nodes):
        return []
    volume = voxelise(surface.points[nodes], faces.reshape(-1, 3), length / CELLS_PER_HAND)
    cells = np.argwhere(volume.inside)
    cells = cells[(volume.places(cells) - wrist.place) @ axis > 0]
    points = volume.places(cells)
    along = (points - wrist.place) @ axis
    cuff = np.linalg.norm(points - wrist.place - along[:, None] * axis, axis=1) < 1.3 * wrist.radius
    cuff &= along < 0.25 * length
    numbers = np.full(volume.inside.shape, -1)
    numbers[tuple(cells.T)] = np.arange(len(cells))
    reach = geodesic(numbers >= 0, volume.cell, tuple(cells[cuff].T), along[cuff])[tuple(cells.T)].astype(float)
    edges = np.vstack([np.c_[np.arange(len(cells)), numbers[tuple((cells + step).T)]] for step in np.eye(3, dtype=int)])
    under = numbers[cells_under(volume, surface.points[nodes], surface.normals[nodes])[0]]
    found = _branches(edges[edges[:, 1] >= 0], reach, length, 20)
    return [_Branch(points[own], reach[own], nodes[np.isin(under, own)]) for own in found]


def _branches(edges: Ints, reach: Floats, length: float, fewest: int) -> list[Ints]:
    """Come in from the fingertips. A piece of the graph that is long before it meets another long one is a finger."""
    reach = np.where(reach < FAR, reach, -1.0)
    if not len(edges) or reach.max() > 2.2 * length:  # So far, the hand is fused with something else.
        return []
    lows, labels = np.minimum(reach[edges[:, 0]], reach[edges[:, 1]]), np.arange(len(reach))
    growing: dict[int, Ints] = {}  # By the point at its tip, the points of each piece that has met no other
    met: dict[int, Ints] = {}
    for level in np.arange(reach.max() - SHORTEST_FINGER * length, 0.1 * length, -0.05 * length):
        fresh = lows > level
        join_nodes(edges[fresh], labels)
        lows[fresh] = -1
        for label in np.unique(labels[reach > level + SHORTEST_FINGER * length]):
            members = np.flatnonzero(labels == label)
            tips = [tip for tip in (*growing, *met) if labels[tip] == label]
            if len(tips) > 1:
                met |= {tip: growing.pop(tip) for tip in tips if tip in growing}
            elif len(members) >= fewest and (not tips or tips[0] in growing):
                growing[tips[0] if tips else int(members[reach[members].argmax()])] = members
    return [members for members in met.values() if np.ptp(reach[members]) > 0.08 * length]


def _axis(branch: _Branch) -> Floats:
    """(3, 3): a branch's middle at its web, half way along, and at its tip."""
    share = (branch.reach - branch.reach.min()) / np.ptp(branch.reach)
    ends = []
    for end, half in ((0.0, share < 0.65), (1.0, share > 0.35)):
        basis = np.c_[np.ones(np.count_nonzero(half)), share[half] - share[half].mean()]
        middle, slope = np.linalg.solve(
            basis.T @ basis + np.diag([0, 1e-3 * len(basis)]), basis.T @ branch.points[half]
        )
        ends.append([middle + slope * (at - share[half].mean()) for at in (end, 0.5)])
    return np.array([ends[0][0], (ends[0][1] + ends[1][1]) / 2, ends[1][0]])
