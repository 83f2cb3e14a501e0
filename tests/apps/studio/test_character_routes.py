"""What the Character workspace is told is what the commands give."""

import json

import numpy as np
import pytest

import posewright as pw
from posewright.apps.studio.settings import Settings, parse_settings, settings_text
from posewright.core.report import Allowance
from posewright.gates.subject import Subject
from posewright.outputs.encoders import bvh_in_form
from posewright.rig.mesh.regions import Region
from tests.apps.command import run
from tests.apps.studio.characters import NOD, bare_glb, bones_of, obj_files, rigged_glb, write_files
from tests.apps.studio.packets import answer


def result(api, route, **body):
    found = answer(api.post(route, json=body))
    assert "result" in found, found
    return found["result"]


def refusal(api, name, **settings):
    return result(api, "/rigging/refusal", name=name, settings=settings or None)


def file_of(api, mesh):
    return answer(api.post("/characters/settings-file", json={"path": mesh}))["path"]


@pytest.fixture
def folder(studio):
    write_files(studio.folder, {"rigged.glb": rigged_glb(), "bare.glb": bare_glb(), "nod.posecode": NOD.encode()})
    return studio.folder


@pytest.mark.parametrize(("mesh", "motion"), [("rigged.glb", "rigged.glb#Skate"), ("bare.glb", "nod.posecode")])
def test_the_gates_report_what_the_command_does(api, folder, mesh, motion):
    asked = {"who": {"name": mesh}, "what": {"name": motion}}
    command = json.loads(run(folder, "gate", mesh, "--motion", motion, "--json").stdout)
    assert json.loads(result(api, "/gates/report", **asked, suffix=".json").tobytes())["gates"] == command["gates"]
    shown = {verdict["title"]: verdict["status"] for verdict in result(api, "/gates/run", **asked)}
    assert shown == {gate["title"]: gate["status"] for gate in command["gates"].values()}
    assert (command["gates"]["sliding"]["status"] == "fail") == motion.endswith("Skate")


def test_the_gates_can_be_told_that_a_motion_rests_on_something_unseen(api, folder):
    asked = {"who": {"name": "rigged.glb"}, "what": {"name": "rigged.glb#Run"}, "unseen_support": True}
    assert {each["title"]: each["status"] for each in result(api, "/gates/run", **asked)}["Floating"] == "skip"


def test_a_findings_marks_lie_on_the_body_where_it_is_shown_in_place(api, folder):
    # The clip is on the spot, so it is measured travelling. A hand that a knee moves gives findings all the way.
    settings = {"own_rig": False, "regions": [{"part": "Hand_left", "bones": ["knee_right"]}]}
    asked = {"who": {"name": "rigged.glb", "settings": settings}, "what": {"name": "rigged.glb#Run"}}
    (folder / "new.toml").write_text('version = 1\n[[region]]\npart = "Hand_left"\nrigid = "knee_right"')
    body = pw.rig_mesh(folder / "rigged.glb", regions=folder / "new.toml", replace=True).character
    motion = pw.animate(f"{folder / 'rigged.glb'}#Run", body)
    faults = [fault for verdict in result(api, "/gates/run", **asked) for fault in verdict["faults"]]
    marked = [fault for fault in faults if fault["frame"] and len(fault["marks"])]
    shown = Subject.playing(body, motion.clip)
    assert max(motion.subject.clip.offsets[fault["frame"], 0, 2] for fault in marked) > 0.5
    for fault in marked:
        skin = shown.mesh.posed(shown.pose(fault["frame"]))
        assert np.linalg.norm(fault["marks"].reshape(-1, 1, 3) - skin, axis=-1).min(1).max() < 0.1


@pytest.mark.parametrize(
    ("mesh", "what", "suffix"),
    [
        ("bare.glb", {"name": "nod.posecode"}, ".glb"),
        ("rigged.glb", {"name": "rigged.glb#Run", "solve_again": True}, ".bvh"),
        ("unitree_g1", {"name": "nod.posecode"}, ".csv"),
    ],
)
def test_an_export_is_the_commands_file(api, folder, mesh, what, suffix):
    assert run(folder, "animate", what["name"], "--character", mesh, "-o", f"out{suffix}").returncode == 0
    exported = result(api, "/motions/export", who={"name": mesh}, what=what, suffix=suffix)
    assert exported.tobytes() == (folder / f"out{suffix}").read_bytes()


def test_a_gait_is_played_on_the_ground_that_is_asked_for(api):
    clip = result(api, "/motions/play", what={"name": "gait:walk", "ground": "stairs:0.17x0.28"})["clip"]
    heights = clip["offsets"].reshape(clip["frames"], -1, 3)[:, 0, 1]
    assert [prop["name"] for prop in clip["props"]] == ["ground"]
    assert heights[-1] - heights[0] == pytest.approx(0.34, abs=0.02)


def test_a_motion_is_adjusted_and_exported_in_the_form_that_is_asked_for(api):
    what, who = {"name": "gait:walk", "mirror": True, "arm_space": 15}, {"name": "soma"}
    file = result(api, "/motions/export", what=what, who=who, suffix=".bvh", bvh_form="kimodo").tobytes()
    motion = pw.animate("gait:walk", "soma", mirror=True, arm_space=15)
    assert file == bvh_in_form(motion.character, motion.clip, "kimodo")


def test_an_animation_of_its_own_is_shown_and_exported_as_it_was_made(api, folder):
    asked = {"who": {"name": "rigged.glb"}, "what": {"name": "rigged.glb#Skate"}}
    clip = result(api, "/motions/play", **asked)["clip"]
    (folder / "out.bvh").write_bytes(result(api, "/motions/export", **asked, suffix=".bvh").tobytes())
    hips = np.loadtxt((folder / "out.bvh").read_text().partition("Frame Time")[2].splitlines()[1:])[:, 0] / 100
    np.testing.assert_allclose(clip["offsets"].reshape(clip["frames"], -1, 3)[:, 0, 0], hips, atol=1e-4)
    assert np.ptp(hips) == pytest.approx(0.08, abs=0.005)


def test_every_command_takes_the_saved_file_and_agrees_with_the_studio(api, folder):
    allowed = (Allowance("arm_left", "arm_right", 'a "hug"'),)
    settings = Settings((Region("Head", ("head",)),), height=1.2, bones={"toe_left": ""}, allowed=allowed)
    text = settings_text(settings, "rigged.glb")
    assert parse_settings(text, "a.toml") == settings
    write_files(
        folder,
        {"rigged.regions.toml": text.encode(), "bare.regions.toml": settings_text(settings, "bare.glb").encode()},
    )

    run(folder, "rig", "bare.glb", "--regions", "bare.regions.toml", "-o", "new.glb")
    new = result(api, "/rigging/export", who={"name": "bare.glb"}, suffix=".glb")
    assert new.tobytes() == (folder / "new.glb").read_bytes()
    assert pw.probe(folder / "new.glb")["height"] == pytest.approx(1.2, abs=0.01)
    run(folder, "animate", "nod.posecode", "--character", "rigged.glb", "--map", "rigged.regions.toml", "-o", "own.glb")
    own = result(api, "/motions/export", who={"name": "rigged.glb"}, what={"name": "nod.posecode"})
    assert own.tobytes() == (folder / "own.glb").read_bytes()
    assert pw.gate(folder / "new.glb", expect=folder / "bare.regions.toml").closing.allowed == allowed


def test_regions_that_the_first_release_saved_give_their_own_mesh_a_new_rig(api, folder):
    write_files(folder, {"rigged.regions.toml": b"version = 1\n\n[joints]\n", "rigged.stl": b""})
    exported = result(api, "/motions/export", who={"name": "rigged.glb"}, what={"text": NOD})
    assert bones_of(exported.tobytes())[0] == "pelvis"
    assert [file_of(api, mesh) for mesh in ("rigged.glb", "rigged.stl")] == [
        "rigged.regions.toml",
        "rigged.stl.regions.toml",
    ]
    (folder / "rigged.glb").unlink()
    assert file_of(api, "rigged.stl") == "rigged.regions.toml"


def test_saved_regions_stay_with_their_mesh_when_a_namesake_arrives(api, folder):
    write_files(folder, {"bare.stl": b"", "bare.regions.toml": settings_text(Settings(), "bare.stl").encode()})
    assert [file_of(api, mesh) for mesh in ("bare.stl", "bare.glb")] == ["bare.regions.toml", "bare.glb.regions.toml"]


def test_a_refusal_blames_the_edit_and_speaks_of_the_pages_controls(api, folder):
    bent = refusal(api, "bare.glb", joints={"knee_left": [0.09, 0.57, 0.25]})
    assert "knee_left placed by hand" in bent
    assert "not a humanoid" not in bent
    assert "Up and Facing" in refusal(api, "bare.glb", up="+Z")
    assert "Bone map" in refusal(api, "rigged.glb", bones={"knee_left": "mixamorig:Head"})
    (folder / "bare.regions.toml").write_text('version = 1\nup = "+Y"\nfacing = "-Y"')
    assert "different axes; it has saved edits, which you can drop in Character" in refusal(api, "bare.glb")
    broken = answer(api.post("/motions/play", json={"what": {"text": NOD.replace("flex", "bend")}}))["error"]
    assert broken.startswith("the movement has an error on line")


def test_an_obj_is_not_said_to_be_from_posewright(api, studio):
    write_files(studio.folder, obj_files())
    assert result(api, "/rigging/probe", path="doll.obj")["generator"] == ""
