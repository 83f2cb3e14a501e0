"""Keeping the animation of a part, such as a visor, when that part is bound to a new skeleton.

A skinned mesh follows its joints alone. So each bone that bears on the part gets a copy of the part's animated nodes,
as further joints, and the part is bound to those. It then moves as it did, and follows the bones as well.
"""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.limits import MAX_BONES
from posewright.core.skeleton import Skeleton
from posewright.formats.gltf.accessors import floats
from posewright.formats.gltf.channels import moves, retargeted
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.nodes import AT_REST, Tree, as_fields, compose, local_matrix
from posewright.formats.gltf.sizes import within

Chain = tuple[int, ...]  # Nodes, each the child of the last, from the highest that is animated to the lowest
_PLACING = (*AT_REST, "matrix")


class PartJoints:
    """nodes: those whose tracks the new skin overrides."""

    def __init__(self, document: Document, tree: Tree, nodes: set[int], skeleton: Skeleton) -> None:
        self._document, self._tree, self._skeleton = document, tree, skeleton
        self._tracks = [(each, c) for each in document.all("animations") for c in each["channels"] if moves(c, nodes)]
        self._animated = {channel["target"]["node"] for _, channel in self._tracks}
        # As they are now, before the meshes' nodes lose their transforms
        self._world = tree.world
        self._fields = {
            node: {key: tree.nodes[node][key] for key in _PLACING if key in tree.nodes[node]} for node in nodes
        }
        self._slots: dict[tuple[Chain, int], int] = {}  # In the skin, of the last joint of each chain on each bone
        self._count = len(skeleton.names)

    def slots(self, node: int, bones: Ints, weights: Floats) -> Ints:
        """The skin's joints (vertices, 4) that stand for these bones (vertices, 4) in one node's mesh."""
        chain, slots = self._chain(node), np.arange(len(self._skeleton.names))
        for bone in np.unique(bones[weights > 0]).tolist() if chain else ():
            if (chain, bone) not in self._slots:
                self._count += 1 + len(chain)
                within(self._count, MAX_BONES, "bones with those of its animated parts", "remove the parts' animations")
                self._slots[chain, bone] = self._count - 1
            slots[bone] = self._slots[chain, bone]
        return slots[bones]

    def add(self, bone_nodes: list[int], skin_index: int, placement: Floats) -> list[int]:
        """Add the joints that `slots` promised. placement: (4, 4), from the file's world to the character's."""
        if not self._slots:
            return []
        document, tree = self._document, self._tree
        bones, joints, rests = compose(*self._skeleton.world(), np.ones(3)), [], []
        for chain, bone in self._slots:
            above = placement @ self._world[tree.parent[chain[0]]] if chain[0] in tree.parent else placement
            names = [f"{tree.nodes[node].get('name') or 'part'}_{self._skeleton.names[bone]}" for node in chain]
            mount = None, f"{names[0]}_mount", as_fields(np.linalg.inv(bones[bone]) @ above)
            parent, rest = bone_nodes[bone], bones[bone]
            for node, name, fields in (
                mount,
                *((n, name, self._fields[n]) for n, name in zip(chain, names, strict=True)),
            ):
                joint = document.add(
                    "nodes", {"name": name, **fields, "extras": {"posewright": {"version": 1, "part_joint": True}}}
                )
                document.all("nodes")[parent].setdefault("children", []).append(joint)
                parent, rest = joint, rest @ local_matrix(fields)
                joints.append(joint)
                rests.append(rest)
                for animation, channel in self._tracks:
                    if channel["target"]["node"] == node:
                        animation["channels"].append(retargeted(channel, joint))
        unbind, skin = np.linalg.pinv(np.array(rests)), document.all("skins")[skin_index]
        unbind[:, 3] = 0, 0, 0, 1
        own = floats(document, skin["inverseBindMatrices"], "inverse bind matrices", 16)
        skin["inverseBindMatrices"] = document.add_accessor(np.r_[own, unbind.transpose(0, 2, 1).reshape(-1, 16)])
        skin["joints"] += joints
        return joints

    def _chain(self, node: int) -> Chain:
        """Empty for a mesh that no clip moves. One that had a skin never followed its nodes."""
        upward = [] if "skin" in self._tree.nodes[node] else [node]
        while upward and upward[-1] in self._tree.parent:
            upward.append(self._tree.parent[upward[-1]])
        animated = [place for place, each in enumerate(upward) if each in self._animated]
        return tuple(reversed(upward[animated[0] : animated[-1] + 1])) if animated else ()
