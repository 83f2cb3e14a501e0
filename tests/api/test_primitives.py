import json
import shutil

import numpy as np
import pytest

import posewright as pw
from posewright.api.exporting import export_document
from posewright.api.primitives import check_document, load_footage, sample_target
from posewright.apps.cli import run
from posewright.core.humanoid import INDEX
from posewright.formats.bvh_reader import read_bvh
from posewright.scene import documents as docs
from posewright.scene.documents import TargetPose, Transform, primitive_edits, scene_edits
from posewright.scene.targets import placed
from posewright.sources.examples import example_text

LEAP, JOG = "motion/soma/run-and-leap.bvh", "motion/g1/jog-in-an-arc.csv"


def at_frame(clip, frame, **settings):
    return TargetPose(1, clip, frame_index=frame, playback_mode="frames", **settings)


def saved(path, rig, *targets):
    document = docs.new_primitive("test", rig)
    for settings in targets:
        key = document.next_id
        document = primitive_edits.add_component(primitive_edits.add_node(document, 1), key, "target_pose", **settings)
    docs.write_document(document, path)
    return path


def test_unconstrained_roots_are_the_files(shared):
    sample = sample_target(at_frame(LEAP, 78, hips_constrained=False), shared, "soma")
    roots = read_bvh(shared / LEAP).offsets[78:82, 0] / 100
    assert sample.dense.angles.shape[0] == 4
    assert sample.roots == pytest.approx(roots, abs=0.015)
    assert sample.speed == pytest.approx(30 * np.linalg.norm(roots[1] - roots[0]), rel=0.02)
    assert sample.dense.footfalls == ()  # It is over the hurdle.


def test_constrain_root_shifts_along_the_ground_only(shared):
    free = sample_target(at_frame(LEAP, 60, hips_constrained=False), shared, "soma")
    held = sample_target(TargetPose(1, LEAP, sample_time_seconds=2.0, num_poses_to_use=1), shared, "soma")
    assert held.roots == pytest.approx(free.roots - free.roots[0] * (1, 0, 1))
    assert held.dense.angles == pytest.approx(free.dense.angles)
    assert held.speed == 0


def test_g1_frames_count_at_the_files_rate_and_land_in_the_scenes_axes(shared):
    sample = sample_target(at_frame(JOG, 401, hips_constrained=False), shared, "unitree_g1")
    rows = np.loadtxt(shared / JOG, delimiter=",", skiprows=1)[401:417:4, 1:4] / 100
    assert sample.roots[:, [2, 0, 1]] == pytest.approx(rows, abs=0.03)
    assert load_footage(JOG, shared, "unitree_g1").seconds == pytest.approx(719 / 120)


@pytest.mark.parametrize(
    ("rig", "place", "way"), [("soma", (1, 0, -2), (1, 0, 0)), ("unitree_g1", (2, 0, 1), (1, 0, 0))]
)
def test_placing_moves_and_turns_only_the_root(tmp_path, rig, place, way):
    sample = sample_target(TargetPose(1, "gait:walk"), tmp_path, rig)
    dense = placed(sample, Transform.from_euler((1, 2, 0), (0, 0, 90)), rig)
    assert dense.path[0] * sample.leg * (1, 0, 1) == pytest.approx(place, abs=0.04)
    assert (dense.path[1] - dense.path[0]) * sample.leg * 30 / sample.speed == pytest.approx(way, abs=0.2)
    assert dense.angles[:, 0] - sample.dense.angles[:, 0] == pytest.approx(np.tile([0, np.pi / 2, 0], (4, 1)))
    assert np.array_equal(dense.angles[:, 1:], sample.dense.angles[:, 1:])


def test_gait_walks_on_past_its_end(tmp_path):
    last = load_footage("gait:walk", tmp_path, "soma").frame_count - 1
    start, end = (sample_target(at_frame("gait:walk", frame), tmp_path, "soma") for frame in (0, last))
    assert end.roots == pytest.approx(start.roots, abs=1e-6)
    assert 1 < end.speed < 1.7


def test_posecode_in_place_is_solved_on_the_rig(tmp_path):
    footage = load_footage(text := example_text("squat"), tmp_path, "soma")
    sample = sample_target(TargetPose(1, text, footage.dense.markers[0].end), tmp_path, "soma")
    assert sample.roots[0, 1] < 0.75
    assert np.degrees(sample.dense.angles[0, INDEX["knee_left"], 0]) > 80
    assert [(fall.side, fall.first, fall.last) for fall in sample.dense.footfalls] == [("left", 0, 3), ("right", 0, 3)]
    assert sample.dense.rests == ()


def test_clip_is_kept_until_its_file_changes(tmp_path):
    (tmp_path / "a.posecode").write_text(example_text("squat"))
    first = load_footage("a.posecode", tmp_path, "soma")
    assert load_footage("a.posecode", tmp_path, "soma") is first
    (tmp_path / "a.posecode").write_text(example_text("star-jump"))
    assert load_footage("a.posecode", tmp_path, "soma").dense.name == "Star jump"


@pytest.mark.parametrize(
    ("rig", "settings", "field", "cause"),
    [
        ("unitree_g1", {"clip": LEAP}, "clip", "is a soma clip"),
        ("soma", {"clip": JOG}, "clip", "is a unitree_g1 clip"),
        ("soma", {"clip": "-"}, "clip", "is not there"),
        ("soma", {"clip": "gait:wlak"}, "clip", "walk"),
        ("soma", {"clip": "posecode\nnonsense"}, "clip", "not valid Posecode"),
        ("soma", {"clip": LEAP, "sample_time_seconds": 9}, "sample_time_seconds", "the clip lasts"),
        ("soma", {"clip": LEAP, "frame_index": 150, "playback_mode": "frames"}, "frame_index", "0 to 149"),
    ],
)
def test_clips_are_checked_against_the_rig_and_the_time(shared, tmp_path, rig, settings, field, cause):
    settings = settings | ({"clip": str(shared / settings["clip"])} if "/" in settings["clip"] else {})
    (error,) = check_document(saved(tmp_path / "a.smart_primitive.json", rig, settings)).errors
    assert error.path == f"$.root.children[0].components[0].{field}"
    assert cause in error.message


def test_check_command_takes_primitives_scenes_and_routes(shared, tmp_path, capsys):
    assert run(["check", *map(str, sorted((shared / "primitives").iterdir()))]) == 0
    assert capsys.readouterr().out.count(": valid") == 3
    for file in (shared / "primitives").iterdir():  # Away from its clip
        shutil.copyfile(file, tmp_path / file.name)
    assert run(["check", "--json", str(tmp_path / "leap.scene.json")]) == 1
    found = json.loads(capsys.readouterr().out)
    assert (found["kind"], len(found["errors"])) == ("scene", 3)
    assert (found["errors"][0]["path"], found["errors"][0]["line"]) == ("$.smart_primitives[0].reference", 70)


def test_scene_is_checked_against_its_primitives(tmp_path):
    saved(tmp_path / "a.smart_primitive.json", "unitree_g1")
    scene = scene_edits.add_instance(docs.new_scene(), "a.smart_primitive.json", behavior="../mine.py:Hold")
    docs.write_document(scene_edits.add_instance(scene, "b.scene.json"), tmp_path / "b.scene.json")
    causes = [error.message for error in check_document(tmp_path / "b.scene.json").errors]
    for cause, words in zip(causes, ["never by a document", "for the rig unitree_g1", "is a scene"], strict=True):
        assert words in cause


@pytest.mark.parametrize(("rig", "suffix", "own"), [("soma", ".bvh", LEAP), ("unitree_g1", ".csv", JOG)])
def test_export_bakes_sources_and_keeps_their_poses(shared, tmp_path, rig, suffix, own):
    walk = {"clip": "gait:walk", "frame_index": 20, "playback_mode": "frames"}
    targets = {"clip": example_text("squat"), "sample_time_seconds": 1.0}, walk, {"clip": str(shared / own)}
    primitive = saved(tmp_path / "a.smart_primitive.json", rig, *targets)
    docs.write_document(scene_edits.add_instance(docs.new_scene(rig=rig), primitive.name), tmp_path / "a.scene.json")
    (out := tmp_path / "out").mkdir()
    files = export_document(tmp_path / "a.scene.json", out / "b.scene.json")
    assert [file.name for file in files[:2]] == [f"b.a.squat{suffix}", f"b.a.walk{suffix}"]
    assert check_document(out / "b.scene.json").errors == ()
    before, after = docs.read_primitive(primitive), docs.read_primitive(files[2])
    for key in (2, 4, 6):
        old, new = before.node(key).target_pose, after.node(key).target_pose
        assert load_footage(new.clip, out, rig).native
        assert sample_target(new, out, rig).roots == pytest.approx(sample_target(old, tmp_path, rig).roots, abs=0.03)
    with pytest.raises(pw.PosewrightError, match="files that are read"):
        export_document(primitive, primitive)
