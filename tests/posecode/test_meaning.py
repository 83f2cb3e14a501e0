import pytest

from posewright.posecode import ContactLine, Target, parse
from tests.posecode.documents import document


def angles(step):
    return {(target.joint, target.axis): target.degrees for target in step.targets}


def test_a_pair_abducts_in_mirror_image():
    (step,) = parse(document("shoulders: abduct 40")).document.steps
    assert step.targets == (Target("shoulder_left", 2, 40, 5), Target("shoulder_right", 2, -40, 5))


def test_a_grip_gives_each_hand_its_own_anchor():
    (step,) = parse(document("grip: hands bars", top="prop dip-bars")).document.steps
    assert step.contacts == tuple(ContactLine("grip", f"hand_{side}", f"bars_{side}", 5) for side in ("left", "right"))


def test_a_support_named_twice_is_one_contact():
    (step,) = parse(document("ground-lock: feet, left foot", "ground-lock: left forearm")).document.steps
    assert [contact.effector for contact in step.contacts] == ["foot_left", "foot_right", "elbow_left"]


@pytest.mark.parametrize(
    ("lines", "hinge", "hip"),
    [(("pelvis: hinge 60", "hips: flex 100"), 60, -75), (("hips: flex 100", "pelvis: hinge 60"), 35, -100)],
)
def test_of_hinge_and_hip_flexion_the_later_gives_way(lines, hinge, hip):
    parsed = parse(document(*lines))
    assert angles(parsed.document.steps[0]) == {("pelvis", 0): hinge, ("hip_left", 0): hip, ("hip_right", 0): hip}
    assert [warning.line for warning in parsed.warnings] == [6]


def test_a_hinge_is_not_clamped_by_a_hip_that_straightens_in_the_same_step():
    parsed = parse(document("hips: flex 100", 'step "B" 1s flow:', "pelvis: hinge 90", "hips: flex 0"))
    assert angles(parsed.document.steps[1])["pelvis", 0] == 90
    assert parsed.warnings == ()
