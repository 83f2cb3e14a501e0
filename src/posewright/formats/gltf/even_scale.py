"""Applying an uneven scale on or above a skeleton, as a modelling tool would. Under one, a turning bone shears."""

from collections.abc import Callable

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.formats.gltf.accessors import floats
from posewright.formats.gltf.bones import find_bones
from posewright.formats.gltf.build import nonzero_unit
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.geometry import inverse_binds
from posewright.formats.gltf.nodes import (
    AT_REST,
    Tree,
    as_fields,
    compose,
    is_invertible,
    local_matrix,
    rotation_of,
    set_fields,
)

_UNEVEN = 1.002  # The longest axis over the shortest, past what rounding leaves


def even_out_scale(document: Document) -> None:
    """Nothing moves at rest. The stretch goes into the bones' offsets and the bind matrices."""
    tree = Tree(document)
    bones = find_bones(document, tree).nodes
    holding = sorted(tree.with_ancestors(bones))
    holding = [node for node, fine in zip(holding, is_invertible(tree.world[holding]), strict=True) if fine]
    lengths = np.linalg.svd(tree.world[holding, :3, :3], compute_uv=False)
    uneven = {node for node, (most, _, least) in zip(holding, lengths, strict=True) if most > _UNEVEN * least}
    if not uneven & {tree.parent.get(bone) for bone in bones}:
        return
    world, changed = tree.world.copy(), sorted(tree.with_descendants(uneven) & set(holding))
    for matrix in (world[node] for node in uneven):
        size = np.cbrt(np.linalg.det(matrix[:3, :3]))  # A mirror is along X, as `rotation_of` takes it.
        matrix[:] = compose(matrix[:3, 3], rotation_of(matrix[:3, :3]), np.array([size, abs(size), abs(size)]))
    stretches = {node: np.linalg.solve(world[node], tree.world[node]) for node in uneven}
    for skin in (skin for skin in document.all("skins") if uneven.intersection(skin["joints"])):
        unbind = np.array([stretches.get(joint, np.eye(4)) for joint in skin["joints"]]) @ inverse_binds(document, skin)
        unbind[:, 3] = 0, 0, 0, 1
        skin["inverseBindMatrices"] = document.add_accessor(unbind.transpose(0, 2, 1))
    for index in changed:
        node, parent = tree.nodes[index], tree.parent.get(index, -1)
        before = as_fields(local_matrix(node)) if "matrix" in node else {**AT_REST, **node}
        set_fields(node, np.linalg.solve(world[parent], world[index]) if parent >= 0 else world[index])
        _carry_tracks(document, index, before, stretches.get(parent, np.eye(4)))
    for index, stretch in stretches.items():
        _keep_stretched(document, tree, index, stretch, set(holding))


def _carry_tracks(document: Document, node: int, before: Json, stretch: Floats) -> None:
    """Let a node's keys depart from its new rest as they did from the old. stretch: (4, 4), that its parent lost."""
    now = document.all("nodes")[node]
    turn = rotations.multiply(np.array(now["rotation"]), rotations.inverse(nonzero_unit(np.array(before["rotation"]))))
    carried: dict[str, Callable[[Floats], Floats]] = {
        "translation": lambda keys: keys @ stretch[:3, :3].T,
        "rotation": lambda keys: rotations.multiply(turn, keys),
        "scale": lambda keys: keys * now["scale"] / before["scale"],
    }
    for animation in document.all("animations"):
        for channel in animation["channels"]:
            path, samplers = channel["target"]["path"], animation["samplers"]
            if channel["target"].get("node") == node and path in AT_REST and channel["sampler"] < len(samplers):
                sampler = samplers[channel["sampler"]]
                keys = floats(document, sampler["output"], f"{path} keys", len(AT_REST[path]))
                channel["sampler"] = len(samplers)  # Another channel may play the old one.
                samplers.append(sampler | {"output": document.add_accessor(carried[path](keys))})


def _keep_stretched(document: Document, tree: Tree, index: int, stretch: Floats, holding: set[int]) -> None:
    """What a node carries besides bones goes under two new nodes, for one node's transform cannot shear."""
    node = tree.nodes[index]
    riders = [
        child
        for child in node.get("children", [])
        if child not in holding and ("skin" not in tree.nodes[child] or "children" in tree.nodes[child])
    ]
    own: Json = {key: node.pop(key) for key in ("mesh", "weights") if key in node and "skin" not in node}
    if not (riders or own):
        return
    left, lengths, right = np.linalg.svd(stretch[:3, :3])
    if np.linalg.det(left) < 0:
        left, right = -left, -right
    name = node.get("name", "node")
    inner: Json = {"name": f"{name}_shape", "rotation": rotation_of(right).tolist(), **own}
    inner_index = document.add("nodes", inner | ({"children": riders} if riders else {}))
    outer = {"name": f"{name}_stretch", "rotation": rotation_of(left).tolist(), "scale": lengths.tolist()}
    kept = [child for child in node.get("children", []) if child not in riders]
    node["children"] = [*kept, document.add("nodes", outer | {"children": [inner_index]})]
    for channel in (channel for animation in document.all("animations") for channel in animation["channels"]):
        if own and channel["target"].get("node") == index and channel["target"]["path"] == "weights":
            channel["target"]["node"] = inner_index
