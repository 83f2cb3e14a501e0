"""Taking vertices, and the triangles that use them, out of a file's meshes."""

import copy
from collections.abc import Sequence

import numpy as np

from posewright.core.arrays import Bools
from posewright.formats.gltf.accessors import stored
from posewright.formats.gltf.build import add_indices
from posewright.formats.gltf.document import VERTICES, Document, Json
from posewright.formats.gltf.geometry import TRIANGLES, primitives_of, triangles
from posewright.formats.gltf.nodes import Tree
from posewright.formats.gltf.visibility import Visibility


def leave_out(document: Document, vertices: Sequence[Bools]) -> None:
    """vertices: for each of the model's parts, in their order, those that are to go."""
    tree, waiting = Tree(document), iter(vertices)
    visible = Visibility(document, tree)
    for index in tree.mesh_nodes:
        primitives, node = primitives_of(document, index), tree.nodes[index]
        outs = [next(waiting) if len(triangles(document, p)) and visible.shows(index, p) else None for p in primitives]
        if not any(out is not None and out.any() for out in outs):
            continue
        pairs = zip(copy.deepcopy(primitives), outs, strict=True)
        left = [p if out is None else _cut(document, p, out) for p, out in pairs if out is None or not out.all()]
        if left:  # Another node may show the same mesh whole.
            node["mesh"] = document.add("meshes", document.all("meshes")[node["mesh"]] | {"primitives": left})
            continue
        for key in ("mesh", "skin", "weights"):
            node.pop(key, None)
        for animation in document.all("animations"):
            morphs = {"node": index, "path": "weights"}.items()
            animation["channels"] = [c for c in animation["channels"] if not morphs <= c["target"].items()]


def _cut(document: Document, primitive: Json, out: Bools) -> Json:
    faces = triangles(document, primitive)
    for attributes in (primitive["attributes"], *primitive.get("targets", ())):
        for key, old in attributes.items():
            attributes[key] = document.add_accessor(stored(document, old)[~out], VERTICES, bounds=key == "POSITION")
            if document.all("accessors")[old].get("normalized"):
                document.all("accessors")[attributes[key]]["normalized"] = True
    indices = add_indices(document, (np.cumsum(~out) - 1)[faces[~out[faces].any(1)]])
    return primitive | {"indices": indices, "mode": TRIANGLES}
