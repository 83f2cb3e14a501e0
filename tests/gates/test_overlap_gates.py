from dataclasses import replace

import numpy as np
import pytest

from posewright.core.report import Allowance
from posewright.gates.expectations import Expectations
from posewright.gates.geometry.solids import Solids
from posewright.gates.motion.pairwise_penetration import pairwise_penetration
from posewright.gates.motion.self_intersection import self_intersection
from tests.gates.defects import FRAMES, X, Y, Z, failures, moving, place, rise, rod, tube, wearing

ARM_IN_AT_A_QUARTER = [("shoulder_right", Z, 45.0 * (np.arange(FRAMES) == 2))]


def test_an_arm_through_the_trunk_at_a_quarter_only_is_caught_there():
    subject = moving(turns=ARM_IN_AT_A_QUARTER)
    (fault,) = failures(self_intersection(subject))
    assert fault.frame == 2
    assert fault.amount > 5
    assert "right" in fault.subject
    assert self_intersection(replace(subject, phases=(0, 0.25, 0.5, 0.75))).status == "fail"
    assert self_intersection(replace(subject, phases=(0, 0.5, 0.75))).status == "pass"
    assert self_intersection(moving()).status == "pass"


def test_the_fold_of_a_deep_knee_bend_is_only_noted():
    (fault,) = (verdict := self_intersection(moving(turns=[("knee_left", X, 144 * rise())]))).faults
    assert verdict.status == "note"
    assert "folds" in fault.message


def staff():
    """Over the left shoulder, with vertices only at its ends."""
    middle = place("neck") + np.array([0.16, 0.1, 0])
    return tube("Staff", [middle - (0, 0, 0.5), middle + np.array([0, 0, 0.5])], 0.01, "chest")


def test_a_staff_with_no_vertex_near_the_head_is_caught_going_through_it():
    tilt = [("neck", Z, -60 * rise())]
    (fault,) = failures(pairwise_penetration(moving(wearing(staff()), tilt)))
    assert fault.subject == "Staff and body"
    assert fault.amount > 4
    assert pairwise_penetration(moving(wearing(staff()), [("neck", Z, 30 * rise())])).status == "pass"
    allowed = Expectations(allowed=(Allowance("st*", "head"), Allowance("trunk", "Staff")))
    verdict = pairwise_penetration(moving(wearing(staff()), tilt, expected=allowed))
    assert verdict.status == "pass"
    assert "st*,head" in verdict.unseen


def test_an_overlap_that_is_there_at_rest_is_listed_and_not_a_finding():
    middle = place("spine")
    arrow = rod("Arrow", middle - (0, 0, 0.4), middle + np.array([0, 0, 0.4]), 0.01, "pelvis")
    verdict = pairwise_penetration(moving(wearing(arrow), [("chest", Y, 15 * rise())]))
    assert verdict.status == "pass"
    assert verdict.coverage["overlaps_at_rest"] == ("body and Arrow",)


def test_depth_is_to_the_nearest_wall_and_the_mouth_of_an_open_tube_is_half_inside():
    pipe = tube("Pipe", np.linspace((0, 0, 0), (0, 4, 0), 40), 0.1, "pelvis", sides=64)
    walls = pipe.faces[: 39 * 64 * 2]
    solids = Solids(pipe.positions, np.r_[walls, walls], np.repeat([0, 1], len(walls)))
    samples = np.array([[0.03, 2, 0], [0, 0, 0], [0.11, 2, 0], [0.09, 2, 0.09]])
    found = solids.buried(pipe.positions, samples, np.array([0, 4, 4]), ~np.eye(2, dtype=bool), 0.44)
    assert found.samples.tolist() == [0, 1]
    assert found.windings == pytest.approx([1, 0.5], abs=0.06)
    assert found.depths == pytest.approx([0.07, 0.1], abs=2e-4)
