"""One defect of each kind, on the mannequin. `python -m benchmarks defects` tries every size, on several bodies."""

from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from benchmarks.defects import GATES, clean, failed, planted
from benchmarks.planted import edits
from benchmarks.planted.kinds import CURL, KINDS, RAISE, REACH, ROBOT_KINDS
from posewright.bodies.mannequin import mannequin
from posewright.gates.motion.bending import bending
from posewright.gates.motion.contacts import contact_misses
from posewright.gates.suite import measure


@pytest.mark.parametrize("kind", KINDS + ROBOT_KINDS, ids=lambda kind: kind.name)
def test_a_noticeable_defect_fails_its_gate_and_its_clean_twin_passes_all(kind):
    body, source = pw.load_character("unitree_g1") if kind in ROBOT_KINDS else mannequin(), kind.sources[0]
    assert not failed(clean(source, body))
    subject = planted(kind, 1, source, body)
    assert any(verdict.status == "fail" for gate in GATES if (verdict := gate(subject)).gate in kind.gates.split())


@pytest.mark.parametrize(
    ("joint", "axis", "degrees", "status", "words"),
    [
        ("elbow_left", edits.LEFT, -6, "pass", ""),
        ("elbow_left", edits.LEFT, -22, "note", "elbow_left has 2"),
        ("neck", edits.LEFT, -35, "fail", "neck has 35 degrees less flex than written"),
    ],
)
def test_a_bent_angle_is_read_from_the_bones_and_given_in_the_authors_terms(joint, axis, degrees, status, words):
    verdict = bending(edits.turned(clean(CURL, mannequin()), joint, axis, degrees))
    assert verdict.status == status and words in " ".join(fault.message for fault in verdict.faults)


def test_a_missed_touch_is_on_its_own_line_and_a_pose_that_is_not_a_number_fails():
    missed = contact_misses(edits.turned(clean(REACH, mannequin()), "shoulder_left", edits.AHEAD, 30))
    assert {REACH.splitlines()[fault.line - 1].strip() for fault in missed.faults} == {"reach: hand_left hip_left"}
    assert contact_misses(edits.shifted(clean(RAISE, mannequin()), edits.UP, np.nan)).status == "fail"


def test_a_motion_that_says_it_rests_on_something_unseen_may_float():
    hovering = edits.shifted(clean("gait:idle", mannequin()), edits.UP, 30)
    assert measure(hovering, "idle")["floating"].status == "fail"
    assert measure(replace(hovering, unseen_support=True), "idle").passed
