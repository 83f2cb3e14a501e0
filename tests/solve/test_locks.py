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
    at, key = motion.subject.joints.at, motion.frame_count // 2
    assert max(at(joint)[key, 1] for joint in ("pelvis", "chest", "head")) < 0.2
    assert at("head")[key, 2] < at("pelvis")[key, 2] and at("knee_left")[key, 1] > 0.04
    assert motion.measured["contacts"].status == "pass"
