import numpy as np
import pytest

from posewright.core import rotations
from posewright.core.props import Block, Prop
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.accessors import floats
from posewright.formats.gltf.document import VERTICES
from posewright.formats.gltf.nodes import local_matrix
from posewright.formats.model import read_model
from tests.formats.samples import (
    Z_UP_TO_Y_UP,
    bare_document,
    character_of,
    puppet,
    rigged_document,
    save,
    surface,
    under,
    unpack,
    wiggle,
)

STAND_UP = {"rotation": Z_UP_TO_Y_UP, "scale": 0.01, "shift": (0.1, 0.2, 0.3)}
HOLDERS = [
    {},
    {"scale": [100] * 3, "rotation": [0.5, 0.5, 0.5, 0.5], "translation": [3, 4, 5]},
    {"scale": [50, -50, 50]},
]


def assert_plays_alike(character, played, validate_glb, tolerance=2e-5):
    clip = wiggle(character.skeleton)
    data = encode_glb(character, [clip])
    names = [part.name for part in character.parts]
    assert validate_glb(data) == []
    assert np.abs(played(data, None, names) - np.concatenate([part.positions for part in character.parts])).max() < 1e-5
    for frame in (11, 30):
        assert np.abs(played(data, frame / 30, names) - surface(character, clip, frame)).max() < tolerance
    return unpack(data)


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("own_rig", [True, False])
def test_rigged_file_plays_the_clip_under_any_parent(tmp_path, played, validate_glb, own_rig, holder):
    document = rigged_document(clips=1)
    nodes = document.json["nodes"]
    nodes[1]["scale"] = [2, 2, 2]
    model = read_model(save(tmp_path, under(document, **holder)))
    written = assert_plays_alike(character_of(model, own_rig, **STAND_UP), played, validate_glb)
    names = [node["name"] for node in written.all("nodes")]
    assert [animation["name"] for animation in written.all("animations")] == ["wiggle", "old"][: 1 + own_rig]
    assert (len(written.all("skins")), "upper" in names, "spine" in names) == (1, own_rig, not own_rig)


def test_own_rig_needs_no_wrapper_in_place_and_its_matrix_nodes_can_move(tmp_path, played, validate_glb):
    document = rigged_document()
    node = document.json["nodes"][1]
    node["matrix"] = local_matrix(node).T.ravel().tolist()
    del node["translation"], node["rotation"]
    written = assert_plays_alike(character_of(read_model(save(tmp_path, document)), True), played, validate_glb)
    assert [node["name"] for node in written.all("nodes")] == [node["name"] for node in document.all("nodes")]


@pytest.mark.parametrize("holder", [*HOLDERS, {"scale": [100, 50, 70]}])
def test_bare_mesh_keeps_its_shape_morphs_and_unknown_fields(tmp_path, played, validate_glb, holder):
    document = bare_document()
    document.add("nodes", {"name": "twin", "mesh": 0, "translation": [1, 0, 0]})
    document.json["nodes"][1].update(children=[4], extras={"mine": 1}, translation=[0, 0.5, 0])
    document.json.update(extensionsUsed=["ACME_thing"], extensions={"ACME_thing": {"accessor": 2}})
    smile = np.zeros((24, 3))
    smile[5] = (0.1, 0.2, 0.3)
    document.primitives()[0]["targets"] = [{"POSITION": document.add_accessor(smile, VERTICES, bounds=True)}]
    document.json["meshes"][2]["primitives"].append({"attributes": document.primitives()[2]["attributes"], "mode": 0})
    model = read_model(save(tmp_path, under(document, **holder)))
    written = assert_plays_alike(character_of(model, False, **STAND_UP), played, validate_glb)

    assert (written.json["nodes"][1]["extras"], written.json["accessors"][2]) == (
        {"mine": 1},
        document.json["accessors"][2],
    )
    assert written.json["materials"] == document.json["materials"]
    expected = 0.01 * rotations.rotate(Z_UP_TO_Y_UP, smile @ local_matrix(holder)[:3, :3].T)
    assert floats(written, written.primitives()[0]["targets"][0]["POSITION"], "", 3) == pytest.approx(
        expected, abs=1e-6
    )
    for part in read_model(save(tmp_path, written)).parts:
        a, b, c = part.positions[part.faces.T]
        assert ((np.cross(b - a, c - a) * (a - part.positions.mean(axis=0))).sum(axis=1) > 0).all()
        assert ((part.normals * (part.positions - part.positions.mean(axis=0))).sum(axis=1) > 0).all()


def test_clip_that_moved_a_whole_bare_mesh_still_moves_it(tmp_path, played, validate_glb):
    document = under(bare_document(), scale=[100] * 3)
    times = document.add_accessor(np.array([0.0, 1]), bounds=True)
    curve = {"input": times, "output": document.add_accessor(np.array([[0.0, 0, 0], [0, 0, 50]]))}
    channel = {"sampler": 0, "target": {"node": 4, "path": "translation"}}
    document.add("animations", {"name": "bob", "samplers": [curve], "channels": [channel]})
    character = character_of(read_model(save(tmp_path, document)), False, **STAND_UP)
    assert_plays_alike(character, played, validate_glb)
    data = encode_glb(character, [])
    assert np.abs(played(data, 1.0) - played(data) - (0, 0.5, 0)).max() < 1e-5


def test_vrm_names_its_new_bones_and_keeps_its_expressions(tmp_path):
    document = rigged_document()
    happy = {"preset": {"happy": {"morphTargetBinds": [{"node": 6, "index": 0}]}}}
    vrm = {"humanoid": {"humanBones": {"hips": {"node": 0}}}, "expressions": happy}
    document.json["extensions"] = {"VRMC_vrm": vrm, "VRMC_springBone": {"springs": [{"joints": [{"node": 3}]}]}}
    data = encode_glb(character_of(read_model(save(tmp_path, document)), False), [])
    model, written = read_model(save(tmp_path, data)), unpack(data).json
    assert model.skeleton.names[model.humanoid["leftUpperLeg"]] == "hip_left"
    (vrm,) = written["extensions"].values()
    assert written["nodes"][vrm["expressions"]["preset"]["happy"]["morphTargetBinds"][0]["node"]]["name"] == "box2"


@pytest.mark.parametrize("own_rig", [True, False])
@pytest.mark.parametrize("name", ["female", "kenney", "knight", "sintel"])
def test_artists_files_are_written_back_valid(shared, played, validate_glb, name, own_rig):
    model = read_model(shared / "characters" / "rigged" / f"{name}.glb")
    character = character_of(model, own_rig, rotations.about((0, 1, 0), np.pi), 0.9, (0.0, 0.1, 0.0))
    written = assert_plays_alike(character, played, validate_glb, tolerance=2e-4)
    assert len(written.all("animations")) == 1 + own_rig * len(model.facts.animations)
    assert len(written.all("images")) == len(model.source.all("images"))


def test_bone_comes_before_a_part_of_the_same_name(tmp_path, played, validate_glb):
    document = bare_document()
    document.json["nodes"][0]["name"] = "chest"
    written = assert_plays_alike(character_of(read_model(save(tmp_path, document)), False), played, validate_glb)
    assert ["mesh" in node for node in written.all("nodes") if node["name"] == "chest"] == [False, True]


def test_props_of_an_earlier_output_are_not_read_as_the_body(tmp_path):
    character = puppet()
    clip = wiggle(character.skeleton, props=(Prop("box", (Block((0, 0, 0), (1, 1, 1)),)),))
    model = read_model(save(tmp_path, encode_glb(character, [clip])))
    assert [part.name for part in model.parts] == [part.name for part in character.parts]
