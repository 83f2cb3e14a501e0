"""The scenes of a file that are not shown, and so are no part of the character."""

import copy

from posewright.formats.gltf.channels import retargeted
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.nodes import Tree
from posewright.formats.gltf.references import places, values


def nodes_elsewhere(document: Document, tree: Tree) -> set[int]:
    """All that the other scenes hold, with the skeletons of their skins. Some may be in the shown scene too."""
    others = [scene for index, scene in enumerate(document.all("scenes")) if index != document.json["scene"]]
    held = tree.with_descendants(values(others, "*.nodes.*"))
    skins = [document.all("skins")[tree.nodes[node]["skin"]] for node in held if "skin" in tree.nodes[node]]
    return held | tree.with_descendants(tree.with_ancestors(values(skins, "*.joints.*")))


def separate_scenes(document: Document) -> set[int]:
    """Give the other scenes their own copy of each node that they share with the shown one. Returns all their nodes."""
    tree = Tree(document)
    theirs = nodes_elsewhere(document, tree)
    copies = {node: document.add("nodes", copy.deepcopy(tree.nodes[node])) for node in tree.shown if node in theirs}
    theirs = {copies.get(node, node) for node in theirs}
    nodes = [document.all("nodes")[node] for node in sorted(theirs)]
    skins = {
        skin: document.add("skins", copy.deepcopy(document.all("skins")[skin]))
        for skin in sorted(set(values(nodes, "*.skin")))
    }
    for node in (node for node in nodes if "skin" in node):
        node["skin"] = skins[node["skin"]]
    holders = {
        "nodes": nodes,
        "skins": [document.all("skins")[skin] for skin in skins.values()],
        "scenes": [scene for index, scene in enumerate(document.all("scenes")) if index != document.json["scene"]],
    }
    for path in ("nodes.*.children.*", "skins.*.joints.*", "skins.*.skeleton", "scenes.*.nodes.*"):
        for holder, key in places(holders, path):
            holder[key] = copies.get(holder[key], holder[key])
    for animation in document.all("animations"):
        shared = [channel for channel in animation["channels"] if channel["target"].get("node") in copies]
        animation["channels"] += [retargeted(channel, copies[channel["target"]["node"]]) for channel in shared]
    return theirs
