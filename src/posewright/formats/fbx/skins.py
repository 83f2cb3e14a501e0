"""ufbx's skin deformers, as glTF skins. Every skin lists all the scene's bones, so that none is lost."""

from dataclasses import dataclass

import numpy as np
import ufbx

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints
from posewright.core.euler import from_euler
from posewright.formats.fbx.arrays import indices, matrix, rows
from posewright.formats.fbx.references import kept_alive
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.nodes import compose
from posewright.formats.gltf.references import damaged

_NOTABLE_LOSS = 0.1  # Of a vertex's weight, on bones past its strongest four


@dataclass(frozen=True, eq=False)
class Skin:
    index: int
    to_world: Floats  # (4, 4), from the mesh's vertices to where they were when it was bound
    slots: Ints  # (vertices, 4), into the skin's joints
    weights: Floats  # (vertices, 4)


class Skins:
    def __init__(self, scene: ufbx.Scene, document: Document) -> None:
        self._document = document
        self._binds = _bind_pose(scene)
        clustered = {cluster.bone_node.typed_id for cluster in scene.skin_clusters if cluster.bone_node}
        bones = (node.typed_id for node in scene.nodes if node.bone or node.typed_id in clustered)
        self.joints = {node: slot for slot, node in enumerate(bones)}
        self._skins: list[Floats] = []  # Each one's inverse bind matrices
        self.notes: list[str] = []

    def of(self, mesh: ufbx.Mesh) -> Skin | None:
        clusters = [
            (self.joints[cluster.bone_node.typed_id], cluster)
            for deformer in mesh.skin_deformers
            for cluster in deformer.clusters
            if cluster.bone_node and cluster.num_weights
        ]
        if not clusters:
            return None
        heaviest = max((cluster for _, cluster in clusters), key=lambda cluster: cluster.num_weights)
        to_world = matrix(heaviest.bind_to_world) @ matrix(heaviest.geometry_to_bone)
        unbind, back = self._unbind(), _inverse(to_world)
        for slot, cluster in clusters:
            unbind[slot] = matrix(cluster.geometry_to_bone) @ back
        slots, weights = self._strongest(mesh, clusters)
        return Skin(self._add(unbind), to_world, slots, weights) if weights.any() else None

    def add_bones_without_skin(self) -> None:
        """A skin is how glTF says which nodes are bones: for a file of motion alone, or a body of rigid parts."""
        if self.joints and not self._skins:
            self._add(self._unbind())

    def _unbind(self) -> Floats:
        return _inverse(self._binds[list(self.joints)])

    def _add(self, unbind: Floats) -> int:
        """Meshes that were bound in one pose share a skin."""
        for index, other in enumerate(self._skins):
            if np.abs(unbind - other).max() <= 1e-5 * np.abs(other).max():
                return index
        self._skins.append(unbind.copy())
        unbind[:, 3] = 0, 0, 0, 1
        matrices = self._document.add_accessor(unbind.transpose(0, 2, 1))
        return self._document.add("skins", {"joints": list(self.joints), "inverseBindMatrices": matrices})

    def _strongest(self, mesh: ufbx.Mesh, clusters: list[tuple[int, ufbx.SkinCluster]]) -> tuple[Ints, Floats]:
        """Four slots and weights (vertices, 4) for each vertex. One that has none takes those of the nearest."""
        vertex = np.concatenate([indices(cluster.vertices) for _, cluster in clusters])
        weight = np.concatenate([np.fromiter(cluster.weights, float) for _, cluster in clusters])
        slot = np.concatenate([np.full(cluster.num_weights, slot) for slot, cluster in clusters])
        order = np.lexsort((-weight, vertex))
        order = order[(vertex[order] < mesh.num_vertices) & (weight[order] > 0)]
        vertex, weight, slot = vertex[order], weight[order], slot[order]
        rank = np.arange(len(vertex)) - np.searchsorted(vertex, vertex)
        slots, weights, kept = np.zeros((mesh.num_vertices, 4), np.int64), np.zeros((mesh.num_vertices, 4)), rank < 4
        slots[vertex[kept], rank[kept]], weights[vertex[kept], rank[kept]] = slot[kept], weight[kept]
        if (weights.sum(axis=1) < (1 - _NOTABLE_LOSS) * np.bincount(vertex, weight, mesh.num_vertices)).any():
            self.notes.append("some vertices have more than four bones, and keep their strongest four")
        if (bound := weights.any(axis=1)).any() and not bound.all():
            from scipy.spatial import KDTree

            positions = np.nan_to_num(rows(mesh.vertices, 3))
            nearest = np.flatnonzero(bound)[KDTree(positions[bound]).query(positions[~bound])[1]]
            slots[~bound], weights[~bound] = slots[nearest], weights[nearest]
        return slots, weights


def _bind_pose(scene: ufbx.Scene) -> Floats:
    """(nodes, 4, 4), in the world. A node that no cluster or bind pose places stays as it is on its parent.

    A file of motion alone may place none. If its bones have pre-rotations, as Maya's and Mixamo's do, those are its
    rest pose, and the rest of each rotation is whatever frame it was saved on.
    """
    stated = {
        each.bone_node.typed_id: each.bone_to_world
        for pose in scene.poses
        if pose.is_bind_pose
        for each in pose.bone_poses
    }
    stated |= {each.bone_node.typed_id: each.bind_to_world for each in scene.skin_clusters if each.bone_node}
    bones = [node for node in scene.nodes if node.bone]
    oriented = sum(bool(_degrees(bone, "PreRotation").any()) for bone in bones) > len(bones) / 2
    unposes = oriented and not stated and scene.metadata.mirror_axis == ufbx.MirrorAxis.NONE
    binds = np.tile(np.eye(4), (len(scene.nodes), 1, 1))
    for node in scene.nodes:  # Parents come first.
        above = binds[node.parent.typed_id] if node.parent else np.eye(4)
        own = stated.get(node.typed_id)
        local = _unposed(node) if unposes and node.bone else matrix(node.node_to_parent)
        binds[node.typed_id] = matrix(own) if own else above @ local
    return binds


def _unposed(bone: ufbx.Node) -> Floats:
    """(4, 4), on its parent, with no rotation of its own."""
    before, after = (from_euler(np.radians(_degrees(bone, f"{when}Rotation")), "ZYX") for when in ("Pre", "Post"))
    now = bone.local_transform
    return compose(np.array(now.translation), rotations.multiply(before, rotations.inverse(after)), np.array(now.scale))


def _degrees(node: ufbx.Node, name: str) -> Floats:
    """(3,), about X, Y and Z."""
    found = kept_alive(node.props).find_prop(name)
    return np.array(found.value_vec4[:3] if found else (0.0, 0.0, 0.0))


def _inverse(matrices: Floats) -> Floats:
    if not (np.abs(matrices) < 1e18).all():
        raise damaged("its bind pose holds NaN or infinity")
    return np.asarray(np.linalg.pinv(matrices), float)
