"""Props bear the body and block it."""

import numpy as np
import pytest

from posewright.bodies.mannequin import Proportions, build_mannequin, mannequin
from tests.solve.solving import FEET, document, play

SIT = "1.5s settle; hips: flex 90; knees: flex 90"


@pytest.fixture(scope="module", params=["standard", "short"])
def body(request):
    return mannequin() if request.param == "standard" else build_mannequin(Proportions(height=1.3, leg_length=0.9))


def deepest_in_blocks(played):
    depths = [0.0]
    for frame in range(0, played.solution.clip.frame_count, 3):
        skin = played.skin(frame)
        for block in played.solution.clip.props[0].blocks:
            depths.append(np.minimum(skin - block.low, block.high - skin).min(1).max())
    return max(depths)


def test_a_chair_stops_a_squat_that_would_go_through_it(body):
    played = play(document(f"1.5s settle; hips: flex 105; knees: flex 105; {FEET}", props=["chair"]), body)
    seat = played.solution.clip.props[0].blocks[0].high[1]
    assert played.skin(45, "pelvis", "hip_left")[:, 1].min() == pytest.approx(seat, abs=0.02)
    assert deepest_in_blocks(played) < 0.01


def test_a_seated_start_sits_on_the_chair_with_its_feet_down(body):
    played = play(document("1s settle; spine: twist-left 30", start="seated", props=["chair"]), body)
    assert played.at("pelvis")[0, 1] > played.solution.clip.props[0].blocks[0].high[1]
    assert played.skin(30, "toe_left")[:, 1].min() < 0.003
    assert deepest_in_blocks(played) < 0.01


def test_the_feet_walk_out_so_that_the_back_meets_the_wall(body):
    played = play(document(f"{SIT}; {FEET}", props=["wall"]), body)
    face = played.solution.clip.props[0].blocks[0].high[2]
    assert played.skin(45)[:, 2].min() == pytest.approx(face, abs=0.02)
    assert deepest_in_blocks(played) < 0.01


def test_a_pinned_foot_stands_on_the_box(body):
    up = "1s settle; hip_left: flex 70; knee_left: flex 80; ground-lock: foot_right; reach: foot_left box"
    stand = (
        "1s settle; hip_left: flex 0; knee_left: flex 0; hip_right: flex 85; knee_right: flex 90; pin: foot_left box"
    )
    played = play(document(up, stand, up + "; hip_right: flex 0; knee_right: flex 0", props=["box"]), body)
    top = played.solution.clip.props[0].blocks[0].high[1]
    assert played.skin(60, "ankle_left", "toe_left")[:, 1].min() == pytest.approx(top, abs=0.003)
    assert np.abs(np.diff(played.at("pelvis")[:, 1], 2)).max() < 0.015
    assert played.at("pelvis")[60, 1] == pytest.approx(played.at("pelvis")[0, 1] + top, abs=0.02)
    assert deepest_in_blocks(played) < 0.01


@pytest.mark.parametrize(
    ("prop", "step"),
    [("bar", "shoulders: flex 175; grip: hands bar"), ("dip-bars", "knees: flex 60; grip: hands bars")],
)
def test_a_grip_closes_the_fingers_round_the_rod_and_lifts_the_feet(body, prop, step):
    played = play(document(f"1.5s settle; {step}", props=[prop]), body)
    rod = played.solution.clip.props[0].rods[0]
    axis = np.subtract(rod.end, rod.start) / np.linalg.norm(np.subtract(rod.end, rod.start))
    gaps = []
    for joint in ("wrist_left", "middle2_left", "middle3_left"):
        skin = played.skin(45, joint) - rod.start
        gaps.append(np.linalg.norm(skin - np.outer(skin @ axis, axis), axis=1).min() - rod.radius)
    assert np.abs(gaps).max() < 0.01
    assert played.lowest()[45] > 0.03


def test_the_hands_take_the_bar_before_the_feet_leave_the_floor():
    played = play(document("2s settle; shoulders: flex 175; grip: hands bar", props=["bar"]))
    leaving = int((played.lowest() > 0.005).argmax())
    assert np.linalg.norm(played.at("wrist_left")[leaving] - played.at("wrist_left")[60]) < 0.03


def test_a_foot_leaves_room_on_a_box_for_the_one_that_follows():
    first = "1s settle; hip_left: flex 50; knee_left: flex 70; hip_left: abduct 20; ground-lock: foot_right"
    second = "1.5s settle; posture: standing; pin: foot_left box; reach: foot_right box"
    played = play(document(f"{first}; reach: foot_left box", second, props=["box height 0.18 at 0.5 0.05"]))
    assert (played.at("ankle_left") - played.at("ankle_right"))[played.keys[2], 0] > 0.14


def test_fingers_clear_a_tables_edge():
    step = "2s settle; pelvis: hinge 35; shoulders: flex 80; reach: hands table; ground-lock: feet"
    played = play(document(step, props=["table at 0 1.05"]))
    assert np.abs(np.diff(played.at("middle3_left"), 2, axis=0)).max() < 0.02


def test_a_hand_that_is_posed_just_past_a_bar_is_not_caught_behind_it():
    reach = "0.8s settle; shoulders: flex 175; elbows: flex 5; elbows: pronate 80; ground-lock: feet"
    played = play(document(reach, "3s flow; grip: hands bar", props=["bar"]))
    assert np.abs(np.diff(played.at("wrist_left")[played.keys[1] : played.keys[2]], axis=0)).max() < 0.02
