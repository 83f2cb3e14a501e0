"""Takes whose floor, root or skeleton is not as capture should have it play as their sound twins do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import posewright as pw
from benchmarks.clips import along_x, lifted, pinned, tilted, upper_body
from posewright.core import rotations
from posewright.core.euler import wrapped
from posewright.core.humanoid import FIRST_FINGER, INDEX
from posewright.formats.bvh import encode_bvh
from posewright.formats.bvh_reader import read_bvh
from posewright.motion.retarget import dense_motion_of
from posewright.sources.clips import read_clip
from tests.motion.test_retarget import captured, nameless, tangled
from tests.solve.walking import places


@cache
def take(shared, name):
    return read_bvh(shared / f"motion/cmu/test/{name}.bvh.gz")


def frames(clip, which):
    return replace(clip, offsets=clip.offsets[which], rotations=clip.rotations[which])


def degrees_apart(one, other, joints=slice(FIRST_FINGER)):
    return np.degrees(np.abs(wrapped(one[:, joints] - other[:, joints]))).mean(axis=0).max()


@pytest.mark.parametrize(
    "flaw",
    [
        pytest.param(lambda clip, shares: lifted(clip, 20 * (shares > 0.4)), id="steps"),
        pytest.param(lambda clip, shares: lifted(clip, 12 * np.sin(5 * shares)), id="wanders"),
        pytest.param(
            lambda clip, shares: lifted(clip, -15 * np.clip(8 * shares - 4, 0, 1)), id="sinks in half a second"
        ),
        pytest.param(lambda clip, _: tilted(clip, 7), id="tilts along the way"),
        pytest.param(lambda clip, _: tilted(clip, -12, 1.2), id="tilts across the way"),
        pytest.param(lambda clip, _: pinned(clip), id="is lost, with the hips pinned"),
    ],
)
def test_a_walk_is_put_on_a_floor_that(shared, flaw):
    clip = take(shared, "16_18")
    sound, flawed = dense_motion_of(clip), dense_motion_of(flaw(clip, np.linspace(0, 1, clip.frame_count)))
    assert np.abs(flawed.path - sound.path)[:, 1].max() < 0.045
    assert np.linalg.norm(flawed.path[-1] - sound.path[-1]) < 0.15 * np.linalg.norm(sound.path[-1])
    assert degrees_apart(flawed.angles, sound.angles, [0]) < 3
    assert min(np.mean(flawed.bearing(side) == sound.bearing(side)) for side in ("left", "right")) > 0.85


def test_a_jump_keeps_its_height_though_the_floor_steps_under_it(shared):
    clip = take(shared, "16_06")
    sound = dense_motion_of(clip)
    stepped = lifted(clip, -20.0 * (np.arange(clip.frame_count) > sound.path[:, 1].argmax()))
    np.testing.assert_allclose(dense_motion_of(stepped).path, sound.path, atol=0.02)


def test_real_steps_are_not_taken_for_a_drifting_floor(shared):
    clip = read_bvh(shared / "motion/cmu/train/14_21.bvh.gz")
    assert np.corrcoef(dense_motion_of(clip).path[:, 1], clip.offsets[:, 0, 1])[0, 1] > 0.99


@pytest.mark.parametrize("disguise", [lambda clip: clip, nameless, along_x], ids=["plain", "nameless", "along X"])
def test_an_upper_body_plays_on_legs_that_stand(disguise):
    whole, upper = dense_motion_of(captured()), dense_motion_of(disguise(upper_body(captured())))
    arms = [INDEX[joint] for joint in ("shoulder_left", "shoulder_right", "head")]
    assert degrees_apart(upper.angles, whole.angles, arms) < 6
    assert upper.bearing("left").all() and upper.bearing("right").all()
    assert np.abs(upper.path - [0, 1, 0]).max() < 0.02


@pytest.mark.parametrize("name", ["motion/other/bandai-walk.bvh", "characters/rigged/knight.glb#Cheer"])
def test_an_upper_body_under_a_root_on_the_floor_or_beside_ik_bones_stands(shared, name):
    clip = read_clip(f"{shared}/{name}")
    whole, upper = dense_motion_of(clip), dense_motion_of(upper_body(clip))
    assert degrees_apart(upper.angles, whole.angles, [INDEX["shoulder_left"], INDEX["shoulder_right"]]) < 6
    assert np.abs(upper.path - [0, 1, 0]).max() < 0.02


def test_a_back_that_its_tool_turns_by_a_right_angle_is_no_lost_turn(shared):
    assert pw.animate(shared / "motion/other/bandai-walk.bvh", end=1).measured["source"].status == "pass"


def test_a_short_file_with_bones_along_x_plays_as_those_frames_of_the_long_one(shared):
    clip = along_x(frames(take(shared, "14_06"), slice(300)))
    whole, part = dense_motion_of(clip), dense_motion_of(frames(clip, slice(200, 230)))
    joints = [INDEX[joint] for joint in ("pelvis", "spine", "chest", "neck", "head", "knee_left")]
    assert degrees_apart(part.angles, whole.angles[200:230], joints) < 1.5


@pytest.mark.parametrize(("name", "start", "end"), [("16_06", 1.4, 1.7), ("05_12", 2, 3)])
def test_a_cut_plays_as_those_frames_of_the_whole(shared, name, start, end):
    path = shared / f"motion/cmu/test/{name}.bvh.gz"
    whole, part = pw.animate(path).clip, pw.animate(path, start=start, end=end).clip
    for joint in ("pelvis", "ankle_left", "wrist_right"):
        apart = places(part, joint) - places(whole, joint)[round(30 * start) : round(30 * end) + 1]
        assert np.abs(apart - apart[0] * [1, 0, 1]).max() < 0.002
    assert np.abs(places(part, "pelvis")[0, ::2]).max() < 0.1


def written(folder, name, clip):
    (folder / name).write_bytes(encode_bvh(clip))
    return folder / name


def test_a_rest_pose_from_another_file_shows_what_the_take_cannot(tmp_path):
    clip = captured()
    clip.rotations[:, clip.skeleton.names.index("head")] = rotations.about([0, 1, 0], 0.7)
    at_rest = replace(clip, offsets=clip.offsets[:1], rotations=clip.skeleton.rotations[None])
    source, rest = written(tmp_path, "take.bvh", tangled(clip)), written(tmp_path, "rest.bvh", tangled(at_rest))
    guessed, told = pw.animate(source), pw.animate(source, rest_pose=rest)
    assert guessed.measured["source"].status == "fail" and "--rest-pose" in guessed.measured["source"].faults[0].advice
    assert told.measured["source"].status == "pass"
    assert told.subject.solution.angles[:, INDEX["head"], 1] == pytest.approx(0.7, abs=0.02)
    assert rest in told.inputs
    with pytest.raises(pw.PosewrightError, match=r"rest\.bvh: its bones have other axes"):
        pw.animate(source, rest_pose=written(tmp_path, "rest.bvh", at_rest))
    with pytest.raises(pw.PosewrightError, match="names only 0 of the clip's bones"):
        pw.animate(source, rest_pose=written(tmp_path, "rest.bvh", nameless(tangled(at_rest))))


def test_a_source_takes_a_bone_map(tmp_path):
    clip = captured()
    clip.rotations[:, clip.skeleton.names.index("index1_left")] = rotations.about([0, 0, -1], 1.0)
    source, bones = written(tmp_path, "take.bvh", clip), tmp_path / "bones.toml"
    bones.write_text(
        'version = 1\n[bones]\nindex1_left = "ring1_left"\nindex2_left = "ring2_left"\nindex3_left = "ring3_left"\n'
    )
    found, stated = (pw.animate(source, source_map=each).subject.solution.angles for each in (None, bones))
    assert found[0, INDEX["index1_left"], 0] < -0.8 < stated[0, INDEX["index1_left"], 0]
    bones.write_text('version = 1\n[bones]\nhead = "hed"\n')
    with pytest.raises(pw.PosewrightError, match=r"bones\.toml.*hed.*head"):
        pw.animate(source, source_map=bones)
