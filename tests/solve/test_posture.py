"""A body's posture comes from its contacts, and it can go from any posture to any other."""

from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from posewright.core import rotations
from posewright.core.humanoid import INDEX
from posewright.formats.bvh import encode_bvh
from posewright.gates.motion.sliding import sliding
from tests.solve.documents import nudged
from tests.solve.solving import FEET, document, play

ON_ALL_FOURS = "ground-lock: hands, feet"


def facing(played, frame):
    """Where the chest's front points."""
    return played.subject.joints.turned("chest", (0, 0, 1))[frame]


def steps_of(played, joint):
    return np.linalg.norm(np.diff(played.at(joint), axis=0), axis=1)


@pytest.mark.parametrize(("side", "other"), [("right", "left"), ("left", "right")])
def test_one_hand_and_one_foot_make_a_side_plank(side, other):
    turn = f"2s settle; shoulders: flex 0; shoulders: abduct 85; ground-lock: hand_{side}, foot_{side}"
    played = play(document(turn, f"2s settle; shoulders: abduct 0; shoulders: flex 90; {ON_ALL_FOURS}", start="plank"))
    assert abs(facing(played, 60)[1]) < 0.15
    assert played.at(f"wrist_{other}")[60, 1] > 1.3 and played.at("pelvis")[60, 1] > 0.4
    assert max(played.misses()) < 0.01 and steps_of(played, f"wrist_{side}").sum() < 0.03


def test_a_prone_body_rolls_on_to_its_back_without_rising():
    played = play(document("2s settle; ground-lock: back", start="prone; shoulders: flex 170"))
    assert facing(played, 0)[1] < -0.95 and facing(played, 60)[1] > 0.95
    assert played.at("head")[:, 1].max() < 0.3
    assert abs(played.at("pelvis")[60, 0]) > 0.2 and sliding(played.subject).worst < 1
    assert steps_of(played, "shoulder_left").max() < 0.05


def test_locked_feet_turn_raised_legs_into_a_sit_up():
    bent = "1s settle; hips: flex 50; knees: flex 100; ground-lock: back"
    played = play(document(bent, f"1.5s settle; hips: flex 115; spine: flex 30; {FEET}", start="supine"))
    assert played.at("head")[75, 1] > 0.6 and played.at("pelvis")[75, 1] < 0.15


def test_the_same_contacts_give_the_same_plank_from_any_start():
    plank = f"3s settle; shoulders: flex 90; {ON_ALL_FOURS}"
    heights = [play(document(plank, start=start)).at("chest")[90, 1] for start in ("standing", "plank", "prone")]
    assert np.ptp(heights) < 0.03 and 0.4 < heights[0] < 0.6


@pytest.mark.parametrize("down", ["ground-lock: back", f"shoulders: flex 90; {ON_ALL_FOURS}"])
def test_a_slow_step_gets_down_and_up_by_way_of_a_squat(down):
    motion = pw.animate(document(f"3s settle; {down}"))
    knees = np.degrees(motion.subject.solution.angles[:, INDEX["knee_left"], 0])
    assert knees[:90].max() > 80 and knees[90:].max() > 80
    assert motion.measured.passed


def test_a_hinge_on_hands_and_feet_is_a_plank_unless_the_arms_are_raised_for_a_pike():
    def hips(shoulders):
        played = play(document(f"2s settle; pelvis: hinge 72; shoulders: flex {shoulders}; {ON_ALL_FOURS}"))
        return played.at("pelvis")[60, 1] - played.at("chest")[60, 1]

    assert hips(75) < 0 < 0.1 < hips(170)


def test_legs_go_back_to_a_plank_one_at_a_time():
    crouch = (
        f"1s settle; pelvis: hinge 55; hips: flex 80; knees: flex 130; shoulders: flex 80; {FEET}; reach: hands floor"
    )
    back = "2s settle; pelvis: hinge 0; hips: flex 0; knees: flex 0; ground-lock: hands; reach: feet floor"
    played = play(document(crouch, back))
    left, right = (steps_of(played, f"toe_{side}")[30:90] > 0.005 for side in ("left", "right"))
    assert left.any() and right.any() and not (left & right).any()


def test_a_lying_start_is_clear_of_the_props():
    motion = pw.animate(document("1s settle; knee_left: flex 20; pin: pelvis floor", start="prone", props=["chair"]))
    assert motion.measured["props"].status == "pass"


def test_in_a_hop_the_centre_of_mass_falls_freely():
    subject = pw.animate("example:star-jump").subject
    heights = subject.parts.centre_of_mass(subject.joints)[:, 1]
    airborne = subject.support.gaps.min(axis=1) > 1
    inner = airborne[:-2] & airborne[1:-1] & airborne[2:]
    assert inner.sum() >= 6
    assert np.diff(heights, 2)[inner].mean() * 30**2 == pytest.approx(-9.81, abs=1.5)


# By example, a seed that comes near to one of the solver's choices
NUDGES = {"box-knee-drive": 1, "bird-dog": 1, "kneeling-salute": 1, "chin-up": 1}
NUDGES |= {"cat-cow": 7, "push-up": 2, "prone-back-extension": 20, "box-jump": 7}


@pytest.mark.parametrize("name", NUDGES)
def test_a_degree_in_every_angle_moves_no_joint_far(name):
    text = pw.check(f"example:{name}").text
    plain, *others = (play(each).subject.joints.places for each in (text, nudged(text, 0), nudged(text, NUDGES[name])))
    assert max(np.linalg.norm(each - plain, axis=2).max() for each in others) < 0.05


@pytest.mark.parametrize("axis", [(0, 0, 1), (0.05, 0.03, 1), (1, 0, 0)], ids=["cartwheel", "askew", "somersault"])
def test_a_clip_that_turns_right_over_is_followed_all_the_way_round(axis, tmp_path):
    star = pw.animate(document(f"1s settle; shoulders: abduct 160; hips: abduct 30; {FEET}"), "soma").clip
    offsets, turns = np.tile(star.offsets[30], (91, 1, 1)), np.tile(star.rotations[30], (91, 1, 1))
    axis, angles = np.divide(axis, np.linalg.norm(axis)), np.linspace(0, 2 * np.pi, 91)
    turns[:, 0] = rotations.multiply(rotations.about(axis, angles), turns[:, 0])
    offsets[:, 0] += 0.9 * np.outer(angles, np.cross(axis, (0, 1, 0)))
    offsets[:, 0, 1] += 0.05 - star.skeleton.world(offsets, turns)[0][..., 1].min(axis=1)
    (tmp_path / "turn.bvh").write_bytes(encode_bvh(replace(star, offsets=offsets, rotations=turns, markers=())))
    motion = pw.animate(tmp_path / "turn.bvh")
    for way in ((0, 1, 0), (0, 0, 1)):
        asked = rotations.rotate(rotations.about(axis, angles), np.array(way, float))
        assert (motion.subject.joints.turned("pelvis", way) * asked).sum(axis=1).min() > np.cos(np.radians(10))
    assert motion.measured["pops"].status != "fail"


def test_a_fold_that_is_written_the_same_on_both_sides_does_not_buckle_to_one():
    fold = "1.5s settle; pelvis: hinge 100; hips: flex 110; knees: flex 25; shoulders: flex 100; ground-lock: feet"
    played = play(document(f"{fold}; reach: hands floor"))
    assert abs(played.at("pelvis")[played.keys[1], 0]) < 0.03
