"""An animator's clips keep their heights, their origins and their hands, on a body of another build."""

from functools import cache

import numpy as np
import pytest

import posewright as pw
from benchmarks.clips import joint_places, lifted
from posewright.bodies.mannequin import mannequin
from posewright.core.humanoid import INDEX
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_animation
from tests.solve.walking import places, walked

KNIGHT, LIBRARY = "characters/rigged/knight.glb", "motion/packs/quaternius-library.glb"


@cache
def played(shared, pack, name):
    return pw.animate(f"{shared}/{pack}#{name}", unseen_support=True)


def theirs(shared, name, bone):
    clip = read_animation(shared / LIBRARY, name)
    return clip.skeleton.world(clip.offsets, clip.rotations)[0][:, clip.skeleton.names.index(bone)]


@pytest.mark.parametrize("name", ["Death01", "Jump_Start", "Swim_Fwd_Loop", "Crouch_Fwd_Loop"])
def test_the_hips_keep_their_height_and_their_place(shared, name):
    motion = played(shared, LIBRARY, name)
    assert np.abs(places(motion.clip, "hip_left") - theirs(shared, name, "DEF-thigh.L")).max() < 0.09
    assert motion.measured["source"].status == motion.measured["floor"].status == "pass"


def test_a_stout_bodys_death_leaves_a_slim_one_lying_on_the_floor(shared):
    motion = played(shared, KNIGHT, "Death_A")
    assert max(places(motion.clip, joint)[-1, 1] for joint in ("pelvis", "chest", "head", "ankle_left")) < 0.17
    assert places(motion.clip, "pelvis")[:, 1].max() > 1.1  # It is thrown into the air first.


@pytest.mark.parametrize(
    ("pack", "first", "second"),
    [
        (KNIGHT, "Sit_Chair_Down", "Sit_Chair_Idle"),
        (KNIGHT, "Death_A", "Death_A_Pose"),
        (LIBRARY, "Jump_Start", "Jump_Loop"),
        (LIBRARY, "Sitting_Enter", "Sitting_Idle_Loop"),
    ],
)
def test_clips_that_met_still_meet(shared, pack, first, second):
    before, after = (joint_places(played(shared, pack, name).clip, mannequin()) for name in (first, second))
    assert np.linalg.norm(before[-1] - after[0], axis=1).max() < 0.05


def test_a_stout_bodys_arms_hang_by_a_slim_ones_sides_with_fists_closed(shared):
    motion = played(shared, KNIGHT, "Idle")
    arm = (places(motion.clip, "elbow_left") - places(motion.clip, "shoulder_left")).mean(axis=0)
    assert np.degrees(np.arctan2(arm[0], -arm[1])) < 25
    assert np.degrees(motion.subject.solution.angles[:, INDEX["middle2_right"], 0]).max() < -80
    assert motion.measured.passed


def test_an_arm_that_passes_gimbal_lock_in_a_loop_keeps_its_way(shared):
    wrist = places(played(shared, LIBRARY, "Fixing_Kneeling").clip, "wrist_right")
    assert np.linalg.norm(wrist - theirs(shared, "Fixing_Kneeling", "DEF-hand.R"), axis=1).mean() < 0.12


def test_capture_that_was_saved_as_gltf_still_has_its_floor_found(tmp_path):
    adrift = lifted(walked(), np.linspace(0.1, 0.3, walked().frame_count))
    (tmp_path / "take.glb").write_bytes(encode_glb(mannequin(), [adrift]))
    heights = places(pw.animate(tmp_path / "take.glb").clip, "pelvis")[:, 1]
    np.testing.assert_allclose(heights, places(walked(), "pelvis")[:, 1], atol=0.025)
