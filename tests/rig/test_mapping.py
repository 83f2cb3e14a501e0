from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from posewright import PosewrightError
from posewright.bodies.mannequin import Proportions, build_mannequin
from posewright.core.skeleton import Skeleton
from posewright.rig.mapping import BoneMap, bone_map_text, map_skeleton, parse_bone_map
from posewright.rig.skeleton.bone_names import FAMILIES as NAMINGS
from posewright.rig.skeleton.bone_names import names_in, renamed
from posewright.rig.skeleton.stance import stance_of
from tests.rig.skeletons import FAMILIES, bent, family, moved

MIXAMO = FAMILIES["mixamo"]
TURNS = {
    "z up": Rotation.from_euler("x", 90, degrees=True),
    "backwards": Rotation.from_euler("y", 180, degrees=True),
    "askew": Rotation.from_euler("yx", [50, 45], degrees=True),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_each_rig_family_is_mapped(name):
    assert map_skeleton(FAMILIES[name].skeleton).bones == FAMILIES[name].joints


@pytest.mark.parametrize("name", ["mixamo", "unreal", "rigify", "winged", "least"])
def test_shape_alone_is_enough(name):
    assert map_skeleton(FAMILIES[name].nameless().skeleton).bones == FAMILIES[name].joints


@pytest.mark.parametrize("turn", TURNS.values(), ids=TURNS)
def test_up_facing_and_units_are_found_on_a_turned_nameless_copy(turn):
    found = map_skeleton(moved(MIXAMO.nameless().skeleton, turn, 100))
    assert found.bones == MIXAMO.joints
    assert (found.units, found.scale) == ("centimetres", pytest.approx(0.01))
    assert (Rotation.from_quat(found.rotation) * turn).magnitude() < 0.02


def test_a_re_posed_nameless_copy_is_mapped_and_stood_straight():
    skeleton, joints = FAMILIES["rigify"].nameless().skeleton, FAMILIES["rigify"].joints
    for joint, vector in (("elbow_left", (0, -1.2, 0)), ("shoulder_left", (0, 0, -1.3)), ("hip_right", (0, 0, -0.4))):
        skeleton = bent(skeleton, joints[joint], vector)
    assert map_skeleton(skeleton).bones == joints
    at = dict(zip(joints, skeleton.world(turns=stance_of(skeleton, joints))[0][list(joints.values())], strict=True))
    assert at["wrist_left"] - at["shoulder_left"] == pytest.approx([0, -0.54, 0], abs=0.002)
    assert at["ankle_right"] - at["hip_right"] == pytest.approx([0, -0.85, 0], abs=0.002)
    assert at["index1_left"][0] - at["pinky1_left"][0] == pytest.approx(0.06, abs=0.002)


def test_feet_outvote_names_that_have_the_sides_crossed():
    names = tuple(n.replace("Left", "~").replace("Right", "Left").replace("~", "Right") for n in MIXAMO.skeleton.names)
    assert map_skeleton(replace(MIXAMO.skeleton, names=names)).bones == MIXAMO.joints


@pytest.mark.parametrize("naming", [None, *NAMINGS])
def test_posewrights_own_rigs_map_back_to_themselves(naming):
    body = renamed(build_mannequin(Proportions(leg_length=0.6, head_size=1.8, arm_angle=10)), naming)
    assert map_skeleton(body.skeleton, body.parts).bones == body.bones


@pytest.mark.parametrize("build", [{"leg_length": 0.5, "arm_length": 1.5}, {"girth": 1.8}, {"trunk_length": 0.6}])
def test_nameless_bodies_of_odd_proportions_are_mapped(build):
    body = build_mannequin(Proportions(**build))
    skeleton = replace(body.skeleton, names=tuple(map(str, range(len(body.skeleton.names)))))
    assert map_skeleton(skeleton, body.parts).bones == body.bones


def test_a_vrm_bone_list_settles_what_the_shape_cannot():
    least = FAMILIES["least"].nameless()
    swapped = {
        j.replace("left", "~").replace("right", "left").replace("~", "right"): b for j, b in least.joints.items()
    }
    found = map_skeleton(least.skeleton, hints={names_in("vrm")[j]: b for j, b in swapped.items() if j != "neck"})
    assert found.bones == swapped
    assert found.facing == pytest.approx([0, 0, -1])


def test_a_bone_map_overrides_some_joints_and_leaves_the_rest():
    text = 'version = 1\nheight = 1.2\n[bones]\nchest = "Spine1"\ntoe_left = ""\nring2_right = ""'
    found = map_skeleton(MIXAMO.skeleton, override=parse_bone_map(text))
    wanted = MIXAMO.joints | {"chest": MIXAMO.skeleton.names.index("Spine1")}
    assert found.bones == {j: b for j, b in wanted.items() if j not in ("toe_left", "ring2_right", "ring3_right")}
    assert found.scale * found.height == pytest.approx(1.2)


def test_a_written_bone_map_reads_back_whatever_the_names():
    bones = {"pelvis": 'a "b" \\ \n\x7f 腰', "head": "Head"}
    assert parse_bone_map(bone_map_text(bones)) == BoneMap(bones)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "version = 1"),
        ("version = 2", "version = 1"),
        ("version = 1\nbone = 3", "unknown field"),
        ("version = 1\nup = 'north'", "no up axis"),
        ("version = 1\nheight = nan", "metres"),
        ("version = 1\nfacing = 'y'", "stands along"),
        ("version = 1\n[bones]\nelbow_lft = 'Neck'", 'did you mean "elbow_left"'),
        ("version = 1\n[bones]\nneck = 'Nek'", 'did you mean "Neck"'),
        ("version = 1\n[bones]\nneck = 4", "in quotes"),
        ("version = 1\n[bones]\nknee_left = ''", "needs a bone"),
        ("version = 1\n[bones]\nelbow_left = 'HeadTop_End'", "does not hang from"),
        ("version = 1\n[bones]\nneck = 'Spine2'\nchest = 'Spine2'", "cannot be both"),
    ],
)
def test_a_wrong_bone_map_is_refused_with_the_reason(text, reason):
    with pytest.raises(PosewrightError, match=reason):
        map_skeleton(MIXAMO.skeleton, override=parse_bone_map(text))


def on_all_fours():
    skeleton = bent(MIXAMO.skeleton, MIXAMO.joints["pelvis"], (np.pi / 2, 0, 0))
    for side, sign in (("left", 1), ("right", -1)):
        skeleton = bent(skeleton, MIXAMO.joints[f"hip_{side}"], (-np.pi / 2, 0, 0))
        skeleton = bent(skeleton, MIXAMO.joints[f"shoulder_{side}"], (0, 0, -sign * np.pi / 2))
    return skeleton


ARMS, LEGS = "c > d#=shoulder > e#=elbow > f#=wrist", "a > g#=hip > h#=knee > i#=ankle"
TRUNK = " > a=pelvis > b=spine > c=chest"


@pytest.mark.parametrize(
    ("skeleton", "reason"),
    [
        (family("LR", " > a=floor").skeleton, "no pair of limbs"),
        (family("LR", TRUNK + " > n=neck > o=head").skeleton, "no pair of limbs"),
        (family("LR", TRUNK + " > o=head", LEGS).skeleton, "one pair of limbs"),
        (family("LR", TRUNK, ARMS, LEGS).skeleton, "no head"),
        (on_all_fours(), "four legs"),
        (replace(MIXAMO.skeleton, offsets=0 * MIXAMO.skeleton.offsets), "no pair of limbs"),
    ],
)
def test_a_skeleton_that_is_not_a_humanoids_is_refused_with_the_reason(skeleton, reason):
    with pytest.raises(PosewrightError, match=reason):
        map_skeleton(skeleton)


CAPTURES = {
    "soma/slow-walk.bvh": "Hips Head LeftArm LeftForeArm LeftHand LeftLeg LeftShin LeftFoot",
    "other/bandai-walk.bvh": "Hips Head UpperArm_L LowerArm_L Hand_L UpperLeg_L LowerLeg_L Foot_L",
    "other/cgspeed-salsa.bvh": "hip head lShldr lForeArm lHand lThigh lShin lFoot",
    "cmu/train/*": "Hips Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot",
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("pattern", CAPTURES)
def test_capture_skeletons_are_mapped_without_a_mesh(shared, pattern, named):
    from bvhread import Bvh

    take = Bvh(min((shared / "motion").glob(pattern)))
    offsets, turns = (frames[1] for frames in take.local())
    names = tuple(take.names if named else map(str, range(len(turns))))
    skeleton = Skeleton(names, np.array(take.parents), offsets, np.tile([0.0, 0, 0, 1], (len(turns), 1)))
    found = map_skeleton(skeleton, posed=turns)
    limbs = [f"{joint}_left" for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")]
    assert [take.names[found.bones[joint]] for joint in ("pelvis", "head", *limbs)] == CAPTURES[pattern].split()
    assert (found.units, *found.up) == ("centimetres", 0, 1, 0)
