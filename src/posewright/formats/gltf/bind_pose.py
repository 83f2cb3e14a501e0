"""Putting a skeleton that was saved on some frame of an animation back in the pose in which its skin was bound."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.formats.gltf.channels import animations_of
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.geometry import influences, inverse_binds, primitives_of
from posewright.formats.gltf.nodes import AT_REST, Tree, as_fields, is_invertible, local_matrix, set_fields
from posewright.formats.gltf.vrm import humanoid_nodes

# Assumptions.
_TURNED = 0.01  # Between two joints' unit axes: about half a degree
_SAME_SCALE = 0.02  # As a share
_LIKE_SPREAD = 3.0  # No pose draws a body's joints together, or spreads them, by more than this factor.


@dataclass(frozen=True, eq=False)
class _Skin:
    joints: Ints  # (joints,), nodes
    unbind: Floats  # (joints, 4, 4), from the mesh's space to each joint's
    weighted: Bools  # (joints,)
    mesh_nodes: list[int]


def restore_bind_pose(document: Document) -> None:
    """The file's own animations play as they did. A VRM is left alone, for its nodes are its T-pose by definition."""
    if humanoid_nodes(document) or not document.all("skins"):
        return
    tree = Tree(document)
    skins = sorted(_skins(document, tree), key=lambda skin: -skin.weighted.sum())
    posed = [_is_posed(tree, skin) for skin in skins]
    if not any(posed):
        return
    wanted: dict[int, Floats] = {}  # World matrices. Where skins disagree, the one with most joints has its way.
    unweighted: dict[int, Floats] = {}
    for skin, is_posed in zip(skins, posed, strict=True):
        joints, weighted = skin.joints.tolist(), np.flatnonzero(skin.weighted)
        known = wanted | unweighted
        if shared := [slot for slot in weighted if joints[slot] in known]:
            to_world = known[joints[shared[0]]] @ skin.unbind[shared[0]]
        else:
            to_world = (
                _mesh_space(tree, skin) if is_posed else tree.world[joints[weighted[0]]] @ skin.unbind[weighted[0]]
            )
        for joint, bound, has_skin in zip(joints, to_world @ np.linalg.inv(skin.unbind), skin.weighted, strict=True):
            (wanted if has_skin else unweighted).setdefault(joint, bound)
    _place(document, tree, unweighted | wanted)


def _skins(document: Document, tree: Tree) -> list[_Skin]:
    """Without the joints that a scale of zero hides, or whose bind matrix was never filled in."""
    found, shown = [], set(tree.shown)
    for index, skin in enumerate(document.all("skins")):
        joints, unbind = np.array(skin["joints"]), inverse_binds(document, skin)
        mesh_nodes = [node for node in tree.mesh_nodes if tree.nodes[node].get("skin") == index]
        weighted = np.full(len(joints), not mesh_nodes)
        for attributes in (each["attributes"] for node in mesh_nodes for each in primitives_of(document, node)):
            if {"JOINTS_0", "WEIGHTS_0"} <= attributes.keys():
                slots, weights = influences(document, attributes, len(joints))
                weighted[slots[weights > 0]] = True
        blank = (unbind == np.eye(4)).all(axis=(1, 2)) & ~weighted
        kept = is_invertible(unbind) & is_invertible(tree.world[joints]) & ~blank & [each in shown for each in joints]
        if (weighted & kept).any():
            found.append(_Skin(joints[kept], unbind[kept], weighted[kept], mesh_nodes))
    return [skin for skin in found if _is_a_pose(tree, skin)]


def _is_a_pose(tree: Tree, skin: _Skin) -> bool:
    """Some files store each piece of the skin about its own joint, and so bind all the joints at one place."""
    now, unbind = tree.world[skin.joints[skin.weighted]], skin.unbind[skin.weighted]
    bound = np.linalg.inv(unbind)[:, :3, 3] * np.median(_scale(now @ unbind))
    spreads = [np.linalg.norm(places.std(axis=0)) for places in (now[:, :3, 3], bound)]
    return bool(max(spreads) <= _LIKE_SPREAD * min(spreads))


def _is_posed(tree: Tree, skin: _Skin) -> bool:
    """A frame turns some joints. Joints that are only moved or scaled give the body its proportions, and stay."""
    axes = (tree.world[skin.joints] @ skin.unbind)[skin.weighted, :3, :3]
    left, _, right = np.linalg.svd(axes)
    return bool(np.ptp(left @ right, axis=0).max() > _TURNED)


def _mesh_space(tree: Tree, skin: _Skin) -> Floats:
    """(4, 4), from the mesh's space to the world, when it was bound. No file says it, and tools differ.

    The skeleton's top joint shows it, but for that joint's own pose. So the nearest of the tools' choices is taken, or
    else that joint's, squared to the axes.
    """
    depth = {node: place for place, node in enumerate(tree.order)}
    top = min(range(len(skin.joints)), key=lambda slot: depth[int(skin.joints[slot])])
    joint = int(skin.joints[top])
    shown = tree.world[joint] @ skin.unbind[top]
    squared, free = np.zeros((3, 3)), np.abs(shown[:3, :3])
    for _ in range(3):
        row, column = np.unravel_index(free.argmax(), free.shape)
        squared[row, column] = np.copysign(np.linalg.norm(shown[:3, column]), shown[row, column])
        free[row], free[:, column] = -1, -1
    scale = float(_scale(shown))

    def apart(matrix: Floats) -> float:
        return float(np.abs(matrix[:3, :3] - shown[:3, :3]).max() / scale)

    holders = sorted({*skin.mesh_nodes, *tree.with_ancestors([joint])} - {joint})
    usual = [each for each in (np.eye(4), *tree.world[holders]) if abs(_scale(each) / scale - 1) < _SAME_SCALE]
    if apart(squared) < 1e-4:  # The top joint is not turned, so it tells the axes.
        usual = [each for each in usual if apart(each) < _TURNED]
    if usual:
        now, bound = tree.world[joint, :, 3], np.linalg.inv(skin.unbind[top])[:, 3]
        return min(usual, key=lambda each: (round(apart(each), 2), np.linalg.norm(each @ bound - now)))
    own = np.eye(4)
    own[:3, :3], own[:3, 3] = squared, tree.world[joint, :3, 3] - squared @ np.linalg.inv(skin.unbind[top])[:3, 3]
    return own


def _scale(matrices: Floats) -> Floats:
    return np.asarray(np.cbrt(np.abs(np.linalg.det(matrices[..., :3, :3]))))


def _place(document: Document, tree: Tree, wanted: dict[int, Floats]) -> None:
    """Move nodes to world matrices. An animation that counted on what a node held gets a track that holds it."""
    animations = animations_of(document, wanted)
    tracked = [{(c["target"].get("node"), c["target"]["path"]) for c in each["channels"]} for each in animations]
    world, start = tree.world.copy(), document.add_accessor(np.zeros(1), bounds=True) if animations else 0
    for index in tree.order:
        node, above = tree.nodes[index], world[tree.parent[index]] if index in tree.parent else np.eye(4)
        if index in wanted and is_invertible(above):
            before = as_fields(local_matrix(node)) if "matrix" in node else {**AT_REST, **node}
            set_fields(node, np.linalg.solve(above, wanted[index]))
            for path in (path for path in AT_REST if not np.allclose(before[path], node[path], 1e-5, 1e-7)):
                lacking = [each for each, own in zip(animations, tracked, strict=True) if (index, path) not in own]
                held = document.add_accessor(np.array([before[path]], float)) if lacking else 0
                for each in lacking:
                    each["channels"].append({"sampler": len(each["samplers"]), "target": {"node": index, "path": path}})
                    each["samplers"].append({"input": start, "output": held})
        world[index] = above @ local_matrix(node)
