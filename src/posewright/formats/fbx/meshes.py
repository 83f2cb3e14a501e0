"""ufbx's meshes, as glTF's: a primitive for each material, with its weights and morph targets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import ufbx

from posewright.core.arrays import Floats, Ints
from posewright.core.limits import MAX_DECODED_BYTES, MAX_PARTS
from posewright.formats.fbx.arrays import indices, matrix, rows
from posewright.formats.fbx.materials import material_of, textures_of
from posewright.formats.fbx.references import kept_alive
from posewright.formats.fbx.skins import Skin
from posewright.formats.gltf.build import add_changes, add_weights
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.sizes import within
from posewright.formats.polygons import Polygons, add_primitive, linear_colours
from posewright.formats.ufbx_messages import Material


class Meshes:
    def __init__(self, document: Document, is_obj: bool) -> None:
        self._document, self._is_obj = document, is_obj
        self._material_indices: dict[tuple[int, bool, bool], int] = {}
        self._parts = 0
        self.materials: list[Material] = []
        self.morphs: dict[int, list[ufbx.BlendChannel]] = {}  # By ufbx's node, in the order of its mesh's targets

    def add(self, node: ufbx.Node, mesh: ufbx.Mesh, skin: Skin | None) -> Iterator[tuple[str, int]]:
        """The name and index of each mesh that is made: one, or for an OBJ one for each group and material."""
        if not mesh.num_triangles:
            return
        to_node = skin.to_world if skin else matrix(node.geometry_to_node)
        starts, sizes = np.asarray(mesh.faces).T.astype(np.int64)
        whole = Polygons(rows(mesh.vertices, 3), indices(mesh.vertex_indices), starts, sizes)
        whole = replace(whole, normals=_at_corners(mesh.vertex_normal, 3), colours=_colours(mesh)).moved(to_node)
        channels = [each for blend in mesh.blend_deformers for each in blend.channels if each.target_shape]
        within(12 * len(channels) * mesh.num_vertices, MAX_DECODED_BYTES, "bytes of morph targets", "export fewer")
        shapes = [_shape(each.target_shape, to_node, mesh.num_vertices) for each in channels if each.target_shape]
        uvs: dict[str, Floats | None] = {}
        primitives = []
        for name, material, faces in self._parts_of(node, mesh, sizes):
            polygons, index = self._painted(
                replace(whole, starts=starts[faces], sizes=sizes[faces]), mesh, material, uvs
            )
            primitive, vertices = add_primitive(self._document, polygons, index)
            if skin:
                primitive["attributes"] |= add_weights(self._document, skin.slots[vertices], skin.weights[vertices])
            if shapes:
                targets = (_changes(*shape, mesh.num_vertices)[vertices] for shape in shapes)
                primitive["targets"] = [{"POSITION": add_changes(self._document, each)} for each in targets]
            if self._is_obj:
                yield name, self._document.add("meshes", {"name": name, "primitives": [primitive]})
            primitives.append(primitive)
        if not self._is_obj:
            entry: Json = {"name": mesh.name or node.name, "primitives": primitives}
            if channels:
                self.morphs[node.typed_id] = channels
                entry["weights"] = [channel.weight for channel in channels]
                entry["extras"] = {"targetNames": [channel.name for channel in channels]}
            yield node.name or mesh.name or "mesh", self._document.add("meshes", entry)

    def _parts_of(
        self, node: ufbx.Node, mesh: ufbx.Mesh, sizes: Ints
    ) -> Iterator[tuple[str, ufbx.Material | None, Ints]]:
        """Each one's name if it is an OBJ's, its material and its faces, in the order in which they first come."""
        materials, groups = list(node.materials), [group.name for group in mesh.face_groups] or [""]
        keys = np.zeros((len(sizes), 2), np.int64)
        if len(mesh.face_material):
            keys[:, 0] = indices(mesh.face_material)
        if self._is_obj and len(mesh.face_group):
            keys[:, 1] = indices(mesh.face_group)
        faces = np.flatnonzero(sizes >= 3)
        _, firsts, part_of = np.unique(keys[faces] @ [len(groups), 1], return_index=True, return_inverse=True)
        self._parts += len(firsts)
        within(self._parts, MAX_PARTS, "parts")
        for part in np.argsort(firsts):
            slot, group = keys[faces[firsts[part]]]
            material = materials[slot] if slot < len(materials) else None
            names = [name for name in (node.name, groups[group]) if name]
            if material and not (names and len(kept_alive(material.props).props)):  # Only this tells plain parts apart.
                names.append(material.name)
            yield "_".join(names) or "geometry", material, faces[part_of == part]

    def _painted(
        self, polygons: Polygons, mesh: ufbx.Mesh, material: ufbx.Material | None, uvs: dict[str, Floats | None]
    ) -> tuple[Polygons, int]:
        """With its texture coordinates, and its material's index. uvs: the sets that were read before, by name."""
        textures = textures_of(material, self._is_obj) if material else {}
        main = next(iter(textures.values()), None)
        if (name := main.uv_set if main else "") not in uvs:
            named = (each.vertex_uv for each in mesh.uv_sets if each.name == name)
            uvs[name] = _at_corners(next(named, mesh.vertex_uv), 2)
        if (own := uvs[name]) is None:
            textures = {}
        else:
            polygons = replace(polygons, uvs=_transformed(own, main, self._is_obj) if main else own)
        if "colour" in textures:  # Under a texture, tools keep masks for their shaders there, and do not show them.
            polygons = replace(polygons, colours=None)
        key = material.typed_id if material else -1, bool(textures), not material and polygons.colours is not None
        if key not in self._material_indices:
            self._material_indices[key] = len(self.materials)
            plain = Material("default", (1.0, 1.0, 1.0)) if key[2] else Material("default")
            self.materials.append(material_of(material, textures, self._is_obj) if material else plain)
        return polygons, self._material_indices[key]


def _at_corners(
    attribute: ufbx.VertexVec2 | ufbx.VertexVec3 | ufbx.VertexVec4, width: int, missing: float = 0.0
) -> Floats | None:
    """(corners, width)."""
    if not attribute.exists:
        return None
    values = np.vstack([np.nan_to_num(rows(attribute.values, width), posinf=0, neginf=0), np.full(width, missing)])
    return np.asarray(values[np.minimum(indices(attribute.indices), len(values) - 1)])


def _colours(mesh: ufbx.Mesh) -> Floats | None:
    """A layer that is all black was never painted."""
    levels = _at_corners(mesh.vertex_color, 3, missing=1.0)
    return linear_colours(levels) if levels is not None and levels.any() else None


def _transformed(uvs: Floats, texture: ufbx.Texture, is_obj: bool) -> Floats:
    """(corners, 2), with the texture's own tiling and offset."""
    if is_obj:
        options = {each.name: each.value_vec4[:2] for each in kept_alive(texture.props).props}
        return np.asarray(uvs * [each or 1.0 for each in options.get("s", (1, 1))] + options.get("o", (0, 0)))
    change = matrix(texture.texture_to_uv)  # Despite its name, the transform as the file states it
    return np.asarray(uvs @ change[:2, :2].T + change[:2, 3])


def _shape(shape: ufbx.BlendShape, to_node: Floats, count: int) -> tuple[Ints, Floats]:
    """The vertices (n,) that it moves, and how far (n, 3)."""
    vertices, offsets = indices(shape.offset_vertices), rows(shape.position_offsets, 3) @ to_node[:3, :3].T
    return vertices[vertices < count], offsets[vertices < count]


def _changes(vertices: Ints, offsets: Floats, count: int) -> Floats:
    changes = np.zeros((count, 3))
    changes[vertices] = np.nan_to_num(offsets, posinf=0, neginf=0)
    return changes
