"""What is locked stays, and the pose gives way."""

import numpy as np
import pytest

import posewright as pw
from tests.posecode.documents import document


def travelled(motion, *joints):
    """The furthest that any of some joints goes over the floor, in metres."""
    return max(np.ptp(motion.subject.joints.at(joint)[:, ::2], axis=0).max() for joint in joints)


@pytest.mark.parametrize("hips", [70, 85, 100, 110])
def test_a_plank_folds_into_a_pike_between_locked_hands_and_feet(hips):
    motion = pw.animate(
        document(f"hips: flex {hips}", "shoulders: flex 170", "ground-lock: hands, feet", top="pose start = plank")
    )
    at, key = motion.subject.joints.at, motion.frame_count // 2
    assert travelled(motion, "wrist_left", "wrist_right") < 0.01
    assert travelled(motion, "ankle_left", "ankle_right") < 0.12  # The heels rock over the toes.
    assert at("pelvis")[key, 1] > at("head")[key, 1] + 0.15


def test_a_locked_back_lies_down_from_standing():
    motion = pw.animate(document("knees: flex 20", "ground-lock: back"))
    at, key = motion.subject.joints.at, motion.subject.solution.key_frames[1]
    assert max(at(joint)[key, 1] for joint in ("pelvis", "chest", "head")) < 0.2
    assert at("head")[key, 2] < at("pelvis")[key, 2] and at("knee_left")[key, 1] > 0.04
    assert motion.measured["contacts"].status == "pass"


def test_a_foot_that_steps_back_off_a_box_reaches_the_floor():
    subject = pw.animate("example:box-knee-drive").subject
    heights = [subject.joints.at(f"ankle_{side}")[subject.brief.keys[3].frame, 1] for side in ("left", "right")]
    assert heights[0] > 0.3 and heights[1] < 0.12


def test_a_last_pose_within_a_degree_of_the_start_needs_no_way_back():
    steps = 'knees: flex 40\n  step "B" 1s settle:\n    knees: flex {}'
    counts = [pw.animate(document(steps.format(degrees))).frame_count for degrees in (0, 1, 10)]
    assert counts == [61, 61, 91]
