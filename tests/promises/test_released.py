"""What users wrote for a release, and what they stored with it, still works.

`7f97c48/` has one small file of each format as that release wrote it, its commands' options, and a program for its
library. Those files never change, except that the program follows an upgrade step in CHANGELOG.md. The studio's tests
have its share link and its draft.
"""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

import posewright as pw
from posewright.formats.gait_file import encode_gait, read_gait
from posewright.scene.documents import encode_document
from tests.apps.command import run
from tests.manual.test_reference import options_by_command

RELEASE = Path(__file__).parent / "7f97c48"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))
    return Path.cwd()


def read(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def extras(name):
    data = Path(name).read_bytes()
    gltf = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return {animation["name"]: animation["extras"]["posewright"] for animation in gltf["animations"]}


def fields(value, path=""):
    """The path and the type of every value in some JSON. A list's items share one path."""
    if isinstance(value, dict):
        return {found for key, each in value.items() for found in fields(each, f"{path}.{key}")} | {(path, dict)}
    if isinstance(value, list):
        return {(path, list)}.union(*(fields(each, f"{path}[]") for each in value))
    return set() if value is None else {(path, float if type(value) is int else type(value))}


def test_a_program_for_the_released_library_runs(stored):
    runpy.run_path("program.py", run_name="__main__")
    assert [each["name"] for each in pw.probe("both.glb")["animations"]] == ["Yes", "walk", "Nod"]


def test_every_released_command_has_its_options(stored):
    now = {command: {name for names in options for name in names} for command, options in options_by_command().items()}
    assert not {
        (command, name) for command, names in read("options.json").items() for name in set(names) - now[command]
    }


def test_a_stored_gait_opens_whole_and_plays(stored):
    assert read("stroll.gait.json").items() <= json.loads(encode_gait(read_gait("stroll.gait.json"))).items()
    walk = pw.animate("stroll.gait.json", "soma").clip
    assert walk.seconds == pytest.approx(1.13, abs=0.04) and walk.offsets[-1, 0, 2] - walk.offsets[0, 0, 2] > 1


def test_a_stored_glb_plays_and_keeps_its_steps_when_a_motion_is_added(stored):
    before = extras("nod.glb")["Nod"]
    assert pw.animate("nod.glb#Nod", "soma").clip.seconds == pytest.approx(0.6)
    assert run(stored, "animate", "gait:walk", "--character", "nod.glb", "-o", "nod.glb").returncode == 0
    assert extras("nod.glb")["Nod"] == before and pw.probe("nod.glb#Nod")["cycle"]


def test_stored_regions_place_their_joint_and_keep_their_allow_lists(stored):
    rig = pw.rig_mesh("bare.glb", regions="bare.regions.toml")
    knee = rig.character.skeleton.world()[0][rig.character.bones["knee_left"]]
    assert np.allclose(knee[1], 0.5, atol=0.03) and len(rig.report.regions) == 14


def test_a_stored_bone_map_is_obeyed(stored):
    text = Path("nod.map.toml").read_text(encoding="utf-8")
    assert "toe_left" in pw.load_character("nod.glb", bone_map="nod.map.toml").bones
    Path("edited.toml").write_text(text.replace('toe_left = "toe_left"', 'toe_left = ""'), encoding="utf-8")
    assert "toe_left" not in pw.load_character("nod.glb", bone_map="edited.toml").bones


@pytest.mark.parametrize("name", ["lean.smart_primitive.json", "wall.scene.json"])
def test_a_stored_primitive_or_scene_is_written_back_whole(stored, name):
    checked = pw.check_document(name)
    assert not checked.errors and json.loads(encode_document(checked.document)) == read(name)


def test_a_stored_route_keeps_its_commands(stored):
    route = pw.check_document("wall.route.json").document
    assert route.seconds == 11 and [(each.at, each.interact) for each in route.commands][2] == (7.5, True)


def test_reports_still_have_every_stored_field(stored):
    rig = pw.rig_mesh("bare.glb")
    rig.save_report("rig-now.json")
    pw.animate("nod.posecode", rig.character, fps=10).save_report("motion-now.json")
    pw.gate("nod.glb", "nod.posecode", phases=[0.5]).save("gate-now.json")
    for kind in ("rig", "motion", "gate"):
        then, now = fields(read(f"{kind}-report.json")), fields(read(f"{kind}-now.json"))
        # What is found, and the names of bones, may change with the measures.
        fixed = {(path, kind) for path, kind in then if not any(each in path for each in ("s[].", "before.", "after."))}
        anywhere = {(path.rpartition(".")[2], kind) for path, kind in now}
        assert not {each for each in fixed - now if not each[0].endswith("[]")}
        assert {(path.rpartition(".")[2], kind) for path, kind in then if "readings[]." in path} <= anywhere


def test_a_batch_carries_on_in_a_stored_folder_and_knows_its_own_files(stored):
    done = run(stored, "batch", "nod.posecode", "--character", "soma", "--format", "bvh", "-o", "batch", "-j", "1")
    assert done.returncode == 0 and pw.probe("batch/soma/nod.bvh")["fps"] == pytest.approx(30, abs=0.1)
    assert fields(read(RELEASE / "batch/index.json")) <= fields(read("batch/index.json"))
