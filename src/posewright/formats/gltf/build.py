"""Meshes, skeletons and skins, added to a document."""

import io

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints, Pixels
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.core.vectors import unit
from posewright.formats.gltf.document import INDICES, VERTICES, Document, Json

_SPARSE_BELOW = 0.5  # A morph target that moves a smaller share of the vertices is stored as a list of changes.


def add_skeleton(document: Document, skeleton: Skeleton) -> tuple[list[int], int]:
    """Add a skeleton to the scene, and a skin bound at its rest pose. Returns each bone's node, and the skin."""
    nodes = [
        document.add("nodes", {"name": name, "translation": offset.tolist(), "rotation": nonzero_unit(turn).tolist()})
        for name, offset, turn in zip(skeleton.names, skeleton.offsets, skeleton.rotations, strict=True)
    ]
    roots = []
    for node, parent in zip(nodes, skeleton.parents, strict=True):
        if parent < 0:
            roots.append(node)
        else:
            document.all("nodes")[nodes[parent]].setdefault("children", []).append(node)
    # A skin's joints must have one ancestor.
    top = roots[0] if len(roots) == 1 else document.add("nodes", {"name": "Armature", "children": roots})
    document.roots.append(top)
    places, facings = skeleton.world()
    unbind = np.tile(np.eye(4), (len(nodes), 1, 1))
    unbind[:, :3, :3] = rotations.to_matrix(rotations.inverse(nonzero_unit(facings)))
    unbind[:, :3, 3] = -np.einsum("bij,bj->bi", unbind[:, :3, :3], places)
    matrices = document.add_accessor(unbind.transpose(0, 2, 1))
    return nodes, document.add("skins", {"joints": list(nodes), "skeleton": top, "inverseBindMatrices": matrices})


def add_part(document: Document, part: Part, skin: int | None = None) -> None:
    """Add a part to the scene as a node, a mesh and a material of its own. Normals of zero are left out."""
    attributes = {"POSITION": document.add_accessor(part.positions.astype(float), VERTICES, bounds=True)}
    if part.normals.any():
        attributes["NORMAL"] = document.add_accessor(nonzero_unit(part.normals), VERTICES)
    if part.vertex_colours is not None:
        attributes["COLOR_0"] = document.add_accessor(part.vertex_colours.clip(0.0, 1.0), VERTICES)
    if part.uvs is not None:
        attributes["TEXCOORD_0"] = document.add_accessor(part.uvs, VERTICES)
    if skin is not None:
        attributes |= add_weights(document, part.bones, part.weights)
    primitive = {
        "attributes": attributes,
        "indices": add_indices(document, part.faces),
        "material": document.add("materials", _material(document, part)),
    }
    node = {"name": part.name, "mesh": document.add("meshes", {"name": part.name, "primitives": [primitive]})}
    document.roots.append(document.add("nodes", node if skin is None else node | {"skin": skin}))


def add_indices(document: Document, faces: Ints) -> int:
    return document.add_accessor(faces.ravel().astype("<u2" if faces.max() < 0xFFFF else "<u4"), INDICES)


def add_weights(document: Document, bones: Ints, weights: Floats) -> dict[str, int]:
    """bones, weights: (vertices, 4). As glTF asks, no bone is named twice, and a slot with no weight names bone 0."""
    weights = np.maximum(weights, 0.0)
    for slot in range(1, 4):
        for earlier in range(slot):
            same = bones[:, slot] == bones[:, earlier]
            weights[same, earlier] += weights[same, slot]
            weights[same, slot] = 0
    weights[weights.sum(axis=1) == 0, 0] = 1
    order = np.argsort(-weights, axis=1, kind="stable")
    singles = np.take_along_axis(weights / weights.sum(axis=1, keepdims=True), order, axis=1).astype("<f4")
    singles[:, 0] = 1 - singles[:, 1:].sum(axis=1, dtype=float)
    joints = np.take_along_axis(bones, order, axis=1) * (singles > 0)
    return {
        "JOINTS_0": document.add_accessor(joints.astype("u1" if joints.max() < 256 else "<u2"), VERTICES),
        "WEIGHTS_0": document.add_accessor(singles, VERTICES),
    }


def add_changes(document: Document, changes: Floats) -> int:
    """changes: (vertices, 3). A face's many targets each move few of a body's vertices, so most are sparse."""
    moved = np.flatnonzero(changes.any(axis=1))
    if len(moved) > _SPARSE_BELOW * len(changes):
        return document.add_accessor(changes, VERTICES, bounds=True)
    singles = changes.astype("<f4")
    accessor: Json = {"componentType": 5126, "type": "VEC3", "count": len(changes)}
    accessor |= {"min": singles.min(axis=0).tolist(), "max": singles.max(axis=0).tolist()}
    if len(moved):
        indices = {"bufferView": document.add_view(moved.astype("<u4").tobytes()), "componentType": 5125}
        values = {"bufferView": document.add_view(singles[moved].tobytes())}
        accessor["sparse"] = {"count": len(moved), "indices": indices, "values": values}
    return document.add("accessors", accessor)


def nonzero_unit(vectors: Floats) -> Floats:
    """Rows of length one. glTF allows no normal or rotation of zero, so that becomes the last axis."""
    rows = unit(np.asarray(vectors, float))
    return np.asarray(np.where((rows * rows).sum(axis=-1, keepdims=True) < 0.5, np.eye(rows.shape[-1])[-1], rows))


def _material(document: Document, part: Part) -> Json:
    colour = [*np.clip(part.colour, 0.0, 1.0).tolist(), 1.0]
    surface: Json = {"baseColorFactor": colour, "metallicFactor": 0.0, "roughnessFactor": 0.65}
    material = {"name": part.name, "pbrMetallicRoughness": surface}
    if part.texture is None or part.uvs is None:
        return material
    surface["baseColorTexture"] = {"index": _add_texture(document, part.texture)}
    return material | ({"alphaMode": "MASK", "doubleSided": True} if part.texture[..., 3].min() < 128 else {})


def _add_texture(document: Document, texture: Pixels) -> int:
    from PIL import Image

    encoded = io.BytesIO()
    Image.fromarray(texture).save(encoded, "PNG")
    image = document.add("images", {"bufferView": document.add_view(encoded.getvalue()), "mimeType": "image/png"})
    return document.add("textures", {"source": image})
