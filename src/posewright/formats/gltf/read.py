"""A document as a Model."""

from collections.abc import Sequence

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.errors import PosewrightError
from posewright.core.model import Facts, Model, SkinFacts
from posewright.core.part import Part
from posewright.formats.gltf.accessors import floats
from posewright.formats.gltf.animations import animation_facts
from posewright.formats.gltf.bones import find_bones
from posewright.formats.gltf.build import nonzero_unit
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.geometry import Placed, place, primitives_of, smooth_normals
from posewright.formats.gltf.looks import Looks
from posewright.formats.gltf.nodes import Tree
from posewright.formats.gltf.references import values
from posewright.formats.gltf.visibility import Visibility
from posewright.formats.gltf.vrm import humanoid_nodes


def to_model(
    document: Document, name: str, kind: str, extensions: tuple[str, ...], notes: Sequence[str], painted: bool = True
) -> Model:
    """`kind`, `extensions` and `notes` tell of the file that the document was made from."""
    tree, looks = Tree(document), Looks(document)
    bones, visibility = find_bones(document, tree), Visibility(document, tree)
    parts = []
    for node in tree.mesh_nodes:
        for primitive in primitives_of(document, node):
            placed = place(document, tree, node, primitive)
            if len(placed.faces) and visibility.shows(node, primitive):
                normals, faces = _normals(document, primitive, placed), np.ascontiguousarray(placed.faces)
                part = Part(placed.name, placed.positions, normals, faces, *_strongest(placed, bones.carrier))
                parts.append(looks.painted(part, primitive) if painted else part)
    if not parts:
        raise PosewrightError("its scene is empty: there are no triangles in it; export it with the character's mesh")
    skins = document.all("skins")
    facts = Facts(
        kind,
        document.json["asset"].get("generator", "")
        if kind in ("glb", "gltf", "vrm", "fbx")
        else "",  # Else it is ours.
        tuple(SkinFacts(skin.get("name") or f"skin{index}", len(skin["joints"])) for index, skin in enumerate(skins)),
        animation_facts(document),
        extensions,
        _morph_targets(document),
        len(document.all("materials")),
        len(document.all("textures")),
        tuple(dict.fromkeys([*notes, *looks.notes])),
    )
    humanoid = {bone: bones.nodes.index(node) for bone, node in humanoid_nodes(document).items() if node in bones.nodes}
    return Model(name, tuple(parts), bones.skeleton, humanoid, facts, document)


def _normals(document: Document, primitive: Json, placed: Placed) -> Floats:
    if "NORMAL" not in primitive["attributes"]:
        return smooth_normals(placed.positions, placed.faces)
    local = floats(document, primitive["attributes"]["NORMAL"], "normals", 3, count=len(placed.positions))
    return nonzero_unit(placed.normals(local))


def _strongest(placed: Placed, carrier: Ints) -> tuple[Ints, Floats]:
    """Four bones and weights (vertices, 4) for each vertex; zeros where no bone moves it."""
    spare = ((0, 0), (0, max(4 - placed.nodes.shape[1], 0)))
    bones = carrier[placed.nodes]
    bones, weights = np.pad(bones.clip(0), spare), np.pad(placed.weights * (bones >= 0), spare)
    if bones.shape[1] > 4:
        order = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        bones, weights = np.take_along_axis(bones, order, axis=1), np.take_along_axis(weights, order, axis=1)
    return bones, weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)


def _morph_targets(document: Document) -> tuple[str, ...]:
    names = []
    for mesh in document.all("meshes"):
        count = max((len(primitive.get("targets", [])) for primitive in mesh["primitives"]), default=0)
        given = values(mesh, "extras.targetNames.*")
        names += [str(given[index]) if index < len(given) else f"target{index}" for index in range(count)]
    return tuple(names)
