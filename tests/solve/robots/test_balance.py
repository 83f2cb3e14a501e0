"""Balanced motion, as a tool that shares no code with the product measures it in MuJoCo."""

import importlib
import json
from functools import cache

import numpy as np
import pytest

import posewright as pw
from posewright.apps.cli import run
from posewright.core.hinges import hinge_angles
from tests.solve.robots.models import G1, T1, TODDY, build, mjcf, urdf

loaded = cache(pw.load_character)
ON_ONE_LEG = """posecode exercise "Stork"
  rig humanoid
  {style}
  pose start = standing
  step "Wait" 3s settle:
    elbows: flex 20
    ground-lock: feet
  step "Lift" 0.5s flow:
    hip_left: flex 70
    knee_left: flex 80
    ground-lock: foot_right
  step "Lower" 0.5s settle:
    hip_left: flex 0
    knee_left: flex 0
    ground-lock: feet
"""


@pytest.fixture
def measured(shared, tmp_path):
    def measure(motion, model):
        pw.save_g1_csv(motion, tmp_path / "a.csv", "unitree", motion.clip.fps)
        return importlib.import_module("measure_robot").measure(shared / model, tmp_path / "a.csv", motion.clip.fps)

    return measure


def angles_of(motion):
    return hinge_angles(motion.clip.skeleton, motion.character.robot, motion.clip.rotations)


@pytest.mark.parametrize(("model", "source", "fps"), [(G1, "example:reverse-lunge", 100), (T1, "gait:walk", 30)])
def test_balance_supports_the_motion_and_keeps_its_timing_its_footfalls_and_its_limbs(
    shared, measured, model, source, fps
):
    plain, motion = (pw.animate(source, loaded(shared / model), fps=fps, kinematic=each) for each in (True, False))
    before, after = measured(plain, model), measured(motion, model)
    assert before["unsupported_percent"] > 5
    assert after["unsupported_percent"] <= 2
    assert after["overloaded_percent"] <= 1
    assert after["past_limit_deg"] == 0
    assert after["slide_cm"] < 1
    assert after["sink_cm"] < 0.3
    assert motion.frame_count == plain.frame_count
    assert np.degrees(np.abs(angles_of(motion) - angles_of(plain)).mean()) < 10
    assert angles_of(motion)[-1] == pytest.approx(angles_of(motion)[0], abs=1e-3)
    assert plain.measured["dynamics"].status != "pass"
    assert motion.measured["dynamics"].status == "pass"


@pytest.mark.parametrize("model", [G1, T1, TODDY])
def test_feasible_run_is_supported_within_its_motors(shared, measured, model):
    found = measured(pw.animate("gait:run", loaded(shared / model), feasible=True, loops=3), model)
    assert found["unsupported_percent"] <= 10
    assert found["overloaded_percent"] <= 5
    assert found["fastest_rad_s"] <= 20


def test_gate_counts_the_frames_that_the_other_tool_does(shared, measured):
    motion = pw.animate(shared / "motion/cmu/train/16_35.bvh.gz", loaded(shared / T1), kinematic=True)
    found, ours = measured(motion, T1), {each.subject: each.amount for each in motion.report["dynamics"].readings}
    assert min(found["unsupported_percent"], found["overloaded_percent"]) > 20
    assert ours["unsupported"] == pytest.approx(found["unsupported_percent"], abs=8)
    assert ours["overloaded"] == pytest.approx(found["overloaded_percent"], abs=8)


def test_only_the_span_that_needs_it_is_slowed_and_the_report_says_by_how_much(shared):
    plain, slow = (pw.animate("example:squat-jump", loaded(shared / TODDY), feasible=each) for each in (False, True))
    start, end, times = slow.subject.slowed[0]
    assert slow.clip.seconds - plain.clip.seconds == pytest.approx(
        sum((b - a) * (1 - 1 / k) for a, b, k in slow.subject.slowed), abs=0.2
    )
    assert end - start < slow.clip.seconds - 0.3
    assert slow.clip.markers[-1].end == pytest.approx(slow.clip.seconds)
    assert any(f"{times:.2f} times" in each.message for each in slow.report["dynamics"].faults)


def test_what_a_motor_cannot_hold_fails_with_its_time_and_a_plot(tmp_path):
    (model := tmp_path / "weak.xml").write_text(mjcf(build(ankle_torque=8)))
    motion = pw.animate("example:heel-raise", model, feasible=True)
    fault = next(each for each in motion.report["dynamics"].faults if each.subject == "overloaded span")
    assert (motion.report["dynamics"].severity(fault), "foot_0_joint needs" in fault.message) == ("fail", True)
    assert 0 < fault.frame < motion.frame_count
    assert motion.report["dynamics"].plot().startswith(b"\x89PNG")


def test_hands_stay_out_of_the_head_and_a_windmill_never_snaps(shared, measured):
    text = 'posecode exercise "Ears"\n  rig humanoid\n  pose start = standing\n  step "Up" 1s settle:\n'
    text += "    shoulders: flex 150\n    shoulders: adduct 20\n    elbows: flex 120\n    ground-lock: feet\n"
    assert measured(pw.animate(text, loaded(shared / G1), kinematic=True), G1)["overlap_cm"] < 1
    for model in (G1, T1, TODDY):
        found = measured(
            pw.animate(shared / "cases/clips/arm-windmill.bvh", loaded(shared / model), kinematic=True), model
        )
        assert found["fastest_rad_s"] < 14


def test_kinematic_and_feasible_together_are_refused():
    with pytest.raises(pw.PosewrightError, match="choose one"):
        pw.animate("gait:walk", "unitree_g1", kinematic=True, feasible=True)


def test_batch_indexes_each_clips_dynamics(shared, tmp_path):
    options = ["--character", str(shared / T1), "--format", "npz,pkl", "--kinematic", "-j", "1", "-o", str(tmp_path)]
    assert run(["batch", "gait:run", *options]) == 0
    assert np.load(tmp_path / "t1_mocap/run.npz")["fps"] == 50
    assert '"dynamics"' in json.dumps(json.loads((tmp_path / "index.json").read_text()))


def test_natural_person_shifts_their_weight_before_a_foot_lifts_and_is_otherwise_left_alone(monkeypatch):
    text = ON_ONE_LEG.format(style="style natural")
    balanced = pw.animate(text).clip
    monkeypatch.setattr("posewright.solve.balance.people.balanced", lambda plant, poses, *_, **__: poses)
    plain = pw.animate(text).clip
    hips = [
        each.skeleton.world(each.offsets, each.rotations)[0][:, pw.load_character().bones["pelvis"]]
        for each in (plain, balanced)
    ]
    assert np.array_equal(balanced.rotations[:45], plain.rotations[:45])
    assert np.array_equal(balanced.rotations[-1], plain.rotations[-1])
    assert (hips[1] - hips[0])[90, 0] < -0.02


def test_foot_that_is_laid_flat_does_not_grind_through_a_turn(shared, measured):
    motion = pw.animate(shared / "motion/cmu/train/16_29.bvh.gz", loaded(shared / T1))
    assert measured(motion, T1)["slide_cm"] < 1


@pytest.mark.parametrize("model", [T1, TODDY])
def test_swinging_arms_do_not_catch_on_wide_hips(shared, model):
    report = pw.animate("gait:walk", loaded(shared / model)).measured
    assert [each.gate for each in report.verdicts if each.status == "fail"] == []


@pytest.mark.parametrize(
    ("model", "source", "kinematic"),
    [(T1, "example:hands-on-hips", False), (T1, "example:clap", True), (T1, "16_06", False), (TODDY, "16_42", False)],
)
def test_robot_stays_out_of_itself_and_its_feet_stay_put(shared, measured, model, source, kinematic):
    source = source if ":" in source else shared / f"motion/cmu/test/{source}.bvh.gz"
    found = measured(pw.animate(source, loaded(shared / model), kinematic=kinematic), model)
    assert max(found["overlap_cm"], found["slide_cm"]) < 0.5


@pytest.mark.parametrize("model", [None, T1])
def test_robot_sits_on_its_chair_and_stays_there_when_it_is_balanced(shared, model):
    report = pw.animate("example:sit-to-stand", loaded(shared / model) if model else "unitree_g1").measured
    assert [each.gate for each in report.verdicts if each.status == "fail"] == []


def test_what_a_robot_holds_stays_in_its_hand_when_it_is_balanced_and_slowed(shared):
    text = pw.check("example:squat-jump").text.replace("rig humanoid", "rig humanoid\n  hold: dumbbell hands")
    motion = pw.animate(text, loaded(shared / TODDY), feasible=True)
    assert motion.subject.slowed
    hands = [motion.character.bones[f"wrist_{side}"] for side in ("left", "right")]
    wrists = motion.clip.skeleton.world(motion.clip.offsets, motion.clip.rotations)[0][:, hands]
    for item in motion.clip.items:
        assert np.ptp(np.linalg.norm(wrists - item.places[:, None], axis=2).min(axis=1)) < 0.002


def test_hand_that_its_shoulders_range_holds_back_fails_and_names_the_hinge(shared):
    jams = pw.animate(shared / "cases/clips/arm-windmill.bvh", loaded(shared / T1), kinematic=True).measured["jams"]
    assert jams.status == "fail"
    assert "range of Right_" in jams.faults[0].advice


def test_free_leg_that_its_hips_range_holds_back_fails(shared):
    text = ON_ONE_LEG.format(style="").replace("flex 70", "flex 140").replace("flex 80", "flex 5")
    jams = pw.animate(text, loaded(shared / T1), kinematic=True).measured["jams"]
    assert jams.status == "fail"
    assert "range of Left_Hip_Pitch" in jams.faults[0].advice


@pytest.mark.parametrize(("source", "fps"), [("gait:run", 120), ("example:squat-jump", 50)])
def test_feet_do_not_skid_between_the_frames_that_were_balanced(shared, measured, source, fps):
    motion = pw.animate(source, loaded(shared / G1), fps=fps)
    assert measured(motion, G1)["slide_cm"] < 0.5
    assert motion.measured["sliding"].status == "pass"


def test_hands_keep_to_their_paths_through_jumping_jacks(shared):
    motion = pw.animate(shared / "motion/cmu/train/14_20.bvh.gz", loaded(shared / G1), start=0.5, end=4, kinematic=True)
    assert motion.measured["jams"].status == "pass"


def test_walk_is_slowed_for_legs_whose_motors_are_strong_but_slow(tmp_path):
    (model := tmp_path / "slow.urdf").write_text(urdf(build(), speed=2.0))
    motion = pw.animate("gait:walk", model, feasible=True)
    assert motion.subject.slowed
    assert motion.measured["sliding"].status == "pass"


def test_a_motors_damping_counts_against_its_torque(tmp_path):
    def swiftest(damping):
        text = mjcf(build()).replace("<worldbody>", f'<default><joint damping="{damping}"/></default><worldbody>')
        (model := tmp_path / f"{damping}.xml").write_text(text)
        return np.diff(angles_of(pw.animate("gait:walk", model)), axis=0).std(axis=0).max()

    assert swiftest(40) < 0.9 * swiftest(0)


def test_a_scene_that_is_slowed_keeps_its_events_with_its_motion(shared, tmp_path):
    (model := tmp_path / "slow.urdf").write_text(urdf(build(), speed=3.0))
    scene, route = (shared / f"cases/scenes/{name}.json" for name in ("stairs.scene", "ahead.route"))
    plain, slow = (
        pw.run_scene(scene, route, loaded(model), kinematic=not each, feasible=each) for each in (False, True)
    )
    assert slow.clip.seconds > plain.clip.seconds + 0.3
    there = [each.clip.offsets[round(each.events[-1].at * 30), 0, ::2] for each in (plain, slow)]
    assert slow.events[-1].at > plain.events[-1].at + 0.1
    assert there[1] == pytest.approx(there[0], abs=0.1)
