"""Each kind of contact, judged on the skin."""

import numpy as np
import pytest

from posewright.gates.motion.balance import balance
from tests.solve.solving import FEET, document, play

SQUAT = f"1s settle; hips: flex 80; knees: flex 95; pelvis: hinge 30; shoulders: flex 80; {FEET}"
PLANK = "ground-lock: hands, feet"


def test_planted_foot_stays_put_and_flat_through_a_squat():
    played = play(document(SQUAT))
    assert np.ptp(played.at("toe_left"), axis=0).max() < 0.001
    assert np.ptp(played.at("ankle_left"), axis=0).max() < 0.006
    assert played.at("pelvis")[30, 1] < 0.65
    assert played.degrees("knee_left")[30] == pytest.approx(95, abs=2)


def test_pointing_the_feet_lifts_the_heels_over_flat_toes():
    played = play(document(f"1s settle; ankles: plantarflex 35; {FEET}"))
    assert played.at("ankle_left")[30, 1] > played.at("ankle_left")[0, 1] + 0.05
    assert np.allclose(played.skin(30, "toe_left").max(0), played.skin(0, "toe_left").max(0), atol=0.012)


def test_hips_move_over_a_single_standing_foot():
    played = play(document("1s settle; hip_right: flex 80; knee_right: flex 80; pin: foot_left floor"))
    assert played.at("pelvis")[30, 0] > 0.06
    assert balance(played.subject).status == "pass"


def test_sitting_back_on_nothing_is_off_balance():
    played = play(document(f"1s settle; hips: flex 90; knees: flex 90; {FEET}"))
    assert balance(played.subject).worst > 10


def test_palms_lie_flat_and_still_through_a_push_up():
    played = play(
        document(f"1s settle; shoulders: flex 20; shoulders: abduct 25; elbows: flex 100; {PLANK}", start="plank")
    )
    for frame in (0, 15, 30):
        assert played.skin(frame, "wrist_left")[:, 1].min() < 0.005
        assert played.skin(frame, "middle3_left")[:, 1].min() < 0.02
    assert np.ptp(played.at("middle1_left"), axis=0).max() < 0.012
    assert played.at("middle1_left")[0, 2] > played.at("wrist_left")[0, 2] + 0.05
    assert played.at("chest")[30, 1] < played.at("chest")[0, 1] - 0.1


def test_a_knee_and_a_fist_come_down_to_the_floor():
    pose = "pelvis: hinge 45; spine: flex 50; hip_right: flex 84; knee_right: flex 123; knee_left: flex 105"
    contacts = "ground-lock: foot_right; reach: knee_left floor; reach: fist_left floor"
    played = play(document(f"1s settle; {pose}; shoulder_left: flex 95; {contacts}"))
    assert abs(played.skin(30, "hip_left", "knee_left")[:, 1].min()) < 0.005
    assert abs(played.skin(30, "index1_left", "middle1_left", "ring1_left", "pinky1_left")[:, 1].min()) < 0.005
    assert played.degrees("middle1_left")[30] < -60


def test_a_hand_reaches_the_skin_of_a_landmark():
    played = play(document(f"1s settle; elbow_right: flex 110; {FEET}; reach: hand_right chest"))
    hand, chest = played.skin(30, "wrist_right"), played.skin(30, "chest", "spine")
    assert np.linalg.norm(hand[:, None] - chest[None], axis=2).min() < 0.015
    assert max(played.misses()) < 0.01


def test_a_target_out_of_reach_is_reported_and_does_not_fold_the_body():
    played = play(document(f"1s settle; {FEET}; reach: hand_left floor"))
    gap = played.skin(30, "middle3_left", "ring3_left", "index3_left")[:, 1].min()
    assert gap > 0.5 and max(played.misses()) == pytest.approx(gap, abs=0.01)
    assert played.at("head")[30, 1] == pytest.approx(played.at("head")[0, 1], abs=0.005)


def test_a_bridge_sets_the_feet_before_it_lifts_the_hips():
    played = play(document(f"2s settle; knees: flex 90; hips: extend 10; {FEET}", start="supine"))
    lifting = int((played.at("pelvis")[:, 1] > played.at("pelvis")[0, 1] + 0.02).argmax())
    assert lifting > 0 and played.skin(lifting, "toe_left")[:, 1].min() < 0.002
    assert played.skin(60, "chest", "clavicle_left")[:, 1].min() < 0.005


def test_a_prone_arm_sweeps_round_rather_than_through_the_floor():
    played = play(document("1.5s settle; shoulders: flex 150; spine: extend 15; pin: pelvis floor", start="prone"))
    assert played.at("wrist_left")[:45, 0].max() > 0.5
    assert np.ptp(played.at("pelvis")[:, 1]) < 0.015


def test_an_arm_goes_round_the_trunk():
    played = play(document(f"1s settle; shoulder_left: adduct 50; {FEET}"))
    wrist, trunk = played.at("wrist_left")[30], played.skin(30, "pelvis", "spine", "hip_left", "hip_right")
    level = trunk[np.abs(trunk[:, 1] - wrist[1]) < 0.03]
    inside = (level[:, ::2].min(0) + 0.02 < wrist[::2]) & (wrist[::2] < level[:, ::2].max(0) - 0.02)
    assert not inside.all()


def test_the_clavicle_rises_with_the_arm():
    played = play(document("1s settle; shoulder_left: abduct 170"))
    assert played.at("shoulder_left")[30, 1] > played.at("shoulder_left")[0, 1] + 0.03
    assert played.at("shoulder_right")[30, 1] == pytest.approx(played.at("shoulder_right")[0, 1], abs=0.003)
