"""`pose start = POSTURE` and `posture:`."""

import numpy as np
import pytest

import posewright as pw
from posewright.posecode.postures import POSTURES
from tests.solve.solving import document, play

HOLD = "1s settle; neck: flex 10"
DOWN = {  # The joints that are on the floor, and some that are well off it
    "kneeling": ("knee_left knee_right", "pelvis wrist_left"),
    "half-kneeling-left": ("knee_left ankle_right", "knee_right pelvis"),
    "all-fours": ("knee_left knee_right wrist_left wrist_right", "pelvis head"),
    "side-lying-right": ("hip_right shoulder_right", "shoulder_left"),
    "side-plank-left": ("wrist_left ankle_left", "pelvis wrist_right"),
    "supine": ("pelvis chest", ""),
    "prone": ("pelvis chest", ""),
}


@pytest.mark.parametrize("name", POSTURES)
def test_a_body_rests_in_each_posture(name):
    assert pw.animate(document(HOLD, start=name, props=["bar"] * (name == "hanging"))).measured.passed


@pytest.mark.parametrize("name", DOWN)
def test_a_standing_body_finds_its_way_into_a_posture(name):
    played = play(document(f"3s settle; posture: {name}", HOLD))
    low, high = ([played.at(joint)[played.keys[2], 1] for joint in joints.split()] for joints in DOWN[name])
    assert max(low) < 0.2 and min(high, default=1) > 0.3


def test_a_limb_that_a_step_lifts_leaves_the_postures_supports():
    played = play(
        document("2s settle; shoulder_left: flex 170; hip_right: flex 0; knee_right: flex 0", start="all-fours")
    )
    heights = {
        joint: played.at(joint)[played.keys[1], 1] for joint in ("wrist_left", "wrist_right", "knee_left", "knee_right")
    }
    assert (
        min(heights["wrist_left"], heights["knee_right"])
        > 0.3
        > 0.1
        > max(heights["wrist_right"], heights["knee_left"])
    )


def test_once_adds_no_way_back():
    played = play(document("3s settle; posture: kneeling") + "once\n")
    assert not played.solution.clip.loops and len(played.keys) == 2
    assert np.ptp(played.at("pelvis")[[0, -1], 1]) > 0.3
