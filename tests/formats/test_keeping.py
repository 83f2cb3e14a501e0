"""What a file holds besides its body comes out again: hidden meshes, parts' own animations and other scenes."""

import numpy as np
import pytest

from posewright.core import rotations
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.nodes import Tree
from posewright.formats.model import read_animation, read_model
from tests.formats.samples import (
    Z_UP_TO_Y_UP,
    bare_document,
    character_of,
    rigged_document,
    save,
    surface,
    under,
    unpack,
    wiggle,
)

MOVED = {"rotation": Z_UP_TO_Y_UP, "scale": 0.5, "shift": (0.1, 0.2, 0.3)}
HIDDEN = {"KHR_node_visibility": {"visible": False}}
BOXES = [f"box{number}" for number in range(4)]


def animated(document, name, target, keys):
    curve = {"input": document.add_accessor(np.array([0.0, 1]), bounds=True), "output": document.add_accessor(keys)}
    document.add("animations", {"name": name, "samplers": [curve], "channels": [{"sampler": 0, "target": target}]})


def pointing(path):
    return {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": path}}}


def part_names(path):
    return sorted(part.name for part in read_model(path).parts)


@pytest.mark.parametrize("how", ["itself", "its parent", "its parent's mesh", "BLEND", "MASK"])
def test_a_hidden_mesh_is_no_part_of_the_body_and_stays_hidden(tmp_path, validate_glb, how):
    document, seen = bare_document(), BOXES[:3]
    nodes, document.json["extensionsUsed"] = document.all("nodes"), list(HIDDEN)
    if how == "itself":
        nodes[3]["extensions"] = HIDDEN
    elif how == "its parent":
        document.roots[3] = document.add("nodes", {"children": [3], "extensions": HIDDEN})
    elif how == "its parent's mesh":
        nodes[2] |= {"children": [document.roots.pop()], "extensions": HIDDEN}
        seen = BOXES[:2]
    else:
        document.all("materials")[3] = {"alphaMode": how, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}
    path = save(tmp_path, document)
    assert part_names(path) == seen
    data = encode_glb(character_of(read_model(path), own_rig=False, **MOVED))
    assert validate_glb(data) == [] and part_names(save(tmp_path, data)) == seen
    tree = Tree(unpack(data))
    assert sorted(tree.nodes[node]["name"] for node in tree.mesh_nodes if "skin" in tree.nodes[node]) == BOXES


def test_a_body_whose_every_material_is_clear_is_still_a_body(tmp_path):
    document = bare_document()
    document.json["materials"] = [{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}] * 4
    assert part_names(save(tmp_path, document)) == BOXES


def test_a_clip_plays_through_animation_pointers(tmp_path):
    document = rigged_document(clips=1)
    plain = read_animation(save(tmp_path, document))
    for channel in document.json["animations"][0]["channels"]:
        channel["target"] = pointing("/nodes/{node}/{path}".format(**channel["target"]))
    document.json["extensionsUsed"] = ["KHR_animation_pointer"]
    pointed = read_animation(save(tmp_path, document))
    assert np.array_equal(pointed.rotations, plain.rotations) and np.array_equal(pointed.offsets, plain.offsets)


def test_a_pointer_follows_its_node_when_a_new_rig_renumbers_them(tmp_path):
    document = rigged_document()
    document.json["extensionsUsed"] = ["KHR_animation_pointer", *HIDDEN]
    document.add("nodes", {"name": "lamp", "extensions": HIDDEN})
    document.all("nodes")[3]["children"] = [8]
    animated(document, "blink", pointing("/nodes/8/extensions/KHR_node_visibility/visible"), np.array([0, 1], "u1"))
    written = unpack(encode_glb(character_of(read_model(save(tmp_path, document)), own_rig=False)))
    lamp = [node["name"] for node in written.all("nodes")].index("lamp")
    (channel,) = written.all("animations")[0]["channels"]
    assert lamp != 8 and channel["target"] == pointing(f"/nodes/{lamp}/extensions/KHR_node_visibility/visible")


@pytest.mark.parametrize("nested", [False, True])
def test_a_part_keeps_its_own_animation_and_also_follows_the_new_bones(tmp_path, played, validate_glb, nested):
    document = bare_document()
    document.all("nodes")[3] |= {"translation": [0, 0.2, 0], "scale": [1, 2, 1]}
    turn = rotations.about((1, 0, 0), np.array([0.0, 1.0]))
    animated(document, "visor", {"node": 3, "path": "rotation"}, turn)
    if nested:
        document.roots[2:] = [document.add("nodes", {"name": "hat", "children": [2, 3], "translation": [0, 0.1, 0]})]
        animated(document, "tip", {"node": 4, "path": "translation"}, np.array([[0, 0.1, 0], [0.3, 0.5, 0]]))
        first, second = document.json.pop("animations")
        channels = [*first["channels"], second["channels"][0] | {"sampler": 1}]
        document.add("animations", first | {"samplers": first["samplers"] + second["samplers"], "channels": channels})
    original = under(document, scale=[2] * 3).to_glb()
    character = character_of(read_model(save(tmp_path, original)), own_rig=False, **MOVED)
    data, order = encode_glb(character), [part.name for part in character.parts]
    assert validate_glb(data, warnings=True) == []
    expected = MOVED["scale"] * rotations.rotate(Z_UP_TO_Y_UP, played(original, 1.0, order)) + MOVED["shift"]
    assert played(data, 1.0, order) == pytest.approx(expected, abs=1e-5)
    assert sorted(read_model(save(tmp_path, data)).skeleton.names) == sorted(character.skeleton.names)
    clip = wiggle(character.skeleton)
    assert played(encode_glb(character, [clip]), 1.0, order) == pytest.approx(surface(character, clip, 30), abs=1e-5)


def second_character(document):
    """Adds a copy of the sample's nodes, skin and clip that shares its meshes. Returns the copy's roots."""
    copy = document.copy()
    for node in copy.all("nodes"):
        document.add("nodes", node | {"skin": 1} if "skin" in node else node)
        if "children" in node:
            node["children"] = [child + 8 for child in node["children"]]
    document.add("skins", copy.all("skins")[0] | {"joints": [8, 9, 10, 11], "skeleton": 8})
    channels = document.all("animations")[0]["channels"]
    channels += [each | {"target": each["target"] | {"node": each["target"]["node"] + 8}} for each in channels]
    return [node + 8 for node in copy.roots]


@pytest.mark.parametrize("holds", ["the same nodes", "some of them", "another character"])
def test_other_scenes_are_whole_after_a_new_rig(tmp_path, played, validate_glb, holds):
    document = rigged_document(clips=1)
    roots = second_character(document) if holds == "another character" else document.roots[:]
    document.add("scenes", {"nodes": roots[:2] if holds == "some of them" else roots})
    data = encode_glb(character_of(read_model(save(tmp_path, document)), own_rig=False, **MOVED))
    assert validate_glb(data) == []
    written = unpack(data)
    document.json["scene"] = written.json["scene"] = 1
    seconds = 0.5 if holds == "another character" else None
    assert played(written, seconds) == pytest.approx(played(document, seconds), abs=1e-6)
    assert all(part.weights.any() for part in read_model(save(tmp_path, written)).parts)


def test_standing_a_character_up_puts_none_of_it_into_another_scene(tmp_path, validate_glb):
    document = rigged_document()
    document.roots.append(lamp := document.add("nodes", {"name": "lamp"}))
    document.add("scenes", {"nodes": [lamp]})
    written = unpack(encode_glb(character_of(read_model(save(tmp_path, document)), own_rig=True, **MOVED)))
    written.json["scene"] = 1
    assert [written.all("nodes")[node]["name"] for node in Tree(written).shown] == ["Placement", "lamp"]
    assert validate_glb(written.to_glb()) == []
