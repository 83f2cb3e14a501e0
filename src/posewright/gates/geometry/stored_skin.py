"""A file's skin as it is stored. The reader mends weights and applies the bind, so their faults show only here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character
from posewright.formats.gltf.accessors import floats, integers
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.geometry import place, primitives_of
from posewright.formats.gltf.nodes import Tree, similarity


@dataclass(frozen=True, eq=False)
class StoredSkin:
    name: str
    stored: Floats  # (vertices, 3), in the mesh's own space
    positions: Floats  # (vertices, 3), on the character at rest, in world metres
    slots: Ints  # (vertices, influences), into the skin's joints
    weights: Floats  # (vertices, influences)
    binds: Floats  # (joints, 4, 4): what each joint does to a stored point at rest, into world metres
    places: Floats  # (joints, 3), world metres
    parents: Ints  # (joints,), -1 where the parent is none of the skin's


def stored_skins(character: Character) -> Iterator[StoredSkin]:
    """One for each skinned primitive; none unless the rig came with a glTF file."""
    origin = character.origin
    if origin is None or not origin.own_rig or not isinstance(document := origin.model.source, Document):
        return
    tree, to_world = Tree(document), similarity(origin)
    for node in tree.mesh_nodes:
        for primitive in primitives_of(document, node):
            if "skin" in tree.nodes[node] and {"JOINTS_0", "WEIGHTS_0"} <= primitive["attributes"].keys():
                yield _stored(document, tree, node, primitive, to_world)


def _stored(document: Document, tree: Tree, node: int, primitive: Json, to_world: Floats) -> StoredSkin:
    attributes, skin = primitive["attributes"], document.all("skins")[tree.nodes[node]["skin"]]
    placed, joints = place(document, tree, node, primitive), skin["joints"]
    sets = [n for n in range(8) if {f"JOINTS_{n}", f"WEIGHTS_{n}"} <= attributes.keys()]
    binds = world = to_world @ tree.world[joints]
    if "inverseBindMatrices" in skin:
        unbind = floats(document, skin["inverseBindMatrices"], "inverse bind matrices", 16)
        binds = world @ unbind[: len(joints)].reshape(-1, 4, 4).transpose(0, 2, 1)
    slot_of = {joint: slot for slot, joint in enumerate(joints)}
    return StoredSkin(
        placed.name,
        floats(document, attributes["POSITION"], "positions", 3),
        placed.positions @ to_world[:3, :3].T + to_world[:3, 3],
        np.hstack([integers(document, attributes[f"JOINTS_{n}"], "joint indices", 4) for n in sets]),
        np.hstack([floats(document, attributes[f"WEIGHTS_{n}"], "weights", 4) for n in sets]),
        binds,
        world[:, :3, 3],
        np.array([slot_of.get(tree.parent.get(joint), -1) for joint in joints]),
    )


def uneven_scale(character: Character) -> tuple[str, float] | None:
    """The node above a file's humanoid bones that is scaled most unevenly, and by how many percent."""
    origin = character.origin
    if origin is None or not origin.own_rig or not isinstance(document := origin.model.source, Document):
        return None
    tree = Tree(document)
    joints = {joint for skin in document.all("skins") for joint in skin["joints"]}
    names = {character.skeleton.names[bone] for bone in character.bones.values()}
    above = sorted({tree.parent[j] for j in joints if j in tree.parent and tree.nodes[j].get("name") in names})
    if not above:
        return None
    scales = np.linalg.svd(tree.world[above][:, :3, :3], compute_uv=False)
    stretches = 100 * (scales[:, 0] / np.maximum(scales[:, 2], 1e-12) - 1)
    node = above[int(stretches.argmax())]
    while node in tree.parent and np.ptp(np.abs(tree.nodes[node].get("scale", [1]))) < 1e-4:
        node = tree.parent[node]
    return str(tree.nodes[node].get("name", "the armature")), float(stretches.max())
