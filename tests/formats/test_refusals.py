import json
import random

import numpy as np
import pytest

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_MODEL_BYTES, MAX_NODES, MAX_VERTICES
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.references import places
from posewright.formats.model import read_animation, read_model
from tests.formats.samples import bare_document, character_of, rigged_document, save


def attribute(name, values):
    return lambda document: document.primitives()[0]["attributes"].update({name: document.add_accessor(values)})


def nan_position(document):
    start = document.json["bufferViews"][1]["byteOffset"]
    document.binary[start : start + 4] = np.float32("nan").tobytes()


def empty_morph_targets(document):
    """An accessor with no buffer view is all zeros, and takes no room in the file."""
    zeros = document.add("accessors", {"componentType": 5126, "type": "VEC3", "count": 1_000_000})
    document.primitives()[0].update(attributes={"POSITION": zeros}, targets=[{"POSITION": zeros}] * 200)


FAULTS = {
    "NaN": nan_position,
    "vertex index 99 is out of range": lambda d: d.primitives()[0].update(indices=d.add_accessor(np.uint8([0, 1, 99]))),
    "joint index 9 is out of range": attribute("JOINTS_0", np.full((24, 4), 9, "u1")),
    "normals have the wrong shape": attribute("NORMAL", np.ones((5, 3))),
    "index 77 in nodes": lambda d: d.json["nodes"][4].update(mesh=77),
    "form a cycle": lambda d: d.json["nodes"][2].update(children=[0]),
    "two parents": lambda d: d.json["nodes"][3].update(children=[2]),
    "past the end of buffer view": lambda d: d.json["accessors"][1].update(count=25),
    "past the end of its buffer": lambda d: d.json["bufferViews"][1].update(byteLength=10**6),
    "vertices, which is the limit": lambda d: d.json["accessors"][1].update(count=MAX_VERTICES + 1),
    "nodes, which is the limit": lambda d: d.json["nodes"].extend([{}] * MAX_NODES),
    "scene is empty": lambda d: d.roots.clear(),
    "needs the extension ACME_packing": lambda d: d.json.update(extensionsRequired=["ACME_packing"]),
    "version 1.0": lambda d: d.json["asset"].update(version="1.0"),
    "version 2.1": lambda d: d.json["asset"].update(version="2.1", minVersion="2.1"),
    "stride .* is shorter": lambda d: d.json["bufferViews"][1].update(byteStride=4),
    "bytes of decoded data": empty_morph_targets,
    "not valid glTF.*translation": lambda d: d.json["nodes"][0].update(translation=[1, 2]),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_fault_is_refused_by_name(tmp_path, cause):
    document = rigged_document()
    FAULTS[cause](document)
    with pytest.raises(PosewrightError, match=rf"model\.glb: .*{cause}"):
        read_model(save(tmp_path, document))


def test_file_cut_anywhere_is_refused(tmp_path):
    data = rigged_document().to_glb()
    for length in (3, 4, 15, 40, len(data) // 2, len(data) - 1):
        with pytest.raises(PosewrightError, match="truncated"):
            read_model(save(tmp_path, data[:length]))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.glb", b"", "is empty"),
        ("a.dae", b"x", "DAE.*Blender"),
        ("a.glb", b"Kaydara FBX Binary  \0", "truncated"),
        ("a.glb", b"version https://git-lfs", "git lfs pull"),
        ("a.max", b"x", r"not one of \.glb"),
        ("a.gltf", b'{"asset": {"version": "2.0"}}', "scene is empty"),
        ("a.gltf", b'{"extras": ' + b"[" * 100_000, "nesting"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", "out of range"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n", "out of range"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "cut short"),
        ("a.obj", b"v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "NaN"),
        ("a.obj", b"v 0 0 0\nv 1,5 0 0\nv 0 1 0\nf 1 2 3\n", "damaged"),
        ("a.obj", b"v 0 0 0\n", "no triangles"),
        ("a.ply", b"ply\nformat ascii 1.0\nelement vertex 99999999\nend_header\n", "limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_other_files_are_refused_with_the_way_out(tmp_path, name, data, cause):
    with pytest.raises(PosewrightError, match=cause):
        read_model(save(tmp_path, data, name))


def test_missing_and_oversized_files_are_refused_unread(tmp_path):
    with pytest.raises(PosewrightError, match="does not exist"):
        read_model(tmp_path / "big.glb")
    with (tmp_path / "big.glb").open("wb") as file:
        file.truncate(MAX_MODEL_BYTES + 1)
    with pytest.raises(PosewrightError, match="over the limit"):
        read_model(tmp_path / "big.glb")


@pytest.mark.parametrize(
    "uri", ["../a.bin", "%2e%2e/a.bin", "..\\a.bin", "link.bin", "up/a.bin", "{}/a.bin", "file://{}/a.bin"]
)
def test_gltf_cannot_reach_a_file_outside_its_folder(tmp_path, uri):
    document = bare_document()
    save(tmp_path, document.binary, "a.bin")
    (folder := tmp_path / "model").mkdir()
    (folder / "link.bin").symlink_to(tmp_path / "a.bin")
    (folder / "up").symlink_to(tmp_path)
    document.json["buffers"][0]["uri"] = uri.format(tmp_path)
    with pytest.raises(PosewrightError, match=r"outside its own folder|never opened"):
        read_model(save(folder, json.dumps(document.json).encode(), "a.gltf"))


def test_gltf_cannot_fetch_from_a_server(tmp_path):
    import socket

    document = bare_document()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        document.json["images"] = [{"uri": f"http://127.0.0.1:{server.getsockname()[1]}/skin.png"}]
        with pytest.raises(PosewrightError, match="never opened"):
            read_model(save(tmp_path, document))
        with pytest.raises(BlockingIOError):
            server.accept()


def test_one_wrong_value_anywhere_is_read_or_refused_but_never_crashes(tmp_path):
    original, chance, refused = rigged_document(clips=1), random.Random(0), 0
    for _ in range(400):
        document = original.copy()
        holder, key = chance.choice([found for n in range(1, 8) for found in places(document.json, ".".join("*" * n))])
        holder[key] = chance.choice([None, -1, 0, 1, 3, 10**12, 0.5, "x", [], {}, True])
        if isinstance(holder, dict) and chance.random() < 0.3:
            del holder[key]
        try:
            model = read_model(path := save(tmp_path, document))
            for own_rig in {False, model.skeleton is not None}:
                assert encode_glb(character_of(model, own_rig), []).startswith(b"glTF")
            assert np.isfinite(read_animation(path).rotations).all()
        except PosewrightError:
            refused += 1
    assert 100 < refused < 400
