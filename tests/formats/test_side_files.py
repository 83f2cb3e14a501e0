"""What a model may take from the files round it."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from posewright.core.errors import PosewrightError
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from posewright.formats.side_files import ALLOWED_FOLDERS, ModelFiles
from posewright.formats.side_names import files_of_model, portable_side_files
from tests.formats.samples import character_of, rigged_document, save

SECRET = b"PASSWORD=not-to-be-published 123"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl red\nf 1/1 2/2 3/3\n"


def picture(kind="PNG"):
    Image.new("RGB", (2, 2), (9, 99, 199)).save(encoded := io.BytesIO(), kind)
    return encoded.getvalue()


@pytest.fixture
def private(tmp_path):
    (tmp_path / ".private").mkdir()
    for name in (".env", ".private/notes.txt", "notes.txt", "notes.png", "notes.bin"):
        (tmp_path / name).write_bytes(SECRET)
    (tmp_path / ".private/photo.png").write_bytes(picture() + SECRET)
    (tmp_path / "link.png").symlink_to(".private/photo.png")
    return tmp_path


def as_gltf(folder, document):
    document.json["buffers"][0]["uri"] = save(folder, document.binary, "model.bin").name
    return save(folder, json.dumps(document.json).encode(), "model.gltf")


NO_IMAGES = [".env", "%2eenv", ".private/notes.txt", ".private/photo.png", "link.png", "notes.txt", "notes.png"]


@pytest.mark.parametrize("extensions", [[], ["ACME_unknown"]])
def test_private_files_that_a_model_lists_but_does_not_use_stay_out_of_the_export(private, validate_glb, extensions):
    document = rigged_document()
    document.json |= {"images": [{"uri": name} for name in NO_IMAGES], "extensionsUsed": extensions}
    for name in (".env", "notes.bin"):
        view = {"buffer": document.add("buffers", {"uri": name, "byteLength": len(SECRET)}), "byteLength": len(SECRET)}
        accessor = {"componentType": 5121, "count": len(SECRET), "type": "SCALAR"}
        document.add("accessors", accessor | {"bufferView": document.add("bufferViews", view)})
    model = read_model(as_gltf(private, document))
    written = encode_glb(character_of(model, own_rig=True))
    assert SECRET not in written and validate_glb(written) == []
    assert all(any(name in note for note in model.facts.notes) for name in (".env", "notes.png", "notes.bin"))


@pytest.mark.parametrize("name", NO_IMAGES)
def test_a_texture_that_is_hidden_or_is_no_image_is_refused(private, name):
    document = rigged_document()
    document.json |= {"images": [{"uri": name}], "textures": [{"source": 0}]}
    with pytest.raises(PosewrightError, match=r"hidden file|as an image"):
        read_model(save(private, document))


@pytest.mark.parametrize(("name", "cause"), [(".env", "hidden"), ("notes.txt", "is text")])
def test_a_private_file_cannot_pass_as_the_data_of_a_mesh(private, name, cause):
    document = rigged_document()
    view = {"buffer": document.add("buffers", {"uri": name, "byteLength": 24}), "byteLength": 24}
    accessor = {"componentType": 5121, "count": 24, "type": "SCALAR", "bufferView": document.add("bufferViews", view)}
    document.primitives()[0]["attributes"]["_EXTRA"] = document.add("accessors", accessor)
    with pytest.raises(PosewrightError, match=cause):
        read_model(as_gltf(private, document))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TGA", "BMP"])
def test_a_real_image_is_embedded_even_where_the_model_is_in_a_hidden_folder(tmp_path, kind):
    (folder := tmp_path / ".cache").mkdir()
    document = rigged_document()
    document.json |= {"images": [{"uri": save(folder, picture(kind), "skin").name}], "textures": [{"source": 0}]}
    assert picture(kind) in encode_glb(character_of(read_model(save(folder, document)), own_rig=True))


@pytest.fixture
def apart(tmp_path):
    """An OBJ whose materials are in a folder beside its own."""
    for name in ("meshes", "mats"):
        (tmp_path / name).mkdir()
    save(tmp_path / "mats", picture(), "skin.png")
    save(tmp_path / "mats", b"newmtl red\nKd 1 0 0\nmap_Kd -s 1 1 1 skin.png\nmap_Bump bumps.png\n", "m.mtl")
    return save(tmp_path / "meshes", f"mtllib ../mats/m.mtl\n{TRIANGLE}".encode(), "a.obj")


def test_materials_outside_the_folder_stop_the_work_until_they_are_allowed(apart, monkeypatch):
    for read in (read_model, lambda path: portable_side_files(ModelFiles(path))):
        with pytest.raises(PosewrightError, match=rf"\.\./mats/m\.mtl.*{ALLOWED_FOLDERS}"):
            read(apart)
    monkeypatch.setenv(ALLOWED_FOLDERS, str(apart.parents[1] / "mats"))
    assert read_model(apart).parts[0].texture[0, 0].tolist() == [9, 99, 199, 255]
    assert {"m.mtl", "skin.png", "bumps.png"} <= {path.name for path in files_of_model(apart)}


def test_a_copy_with_its_portable_side_files_looks_the_same(apart, monkeypatch, tmp_path):
    monkeypatch.setenv(ALLOWED_FOLDERS, str(tmp_path))
    (folder := tmp_path / "far" / "away").mkdir(parents=True)
    for name, data in portable_side_files(ModelFiles(apart)).items():
        save(folder, data, name)
    copy = read_model(save(folder, apart.read_bytes(), "a.obj"))
    assert np.array_equal(copy.parts[0].texture, read_model(apart).parts[0].texture)


def test_a_texture_named_by_its_place_on_another_machine_is_found_beside_the_mesh(tmp_path):
    save(tmp_path, b"newmtl red\nKd 1 0 0\nmap_Kd C:\\Users\\me\\my skin.png\n", "a.mtl")
    path = save(tmp_path, f"mtllib a.mtl\n{TRIANGLE}".encode(), "a.obj")
    assert "does not exist" in read_model(path).facts.notes[0]
    save(tmp_path, picture(), "my skin.png")
    assert read_model(path).parts[0].texture is not None
