"""A character's parts as one welded surface, in islands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.errors import PosewrightError
from posewright.core.part import Part
from posewright.core.vectors import unit
from posewright.rig.kernels.geometry import cross_faces
from posewright.rig.kernels.graphs import join_nodes

WELD_STEPS = 2**17  # Vertices closer than the mesh's size over this are one node.
SAMPLES = 16_000


@dataclass(frozen=True, eq=False)
class Samples:
    """Points strewn evenly over a surface, in no order, so that coarse and fine meshes measure alike."""

    points: Floats  # (samples, 3)
    normals: Floats  # (samples, 3)
    islands: Ints  # (samples,)


@dataclass(frozen=True, eq=False)
class Surface:
    """Vertices split at a seam are one node here, so whatever is computed for nodes is equal across seams."""

    points: Floats  # (nodes, 3)
    normals: Floats  # (nodes, 3), unit or zero
    areas: Floats  # (nodes,), each node's share of the surface; they sum to 1
    faces: Ints  # (triangles, 3), into nodes; islands that were inside out are turned
    edges: Ints  # (edges, 2)
    islands: Ints  # (nodes,), the connected piece that each is in
    part_names: tuple[str, ...]
    part_nodes: tuple[Ints, ...]  # For each part, the node of each vertex
    samples: Samples
    whole_nodes: Ints  # (nodes,), the number that each had before any were left out

    @cached_property
    def island_count(self) -> int:
        return int(self.islands.max()) + 1

    def moved(self, rotation: Floats, scale: float, shift: Floats) -> "Surface":
        """With each point p at scale · rotation · p + shift."""
        old = self.samples
        samples = Samples(scale * old.points @ rotation.T + shift, old.normals @ rotation.T, old.islands)
        points = scale * self.points @ rotation.T + shift
        return replace(self, points=points, normals=self.normals @ rotation.T, samples=samples)

    def without(self, nodes: Bools) -> "Surface":
        """Less some nodes, and the vertices and faces that use them. Islands keep their order, and are not split."""
        if not nodes.any():
            return self
        new = np.cumsum(~nodes) - 1
        faces, edges = (new[each[~nodes[each].any(1)]] for each in (self.faces, self.edges))
        points, areas, islands = (
            self.points[~nodes],
            self.areas[~nodes],
            np.unique(self.islands[~nodes], return_inverse=True)[1],
        )
        samples = _strew(points, faces, face_crosses(points, faces), islands[faces[:, 0]])
        of_parts = tuple(new[own[~nodes[own]]] for own in self.part_nodes)
        whole, normals = self.whole_nodes[~nodes], self.normals[~nodes]
        return Surface(
            points, normals, areas / areas.sum(), faces, edges, islands, self.part_names, of_parts, samples, whole
        )

    def island_sums(self, values: Floats) -> Floats:
        """(islands, columns): `values` (nodes, columns) summed by area."""
        return _sums(self.islands, values * self.areas[:, None], self.island_count)

    @cached_property
    def island_areas(self) -> Floats:
        return np.asarray(np.bincount(self.islands, self.areas) + 1e-15, float)

    @cached_property
    def island_bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest corners, each (islands, 3)."""
        order = np.argsort(self.islands, kind="stable")
        starts = np.searchsorted(self.islands[order], np.arange(self.island_count))
        return np.minimum.reduceat(self.points[order], starts), np.maximum.reduceat(self.points[order], starts)

    def faces_of(self, islands: Bools) -> Ints:
        return self.faces[islands[self.islands[self.faces[:, 0]]]]


def weld(parts: Sequence[Part]) -> Surface:
    """Vertices at one place merge within a part, and across parts where both have an open rim there."""
    if not any(len(part.faces) for part in parts):
        raise PosewrightError("there is nothing to rig: the scene has no triangles")
    vertices = np.concatenate([part.positions for part in parts]).astype(float)
    if not np.isfinite(vertices).all():
        raise PosewrightError("cannot rig a mesh whose positions are not all finite; export it again")
    counts = [len(part.positions) for part in parts]
    starts = np.cumsum([0, *counts])
    faces = np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=False)]).astype(np.int64)
    node_of = _nodes(vertices, faces, np.repeat(np.arange(len(parts)), counts))
    count = int(node_of.max()) + 1
    points = np.empty((count, 3))
    points[node_of] = vertices
    faces = node_of[faces]
    edges, _ = _edges(faces, count)
    islands = components(edges, count)
    crosses = face_crosses(points, faces)
    areas = np.linalg.norm(crosses, axis=1)
    if not areas.sum() > 0:
        raise PosewrightError("there is nothing to rig: the mesh's triangles have no area")

    face_islands = islands[faces[:, 0]]
    centres = _sums(islands, points, islands.max() + 1) / np.bincount(islands)[:, None]
    volumes = np.einsum("ij,ij->i", points[faces[:, 0]] - centres[face_islands], crosses)
    inside_out = np.bincount(face_islands, volumes)[face_islands] < 0
    faces[inside_out], crosses[inside_out] = faces[inside_out, ::-1], -crosses[inside_out]

    gathered = np.sum([_sums(faces[:, corner], np.c_[crosses, areas], count) for corner in range(3)], axis=0)
    shares = gathered[:, 3] / gathered[:, 3].sum()
    samples = _strew(points, faces, crosses, face_islands)
    names, nodes = tuple(part.name for part in parts), tuple(np.split(node_of, starts[1:-1]))
    return Surface(
        points, unit(gathered[:, :3]), shares, faces, edges, islands, names, nodes, samples, np.arange(count)
    )


def face_crosses(points: Floats, faces: Ints) -> Floats:
    """(triangles, 3): each face's normal, at twice its area."""
    crosses = np.empty(faces.shape)
    cross_faces(np.ascontiguousarray(points), np.ascontiguousarray(faces), crosses)
    return crosses


def components(edges: Ints, count: int) -> Ints:
    """(count,): the connected group of each node, numbered in the order of their first nodes."""
    firsts = np.arange(count)
    join_nodes(np.ascontiguousarray(edges, np.int64), firsts)
    return np.asarray(np.cumsum(firsts == np.arange(count))[firsts] - 1)


def walk(points: Floats, edges: Ints, sources: Ints) -> tuple[Floats, Ints]:
    """Each point's distance along edges from the nearest source, and that source: infinite and negative if none."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra

    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1) + 1e-9
    first, second = edges.T.astype(np.int32)
    graph = coo_array((lengths, (first, second)), shape=(len(points), len(points))).tocsr()
    distances, _, nearest = dijkstra(graph, directed=False, indices=sources, return_predecessors=True, min_only=True)
    return np.asarray(distances, float), np.asarray(nearest, np.int64)


def _nodes(vertices: Floats, faces: Ints, part_of: Ints) -> Ints:
    size = max(float(np.ptp(vertices, axis=0).max()), 1e-300)
    steps = np.rint((vertices - vertices.min(0)) / size * (WELD_STEPS - 1)).astype(np.int64)
    place = np.unique((steps[:, 0] * WELD_STEPS + steps[:, 1]) * WELD_STEPS + steps[:, 2], return_inverse=True)[1]
    owners = int(part_of[-1]) + 2
    within = np.unique(place * owners + part_of, return_inverse=True)[1]
    if owners == 2:
        return within
    edges, uses = _edges(within[faces], len(vertices))
    on_rim = np.zeros(len(vertices), bool)
    on_rim[edges[uses == 1]] = True
    return np.unique(place * owners + np.where(on_rim[within], owners - 1, part_of), return_inverse=True)[1]


def _edges(faces: Ints, count: int) -> tuple[Ints, Ints]:
    """The distinct edges (edges, 2), and how many faces use each."""
    a, b = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    keys, uses = np.unique((np.minimum(a, b) * count + np.maximum(a, b))[a != b], return_counts=True)
    return np.stack(np.divmod(keys, count), axis=1), uses


def _sums(groups: Ints, values: Floats, count: int) -> Floats:
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1).astype(float)


def _strew(points: Floats, faces: Ints, crosses: Floats, face_islands: Ints) -> Samples:
    random = np.random.default_rng(0)
    running = np.cumsum(np.linalg.norm(crosses, axis=1))
    chosen = random.permutation(np.searchsorted(running, (np.arange(SAMPLES) + 0.5) / SAMPLES * running[-1]))
    places = np.einsum("sc,sck->sk", random.dirichlet(np.ones(3), SAMPLES), points[faces[chosen]])
    return Samples(places, unit(crosses[chosen]), face_islands[chosen])
