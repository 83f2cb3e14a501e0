"""Fingers, where a hand branches. A mitten gets a thumb and one broad finger; a fist gets none."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.vectors import unit
from posewright.rig.kernels.graphs import join_nodes
from posewright.rig.landmarks.body import Body
from posewright.rig.landmarks.measurements import Landmark, lengths_along, offsets_from, point_along
from posewright.rig.mesh.surface import walk
from posewright.rig.mesh.voxels import FAR, geodesic, voxelise
from posewright.rig.skinning.chains import cells_under

CELLS_PER_HAND = 36
SHORTEST_FINGER = 0.16  # Of the hand's length, from the web
# Assumptions: a finger goes on into the palm by a share of its free length, and bends at shares of its whole length.
KNUCKLE_DEPTH, BENDS = 0.28, (0.0, 0.45, 0.73)
THUMB_DEPTH = 0.55  # Of the way from its web to the wrist
SHORTEST_PALM = 0.42  # Of the hand's length
CUFF = -0.15  # The search starts this share of the hand's length from the wrist: a thumb may begin so far back.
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
    branches = _along_the_skin(body, near & (offsets @ axis > CUFF * length), offsets @ axis, length)
    if len(branches) != 5:
        solid = _through_the_flesh(body, near, wrist, axis, length)
        branches = solid if len(branches) > 5 or len(branches) < len(solid) <= 5 else branches
    if not 2 <= len(branches) <= 5:
        return {}

    paths = [_axis(branch) for branch in branches]
    fingers = _named(paths, wrist.place, axis, length)
    for name, index in fingers.items():
        path, free = paths[index], lengths_along(paths[index])[-1]
        if name == "thumb":
            whole = np.vstack([path[0] + THUMB_DEPTH * (wrist.place - path[0]), path])
            depth = lengths_along(whole)[1]
            bends = np.array([0, depth, depth + free / 2])
        else:
            back = unit(unit(path[0] - path[1]) + unit(wrist.place - path[0]))
            root = path[0] + back * KNUCKLE_DEPTH * free
            # A mitten's only web is its thumb's.
            if len(paths) == 2 and (root - wrist.place) @ axis < SHORTEST_PALM * length:
                root = point_along(path, np.clip(SHORTEST_PALM * length - (path[0] - wrist.place) @ axis, 0, free / 3))
            whole = np.vstack([root, path[1:]])
            bends = np.array(BENDS) * lengths_along(whole)[-1]
        radius = float(np.quantile(np.linalg.norm(offsets_from(path, branches[index].points), axis=1), 0.8))
        for knuckle, place in enumerate(point_along(whole, bends), 1):
            source = "the web at the finger's root" if knuckle == 1 else "a share of the finger's measured length"
            landmark = Landmark(place, source, knuckle == 1, max(radius, 0.02 * length), wrist.confidence)
            anatomy.joints[f"{name}{knuckle}_{side}"] = landmark
        anatomy.tips[f"{name}3_{side}"] = path[-1]
    return {name: branches[index].nodes for name, index in fingers.items()}


def _named(paths: list[Floats], wrist: Floats, axis: Floats, length: float) -> dict[str, int]:
    """The thumb leaves the hand well before the rest. Without one, the index finger is taken to be the foremost."""
    middles = np.array([path[1] for path in paths])
    along = (middles - wrist) @ axis
    thumb, *others = np.argsort(along).tolist()
    if len(paths) < 5 and np.median(along[others]) - along[thumb] < 0.2 * length:
        return dict(zip(NAMES[len(paths)], np.argsort(-middles[:, 2]).tolist(), strict=True))
    webs = np.array([path[0] for path in paths])
    aside = webs - webs[thumb] - np.outer((webs - webs[thumb]) @ axis, axis)
    others.sort(key=lambda index: float(np.linalg.norm(aside[index])))
    return dict(zip(("thumb", *NAMES[len(others)]), (thumb, *others), strict=True))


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
    cells = cells[(volume.places(cells) - wrist.place) @ axis > CUFF * length]
    points = volume.places(cells)
    along = (points - wrist.place) @ axis
    cuff = np.linalg.norm(points - wrist.place - along[:, None] * axis, axis=1) < 1.3 * wrist.radius
    cuff &= along < 0.1 * length
    numbers = np.full(volume.inside.shape, -1)
    numbers[tuple(cells.T)] = np.arange(len(cells))
    reach = geodesic(numbers >= 0, volume.cell, tuple(cells[cuff].T), along[cuff])[tuple(cells.T)].astype(float)
    edges = np.vstack([np.c_[np.arange(len(cells)), numbers[tuple((cells + step).T)]] for step in np.eye(3, dtype=int)])
    under = numbers[cells_under(volume, surface.points[nodes], surface.normals[nodes])[0]]
    found = _branches(edges[edges[:, 1] >= 0], reach, length, 20)
    return [_Branch(points[own], reach[own], nodes[np.isin(under, own)]) for own in found]


def _branches(edges: Ints, reach: Floats, length: float, fewest: int) -> list[Ints]:
    """Come in from the fingertips. A piece of the graph that is long before it meets another long one is a finger."""
    reach = np.where(reach < FAR, reach, -np.inf)
    if not len(edges) or not 0 < reach.max() < 2.2 * length:  # Any farther, the hand is fused with something.
        return []
    lows, labels = np.minimum(reach[edges[:, 0]], reach[edges[:, 1]]), np.arange(len(reach))
    growing: dict[int, Ints] = {}  # By the point at its tip, the points of each piece that has met no other
    met: dict[int, Ints] = {}
    for level in np.arange(reach.max() - SHORTEST_FINGER * length, 0, -0.05 * length):
        fresh = lows > level
        join_nodes(edges[fresh], labels)
        lows[fresh] = -np.inf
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
