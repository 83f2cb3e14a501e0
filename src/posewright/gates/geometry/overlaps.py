"""How much deeper motion puts each piece of a surface inside another than it is at rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.props import Point
from posewright.core.report import Allowance
from posewright.gates.geometry.coarse import CoarseMesh, coarse_mesh
from posewright.gates.geometry.mesh import Mesh, Piece, limbs_meet, marks
from posewright.gates.geometry.solids import Buried

GRAZING, INSIDE = 0.5, 0.65  # Winding numbers. Between the two, a point is in the mouth of an open surface.
NOTICED_CM = 0.1


@dataclass(frozen=True)
class Overlap:
    """The worst that motion adds for one piece inside another."""

    piece: Piece
    solid: Piece
    decided: bool
    depth: float  # cm, as on a body 1.75 m tall
    frame: int
    marks: tuple[Point, ...]
    thickness: float  # cm, of the thinner of the two
    area: float  # cm² of the piece that are over a quarter as deep


@dataclass(frozen=True)
class Overlaps:
    added: tuple[Overlap, ...]  # Deepest first
    at_rest: tuple[tuple[Piece, Piece], ...]
    samples: int
    vertices: int  # That are among the samples
    spacing: float  # cm


def find_overlaps(
    mesh: Mesh, poses: Iterable[tuple[int, Floats]], allowed: Sequence[Allowance] = (), body_only: bool = False
) -> Overlaps:
    """body_only: leave out creases, and what the body carries."""
    coarse = coarse_mesh(mesh)
    count, owners = len(coarse.pieces), coarse.sample_pieces
    hidden, resting = _at_rest(mesh)
    wanted = _worth_trying(mesh, tuple(allowed), body_only)
    worst: dict[int, tuple[float, int, Floats, float]] = {}
    for frame, matrices in poses:
        samples, found = _buried(coarse, coarse.posed(matrices), wanted)
        added = (found.depths - hidden[found.samples]) * mesh.to_cm
        keys = 2 * (owners[found.samples] * count + found.solids) + (found.windings > INSIDE)
        for key in np.unique(keys[added > NOTICED_CM]).tolist():
            depth = float(added[keys == key].max())
            if key not in worst or depth > worst[key][0] + 1e-6:
                deep = found.samples[(keys == key) & (added > depth / 4)]
                worst[key] = depth, frame, samples[deep], float(coarse.areas[deep].sum()) * mesh.to_cm**2
    overlaps = []
    for key, (depth, frame, points, area) in worst.items():
        pair = list(divmod(key // 2, count))
        piece, solid = (coarse.pieces[index] for index in pair)
        thinner = float(coarse.thicknesses[pair].min()) * mesh.to_cm
        overlaps.append(Overlap(piece, solid, bool(key % 2), depth, frame, marks(points), thinner, area))
    overlaps.sort(key=lambda overlap: -overlap.depth)
    vertices = len(coarse.points) - coarse.seams.size
    return Overlaps(tuple(overlaps), resting, len(owners), vertices, coarse.spacing * mesh.to_cm)


def is_crease(one: Piece, other: Piece) -> bool:
    """Whether the two are of one limb, or meet at a joint. An item is no part of the skin that folds there."""
    if one.thing.carried or other.thing.carried:
        return one.limb == other.limb
    return limbs_meet(one.limb, other.limb)


def _buried(coarse: CoarseMesh, nodes: Floats, wanted: Bools) -> tuple[Floats, Buried]:
    samples, starts = coarse.sampled(nodes), np.searchsorted(coarse.sample_pieces, np.arange(len(coarse.pieces) + 1))
    return samples, coarse.solids.buried(nodes, samples, starts, wanted, GRAZING)


@lru_cache(maxsize=8)
def _at_rest(mesh: Mesh) -> tuple[Floats, tuple[tuple[Piece, Piece], ...]]:
    """How deep (samples,) each sample is buried by design, and the pairs that plainly overlap."""
    coarse = coarse_mesh(mesh)
    _, rest = _buried(coarse, coarse.points, ~np.eye(len(coarse.pieces), dtype=bool))
    hidden = np.zeros(len(coarse.corners))
    np.maximum.at(hidden, rest.samples, rest.depths)
    plain = (rest.windings > INSIDE) & (rest.depths * mesh.to_cm > NOTICED_CM)
    pairs = np.unique(np.sort(np.c_[coarse.sample_pieces[rest.samples], rest.solids][plain], axis=1), axis=0).tolist()
    return hidden, tuple((coarse.pieces[one], coarse.pieces[other]) for one, other in pairs)


@lru_cache(maxsize=8)
def _worth_trying(mesh: Mesh, allowed: tuple[Allowance, ...], body_only: bool) -> Bools:
    """(pieces, pieces): all pairs but the allowed, and those that one bone carries together."""
    coarse = coarse_mesh(mesh)
    pieces, count = coarse.pieces, len(coarse.pieces)
    bones = np.where(coarse.weights.max(axis=1) > 0.9999, (coarse.bones * (coarse.weights > 0.5)).sum(axis=1), -1)
    low, high = np.full(count, len(mesh.places)), np.full(count, -1)
    np.minimum.at(low, coarse.face_pieces, bones[coarse.faces].min(axis=1))
    np.maximum.at(high, coarse.face_pieces, bones[coarse.faces].max(axis=1))
    rigid = np.where((low == high) & (low >= 0), low, -1 - np.arange(count))
    wanted: Bools = rigid[:, None] != rigid
    kept = [mesh.pieces.index(piece) for piece in pieces] if allowed else []
    for allowance in allowed:
        pairs = np.outer(mesh.called(allowance.first)[kept], mesh.called(allowance.second)[kept])
        wanted &= ~(pairs | pairs.T)
    if body_only:
        worn = np.array([not piece.thing.carried for piece in pieces])
        wanted &= np.outer(worn, worn) & ~np.array([[is_crease(one, other) for other in pieces] for one in pieces])
    return wanted
