import numpy as np
import pytest

from posewright.core.errors import PosewrightError
from posewright.core.humanoid import INDEX
from tests.solve.solving import document, intent_of


def degrees(intent, joint, axis=0):
    return np.degrees(intent.angles[:, INDEX[joint], axis]).round(6).tolist()


def test_a_channel_keeps_its_value_until_it_is_written_again():
    intent = intent_of(document("1s flow; knees: flex 40", "1s flow; elbows: flex 10", "1s flow; knees: hold neutral"))
    assert degrees(intent, "knee_left")[:4] == [0, 40, 40, 0]


def test_a_hinge_tips_the_trunk_and_leaves_the_legs():
    intent = intent_of(document("1s flow; pelvis: hinge 60"))
    assert (degrees(intent, "pelvis")[1], degrees(intent, "hip_left")[1]) == (60, -60)


def test_overrides_lie_over_the_start_pose_and_come_back_at_the_end():
    intent = intent_of(document("1s flow; shoulders: flex 10", start="standing; shoulders: flex 90"))
    assert degrees(intent, "shoulder_left") == [-90, -10, -90]
    assert degrees(intent, "elbow_right", 1) == [80, 80, 80]


def test_no_return_is_added_to_a_movement_that_comes_home():
    assert len(intent_of(document("1s flow; knees: flex 40", "2s flow; knees: flex 0")).phases) == 2


@pytest.mark.parametrize("away", ["knees: flex 40", "turn: 90", "travel: 0 1", "grip: hands bar"])
def test_the_return_is_as_long_as_the_first_step(away):
    intent = intent_of(document("0.5s flow", f"2s flow; {away}", props=["bar"]))
    assert [phase.frames for phase in intent.phases] == [15, 60, 15]


@pytest.mark.parametrize(("turn", "home"), [(100, 0), (270, 360), (-450, -360), (720, 720)])
def test_the_heading_returns_to_the_nearest_whole_turn(turn, home):
    assert degrees(intent_of(document(f"1s flow; turn: {turn}")), "pelvis", 1)[-1] == home


def test_markers_carry_each_cue_with_its_time_and_line():
    first, second, _ = intent_of(document('0.5s flow; cue "Down"', "1s flow; knees: flex 9")).markers
    assert (first.cue, first.start, first.end, first.line) == ("Down", 0, 0.5, 4)
    assert (second.cue, second.start, second.end) == ("", 0.5, 1.5)


def test_rounding_to_frames_does_not_add_up():
    assert sum(phase.frames for phase in intent_of(document(*["0.25s flow"] * 40)).phases) == 300


def test_a_step_shorter_than_a_frame_still_gets_one():
    assert intent_of(document("0.001s snap; knees: flex 5")).phases[0].frames == 1


def test_too_many_frames_are_refused():
    with pytest.raises(PosewrightError, match="lower the frame rate"):
        intent_of(document(*["600s flow"] * 2), fps=240)
