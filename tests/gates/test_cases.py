"""Inputs that once passed and were wrong. Each must be right, or fail with a finding that says what is wrong."""

import io
import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image

import posewright as pw
from benchmarks.clips import lifted
from benchmarks.planted import edits
from posewright.core.humanoid import INDEX
from posewright.formats.model import read_model
from posewright.gates.motion.contacts import contact_misses
from posewright.gates.motion.pops import pops
from posewright.gates.subject import Subject
from posewright.gates.suite import measure
from posewright.gates.writers.wording import worst_first
from posewright.rig.bare import rig_model
from posewright.rig.mesh.regions import Regions
from tests.apps.command import run
from tests.posecode.documents import document
from tests.rig.figures import tube
from tests.scene.playing import scene_of
from tests.solve.solving import intent_of, play
from tests.solve.walking import places


def failure(report, gate, words):
    """The finding, which must also have a picture."""
    verdict = report[gate]
    found = [
        each for each in worst_first(verdict) if verdict.severity(each) == "fail" and re.search(words, each.message)
    ]
    assert found, [fault.message for each in report.verdicts for fault in each.faults]
    assert Image.open(io.BytesIO(report.draw(found[0]))).width > 700
    return found[0]


@pytest.mark.parametrize(
    ("name", "gate", "words"),
    [
        ("shin-on-the-other-thigh", "skin", "round shin_left follows thigh_right"),
    ],
)
def test_a_character_that_is_misread_or_badly_bound_fails(shared, name, gate, words):
    failure(pw.animate("gait:walk", shared / f"cases/characters/{name}.glb").report, gate, words)


@cache
def walked(shared, name):
    rig = pw.rig_mesh(shared / f"cases/characters/bare-{name}.glb")
    return rig, pw.animate("gait:walk", rig.character)


def slants(motion):
    """Degrees forward and sideways, of the trunk and of each leg, on average over a motion."""
    places = motion.clip.skeleton.world(motion.clip.offsets, motion.clip.rotations)[0].mean(axis=0)
    bones = motion.character.bones
    ends = (("pelvis", "neck"), ("ankle_left", "hip_left"), ("ankle_right", "hip_right"))
    ways = np.array([places[bones[top]] - places[bones[bottom]] for bottom, top in ends])
    return np.degrees(np.arctan2(ways[:, ::2], ways[:, 1:2]))


@pytest.mark.parametrize("name", ["padded-coat", "one-foot-ahead", "on-base", "speck-below", "tilted"])
def test_a_hard_bare_mesh_faces_forward_and_walks_soundly(shared, name):
    rig, motion = walked(shared, name)
    assert rig.rigging.similarity.rotation[2, 2] > 0.98
    assert motion.report.passed, [fault.message for each in motion.report.verdicts for fault in each.faults]
    assert bool(rig.report.left_out) == (name in ("on-base", "speck-below"))


def test_sleeves_that_touch_the_trunk_leave_no_joint_far_off(shared):
    answer = json.loads((shared / "cases/characters/bare-padded-coat.answer.json").read_text())
    rig = walked(shared, "padded-coat")[0]
    places = {joint.name: rig.rigging.similarity.undo(np.array(joint.place)) for joint in rig.report.joints}
    assert max(np.linalg.norm(places[j] - at) for j, at in answer["joints"].items()) < 0.04 * answer["height"]


@pytest.mark.parametrize(("name", "degrees"), [("speck-below", 2), ("tilted", 3)])
def test_a_speck_or_a_lean_does_not_slant_the_walk(shared, name, degrees):
    assert np.abs(slants(walked(shared, name)[1]) - slants(walked(shared, "upright")[1])).max() < degrees


def shoulders_in_the_ribs(shared):
    character = pw.load_character("mannequin")
    moves = {"shoulder_left": np.array([-8.0, -16, 0]), "shoulder_right": np.array([8.0, -16, 0])}
    return edits.with_joints_moved(character, moves)


def on_a_plate(shared):
    """It is skinned to both feet."""
    character = walked(shared, "upright")[0].character
    plate = tube("Plate", (-0.3, 0.01, 0), (0.3, 0.01, 0), [0.01], 4, 12, depth=15)
    feet = np.where(plate.positions[:, :1] > 0, character.bones["ankle_left"], character.bones["ankle_right"])
    return replace(character, parts=(*character.parts, replace(plate, bones=np.tile(feet, 4))))


def over_a_speck(shared):
    return edits.with_button(walked(shared, "upright")[0].character, np.array([0, -0.05, 0]), ("pelvis", "spine"), 0)


def misread(name, **axes):
    return lambda shared: rig_model(read_model(shared / f"cases/characters/{name}.glb"), Regions(**axes)).character


@pytest.mark.parametrize(
    ("planted", "gate", "words"),
    [
        (shoulders_in_the_ribs, "skeleton", "shoulder_.* under the top of the shoulder"),
        (misread("bare-upright", facing="-Z"), "skeleton", "face the wrong way"),
        (on_a_plate, "skin", "foot_.* and foot_.* tears"),
        (over_a_speck, "skeleton", "below the soles"),
        (misread("bare-tilted", up="+Y"), "skeleton", r"leans \d+ degrees forward"),
    ],
)
def test_a_fault_that_is_planted_in_a_new_rig_fails(shared, planted, gate, words):
    failure(pw.animate("gait:walk", planted(shared)).report, gate, words)


@pytest.mark.parametrize(
    "name", ["bare-upright", "rigify-default", "upper-body-beside-lower", "twist-bones-beside-the-arm"]
)
def test_a_sound_character_passes_every_gate(shared, name):
    report = pw.gate(shared / f"cases/characters/{name}.glb", "gait:walk", phases=[0, 0.25, 0.5, 0.75])
    assert [verdict.gate for verdict in report.verdicts if verdict.status == "fail"] == []


@cache
def case(shared, name):
    return pw.animate(shared / f"cases/clips/{name}.bvh")


def test_every_footfall_is_on_a_floor_that_steps_down(shared):
    motion = case(shared, "walk-last-frames-lower")
    lower = np.minimum(places(motion.clip, "toe_left"), places(motion.clip, "toe_right"))[:, 1]
    assert lower[:192].reshape(-1, 16).min(axis=1).max() < 0.04 and motion.measured["floating"].status == "pass"


def test_a_tilted_walk_is_as_its_twin(shared):
    ours, twin = (case(shared, f"walk-tilted-camera{suffix}") for suffix in ("", ".right"))
    assert np.abs(places(ours.clip, "pelvis") - places(twin.clip, "pelvis"))[:, 1].max() < 0.02
    assert np.degrees(np.abs(ours.subject.solution.angles - twin.subject.solution.angles)[:, 0]).max() < 2
    assert ours.measured.passed


def test_a_take_with_pinned_hips_sits_down_on_the_floor(shared):
    motion = case(shared, "sit-hips-pinned")
    first, *_, last = places(motion.clip, "pelvis")[:, 1]
    assert first > 0.85 and last < 0.25 and motion.measured["floating"].status == "pass"


def test_a_turn_of_the_head_survives_a_zero_pose_that_is_no_bodys(shared):
    ours, twin = (case(shared, name).subject.solution.angles for name in ("glance-bones-along-x", "glance-plain"))
    assert np.degrees(np.abs(ours - twin)[:, : INDEX["clavicle_left"]]).max() < 1
    assert case(shared, "glance-bones-along-x").measured.passed


def test_an_upper_body_cheers_on_standing_legs(shared):
    motion = case(shared, "cheer-upper-body")
    assert (
        np.ptp(places(motion.clip, "ankle_left"), axis=0).max()
        < 0.01
        < 0.85
        < places(motion.clip, "pelvis")[:, 1].min()
    )
    assert places(motion.clip, "wrist_right")[:, 1].max() > 1.5 and motion.measured.passed


def test_a_walk_that_is_lifted_off_its_floor_fails(shared):
    subject = case(shared, "walk-tilted-camera.right").subject
    aloft = replace(subject, solution=replace(subject.solution, clip=lifted(subject.clip, 0.15)))
    failure(measure(aloft, "walk"), "floating", "floats 1. cm")


def test_an_animators_clip_that_loses_its_height_fails(shared):
    subject = pw.animate(f"{shared}/motion/packs/quaternius-library.glb#Swim_Fwd_Loop").subject
    sunk = replace(subject, solution=replace(subject.solution, clip=lifted(subject.clip, -0.4)))
    failure(measure(sunk, "swim"), "source", "cm lower than the animation has them")


def test_a_clip_whose_bones_are_taken_for_the_wrong_joints_fails(shared, tmp_path):
    (tmp_path / "bones.toml").write_text(
        'version = 1\n[bones]\nwrist_left = "middle3_left"\nwrist_right = "middle3_right"\n'
    )
    motion = pw.animate(shared / "cases/clips/glance-plain.bvh", source_map=tmp_path / "bones.toml")
    failure(motion.report, "source", "the clip's .* forearm is .*% of the upper arm")


@pytest.mark.parametrize("fps", [30, 120])
def test_a_robots_arm_unwinds_within_its_motors_speed_and_with_no_snap(shared, fps):
    motion = pw.animate(shared / "cases/clips/arm-windmill.bvh", "unitree_g1", fps=fps)
    assert motion.measured["pops"].status == "pass"


def test_a_robots_hinge_past_its_motors_speed_fails():
    motion = pw.animate("gait:run", "unitree_g1")
    hurried = Subject.playing(motion.character, replace(motion.clip, fps=3 * motion.clip.fps))
    (worst, *_) = (reading for reading in pops(hurried).readings if reading.subject.endswith("_joint"))
    assert pops(hurried).status == "fail"
    assert re.search("knee_joint turns at .. rad/s .* its motor's limit is 20", worst.message)


@pytest.mark.parametrize("name", ["walk-tilted-camera.right", "glance-plain"])
def test_a_sound_clip_passes(shared, name):
    assert pw.animate(shared / f"cases/clips/{name}.bvh").report.passed


def test_an_angle_that_the_contacts_do_not_allow_fails(shared):
    report = pw.animate(shared / "cases/posecode/sun-salutation.posecode").measured
    failure(report, "bending", "shoulder_.* has 4. degrees more flex .*Chaturanga")


@pytest.mark.parametrize(
    "name",
    [
        "bulgarian-split-squat",
        "burpee-headstand",
        "fall-on-the-back",
        "side-plank",
        "step-down",
        "half-turn-way-back",
        "arms-snag",
        "bird-dog",
        "downward-dog-feet-walk",
        "floor-press-hips-lift",
        "forehand-feet-move",
    ],
)
def test_a_movement_that_comes_out_as_written_passes(shared, name):
    assert pw.animate(shared / f"cases/posecode/{name}.posecode").measured.passed


def test_a_foot_that_is_sent_to_the_floor_and_stops_on_the_box_fails():
    text = pw.check("example:box-knee-drive").text
    on_the_box = play(text.replace("reach: foot_right floor", "reach: foot_right box"))
    misses = contact_misses(Subject(on_the_box.character, intent_of(text), on_the_box.solution))
    assert misses.status == "fail" and re.match("foot_right ends 2.* from the floor", worst_first(misses)[0].message)


def test_hold_neutral_is_judged_only_on_the_axes_that_a_joint_has(shared):
    motion = pw.animate(shared / "posecode/examples/superhero-landing.posecode", shared / "characters/bare/male.glb")
    knees = [each.message for each in motion.measured["bending"].readings if each.subject.startswith("knee")]
    assert knees and all(re.search("flex|extend", message) for message in knees)


def test_a_repeat_between_steps_gets_a_hint(shared):
    (hint,) = pw.check(shared / "cases/posecode/repeat-between-steps.posecode").hints
    assert hint.line == 14 and "counts the whole movement" in hint.message


def test_advice_when_it_is_followed_gives_a_document_that_passes(shared):
    lines = (shared / "posecode/examples/glute-bridge.posecode").read_text().splitlines()
    report = pw.animate("\n".join(lines)).report
    (advice,) = {each.advice for verdict in report.verdicts for each in verdict.faults if "motion pass" in each.advice}
    written, line = re.search(r'write "(.*)" on line (\d+): that was tried, and makes the motion pass', advice).groups()
    lines[int(line) - 1] = written
    assert pw.animate("\n".join(lines)).report.passed


def test_a_kerb_is_stepped_on_and_wading_through_it_would_fail(shared):
    scenes = shared / "cases/scenes"
    played = pw.run_scene(scenes / "kerb.scene.json", scenes / "ahead.route.json")
    assert played.report.passed
    level = pw.run_scene(scene_of(), scenes / "ahead.route.json").subject
    wading = replace(level, solution=replace(level.solution, clip=replace(level.clip, props=played.clip.props)))
    failure(measure(wading, "kerb"), "props", "into the")


def test_the_report_says_when_the_body_lacks_a_joint_that_a_line_turns(shared):
    report = pw.animate(
        document("fingers: flex 80", "ground-lock: feet"), shared / "characters/rigged/knight.glb"
    ).report
    (fault,) = report["bending"].faults
    assert fault.line == 5 and "has no joint that can turn for" in fault.message and "index_left" in fault.message


def test_animate_prints_the_worst_failures_in_three_lines_and_still_succeeds(tmp_path):
    far = "reach: hand_left bar", "reach: hand_right wall", "reach: foot_left seat", "expect: head below knees"
    (tmp_path / "wild.posecode").write_text(document(*far, top="prop bar\n  prop wall\n  prop chair"))
    done = run(tmp_path, "animate", tmp_path / "wild.posecode", "-o", "wild.bvh")
    *worst, more = done.stderr.splitlines()
    assert done.returncode == 0 and len(worst) == 2 and all(": warning: " in line for line in worst)
    assert re.fullmatch(r" +and \d+ more failures, which --report FILE.html shows", more)
    assert run(tmp_path, "animate", "example:squat", "-o", "squat.bvh").stderr == ""


def test_rig_says_that_a_skeleton_is_unlikely_without_being_asked(shared, tmp_path):
    (tmp_path / "backward.toml").write_text('version = 1\nfacing = "-Z"')
    mesh = shared / "cases/characters/bare-upright.glb"
    done = run(tmp_path, "rig", mesh, "--regions", "backward.toml", "-o", "rigged.glb")
    assert done.returncode == 0 and re.search("fail: foot_.* reaches", done.stderr)


def test_a_command_can_say_that_its_motion_sits_on_something_unseen(shared, tmp_path):
    sitting = f"{shared}/motion/packs/quaternius-library.glb#Sitting_Idle_Loop"
    statuses = []
    for options in ([], ["--unseen-support"]):
        run(tmp_path, "animate", sitting, "--character", "soma", "-o", "sit.bvh", "--report", "sit.json", *options)
        statuses.append(json.loads((tmp_path / "sit.json").read_text())["gates"]["balance"]["status"])
    assert statuses == ["fail", "skip"]
