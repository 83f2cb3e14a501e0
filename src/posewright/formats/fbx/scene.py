"""A ufbx scene as a glTF document. Each node keeps its index."""

from collections.abc import Iterator

import ufbx

from posewright.core.limits import MAX_BONES, MAX_NODES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES
from posewright.formats.fbx.materials import images_of
from posewright.formats.fbx.meshes import Meshes
from posewright.formats.fbx.skins import Skins
from posewright.formats.fbx.takes import add_takes
from posewright.formats.gltf import visibility
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.nodes import AT_REST, relink
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.sizes import within
from posewright.formats.ufbx_messages import Reply


def converted(scene: ufbx.Scene, is_obj: bool) -> Reply:
    coarser = {node.typed_id for group in scene.lod_groups for top in group.instances for node in _coarser(top)}
    shown = [(node, node.mesh) for node in scene.nodes if node.mesh and node.typed_id not in coarser]
    within(len(scene.nodes), MAX_NODES, "nodes", "export the character alone")
    within(len(scene.bones), MAX_BONES, "bones", "export deforming bones only")
    within(len(shown), MAX_PARTS, "parts")
    within(sum(mesh.num_triangles for _, mesh in shown), MAX_TRIANGLES, "triangles")
    within(sum(mesh.num_vertices for _, mesh in shown if not is_obj), MAX_VERTICES, "vertices")

    document = Document()
    document.json["asset"]["generator"] = "" if is_obj else scene.metadata.creator
    if not is_obj:  # An OBJ has no tree.
        document.json["nodes"] = [_node(node) for node in scene.nodes]
        document.roots.append(scene.root_node.typed_id)
    skins, meshes = Skins(scene, document), Meshes(document, is_obj)
    lifted, showing = {}, {}
    for node, mesh in shown:
        skin = skins.of(mesh)
        for name, index in meshes.add(node, mesh, skin):
            entry: Json = {"name": name, "mesh": index} | ({"skin": skin.index} if skin else {})
            if not node.visible:
                entry["extensions"] = {visibility.EXTENSION: {"visible": False}}
                document.json["extensionsUsed"] = [visibility.EXTENSION]
            is_leaf = not (is_obj or len(node.children) or node.typed_id in skins.joints)
            if is_leaf and skin:  # glTF's skinned meshes follow their joints alone, and belong at the top.
                lifted[node.typed_id] = entry
            elif is_obj or skin:
                document.roots.append(document.add("nodes", entry))
            elif is_leaf or node.visible:
                document.all("nodes")[node.typed_id] |= entry
            else:  # Only its own mesh is hidden, and not its children.
                document.all("nodes")[node.typed_id].setdefault("children", []).append(document.add("nodes", entry))
            showing[node.typed_id] = node.typed_id if is_leaf or (not skin and node.visible) else _last(document)
    relink(document, dict.fromkeys(lifted))
    for index, entry in lifted.items():
        document.all("nodes")[index] = entry
        document.roots.append(index)
    skins.add_bones_without_skin()
    add_takes(document, scene, set(lifted), {showing[node]: each for node, each in meshes.morphs.items()})
    document.json["materials"] = [{} for _ in meshes.materials]
    notes = [*skins.notes, *["only the finest level of detail is kept"] * bool(coarser)]
    try:
        return Reply("", document.to_glb(), images_of(scene, is_obj), meshes.materials, notes)
    except ValueError as error:
        raise damaged("its transforms hold NaN or infinity") from error


def _node(node: ufbx.Node) -> Json:
    name = node.name or ("RootNode" if node.is_root else f"node{node.typed_id}")
    fields = {path: list(getattr(node.local_transform, path)) for path in AT_REST}
    children = [child.typed_id for child in node.children]
    return {"name": name, **fields} | ({"children": children} if children else {})


def _last(document: Document) -> int:
    return len(document.all("nodes")) - 1


def _coarser(group: ufbx.Node) -> Iterator[ufbx.Node]:
    """All below a group of levels of detail, but for its first level."""
    found = list(group.children)[1:]
    for node in found:
        found += node.children
        yield node
