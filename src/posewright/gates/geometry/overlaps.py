"""How much deeper motion puts each piece of a surface inside another than it is at rest."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.props import Point
from posewright.core.report import Allowance
from posewright.gates.geometry.mesh import Mesh, Piece, marks, within
from posewright.gates.geometry.solids import Buried, Solids

GRAZING, INSIDE = 0.5, 0.65  # Winding numbers. Between the two, a point is in the mouth of an open surface.
SPACING_CM = 1.4  # Between samples, or more where a large surface would have over about `_MOST_SAMPLES`
NOTICED_CM = 0.1
_MOST_SAMPLES = 12_000
_WORKERS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True)
class Overlap:
    """The worst that motion adds for one piece inside another."""

    piece: Piece
    solid: Piece
    decided: bool
    depth: float  # cm, as on a body 1.75 m tall
    frame: int
    marks: tuple[Point, ...]


@dataclass(frozen=True)
class Overlaps:
    added: tuple[Overlap, ...]  # Deepest first
    at_rest: tuple[tuple[Piece, Piece], ...]
    samples: int
    vertices: int  # That are among the samples
    spacing: float  # cm


def find_overlaps(mesh: Mesh, poses: Iterable[tuple[int, Floats]], allowed: Sequence[Allowance]) -> Overlaps:
    spacing = max(SPACING_CM / mesh.to_cm, float(np.sqrt(mesh.face_areas.sum() / _MOST_SAMPLES)))
    corners, shares, owners = _samples(mesh, spacing)
    count, solids = len(mesh.pieces), Solids(mesh.points, mesh.faces, mesh.face_pieces)
    starts = np.searchsorted(owners, np.arange(count + 1))

    def look(points: Floats, wanted: Bools) -> tuple[Floats, Buried]:
        samples = np.ascontiguousarray(within(points, corners, shares))
        return samples, solids.buried(points, samples, starts, wanted, GRAZING)

    _, rest = look(mesh.points, ~np.eye(count, dtype=bool))
    hidden = np.zeros(len(owners))  # How deep each sample is buried by design
    np.maximum.at(hidden, rest.samples, rest.depths)
    plain = (rest.windings > INSIDE) & (rest.depths * mesh.to_cm > NOTICED_CM)
    resting = np.unique(np.sort(np.c_[owners[rest.samples], rest.solids][plain], axis=1), axis=0).tolist()

    wanted, poses = _worth_trying(mesh, allowed), iter(poses)
    worst: dict[int, Overlap] = {}
    with ThreadPoolExecutor(_WORKERS) as pool:
        while batch := dict(islice(poses, 2 * _WORKERS)):
            looks = pool.map(lambda matrices: look(mesh.posed(matrices), wanted), batch.values())
            for frame, (samples, found) in zip(batch, looks, strict=True):
                added = (found.depths - hidden[found.samples]) * mesh.to_cm
                keys = 2 * (owners[found.samples] * count + found.solids) + (found.windings > INSIDE)
                for key in np.unique(keys[added > NOTICED_CM]).tolist():
                    depth = float(added[keys == key].max())
                    if key not in worst or depth > worst[key].depth + 1e-6:
                        piece, solid = (mesh.pieces[index] for index in divmod(key // 2, count))
                        where = marks(samples[found.samples[(keys == key) & (added > depth / 4)]])
                        worst[key] = Overlap(piece, solid, bool(key % 2), depth, frame, where)
    return Overlaps(
        tuple(sorted(worst.values(), key=lambda overlap: -overlap.depth)),
        tuple((mesh.pieces[one], mesh.pieces[other]) for one, other in resting),
        len(owners),
        len(np.unique(corners[shares == 1])),
        spacing * mesh.to_cm,
    )


def _samples(mesh: Mesh, spacing: float) -> tuple[Ints, Floats, Ints]:
    """Three nodes (n, 3), their shares (n, 3) and a piece (n,): vertices where they are dense, and points between."""
    first = np.unique(mesh.faces.ravel() * len(mesh.pieces) + mesh.face_pieces.repeat(3), return_index=True)[1]
    strewn, between = mesh.strew(np.arange(len(mesh.faces)), int(2 * mesh.face_areas.sum() / spacing**2) + 1)
    faces, shares = np.r_[first // 3, strewn], np.r_[np.eye(3)[first % 3], between]
    cells = np.floor(within(mesh.points, mesh.faces[faces], shares) / spacing).astype(np.int64)
    cells -= cells.min(axis=0)
    keys = np.ravel_multi_index((mesh.face_pieces[faces], *cells.T), (len(mesh.pieces), *(cells.max(axis=0) + 1)))
    kept = np.unique(keys, return_index=True)[1]
    return mesh.faces[faces[kept]], shares[kept], mesh.face_pieces[faces[kept]]


def _worth_trying(mesh: Mesh, allowed: Sequence[Allowance]) -> Bools:
    """(pieces, pieces): all pairs but the allowed, and those that one bone carries together."""
    count = len(mesh.pieces)
    bones = np.where(mesh.weights.max(axis=1) > 0.9999, (mesh.bones * (mesh.weights > 0.5)).sum(axis=1), -1)[mesh.faces]
    low, high = np.full(count, len(mesh.places)), np.full(count, -1)
    np.minimum.at(low, mesh.face_pieces, bones.min(axis=1))
    np.maximum.at(high, mesh.face_pieces, bones.max(axis=1))
    rigid = np.where((low == high) & (low >= 0), low, -1 - np.arange(count))
    wanted: Bools = rigid[:, None] != rigid
    for allowance in allowed:
        pairs = np.outer(mesh.called(allowance.first), mesh.called(allowance.second))
        wanted &= ~(pairs | pairs.T)
    return wanted
