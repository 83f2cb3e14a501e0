"""Any source in a mirror, and with more or less room for its arms."""

import numpy as np
import pytest

import posewright as pw
from posewright.core.humanoid import INDEX
from tests.apps.command import run
from tests.posecode.documents import document
from tests.solve.walking import places

LUNGE = document("hip_left: flex 50", "knee_left: flex 60", "shoulder_right: abduct 40", "spine: twist-left 20")


@pytest.fixture(params=["a document", "a gait", "a take", "a robot's clip"])
def source(request, shared):
    files = {"a take": "cmu/test/16_18.bvh.gz", "a robot's clip": "g1/stumble.csv"}
    return {"a document": LUNGE, "a gait": "gait:walk"}.get(request.param) or shared / "motion" / files[request.param]


def test_a_mirrored_motion_is_the_mirror_image(source):
    plain, mirrored = pw.animate(source).clip, pw.animate(source, mirror=True).clip
    for joint in ("wrist", "ankle", "index3"):
        image = places(plain, f"{joint}_right") * [-1, 1, 1]
        assert np.abs(places(mirrored, f"{joint}_left") - image).max() < 0.015
    assert np.abs(places(mirrored, "ankle_left") - places(plain, "ankle_left")).max() > 0.1


def test_arm_space_swings_a_lowered_arm_out_by_its_degrees(source):
    plain, wide = (pw.animate(source, arm_space=degrees).subject.solution.angles for degrees in (10, 25))
    assert np.degrees(np.median((wide - plain)[:, INDEX["shoulder_left"], 2])) == pytest.approx(15, abs=4)


def test_arm_space_leaves_an_arm_overhead_alone():
    angles = pw.animate(document("shoulders: abduct 160"), arm_space=-20).subject.solution.angles
    assert np.degrees(angles[:, INDEX["shoulder_left"], 2].max()) == pytest.approx(160, abs=2)


def test_a_mirrored_gait_still_turns_as_it_is_told():
    assert places(pw.animate("gait:walk", mirror=True, radius=2).clip, "pelvis")[-1, 0] > 0.2


def test_a_mirrored_document_exchanges_the_sides_in_its_captions_and_contacts():
    text = document("reach: hand_left knee_left", 'cue "Touch the left knee"', "pelvis: hinge 50", "ground-lock: feet")
    motion = pw.animate(text, mirror=True)
    assert motion.clip.markers[0].cue == "Touch the right knee"
    assert {reading.subject for reading in motion.contacts.readings} == {"hand_right", "foot_left", "foot_right"}


@pytest.mark.parametrize("degrees", [61, float("nan")])
def test_an_arm_space_that_no_shoulder_has_is_refused(degrees):
    with pytest.raises(pw.PosewrightError, match="from -60 to 60 degrees"):
        pw.animate("gait:walk", arm_space=degrees)


def test_the_command_and_a_batch_adjust_as_the_library_does(shared, tmp_path):
    take, options = shared / "cases/clips/glance-plain.bvh", ("--mirror", "--arm-space", "-8")
    (tmp_path / "bones.toml").write_text('version = 1\n[bones]\nclavicle_left = ""\n')
    options += ("--source-map", "bones.toml", "--rest-pose", take, "--character", "soma", "--bvh-form", "kimodo")
    motion = pw.animate(take, "soma", mirror=True, arm_space=-8, source_map=tmp_path / "bones.toml", rest_pose=take)
    motion.save_bvh(tmp_path / "library.bvh", "kimodo")
    assert run(tmp_path, "animate", take, "-o", "command.bvh", *options).returncode == 0
    assert run(tmp_path, "batch", take, "-o", "out", "--format", "bvh", "-j", "1", *options).returncode == 0
    made = {(tmp_path / name).read_bytes() for name in ("library.bvh", "command.bvh", "out/soma/glance-plain.bvh")}
    assert len(made) == 1
