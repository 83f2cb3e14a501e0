"""What the server tells the Primitive and Scene workspaces."""

import json
import re

import pytest

from posewright.scene.documents import (
    Transform,
    document_data,
    encode_document,
    new_primitive,
    new_scene,
    primitive_edits,
    scene_edits,
)
from tests.apps.command import run
from tests.apps.studio.packets import answer


def duck():
    """It allows one direction, so its fan is short."""
    document = primitive_edits.add_component(new_primitive(), 1, "interaction_box", width=3, depth=4, height=4)
    document = primitive_edits.add_component(
        document, 1, "pivot", rotation_constraint="cone", cone_half_angle_degrees=0
    )
    pose = document.next_id
    document = primitive_edits.add_node(document, 1, "Low")
    document = primitive_edits.add_component(document, pose, "target_pose", clip="gait:crouch")
    sequence = document.next_id
    document = primitive_edits.add_sequence(document, "Walk")
    return primitive_edits.update_sequence(document, sequence, node_ids=[pose], pivot_node_id=1)


def placed(scene):
    placement = {"scene": {"data": document_data(scene)}, "instance": scene.smart_primitives[0].id}
    return {"held": {"data": document_data(duck())}, "placement": placement}


def edit(api, kind, document, operation, *arguments, **settings):
    data = document if isinstance(document, dict) else document_data(document)
    edits = [{"operation": operation, "arguments": arguments, "settings": settings}]
    return api.post(f"/{kind}/edit", json={"held": {"data": data}, "edits": edits})


def test_coverage_gives_the_commands_verdicts(api, studio):
    turned = Transform((3.0, -5.0, 0.0), Transform.about((0, 0, 1), 0.7).rotation)
    scene = scene_edits.add_instance(new_scene(), "duck.smart_primitive.json", transform=turned)
    bar = {"transform": Transform((0.0, 0.0, 1.0)), "dimensions": {"width": 4, "depth": 0.04, "height": 0.04}}
    scene = scene_edits.add_cube(scene, name="Bar", parent_id=scene.smart_primitives[0].id, **bar)
    (studio.folder / "duck.smart_primitive.json").write_bytes(encode_document(duck()))
    (studio.folder / "yard.scene.json").write_bytes(encode_document(scene))

    fan = answer(api.post("/primitives/coverage", json=placed(scene)))["result"]
    done = run(studio.folder, "check", "yard.scene.json", "--solve", "--json")
    (coverage,) = json.loads(done.stdout)["coverage"]
    shown = [each["way"] | {"allowed": each["allowed"], "faults": each["faults"]} for each in fan["verdicts"]]
    assert shown == [{key: each[key] for key in shown[0]} for each in coverage["approaches"]]
    assert (done.returncode, coverage["passed"], fan["passed"], fan["works"], fan["allowed"]) == (1, False, False, 0, 6)
    assert all('into "Bar"' in " ".join(each["faults"]) for each in shown if each["allowed"])


def test_preview_of_an_instance_with_no_behaviour_starts_nothing(api):
    scene = scene_edits.add_instance(new_scene(), "duck.smart_primitive.json", behavior=None)
    assert "has no behaviour" in answer(api.post("/primitives/preview", json=placed(scene)))["refusal"]


def test_instance_takes_the_behaviour_that_suits_its_primitive_unless_one_was_chosen(api):
    def behaviors_after(*steps):
        data = new_scene()
        for *arguments, settings in steps:
            data = answer(edit(api, "scenes", data, *arguments, **settings))["data"]
        return [each["behavior"] for each in data["smart_primitives"]]

    sit, matching = ("add_instance", "example:sit", {}), "VelocityMatchingSequenceBehavior"
    to_a_jump = "update_item", 2, {"reference": "example:jump_0_5m"}
    assert behaviors_after(sit) == ["SittingBehavior"]
    assert behaviors_after(sit, to_a_jump) == [matching]
    assert behaviors_after(sit, ("update_item", 2, {"behavior": "Mine"}), to_a_jump) == ["Mine"]
    assert behaviors_after(sit, ("update_item", 2, {"behavior": matching}), ("duplicate_item", 2, {})) == [matching] * 2


@pytest.mark.parametrize(
    ("operation", "arguments", "settings", "words"),
    [
        ("update_node", [1], {"name": ""}, "Name cannot be empty"),
        ("update_component", [1, "interaction_box"], {"width": -1}, "Width: expected a number of at least 0"),
        ("update_component", [1, "pivot"], {"line_min_offset": 2}, "Least offset is 2, above Greatest offset, 0.5"),
        ("update_component", [4, "target_pose"], {"min_tokens": 15}, "Fewest tokens is 15, which is above Most tokens"),
    ],
)
def test_refused_edit_names_its_control(api, operation, arguments, settings, words):
    assert edit(api, "primitives", duck(), operation, *arguments, **settings).json()["error"].startswith(words)


def test_faults_of_files_and_behaviours_have_no_json_path_and_no_flag(api):
    scene = scene_edits.add_cube(scene_edits.add_instance(new_scene(), "example:sit", behavior="Mine"))
    text = encode_document(scene).decode().replace('"id": 3', '"id": 2')
    broken = api.post("/scenes/parse", json={"text": text, "path": "a.scene.json"}).json()["error"]
    assert re.match(r'a\.scene\.json, line \d+: "id" 2 is the id of something else too', broken)
    started = api.post("/live/start", json={"scene": {"data": document_data(scene)}, "who": {"name": "soma"}})
    assert answer(started)["error"].endswith("(set the instance's Behavior in Scene)")
