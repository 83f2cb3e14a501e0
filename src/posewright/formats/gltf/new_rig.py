"""Binding a file's meshes to a new skeleton."""

import copy

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character, Origin
from posewright.formats.gltf import vrm
from posewright.formats.gltf.bake import bake
from posewright.formats.gltf.bones import find_bones
from posewright.formats.gltf.build import add_skeleton, add_weights
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.geometry import place, primitives_of
from posewright.formats.gltf.nodes import AT_REST, Tree, as_fields, similarity, wrap_scene
from posewright.formats.gltf.references import keep_only, referred_to, values
from posewright.formats.names import distinct

_PLACING = (*AT_REST, "matrix", "children")


def replace_rig(document: Document, character: Character, origin: Origin) -> list[int]:
    """Edit the document so that its meshes are the character's skin. Returns each bone's node."""
    tree, placement = Tree(document), similarity(origin)
    old_bones = set(find_bones(document, tree).nodes)
    skinned = [node for node in tree.mesh_nodes if primitives_of(document, node)]
    _bind_meshes(document, tree, skinned, character, placement)
    document.json["skins"] = []
    vrm.forget_rig(document)
    # Tools take the first node of a name for the bone, so the bones go before any part that is named like one.
    renumbers = bool(old_bones) or any(tree.nodes[node].get("name") in character.skeleton.names for node in skinned)
    holder = _keep_animations(document, tree, skinned, old_bones, renumbers)
    stand_ins = _lift_to_top(document, tree, skinned)
    for node in document.all("nodes"):
        node.pop("skin", None)
        if "mesh" not in node and node.get("name") in character.skeleton.names:  # Players find bones by name.
            node["name"] = distinct([node["name"]], character.skeleton.names)[0]

    bones, skin = add_skeleton(document, character.skeleton)
    top = document.roots.pop()
    for index in skinned:
        tree.nodes[index]["skin"] = skin
    if holder is not None:
        mount = {"name": "Rig", "children": [top], **as_fields(np.linalg.pinv(placement @ tree.world[holder]))}
        document.all("nodes")[stand_ins.get(holder, holder)].setdefault("children", []).append(
            document.add("nodes", mount)
        )
    wrap_scene(document, placement)
    if holder is None:
        document.roots.insert(0, top)
    if renumbers:
        spent = tree.with_ancestors(old_bones) | set(stand_ins.values())
        kept = _without_dead_ends(document, spent, {*skinned, *bones})
        renumbered = keep_only(document, "nodes", [*bones, *sorted(kept - set(bones))])
        bones = [renumbered[node] for node in bones]
    vrm.declare_rig(document, {joint: bones[bone] for joint, bone in character.bones.items()})
    return bones


def _bind_meshes(document: Document, tree: Tree, nodes: list[int], character: Character, placement: Floats) -> None:
    """A mesh that several nodes show becomes one for each, since each has its own place and weights."""
    meshes, seen = document.all("meshes"), set()
    for node in (tree.nodes[index] for index in nodes):
        if node["mesh"] in seen:
            node["mesh"] = document.add("meshes", copy.deepcopy(meshes[node["mesh"]]))
        seen.add(node["mesh"])
    parts = list(character.parts[::-1])
    for index in nodes:
        meshes[tree.nodes[index]["mesh"]]["primitives"] = primitives_of(document, index)
        for primitive in primitives_of(document, index):
            placed = place(document, tree, index, primitive)
            if len(placed.faces):
                if not parts or len(parts[-1].positions) != len(placed.positions):
                    raise ValueError("a character with a new rig must have its file's parts, in their order")
                part = parts.pop()
                positions, bones, weights = part.positions, part.bones, part.weights
            else:
                positions = placed.positions @ placement[:3, :3].T + placement[:3, 3]
                bones, weights = _nearest_weights(character, positions)
            bake(document, primitive, placed, placement, positions)
            primitive["attributes"] |= add_weights(document, bones, weights)


def _nearest_weights(character: Character, positions: Floats) -> tuple[Ints, Floats]:
    """Lines and points have no surface to be weighted by, so they follow the skin nearest to them."""
    from scipy.spatial import KDTree

    parts = character.parts
    _, nearest = KDTree(np.concatenate([part.positions for part in parts])).query(positions)
    return np.concatenate([p.bones for p in parts])[nearest], np.concatenate([p.weights for p in parts])[nearest]


def _keep_animations(
    document: Document, tree: Tree, skinned: list[int], old_bones: set[int], renumbers: bool
) -> int | None:
    """Drop what the new skeleton overrides: clips of the old one, and tracks that moved only some of the meshes.

    Returns the lowest node that a clip moves and that holds all the meshes. The skeleton must hang from it.
    """
    above_all = set.intersection(*(tree.with_ancestors([node]) for node in skinned))
    overridden = tree.with_ancestors(skinned) - above_all

    def moves(channel: Json, nodes: set[int]) -> bool:
        return channel["target"]["path"] in AT_REST and channel["target"].get("node") in nodes

    kept = []
    for animation in document.all("animations"):
        pointers = values(animation, "channels.*.target.extensions.KHR_animation_pointer.pointer")
        renumbered = renumbers and any(str(pointer).startswith("/nodes/") for pointer in pointers)
        channels = [channel for channel in animation["channels"] if not moves(channel, overridden)]
        if channels and not renumbered and not any(moves(channel, old_bones) for channel in animation["channels"]):
            kept.append(animation | {"channels": channels})
    document.json["animations"] = kept
    moved = {c["target"]["node"] for animation in kept for c in animation["channels"] if moves(c, above_all)}
    return next((node for node in reversed(tree.shown) if node in moved), None)


def _lift_to_top(document: Document, tree: Tree, skinned: list[int]) -> dict[int, int]:
    """Make the meshes' nodes plain roots. One that held or moved anything leaves a stand-in; they are returned."""
    targets = [t for t in values(document.json, "animations.*.channels.*.target") if t["path"] in AT_REST]
    holding, stand_ins = tree.with_ancestors(set(tree.shown) - set(skinned)), {}
    for index in skinned:
        node = tree.nodes[index]
        placing = {key: node.pop(key) for key in _PLACING if key in node}
        carried = {key: node.pop(key) for key in ("camera",) if key in node}
        own_targets = [target for target in targets if target.get("node") == index]
        if carried or own_targets or index in holding:
            stand_ins[index] = document.add("nodes", {"name": f"{node.get('name')}_pivot", **placing, **carried})
            for target in own_targets:
                target["node"] = stand_ins[index]
    _relink(document, {node: stand_ins.get(node) for node in skinned})
    document.roots.extend(skinned)
    return stand_ins


def _without_dead_ends(document: Document, old: set[int], wanted: set[int]) -> set[int]:
    """Unlink the old skeleton's nodes, but for those that still hold something. Returns the nodes that remain."""
    tree = Tree(document)
    spent = old - wanted
    for node in tree.order:  # End bones are often in no skin.
        if tree.parent.get(node) in spent and node not in wanted:
            spent.add(node)
    spent -= {
        index for index, node in enumerate(tree.nodes) if node.keys() & {"mesh", "camera"} or node.get("extensions")
    }
    spent -= set(values(document.json, "animations.*.channels.*.target.node"))
    kept = tree.with_ancestors(set(tree.order) - spent)
    _relink(document, dict.fromkeys(set(tree.order) - kept))
    return kept | referred_to(document, "nodes")


def _relink(document: Document, successors: dict[int, int | None]) -> None:
    """In every list of children or of a scene's nodes, put each node's successor in its place, or nothing."""
    for kind, key in (("nodes", "children"), ("scenes", "nodes")):
        for holder in document.all(kind):
            linked = (successors.get(node, node) for node in holder.pop(key, []))
            if remaining := [node for node in linked if node is not None]:
                holder[key] = remaining
