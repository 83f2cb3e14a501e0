"""Joint loops, chirality and the turntable: each defect of the surface beside its clean twin."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from posewright.bodies.mannequin import mannequin
from posewright.gates.expectations import ExpectedPair, Selection
from posewright.gates.geometry.silhouettes import Silhouette
from posewright.gates.joint_loops import joint_loops
from posewright.gates.shape.chirality import chirality
from posewright.gates.shape.turntable import turntable
from tests.gates.defects import X, Z, copied, failures, horn, kept, moving, place, resting, rise, tube, wearing, without

MIRROR, HALF_TURN = (-1, 1, 1), (-1, 1, -1)


def sleeved(rings, slant=0.0):
    """The left arm as a tube, with rings at these metres from the elbow."""
    shoulder, elbow, wrist = (place(f"{joint}_left") for joint in ("shoulder", "elbow", "wrist"))
    way = (wrist - shoulder) / np.linalg.norm(wrist - shoulder)
    centres = [shoulder, *(elbow + metres * way for metres in rings), wrist]
    arm = tube("Arm", centres, 0.04, "shoulder_left", "elbow_left", np.r_[0, np.linspace(0, 1, len(rings)), 1])
    arm.positions[:] += slant * (arm.positions[:, 2:] - elbow[2]) * way
    return wearing(arm, body=without("shoulder_left"))


@pytest.mark.parametrize("slant", [0.0, 0.25])
def test_a_two_ring_elbow_is_a_fault_of_the_surface(slant):
    verdict = joint_loops(resting(sleeved([-0.03, 0.03], slant)))
    (fault,) = verdict.faults
    assert (fault.subject, fault.amount, verdict.status, verdict.blame) == ("elbow_left", 2, "fail", "surface")
    assert joint_loops(resting(sleeved([-0.04, 0, 0.04], slant))).status == "pass"


@pytest.mark.parametrize("joint", ["wrist", "shoulder", "ankle"])
def test_a_limb_mirrored_by_rotation_is_caught(joint):
    def made(signs, rewind):
        parts = copied(f"{joint}_left", f"{joint}_right", signs, rewind)
        return chirality(resting(wearing(*parts, body=without(f"{joint}_right"))))

    assert any("rotated, not reflected" in fault.message for fault in failures(made(HALF_TURN, False)))
    assert made(MIRROR, True).status == "pass"


def test_a_left_hand_on_the_right_arm_is_caught_however_it_is_turned():
    turn = np.linalg.qr(np.random.default_rng(3).normal(size=(3, 3)))[0]
    turn *= np.linalg.det(turn)
    parts, wrist = copied("wrist_left", "wrist_right", 1, False), place("wrist_right")
    turned = [replace(part, positions=wrist + (part.positions - wrist) @ turn) for part in parts]
    (fault,) = failures(chirality(resting(wearing(*turned, body=without("wrist_right")))))
    assert fault.subject == "hand_left and hand_right"


def test_a_reflection_that_kept_its_winding_is_caught():
    parts = copied("shoulder_left", "shoulder_right", MIRROR, False)
    (fault,) = failures(chirality(resting(wearing(*parts, body=without("shoulder_right")))))
    assert "inside out at upper_arm_right, forearm_right, hand_right" in fault.message


@pytest.mark.parametrize(("ahead", "status"), [(0.02, "note"), (0.2, "fail")])
def test_a_part_that_is_inside_out_fails_only_in_sight(ahead, status):
    middle = place("head") + np.array([0, 0.06, ahead])
    teeth = tube("Teeth", middle + np.outer(np.linspace(-0.025, 0.025, 4), [1, 0, 0]), 0.015, "head")
    assert chirality(resting(wearing(replace(teeth, faces=teeth.faces[:, ::-1])))).status == status


def test_feet_on_the_wrong_legs_pass_the_mirror_and_are_noted_for_their_bias():
    feet = (*copied("ankle_left", "ankle_right", 1, False), *copied("ankle_right", "ankle_left", 1, False))
    assert [
        f.subject for f in chirality(resting(wearing(*feet, body=without("ankle_left", "ankle_right")))).faults
    ] == ["feet"]


@pytest.mark.parametrize(("bias", "status"), [("medial", "fail"), ("lateral", "pass")])
def test_a_pair_wrong_alike_on_both_sides_fails_against_its_stated_bias(bias, status):
    horns = wearing(horn("A", 1), horn("B", -1))
    assert chirality(resting(horns, pairs=(ExpectedPair(Selection("A"), Selection("B"), bias),))).status == status


def test_a_hole_through_the_head_is_caught_unless_it_is_meant():
    centre = place("head")[:2] + np.array([0, 0.02])
    parts = [kept(part, np.linalg.norm(part.positions[:, :2] - centre, axis=1) > 0.045) for part in mannequin().parts]
    holed = replace(mannequin(), parts=tuple(part for part in parts if len(part.faces) and part.name != "hair"))
    (fault,) = turntable(resting(holed)).faults
    assert "(head), seen from the front" in fault.message
    assert np.abs(np.mean(fault.marks, axis=0)[:2] - centre).max() < 0.02
    assert turntable(resting(holed, holes=("head",))).status == "pass"


def test_the_gap_under_a_hand_on_a_hip_is_no_hole_and_lying_down_is_not_flat():
    akimbo = [("shoulder_left", Z, 25 * rise()), ("elbow_left", Z, -85 * rise()), ("pelvis", X, 90 * rise())]
    assert turntable(moving(turns=akimbo)).status == "pass"


@pytest.mark.parametrize(("depth", "missing"), [(0.1, ()), (0.0, ("90°", "270°"))])
def test_a_cut_out_fails_from_the_side(depth, missing):
    parts = tuple(replace(part, positions=part.positions * (1, 1, depth)) for part in mannequin().parts)
    verdict = turntable(resting(replace(mannequin(), parts=parts)))
    assert [fault.subject for fault in verdict.faults] == ["90°"]
    assert verdict.coverage["missing_views"] == missing


def test_gaps_in_a_silhouette_are_those_that_scipy_finds():
    faces = np.pad(np.random.default_rng(0).integers(-3, 4, (60, 40)).clip(-1), 2, constant_values=-1)
    labels, count = ndimage.label(faces < 0)
    gaps = [gap for label in range(2, count + 1) if (gap := labels == label).sum() > 3]
    rims = [faces[ndimage.binary_dilation(gap) & (faces >= 0)].tolist() for gap in gaps]
    assert len(gaps) > 20
    assert [(area, rim.tolist()) for area, rim in Silhouette(faces).holes(3)] == list(
        zip(map(np.sum, gaps), rims, strict=True)
    )
