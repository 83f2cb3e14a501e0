"""Which of a document's nodes are bones."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Ints
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_BONES
from posewright.core.skeleton import Skeleton
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.nodes import Tree, rigid_pose
from posewright.formats.gltf.references import values
from posewright.formats.gltf.vrm import humanoid_nodes, is_animation
from posewright.formats.names import distinct


@dataclass(frozen=True, eq=False)
class Bones:
    nodes: list[int]  # Of each bone
    carrier: Ints  # (nodes,), the bone that each node is or hangs from; -1 for none
    skeleton: Skeleton | None  # In the file's space and units


def find_bones(document: Document, tree: Tree) -> Bones:
    """The joints and the nodes between them. In a file of motion alone, with no skin, every node is a bone."""
    joints = set(values(document.json, "skins.*.joints.*"))
    joints -= {node for node in joints if values(tree.nodes[node], "extras.posewright.part_joint")}  # They ride a bone.
    humanoid = humanoid_nodes(document)
    if joints or is_animation(document):
        joints |= set(humanoid.values())
    elif not tree.mesh_nodes:
        joints = set(tree.shown)
    above_a_joint = tree.with_ancestors(joints)
    nodes: list[int] = []
    parents = []
    carrier = np.full(len(tree.nodes), -1)
    for node in tree.shown:
        carrier[node] = above = carrier[tree.parent[node]] if node in tree.parent else -1
        if node in joints or (above >= 0 and node in above_a_joint):
            carrier[node] = len(nodes)
            nodes.append(node)
            parents.append(above)
    if len(nodes) > MAX_BONES:
        raise PosewrightError(
            f"it has {len(nodes):,} bones, and the limit is {MAX_BONES:,}; export deforming bones only"
        )
    if not nodes:
        return Bones(nodes, carrier, None)
    # A VRM animation's nodes stand for any body's, so only the names of its list mean anything.
    listed = {node: name for name, node in humanoid.items() if is_animation(document)}
    names = tuple(distinct(listed.get(node) or tree.nodes[node].get("name") or f"node{node}" for node in nodes))
    return Bones(nodes, carrier, Skeleton(names, np.array(parents), *rigid_pose(tree.world[nodes], np.array(parents))))
