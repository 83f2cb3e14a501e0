"""The tree of nodes, their transforms, and the rigid skeleton within them."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.character import Origin
from posewright.core.skeleton import local_pose
from posewright.formats.gltf.build import nonzero_unit
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.references import damaged, values

AT_REST = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}
PLACEMENT = "Placement"  # The name of the node that stands a scene where its character stands


class Tree:
    """The nodes as they are linked when it is made. Every list of nodes here has parents before their children."""

    def __init__(self, document: Document) -> None:
        self.nodes = list(document.all("nodes"))
        self.parent: dict[int, int] = {}
        for index, node in enumerate(self.nodes):
            for child in node.get("children", []):
                if child in self.parent:
                    raise damaged(f"node {child} has two parents, or is in a cycle")
                self.parent[child] = index
        self.order = self._below(node for node in range(len(self.nodes)) if node not in self.parent)
        if len(self.order) < len(self.nodes):
            raise damaged("its nodes form a cycle")
        tops = self.with_ancestors(document.roots)
        self.shown = self._below(
            node for node in dict.fromkeys([*document.roots, *sorted(tops)]) if node not in self.parent
        )
        self.mesh_nodes = [node for node in self.shown if "mesh" in self.nodes[node] and not is_prop(self.nodes[node])]

    def _below(self, tops: Iterable[int]) -> list[int]:
        found = list(tops)
        for node in found:
            found.extend(self.nodes[node].get("children", []))
        return found

    def with_ancestors(self, nodes: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for node in nodes:
            while node >= 0 and node not in found:
                found.add(node)
                node = self.parent.get(node, -1)
        return found

    def with_descendants(self, nodes: Iterable[int]) -> set[int]:
        found = set(nodes)
        for node in self.order:
            if self.parent.get(node) in found:
                found.add(node)
        return found

    @cached_property
    def world(self) -> Floats:
        """(nodes, 4, 4), at rest."""
        world = np.tile(np.eye(4), (len(self.nodes), 1, 1))
        with np.errstate(all="ignore"):
            for index in self.order:
                local = local_matrix(self.nodes[index])
                world[index] = world[self.parent[index]] @ local if index in self.parent else local
        if not (np.abs(world) < 1e18).all():
            raise damaged("a node's transform is too large to be real")
        return world


def is_prop(node: Json) -> bool:
    """Scenery that was written with a clip is no part of the character."""
    return bool(values(node, "extras.posewright.prop"))


def local_matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    if AT_REST.keys().isdisjoint(node):
        return np.eye(4)
    return compose(*(np.array(node.get(path, default), float) for path, default in AT_REST.items()))


def compose(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    """Matrices (..., 4, 4) from (..., 3), (..., 4) and (..., 3)."""
    linear = rotations.to_matrix(nonzero_unit(rotation)) * scale[..., None, :]
    matrices = np.zeros((*np.broadcast_shapes(linear.shape[:-2], translation.shape[:-1]), 4, 4))
    matrices[..., :3, :3], matrices[..., :3, 3], matrices[..., 3, 3] = linear, translation, 1
    return matrices


def as_fields(matrix: Floats) -> Json:
    """The translation, rotation and scale that make a matrix (4, 4)."""
    turn = rotation_of(matrix[:3, :3])
    scale = np.diag(rotations.to_matrix(turn).T @ matrix[:3, :3])
    return {"translation": matrix[:3, 3].tolist(), "rotation": turn.tolist(), "scale": scale.tolist()}


def set_fields(node: Json, matrix: Floats) -> None:
    """Give a node a transform (4, 4), in the form that an animation can move."""
    node.pop("matrix", None)
    node.update(as_fields(matrix))


def is_invertible(matrices: Floats) -> Bools:
    """(...), of transforms (..., 4, 4). A scale of zero, which hides a part, is not."""
    lengths = np.linalg.svd(matrices[..., :3, :3], compute_uv=False)
    affine = np.abs(matrices[..., 3, :] - (0, 0, 0, 1)).max(axis=-1) < 1e-4
    return np.asarray(affine & (lengths[..., 2] > np.maximum(1e-4 * lengths[..., 0], 1e-9)) & (lengths[..., 0] < 1e9))


def rotation_of(linear: Floats) -> Floats:
    """The quaternions (..., 4) nearest to matrices (..., 3, 3) that may be scaled. A mirror is taken to be along X."""
    m = np.swapaxes(nonzero_unit(np.swapaxes(linear, -1, -2)), -1, -2).copy()
    m[..., 0] *= np.where(np.linalg.det(m) < 0, -1, 1)[..., None]
    dense = np.trace(m, axis1=-2, axis2=-1)
    # For a true rotation this is 4 q qᵀ. Otherwise its leading eigenvector is the nearest q.
    outer = np.empty((*m.shape[:-2], 4, 4))
    outer[..., :3, :3] = m + np.swapaxes(m, -1, -2) + (1 - dense)[..., None, None] * np.eye(3)
    outer[..., 3, :3] = outer[..., :3, 3] = m[..., (2, 0, 1), (1, 2, 0)] - m[..., (1, 2, 0), (2, 0, 1)]
    outer[..., 3, 3] = 1 + dense
    strongest = np.diagonal(outer, axis1=-2, axis2=-1).argmax(axis=-1)
    turn = np.take_along_axis(outer, strongest[..., None, None], axis=-1)
    return nonzero_unit((outer @ (outer @ turn))[..., 0])


def rigid_pose(world: Floats, parents: Ints) -> tuple[Floats, Floats]:
    """Local offsets (..., bones, 3) and rotations (..., bones, 4), from world matrices (..., bones, 4, 4)."""
    return local_pose(parents, world[..., :3, 3], rotation_of(world[..., :3, :3]))


def similarity(origin: Origin) -> Floats:
    """(4, 4), from the file's space to the character's."""
    return compose(np.asarray(origin.shift), np.asarray(origin.rotation), np.full(3, origin.scale))


def wrap_scene(document: Document, matrix: Floats) -> None:
    """Put the scene under one node that moves it, unless `matrix` moves nothing."""
    nodes, joints = document.all("nodes"), {joint for skin in document.all("skins") for joint in skin["joints"]}
    # A skinned mesh follows its joints alone, and belongs at the top.
    moved = [n for n in document.roots if "skin" not in nodes[n] or "children" in nodes[n] or n in joints]
    if not moved or np.abs(matrix - np.eye(4)).max() < 1e-9:
        return
    # A node has one parent, so those that are also in another scene need a wrapper that holds nothing more.
    scenes, groups = (
        [set(scene.get("nodes", [])) for scene in document.all("scenes")],
        dict[tuple[bool, ...], list[int]](),
    )
    for node in moved:
        groups.setdefault(tuple(node in scene for scene in scenes), []).append(node)
    for group in groups.values():
        wrapper = document.add("nodes", {"name": PLACEMENT, "children": group, **as_fields(matrix)})
        for scene in (scene for scene in document.all("scenes") if group[0] in scene.get("nodes", [])):
            scene["nodes"] = list(dict.fromkeys(wrapper if node in group else node for node in scene["nodes"]))


def relink(document: Document, successors: Mapping[int, int | None]) -> None:
    """In every list of children or of a scene's nodes, put each node's successor in its place, or nothing."""
    for kind, key in (("nodes", "children"), ("scenes", "nodes")):
        for holder in document.all(kind):
            linked = (successors.get(node, node) for node in holder.pop(key, []))
            if remaining := [node for node in linked if node is not None]:
                holder[key] = remaining
