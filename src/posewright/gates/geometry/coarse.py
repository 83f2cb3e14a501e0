"""A character's surface at about a finger's width, so that measuring a frame costs the same for any mesh."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.numbering import numbered
from posewright.core.triangles import face_areas
from posewright.gates.geometry.mesh import LIMBS, Mesh, Piece, limbs_meet, strew, within
from posewright.gates.geometry.remembering import remembered_of
from posewright.gates.geometry.skinning import interpolate, skin_points
from posewright.gates.geometry.solids import Solids

SPACING_CM = 2.2  # Between samples, or more where a large surface would have over about `_MOST_SAMPLES`
_MOST_SAMPLES = 6_000
_BESIDE = np.array([[limbs_meet(a, b) for a in LIMBS] for b in LIMBS])


@dataclass(frozen=True, eq=False)
class CoarseMesh:
    """Nodes are some of the mesh's own vertices. Samples lie on the nodes, and across large faces. At rest, metres."""

    points: Floats  # (nodes, 3)
    bones: Ints  # (nodes, 4)
    weights: Floats  # (nodes, 4)
    faces: Ints  # (faces, 3)
    face_pieces: Ints  # (faces,)
    pieces: tuple[Piece, ...]
    solids: Solids  # One for each piece
    seams: Ints  # (n, 2): nodes at one place that are weighted differently, which motion may pull apart
    corners: Ints  # (samples, 3), nodes. Samples come piece after piece.
    shares: Floats  # (samples, 3), of those corners
    sample_pieces: Ints  # (samples,)
    joints: Ints  # (samples,), the humanoid joint that moves each most
    islands: Ints  # (samples,)
    carried: Bools  # (samples,), on something that is held or hung on the body
    spacing: float  # Metres between samples

    @cached_property
    def samples(self) -> Floats:
        """(samples, 3)."""
        return within(self.points, self.corners, self.shares)

    @cached_property
    def areas(self) -> Floats:
        """(samples,), square metres: each one's share of its piece, by how many others are in its cell."""
        cells = _numbered(self.sample_pieces, *np.floor(self.samples / self.spacing).astype(np.int64).T)
        shares = 1 / np.bincount(cells)[cells]
        totals = np.bincount(self.face_pieces, face_areas(self.points[self.faces]))
        return np.asarray(shares * (totals / np.bincount(self.sample_pieces, shares))[self.sample_pieces])

    @cached_property
    def thicknesses(self) -> Floats:
        """(pieces,), metres: each one's width in the direction in which it is thinnest."""
        widths = []
        for piece in range(len(self.pieces)):
            own = self.samples[self.sample_pieces == piece]
            thinnest = np.linalg.eigh(np.cov(own.T))[1][:, 0]
            widths.append(np.ptp(np.quantile(own @ thinnest, (0.05, 0.95))))
        return np.array(widths)

    @cached_property
    def bending_edges(self) -> Ints:
        """(edges, 2), nodes: the edges and seams whose two ends are weighted differently, so that they can stretch."""
        edges = np.sort(np.c_[self.faces.ravel(), np.roll(self.faces, 1, axis=1).ravel()], axis=1)
        edges = np.r_[edges[np.unique(_numbered(*edges.T), return_index=True)[1]], self.seams]
        return np.asarray(
            edges[_shared(*(each[edges[:, end]] for end in (0, 1) for each in (self.bones, self.weights))) < 0.95]
        )

    @cached_property
    def touching(self) -> Ints:
        """(pairs, 2): samples of different islands that are side by side at rest."""
        pairs = []
        for shift in (0.0, 0.5):  # What one grid's walls part, the other joins.
            cells = _numbered(*np.floor(self.samples / (1.2 * self.spacing) + shift).astype(np.int64).T)
            order = np.lexsort((self.islands, cells))
            pairs.append(
                np.c_[order[:-1], order[1:]][(np.diff(cells[order]) == 0) & (np.diff(self.islands[order]) != 0)]
            )
        return np.concatenate(pairs)

    def posed(self, matrices: Floats) -> Floats:
        """The nodes (nodes, 3) under one pose's skinning matrices (bones, 3, 4)."""
        points = np.empty_like(self.points)
        skin_points(self.points, self.bones, self.weights, np.ascontiguousarray(matrices), points)
        return points

    def sampled(self, nodes: Floats) -> Floats:
        """The samples (samples, 3) among posed nodes."""
        samples = np.empty((len(self.corners), 3))
        interpolate(nodes, self.corners, self.shares, samples)
        return samples

    def track(self, chosen: Bools, matrices: Floats) -> Floats:
        """Some samples (frames, chosen, 3), under skinning matrices (frames, bones, 3, 4)."""
        used, corners = np.unique(self.corners[chosen], return_inverse=True)
        rest, shares = (self.points[used], self.bones[used], self.weights[used]), self.shares[chosen]
        nodes, track = np.empty((len(used), 3)), np.empty((len(matrices), len(shares), 3))
        for pose, samples in zip(np.ascontiguousarray(matrices), track, strict=True):
            skin_points(*rest, pose, nodes)
            interpolate(nodes, corners.reshape(-1, 3), shares, samples)
        return track


@lru_cache(maxsize=8)
def coarse_mesh(mesh: Mesh) -> CoarseMesh:
    return remembered_of(mesh.character, "coarse-meshes", lambda: _clustered(mesh))


def _clustered(mesh: Mesh) -> CoarseMesh:
    """Vertex clustering. Only vertices of one island and one bone merge, so no tear or thin gap is closed."""
    spacing = max(SPACING_CM / mesh.to_cm, float(np.sqrt(mesh.face_areas.sum() / _MOST_SAMPLES)))
    owners = mesh.bones[np.arange(len(mesh.points)), mesh.weights.argmax(axis=1)]
    far = np.where(_BESIDE[mesh.limbs], 0, mesh.loads)  # Weight on a limb that does not meet the vertex's own
    groups = _numbered(mesh.islands, owners, np.where(far.max(axis=1) > 0.1, far.argmax(axis=1), -1))
    centres = np.stack([np.bincount(groups, axis) for axis in mesh.points.T], axis=1) / np.bincount(groups)[:, None]
    # A cluster keeps its outermost vertex, so that soles, finger tips and sword points stay where they are.
    order = np.argsort(-np.linalg.norm(mesh.points - centres[groups], axis=1), kind="stable")
    clusters = _numbered(groups, *np.floor(mesh.points / spacing).astype(np.int64).T)
    # An island that is smaller than a cell keeps its largest face.
    face_islands, largest = mesh.islands[mesh.faces[:, 0]], np.argsort(-mesh.face_areas, kind="stable")
    largest = largest[np.unique(face_islands[largest], return_index=True)[1]]
    corners = mesh.faces[
        largest[~np.isin(face_islands[largest], face_islands[_is_whole(clusters[mesh.faces])])]
    ].ravel()
    clusters[corners] = -1 - corners
    _, first, clusters[order] = np.unique(clusters[order], return_index=True, return_inverse=True)
    kept, faces = order[first], clusters[mesh.faces]
    whole = _is_whole(faces)
    used, face_pieces = np.unique(mesh.face_pieces[whole], return_inverse=True)
    faces, (twins, seams) = faces[whole], _seams(mesh, len(kept))
    points, bones, weights = (
        np.ascontiguousarray(np.concatenate([values[kept], more]))
        for values, more in zip((mesh.points, mesh.bones, mesh.weights), twins, strict=True)
    )
    corners, shares, sample_pieces = _samples(points, faces, face_pieces, spacing)
    nearest = kept[corners[np.arange(len(corners)), shares.argmax(axis=1)]]
    return CoarseMesh(
        points=points,
        bones=bones,
        weights=weights,
        faces=faces,
        face_pieces=face_pieces,
        pieces=tuple(mesh.pieces[index] for index in used),
        solids=Solids(points, faces, face_pieces),
        seams=seams,
        corners=corners,
        shares=shares,
        sample_pieces=sample_pieces,
        joints=mesh.joint_loads(nearest).argmax(axis=1),
        islands=mesh.islands[nearest],
        carried=mesh.carried[nearest],
        spacing=spacing,
    )


def _is_whole(faces: Ints) -> Bools:
    return np.asarray((faces[:, 0] != faces[:, 1]) & (faces[:, 1] != faces[:, 2]) & (faces[:, 2] != faces[:, 0]))


def _numbered(*columns: Ints) -> Ints:
    """(rows,): the same number, from 0 up, for rows that agree in every column."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        numbers = numbered(numbers * (np.ptp(column) + 1) + column - column.min())[1]
    return numbers


def _shared(bones: Ints, weights: Floats, other_bones: Ints, other_weights: Floats) -> Floats:
    """(n,): how much of their weight two sets of vertices (n, 4) have on the same bones."""
    same = bones[:, :, None] == other_bones[:, None]
    return np.asarray(np.minimum(weights, (same * other_weights[:, None]).sum(axis=2)).sum(axis=1))


def _seams(mesh: Mesh, first: int) -> tuple[tuple[Floats, Ints, Floats], Ints]:
    """Pairs of further nodes, numbered from `first`, for the welded vertices whose weights differ."""
    parts, nodes = mesh.character.parts, np.concatenate(mesh.surface.part_nodes)
    bones, weights = np.concatenate([part.bones for part in parts]), np.concatenate([part.weights for part in parts])
    split = np.flatnonzero(np.bincount(nodes)[nodes] > 1)
    split = split[_shared(bones[split], weights[split], mesh.bones[nodes[split]], mesh.weights[nodes[split]]) < 0.9]
    split = split[:: len(split) // _MOST_SAMPLES + 1]
    welded = nodes[split]
    twins = (
        np.r_[mesh.points[welded], mesh.points[welded]],
        np.r_[mesh.bones[welded], bones[split]].astype(np.int64),
        np.r_[mesh.weights[welded], weights[split]],
    )
    return twins, first + np.arange(2 * len(split)).reshape(2, -1).T


def _samples(points: Floats, faces: Ints, face_pieces: Ints, spacing: float) -> tuple[Ints, Floats, Ints]:
    """Three nodes (n, 3), their shares (n, 3) and a piece (n,): every node, and points between where none is near."""
    first = np.unique(_numbered(faces.ravel(), face_pieces.repeat(3)), return_index=True)[1]
    areas = face_areas(points[faces])
    strewn, between = strew(areas, int(2 * areas.sum() / spacing**2) + 1)
    on, shares = np.r_[first // 3, strewn], np.r_[np.eye(3)[first % 3], between]
    cells = np.floor(within(points, faces[on], shares) / spacing).astype(np.int64)
    kept = np.union1d(np.unique(_numbered(face_pieces[on], *cells.T), return_index=True)[1], np.arange(len(first)))
    kept = kept[np.argsort(face_pieces[on[kept]], kind="stable")]
    return np.ascontiguousarray(faces[on[kept]]), shares[kept], face_pieces[on[kept]]
