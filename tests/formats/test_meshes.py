"""OBJ and PLY files, as modelling tools write them."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from posewright.core.triangles import face_normals
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from tests.formats.samples import character_of, save

COMB = [(0, 0), (5, 0), (5, 2), (4, 2), (4, 1), (3, 1), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)]  # Of area 8
DART = [(0, 0), (2, 1), (4, 0), (2, 3)]  # Of area 4


def test_a_texture_that_many_parts_share_is_embedded_once_as_it_came(shared, validate_glb):
    model = read_model(shared / "cases/meshes/shared.obj")
    written = encode_glb(character_of(model, own_rig=False))
    assert written.count((shared / "cases/meshes/atlas.jpg").read_bytes()) == 1 == model.facts.textures
    assert len(model.parts) == 12 and validate_glb(written) == []


def test_options_before_a_textures_name_tile_it(shared):
    (part,) = read_model(shared / "cases/meshes/map_options.obj").parts
    assert part.texture is not None and np.ptp(part.uvs, axis=0).tolist() == [2, 2]


def test_an_object_keeps_its_vertex_colours_beside_one_that_has_none(shared):
    first, second = read_model(shared / "cases/meshes/some_coloured.obj").parts
    assert (first.vertex_colours.tolist(), second.vertex_colours) == ([[1, 0, 0]] * 3, None)


def test_numbered_names_and_several_libraries_are_read_as_3ds_max_writes_them(tmp_path):
    save(tmp_path, b"newmtl Material #25\nKd 1 0 0 # red\n", "a.mtl")
    save(tmp_path, b"newmtl Material #26\nKd 0 1 0", "b c.mtl")
    text = "mtllib a.mtl b c.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\no Box #1\ng lid\nusemtl Material #25\nf 1 2 3\n"
    parts = read_model(save(tmp_path, f"{text}g base\nusemtl Material #26\nf 3 2 1".encode(), "a.obj")).parts
    assert [(part.name, part.colour) for part in parts] == [("Box #1_lid", (1, 0, 0)), ("Box #1_base", (0, 1, 0))]


def test_a_blank_material_name_and_a_texture_coordinate_of_one_number_are_read(tmp_path):
    save(tmp_path, b"newmtl \nKd 0 0 1\n", "a.mtl")
    text = b"mtllib renamed since.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5\nusemtl \nf 1/1 2/1 3/1"
    assert read_model(save(tmp_path, text, "a.obj")).parts[0].colour == (0, 0, 1)


def ply(form, vertex_fields, vertices, face_fields, faces, codes, comment=""):
    """codes: `struct`'s, for a vertex and for each face."""
    lines = ["ply", f"format {form} 1.0", f"comment {comment}", f"element vertex {len(vertices)}"]
    lines += [*(f"property {each}" for each in vertex_fields), f"element face {len(faces)}"]
    header = "\n".join([*lines, *(f"property {each}" for each in face_fields), "end_header\n"]).encode()
    rows = [*((codes[0], row) for row in vertices), *zip(codes[1:], faces, strict=True)]
    if form == "ascii":
        return header + "\r\n".join(" ".join(map(str, row)) for _, row in rows).encode()
    return header + b"".join(struct.pack("<>"["big" in form] + code, *row) for code, row in rows)


XYZ, CORNERS = ["float x", "float y", "float z"], ["list uchar int vertex_indices"]


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_concave_polygons_of_mixed_sizes_are_filled_exactly(tmp_path, form):
    vertices = [(x, y, 0) for x, y in (*COMB, *DART)]
    faces = [(12, *range(12)), (4, 12, 13, 14, 15), (3, 0, 1, 2)]
    data = ply(form, XYZ, vertices, CORNERS, faces, ["3f", "B12i", "B4i", "B3i"])
    (part,) = read_model(save(tmp_path, data, "a.ply")).parts
    areas = face_normals(part.positions[part.faces])[:, 2] / 2
    assert areas.min() >= 0 and areas.sum() == pytest.approx(8 + 4 + 5)


def test_a_scans_texture_is_placed_by_the_coordinates_of_its_faces(tmp_path):
    Image.new("RGB", (2, 2), (9, 99, 199)).save(picture := io.BytesIO(), "PNG")
    save(tmp_path, picture.getvalue(), "my scan.png")
    fields, faces = [*CORNERS, "list uchar float texcoord"], [(3, 0, 1, 2, 6, 0, 0, 1, 0, 0, 0.25)]
    data = ply("binary_little_endian", XYZ, np.eye(3), fields, faces, ["3f", "B3iB6f"], "TextureFile my scan.png")
    (part,) = read_model(save(tmp_path, data, "a.ply")).parts
    assert (part.texture[0, 0].tolist(), part.uvs.tolist()) == ([9, 99, 199, 255], [[0, 1], [1, 1], [0, 0.75]])


def test_colours_of_faces_are_read_by_their_types_range(tmp_path):
    fields = [*CORNERS, "uchar red", "uchar green", "uchar blue"]
    data = ply("ascii", XYZ, np.eye(3), fields, [(3, 0, 1, 2, 255, 0, 0)], ["", ""])
    assert read_model(save(tmp_path, data, "a.ply")).parts[0].vertex_colours.tolist() == [[1, 0, 0]] * 3
