import numpy as np
import pytest

from posewright.core.humanoid import INDEX
from posewright.core.intent import Contact
from posewright.core.solution import Outcome
from posewright.gates.motion.balance import balance
from posewright.gates.motion.bending import bending
from posewright.gates.motion.contact_misses import contact_misses
from tests.gates.planted import SECOND_LINE, standing


def test_a_missed_contact_fails_on_its_own_line_and_a_met_one_is_only_listed():
    met = Outcome(Contact("ground-lock", "foot_left", line=6), 0, 0.009)
    missed = Outcome(Contact("reach", "hand_left", "ankle_left", 11), 1, 0.125)
    verdict = contact_misses(standing(outcomes=(met, missed)))
    (fault,) = verdict.faults
    assert (fault.line, fault.frame, fault.message) == (11, 20, 'hand_left ends 12.5 cm from ankle_left in "Second"')
    assert [reading.amount for reading in verdict.readings] == pytest.approx([0.9, 12.5])
    assert contact_misses(standing(outcomes=(met,))).status == "pass"


def test_a_distance_that_is_not_a_number_fails():
    assert contact_misses(standing(outcomes=(Outcome(Contact("pin", "pelvis"), 0, np.nan),))).status == "fail"


@pytest.mark.parametrize(
    ("joint", "axis", "degrees", "words"),
    [
        ("knee_left", 0, 25, "25 degrees more flex"),
        ("hip_left", 0, 25, "25 degrees less flex"),
        ("shoulder_right", 2, -30, "30 degrees more abduct"),
    ],
)
def test_a_bent_angle_is_given_in_the_authors_terms(joint, axis, degrees, words):
    subject = standing(authored=({}, {}, {(joint, axis): 10}, {}))
    assert bending(subject).status == "pass"
    subject.solution.angles[20, INDEX[joint], axis] = np.radians(degrees)
    subject.solution.angles[20, INDEX["neck"], 0] = 1  # No line sets it.
    verdict = bending(subject)
    (fault,) = verdict.faults
    assert (verdict.status, fault.line, fault.amount) == ("note", 10, pytest.approx(abs(degrees)))
    assert words in fault.message


def test_a_key_pose_off_balance_is_noted_on_its_step():
    (fault,) = balance(standing(imbalance=(0, 0, 0.08, 0))).faults
    assert (fault.line, fault.amount) == (SECOND_LINE, pytest.approx(8))
    assert balance(standing()).status == "pass"
