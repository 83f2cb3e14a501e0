import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from posewright.core.errors import PosewrightError
from posewright.scene import documents as docs
from posewright.scene.documents import DocumentError, Primitive, Route, Scene, Transform

KINDS = {"smart_primitive": Primitive, "scene": Scene, "route": Route}
POSE = "root.children.1.children.0.components.0"


@pytest.fixture
def leap(shared):
    return {kind: json.loads((shared / f"primitives/leap.{name}.json").read_text()) for name, kind in KINDS.items()}


def altered(data, path, value):
    data = at = copy.deepcopy(data)
    *above, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in above:
        at = at[key]
    at[last] = value
    return data


def parsed(data, kind):
    return docs.parse_document(json.dumps(data, indent=1), kind, "file.json")


@pytest.mark.parametrize("name", ["smart_primitive", "scene"])
def test_reference_documents_are_written_back_byte_for_byte(shared, name):
    path = shared / f"primitives/leap.{name}.json"
    assert docs.encode_document(docs.read_document(path, KINDS[name])) == path.read_bytes() + b"\n"


@pytest.mark.parametrize("kind", [Primitive, Scene])
def test_unknown_fields_survive_at_every_level(leap, kind):
    def marked(value):
        if isinstance(value, dict):
            return {key: marked(each) for key, each in value.items()} | {"unknown": [1, {"é": None}], "x": "\ud800"}
        return [marked(each) for each in value] if isinstance(value, list) else value

    data = marked(leap[kind])
    assert json.loads(docs.encode_document(parsed(data, kind))) == data


def test_foreign_component_is_kept_and_remarked_on(leap):
    data = altered(leap[Primitive], "root.components", [{"type": "sound", "id": 40, "file": "a.wav"}])
    document = parsed(data, Primitive)
    assert docs.document_data(document) == data
    assert document.next_id == 41
    assert [doubt.path for doubt in docs.doubts(document)] == ["$.root.components[0].type"]


def test_missing_settings_take_their_defaults_and_are_written(leap):
    data = altered(leap[Primitive], POSE, {"type": "target_pose", "id": 1, "playback_mode": "Frames", "min_token": 8})
    document = parsed(data, Primitive)
    pose = document.node("Run-up").target_pose
    assert (pose.min_tokens, pose.max_tokens, pose.playback_mode) == (6, 14, "frames")
    written = docs.document_data(document)["root"]["children"][1]["children"]
    assert list(written[0]["components"][0]) == [*written[1]["components"][0], "min_token"]
    assert 'did you mean "min_tokens"' in next(docs.doubts(document)).message


@pytest.mark.parametrize(
    ("kind", "path", "value", "cause"),
    [
        (Primitive, f"{POSE}.num_poses_to_use", 5, "a whole number of at most 4, found 5"),
        (Primitive, f"{POSE}.min_tokens", 15, "above max_tokens"),
        (Primitive, f"{POSE}.playback_mode", "loop", '"time" or "frames"'),
        (Primitive, f"{POSE}.id", 12, "already the id of $.sequences[0]"),
        (Primitive, "root.children.0.name", "Root", "already the name"),
        (Primitive, "root.local_transform.rotation_xyzw", [0, 0, 0, 0], "no rotation"),
        (Primitive, "root.local_transform.translation", [0, 0], "length 3"),
        (Primitive, "root.children.1.components.0.line_min_offset", 2, "above line_max_offset"),
        (Primitive, "sequences.0.node_ids.1", 10, '"Interaction box" has no target_pose'),
        (Primitive, "sequences.0.pivot_node_id", 99, "no node with the id 99"),
        (Primitive, "rig", "atlas", '"soma" or "unitree_g1"'),
        (Primitive, "schema_version", 2, "upgrade"),
        (Primitive, "format", "gltf", "motionbricks.smart_primitive.authoring"),
        (Scene, "smart_primitives.0.parent_id", 3, 'cycle, "Leap" inside "Hurdle" inside "Leap"'),
        (Scene, "solid_cubes.0.parent_id", 3, "cycle"),
        (Scene, "solid_cubes.0.parent_id", 9, "no instance or cube"),
        (Scene, "solid_cubes.0.id", 1, "already the id of $.character_start"),
        (Scene, "solid_cubes.0.dimensions.width", -1, "at least 0"),
        (Route, "seconds", 1e9, "at most 3600"),
        (Route, "commands.0.mode", "fly", '"strafing"'),
        (Route, "commands.0.moves", [1, 0], 'did you mean "move"'),
    ],
)
def test_error_gives_the_json_path_and_the_cause(leap, kind, path, value, cause):
    with pytest.raises(DocumentError) as caught:
        parsed(altered(leap[kind], path, value), kind)
    problem = caught.value.problems[0]
    assert problem.path == "$" + "".join(f"[{key}]" if key.isdigit() else f".{key}" for key in path.split("."))
    assert cause in problem.message


def test_every_wrong_field_is_reported_at_its_line(leap):
    data = altered(altered(leap[Primitive], f"{POSE}.ik_pin_mask", 16), "root.visible", "maybe")
    with pytest.raises(DocumentError) as caught:
        parsed(data, Primitive)
    lines = json.dumps(data, indent=1).splitlines()
    assert [lines[each.line - 1][each.column - 1 :] for each in caught.value.problems] == ['"maybe",', "16,"]
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"seconds": 1,\n "commands": [],}', "file.json:2:"),
        ('{"seconds": 1, "commands": [', "ends too soon"),
        ('{"seconds": NaN, "commands": []}', "1:13: .* not a finite number"),
        ('{"seconds": 1, "seconds": 2, "commands": []}', "twice"),
        ('{"seconds": 1, "commands": [{"at": 1}, {"at": 0}]}', "in order of time"),
        ('{"seconds": 1}', 'lacks "commands"'),
        ("[" * 100_000, "nested too deeply"),
        ("[" * 200 + "]" * 200, "nested too deeply"),
        ("[1]", "expected an object"),
        ('{"format": "motionbricks.scene"}', "is a scene, where a route is needed"),
    ],
    ids=range(10),
)
def test_broken_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(PosewrightError, match=cause):
        docs.parse_document(text, Route, "file.json")


def test_route_command_holds_until_the_next(shared):
    route = docs.read_route(shared / "primitives/leap.route.json")
    assert (route.command_at(5.4).move, route.command_at(5.4).run) == ((0, -1), True)
    assert (route.command_at(165 / 30).move, route.command_at(9).run) == ((0, 0), False)
    assert Route(seconds=2, commands=(docs.Command(1, (1, 0)),)).command_at(0.5).move == (0, 0)


def test_nodes_follow_the_placement_and_the_pivot(leap):
    primitive = parsed(leap[Primitive], Primitive)
    placed = Transform.from_euler((10, 0, 0), (0, 0, 90))
    assert primitive.world_transforms(placed)[2].translation == pytest.approx((7.89, 0, 0))
    aligned = primitive.world_transforms(placed, {8: Transform.from_euler((0, 1, 0), (0, 0, 180))})
    assert aligned[2].translation == pytest.approx((0, -1.11, 0))
    assert aligned[10].translation == pytest.approx((10, 0, 0.5))


def test_scene_items_follow_their_parents(leap):
    on_its_side = {"translation": [1, 2, 3], "rotation_xyzw": [1, 0, 0, 1]}  # Not of unit length
    scene = parsed(altered(leap[Scene], "smart_primitives.0.transform", on_its_side), Scene)
    assert scene.world_transforms()[3].translation == pytest.approx((1, 1.8, 3))


@pytest.mark.parametrize("degrees", [(10, 20, 30), (-170, -60, 100), (0, 90, 40)])
def test_euler_angles_come_back(degrees):
    assert Transform.from_euler((0, 0, 0), degrees).euler_degrees == pytest.approx(degrees, abs=1e-6)


def test_saving_elsewhere_points_to_the_same_files(leap):
    primitive = parsed(altered(leap[Primitive], f"{POSE}.clip", "gait:walk"), Primitive)
    moved = docs.relocated(primitive, Path("/a/b"), Path("/a/motion"))
    assert [moved.node(key).target_pose.clip for key in (2, 4)] == ["gait:walk", "soma/run-and-leap.bvh"]
    scene = docs.relocated(parsed(leap[Scene], Scene), Path("/a/b"), Path("/a"))
    assert scene.item("Leap").reference == "b/leap.smart_primitive.json"


def test_invalid_document_does_not_replace_a_file(tmp_path):
    path = tmp_path / "a.route.json"
    docs.write_document(Route(seconds=1, commands=()), path)
    with pytest.raises(DocumentError):
        docs.write_document(Route(seconds=-1, commands=()), path)
    assert docs.read_route(path).seconds == 1


def test_documents_load_no_array_library():
    code = "import sys, posewright.scene.documents, posewright.scene.pivot; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
