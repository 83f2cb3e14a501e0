from dataclasses import replace

import numpy as np
import pytest

from posewright.bodies.mannequin import Proportions, build_mannequin, mannequin
from posewright.core import rotations
from posewright.core.humanoid import FINGERS, SIDES
from posewright.rig.skeleton.stance import stance_of, twists_of


def standing(character, stance):
    places = character.skeleton.world(turns=stance)[0]
    return {joint: places[bone] for joint, bone in character.bones.items()}


def hand_error(character, stance, side):
    """Degrees between a hand in `stance` and in the mannequin's own."""
    ours, true = (character.skeleton.world(turns=turns)[1] for turns in (stance, character.stance))
    wrist = character.bones[f"wrist_{side}"]
    return np.degrees(2 * np.arccos(min(abs(ours[wrist] @ true[wrist]), 1)))


@pytest.mark.parametrize("arm_angle", [0, 20, 45, 90])
def test_the_mannequins_stance_is_recovered_from_any_arm_angle(arm_angle):
    body = build_mannequin(Proportions(arm_angle=arm_angle))
    stance = stance_of(body.skeleton, body.bones, body.parts)
    ours, true = standing(body, stance), standing(body, body.stance)
    assert max(np.linalg.norm(ours[joint] - true[joint]) for joint in true) < 0.012
    assert max(hand_error(body, stance, side) for side in SIDES) < 3


@pytest.mark.parametrize("with_skin", [True, False])
def test_palms_face_forward_without_finger_bones(with_skin):
    body = build_mannequin(Proportions(arm_angle=90))
    bones = {joint: bone for joint, bone in body.bones.items() if not joint.startswith(FINGERS)}
    stance = stance_of(body.skeleton, bones, body.parts if with_skin else ())
    assert max(hand_error(body, stance, side) for side in SIDES) < 10


def test_bent_and_turned_limbs_are_straightened_about_their_own_hinges():
    body = mannequin()
    turns = body.stance.copy()
    bends = [("shoulder_left", [0.6, 0.8, 0], 1.0), ("hip_right", [0, 1, 0], -0.5), ("hip_left", [1, 0, 0], -0.6)]
    bends += [("knee_left", [1, 0, 0], 1.2), ("ankle_left", [1, 0, 0], -0.6), ("index2_right", [0, 0, 1], 0.8)]
    for joint, axis, angle in bends:
        turns[body.bones[joint]] = rotations.multiply(rotations.about(axis, angle), turns[body.bones[joint]])
    elbow = body.bones["elbow_left"]
    hinge = rotations.rotate(rotations.inverse(body.stance[body.bones["shoulder_left"]]), np.eye(3)[0])
    turns[elbow] = rotations.about(hinge, -1.2)

    stance = stance_of(replace(body.skeleton, rotations=turns), body.bones)
    ours, true = standing(body, stance), standing(body, body.stance)
    assert max(np.linalg.norm(ours[joint] - true[joint]) for joint in true) < 0.012
    for joint in ("shoulder_left", "hip_left", "hip_right"):
        assert abs(stance[body.bones[joint]] @ body.stance[body.bones[joint]]) > np.cos(np.radians(1))


def test_twist_bones_share_the_roll_by_their_place_along_the_limb():
    body = mannequin()
    ours = {(twist.bone, twist.joint): twist.share for twist in twists_of(body.skeleton, body.bones, body.parts)}
    assert ours == pytest.approx({(twist.bone, twist.joint): twist.share for twist in body.twists}, abs=0.01)
