"""Binding a file's meshes to a new skeleton."""

import copy

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character, Origin
from posewright.formats.gltf import visibility, vrm
from posewright.formats.gltf.bake import bake
from posewright.formats.gltf.bones import find_bones
from posewright.formats.gltf.build import add_skeleton, add_weights
from posewright.formats.gltf.channels import animations_of, moves, prune_animations
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.geometry import place, primitives_of
from posewright.formats.gltf.leaving_out import leave_out
from posewright.formats.gltf.nodes import AT_REST, Tree, as_fields, relink, similarity, wrap_scene
from posewright.formats.gltf.other_scenes import nodes_elsewhere, separate_scenes
from posewright.formats.gltf.part_joints import PartJoints
from posewright.formats.gltf.references import keep_only, referred_to, values
from posewright.formats.gltf.visibility import Visibility
from posewright.formats.names import distinct

_PLACING = (*AT_REST, "matrix", "children")


def replace_rig(document: Document, character: Character, origin: Origin) -> list[int]:
    """Edit the document so that its meshes are the character's skin. Returns each bone's node."""
    if origin.left_out:
        leave_out(document, origin.left_out)
    tree = Tree(document)
    old_bones = {*find_bones(document, tree).nodes, *set(values(document.json, "skins.*.joints.*")) & set(tree.shown)}
    _drop_clips_of(document, old_bones)
    elsewhere = separate_scenes(document)
    tree, placement, names = Tree(document), similarity(origin), character.skeleton.names
    visible = Visibility(document, tree)
    skinned = [node for node in tree.mesh_nodes if primitives_of(document, node)]
    body = [node for node in skinned if any(visible.shows(node, each) for each in primitives_of(document, node))]
    above_all = set.intersection(*(tree.with_ancestors([node]) for node in body))
    overridden = tree.with_ancestors(skinned) - above_all
    part_joints = PartJoints(document, tree, overridden, character.skeleton)
    _bind_meshes(document, tree, skinned, character, placement, visible, part_joints)
    vrm.forget_rig(document)
    # Tools take the first node of a name for the bone, so the bones go before any other that is named like one.
    renumbers = bool(old_bones) or any(tree.nodes[node].get("name") in names for node in (*skinned, *elsewhere))
    holder = _settle_tracks(document, tree, overridden, above_all)
    stand_ins = _lift_to_top(document, tree, skinned)
    for node in (node for index, node in enumerate(document.all("nodes")) if index not in elsewhere):
        node.pop("skin", None)
        if "mesh" not in node and node.get("name") in names:  # Players find bones by name.
            node["name"] = distinct([node["name"]], names)[0]
    keep_only(document, "skins", sorted(referred_to(document, "skins")))

    bones, skin = add_skeleton(document, character.skeleton)
    top = document.roots.pop()
    further = part_joints.add(bones, skin, placement)
    prune_animations(document)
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
        kept = _without_dead_ends(document, spent, {*skinned, *bones, *further})
        renumbered = keep_only(document, "nodes", [*bones, *sorted(kept - set(bones))])
        bones = [renumbered[node] for node in bones]
    vrm.declare_rig(document, {joint: bones[bone] for joint, bone in character.bones.items()})
    return bones


def _drop_clips_of(document: Document, bones: set[int]) -> None:
    """All that remains of such a clip is what it does in other scenes."""
    tree = Tree(document)
    apart = nodes_elsewhere(document, tree) - set(tree.shown)
    for animation in animations_of(document, bones):
        animation["channels"] = [channel for channel in animation["channels"] if channel["target"].get("node") in apart]


def _bind_meshes(
    document: Document,
    tree: Tree,
    nodes: list[int],
    character: Character,
    placement: Floats,
    visible: Visibility,
    part_joints: PartJoints,
) -> None:
    """A mesh that several nodes show becomes one for each, since each has its own place and weights."""
    meshes, seen, bound = document.all("meshes"), set(), set(nodes)
    for node in (tree.nodes[index] for index in nodes):
        if node["mesh"] in seen:
            node["mesh"] = document.add("meshes", copy.deepcopy(meshes[node["mesh"]]))
        seen.add(node["mesh"])
    originals: dict[int, int] = {}
    for node in (node for index, node in enumerate(tree.nodes) if index not in bound and node.get("mesh") in seen):
        if node["mesh"] not in originals:
            originals[node["mesh"]] = document.add("meshes", copy.deepcopy(meshes[node["mesh"]]))
        node["mesh"] = originals[node["mesh"]]
    parts = list(character.parts[::-1])
    for index in nodes:
        meshes[tree.nodes[index]["mesh"]]["primitives"] = primitives_of(document, index)
        for primitive in primitives_of(document, index):
            placed = place(document, tree, index, primitive)
            if len(placed.faces) and visible.shows(index, primitive):
                if not parts or len(parts[-1].positions) != len(placed.positions):
                    raise ValueError("a character with a new rig must have its file's parts, in their order")
                part = parts.pop()
                positions, bones, weights = part.positions, part.bones, part.weights
            else:
                positions = placed.positions @ placement[:3, :3].T + placement[:3, 3]
                bones, weights = _nearest_weights(character, positions)
            bake(document, primitive, placed, placement, positions)
            primitive["attributes"] |= add_weights(document, part_joints.slots(index, bones, weights), weights)


def _nearest_weights(character: Character, positions: Floats) -> tuple[Ints, Floats]:
    """Lines, points and hidden meshes are not weighted with the body, so they follow the skin nearest to them."""
    from scipy.spatial import KDTree

    parts = character.parts
    _, nearest = KDTree(np.concatenate([part.positions for part in parts])).query(positions)
    return np.concatenate([p.bones for p in parts])[nearest], np.concatenate([p.weights for p in parts])[nearest]


def _settle_tracks(document: Document, tree: Tree, overridden: set[int], above_all: set[int]) -> int | None:
    """Drop the tracks that now move nothing. Returns the lowest node that a clip moves and that holds the whole body.

    The skeleton must hang from that node.
    """
    carrying = tree.with_ancestors(node for node in tree.shown if tree.nodes[node].keys() & {"camera", "extensions"})
    for animation in document.all("animations"):
        animation["channels"] = [
            channel for channel in animation["channels"] if not moves(channel, overridden - carrying)
        ]
    moved = {c["target"]["node"] for c in values(document.json, "animations.*.channels.*") if moves(c, above_all)}
    return next((node for node in reversed(tree.shown) if node in moved), None)


def _lift_to_top(document: Document, tree: Tree, skinned: list[int]) -> dict[int, int]:
    """Make the meshes' nodes plain roots. One that held or moved anything leaves a stand-in; they are returned.

    Visibility is inherited, so a node that takes or gives it stays where it is.
    """
    switches = (n for n in tree.shown if visibility.EXTENSION in tree.nodes[n].get("extensions", {}))
    staying = tree.with_descendants(node for node in switches if tree.nodes[node].get("children"))
    lifted = [node for node in skinned if node not in staying]
    targets = [t for t in values(document.json, "animations.*.channels.*.target") if t["path"] in AT_REST]
    holding, stand_ins = tree.with_ancestors(set(tree.shown) - set(lifted)), {}
    for index in lifted:
        node = tree.nodes[index]
        placing = {key: node.pop(key) for key in _PLACING if key in node}
        carried = {key: node.pop(key) for key in ("camera",) if key in node}
        own_targets = [target for target in targets if target.get("node") == index]
        if carried or own_targets or index in holding:
            stand_ins[index] = document.add("nodes", {"name": f"{node.get('name')}_pivot", **placing, **carried})
            for target in own_targets:
                target["node"] = stand_ins[index]
    relink(document, {node: stand_ins.get(node) for node in lifted})
    document.roots.extend(lifted)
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
    relink(document, dict.fromkeys(set(tree.order) - kept))
    return kept | referred_to(document, "nodes")
