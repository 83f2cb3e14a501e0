"""Skeletons in the shapes and names of the common rig families, each with the joints that it should map to."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from posewright.core.skeleton import Skeleton

PLACES = {
    "floor": (0, 0, 0),
    "pelvis": (0, 0.98, 0),
    "low": (0, 1.02, 0),
    "spine": (0, 1.09, 0),
    "middle": (0, 1.18, 0),
    "chest": (0, 1.28, 0),
    "neck": (0, 1.48, 0),
    "throat": (0, 1.53, 0.01),
    "head": (0, 1.58, 0.01),
    "crown": (0, 1.76, 0),
    "eye": (0.03, 1.66, 0.08),
    "clavicle": (0.03, 1.44, 0),
    "shoulder": (0.18, 1.44, 0),
    "biceps": (0.32, 1.44, -0.005),
    "elbow": (0.46, 1.44, -0.01),
    "forearm": (0.59, 1.44, -0.005),
    "wrist": (0.72, 1.44, 0),
    "hip": (0.09, 0.93, 0),
    "thigh": (0.09, 0.715, 0.005),
    "knee": (0.09, 0.5, 0.01),
    "shin": (0.09, 0.29, 0),
    "ankle": (0.09, 0.08, -0.01),
    "toe": (0.09, 0.02, 0.13),
    "toe tip": (0.09, 0.02, 0.21),
    **{f"skirt{n}": (0.15 + 0.04 * n, 0.95 - 0.25 * n, 0.08 + 0.02 * n) for n in range(4)},
    **{f"wing{n}": (0.12 + 0.28 * n, 1.35 + 0.15 * n, -0.12 - 0.05 * n) for n in range(3)},
    **{f"plait{n}": (0.12 + 0.01 * n, 1.7 - 0.2 * n, -0.08) for n in range(4)},
    **{f"tail{n}": (0, 0.95 - 0.1 * n, -0.1 - 0.2 * n) for n in range(4)},
    "pole": (0.09, 0.5, 0.6),
    **{f"thumb{n}": (0.72 + 0.025 * n, 1.44 - 0.008 * n, 0.022 * n) for n in (1, 2, 3)},
    **{
        f"{finger}{n}": (x, 1.44, z)
        for finger, z in (("index", 0.03), ("middle", 0.01), ("ring", -0.01), ("pinky", -0.03))
        for n, x in enumerate((0.745, 0.815, 0.855, 0.88))
    },
}
FINGERS = ("thumb", "index", "middle", "ring", "pinky")
JOINTS = {"pelvis", "spine", "chest", "neck", "head", "clavicle", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"}
JOINTS |= {"toe", *(f"{finger}{n}" for finger in FINGERS for n in (1, 2, 3))}


@dataclass(frozen=True)
class Family:
    skeleton: Skeleton
    joints: dict[str, int]

    def nameless(self):
        names = tuple(f"Bone.{index:03}" for index in range(len(self.skeleton.names)))
        return replace(self, skeleton=replace(self.skeleton, names=names))


def family(sides, *chains):
    """A chain is "parent > name=place > ...". In a name, # stands for each of `sides`. A place with ! is no joint."""
    index, parents, places, joints = {}, [], [], {}
    for chain in chains:
        for mark, side, sign in zip(sides, ("left", "right"), (1, -1), strict=True):
            parent, *links = chain.replace("#", mark).split(" > ")
            for name, place in (link.split("=") for link in links):
                if name not in index:
                    index[name] = len(parents)
                    parents.append(index.get(parent, -1))
                    places.append(np.multiply(PLACES[place.rstrip("!")], (sign, 1, 1)))
                    if place in JOINTS:
                        joints[f"{place}_{side}" if "#" in chain else place] = index[name]
                parent = name
    parents, places = np.array(parents), np.array(places, float)
    axes = Rotation.random(len(parents), random_state=1)  # Bones' own axes are arbitrary.
    above = Rotation.from_quat(np.where(parents[:, None] < 0, [0, 0, 0, 1], axes.as_quat()[parents]))
    offsets = above.inv().apply(places - np.where(parents[:, None] < 0, 0, places[parents]))
    return Family(Skeleton(tuple(index), parents, offsets, (above.inv() * axes).as_quat()), joints)


def _fingers(hand, name, knuckles=(1, 2, 3)):
    return [
        " > ".join([hand, *(f"{name(finger, n)}={finger}{n}" for n in knuckles if f"{finger}{n}" in PLACES)])
        for finger in FINGERS
    ]


FAMILIES = {
    "mixamo": family(
        ("mixamorig:Left", "mixamorig:Right"),
        " > Hips=pelvis > Spine=spine > Spine1=middle > Spine2=chest > Neck=neck > Head=head > HeadTop_End=crown",
        "Spine2 > #Shoulder=clavicle > #Arm=shoulder > #ForeArm=elbow > #Hand=wrist",
        "Hips > #UpLeg=hip > #Leg=knee > #Foot=ankle > #ToeBase=toe > #Toe_End=toe tip",
        *_fingers("#Hand", lambda finger, n: f"#Hand{finger.title()}{n}"),
    ),
    "unreal": family(
        "lr",
        " > root=floor > pelvis=pelvis > spine_01=low > spine_02=spine > spine_03=middle > spine_04=chest",
        "spine_04 > neck_01=neck > neck_02=throat > head=head",
        "head > eye_#=eye",
        "spine_04 > clavicle_#=clavicle > upperarm_#=shoulder > lowerarm_#=elbow > hand_#=wrist",
        "upperarm_# > upperarm_twist_01_#=biceps",
        "lowerarm_# > lowerarm_twist_01_#=forearm",
        "pelvis > thigh_#=hip > calf_#=knee > foot_#=ankle > ball_#=toe",
        "thigh_# > thigh_twist_01_#=thigh",
        "root > ik_foot_root=floor > ik_foot_#=ankle!",
        "root > ik_hand_root=floor > ik_hand_#=wrist!",
        *_fingers("hand_#", lambda finger, n: f"{finger}_{f'0{n}' if n else 'metacarpal'}_#", (0, 1, 2, 3)),
    ),
    "rigify": family(
        "LR",
        " > root=floor > DEF-spine=pelvis > DEF-spine.001=spine > DEF-spine.002=middle > DEF-spine.003=chest",
        "DEF-spine.003 > DEF-spine.004=neck > DEF-spine.005=throat > DEF-spine.006=head",
        "DEF-spine.006 > DEF-eye.#=eye",
        "DEF-spine.003 > DEF-shoulder.#=clavicle > DEF-upper_arm.#=shoulder > DEF-upper_arm.#.001=biceps",
        "DEF-upper_arm.#.001 > DEF-forearm.#=elbow > DEF-forearm.#.001=forearm > DEF-hand.#=wrist",
        "DEF-spine > DEF-thigh.#=hip > DEF-thigh.#.001=thigh > DEF-shin.#=knee > DEF-shin.#.001=shin",
        "DEF-shin.#.001 > DEF-foot.#=ankle > DEF-toe.#=toe",
        *_fingers("DEF-hand.#", lambda finger, n: f"DEF-f_{finger}.0{n}.#"),
    ),
    "rigify with its controls": family(
        "LR",
        " > DEF-spine=pelvis > DEF-spine.001=spine > DEF-spine.003=chest > DEF-spine.004=neck > DEF-spine.006=head",
        "DEF-spine.003 > DEF-shoulder.#=clavicle > DEF-upper_arm.#=shoulder > DEF-forearm.#=elbow > DEF-hand.#=wrist",
        "DEF-spine > DEF-thigh.#=hip > DEF-shin.#=knee > DEF-foot.#=ankle > DEF-toe.#=toe",
        "DEF-hand.# > ORG-hand.#=wrist! > ORG-palm.01.#=index0 > ORG-f_index.01.#=index1!",
        *_fingers("ORG-palm.01.#", lambda finger, n: f"DEF-f_{finger}.0{n}.#"),
    ),
    "biped": family(
        ("Bip01 L", "Bip01 R"),
        " > Bip01=floor > Bip01 Pelvis=pelvis > Bip01 Spine=spine > Bip01 Spine1=chest > Bip01 Neck=neck",
        "Bip01 Neck > Bip01 Head=head > Bip01 HeadNub=crown",
        "Bip01 Neck > # Clavicle=clavicle > # UpperArm=shoulder > # Forearm=elbow > # Hand=wrist",
        "Bip01 Spine > # Thigh=hip > # Calf=knee > # Foot=ankle > # Toe0=toe",
        *_fingers("# Hand", lambda finger, n: f"# Finger{FINGERS.index(finger)}{n - 1 or ''}"),
    ),
    "winged": family(
        "LR",
        " > Hips=pelvis > Spine=spine > Chest=chest > Neck=neck > Head=head",
        "Chest > Wing0#=wing0 > Wing1#=wing1 > Wing2#=wing2",
        "Hips > Skirt0#=skirt0 > Skirt1#=skirt1 > Skirt2#=skirt2 > Skirt3#=skirt3",
        "Head > Plait0#=plait0 > Plait1#=plait1 > Plait2#=plait2 > Plait3#=plait3",
        "Hips > Tail0=tail0 > Tail1=tail1 > Tail2=tail2 > Tail3=tail3",
        "Chest > J_Bip_#_Shoulder=clavicle > J_Bip_#_UpperArm=shoulder > J_Bip_#_LowerArm=elbow > J_Bip_#_Hand=wrist",
        "Hips > J_Bip_#_UpperLeg=hip > J_Bip_#_LowerLeg=knee > J_Bip_#_Foot=ankle > J_Bip_#_ToeBase=toe",
        *_fingers("J_Bip_#_Hand", lambda finger, n: f"J_Bip_#_{finger.title()}{n}"),
    ),
    "least": family(
        ("Left", "Right"),
        " > Hips=pelvis > Spine=spine > Chest=chest > Head=head",
        "Chest > #UpperArm=shoulder > #LowerArm=elbow > #Hand=wrist",
        "Hips > #UpperLeg=hip > #LowerLeg=knee > #Foot=ankle",
    ),
    "feet on the root": family(
        "LR",
        " > Root=floor > Hips=pelvis > Abdomen=spine > Torso=chest > Neck=neck > Head=head",
        "Torso > Shoulder.#=clavicle > UpperArm.#=shoulder > LowerArm.#=elbow > Wrist.#=wrist",
        "Hips > UpperLeg.#=hip > LowerLeg.#=knee",
        "Root > Foot.#=ankle",
        "Root > PoleTarget.#=pole",
    ),
}
FAMILIES["least"].joints["neck"] = FAMILIES["least"].joints["head"]


def moved(skeleton, turn, scale):
    is_root = skeleton.parents[:, None] < 0
    offsets = scale * np.where(is_root, turn.apply(skeleton.offsets), skeleton.offsets)
    turned = (turn * Rotation.from_quat(skeleton.rotations)).as_quat()
    return replace(skeleton, offsets=offsets, rotations=np.where(is_root, turned, skeleton.rotations))


def bent(skeleton, bone, vector):
    """With one bone turned about a world axis, by a rotation vector."""
    facing = Rotation.from_quat(skeleton.world()[1][bone])
    turns = skeleton.rotations.copy()
    turns[bone] = (Rotation.from_quat(turns[bone]) * facing.inv() * Rotation.from_rotvec(vector) * facing).as_quat()
    return replace(skeleton, rotations=turns)
