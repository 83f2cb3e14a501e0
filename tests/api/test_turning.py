import numpy as np
import pytest

import posewright as pw
from posewright.authoring.editing import Draft
from posewright.authoring.turning import hinges, is_mirrored, turned
from posewright.core import rotations

POSE = """posecode posture "Pose"
  rig humanoid
  pose start = standing
  step "Out" 1s settle:
    spine: twist-left 20
    shoulders: flex 50
    shoulders: abduct 40
    elbows: flex 40
"""


def hand_facing(draft):
    motion = pw.animate(draft.text)
    clip = motion.clip
    return clip.skeleton.world(clip.offsets[30], clip.rotations[30])[1][motion.character.bones["wrist_left"]]


@pytest.mark.parametrize("joint", ["chest", "shoulder_left", "elbow_left", "wrist_left"])
def test_more_degrees_turn_the_hand_about_each_hinge_as_it_is_drawn(joint):
    draft = Draft(POSE)
    for hinge in hinges(draft, pw.animate(POSE).subject, 0, joint):
        after = turned(draft, 0, joint, hinge.axis, hinge.degrees + 10, both_sides=False)
        wanted = rotations.multiply(rotations.about(np.array(hinge.direction), np.radians(10)), hand_facing(draft))
        assert np.degrees(2 * np.arccos(min(abs(wanted @ hand_facing(after)), 1))) < 1.5


def test_both_sides_are_mirrored_and_keep_one_line():
    draft = Draft(POSE)
    both = turned(draft, 0, "shoulder_right", 2, -70, both_sides=True)
    assert both.text == POSE.replace("abduct 40", "abduct 70")
    assert turned(draft, 0, "wrist_left", 0, -15, both_sides=True).text == POSE + "    wrists: flex 15\n"
    assert is_mirrored(both, 0, "shoulder_left")
    assert not is_mirrored(turned(draft, 0, "shoulder_right", 2, -70, both_sides=False), 0, "shoulder_left")
