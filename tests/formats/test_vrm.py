"""VRM 0.x faces -Z and has no turned bones; 1.0 faces +Z."""

from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from posewright.core.prop_mesh import prop_part
from posewright.core.props import Block, Prop
from posewright.formats.glb import encode_glb
from posewright.formats.gltf import vrm
from posewright.formats.gltf.nodes import Tree
from posewright.formats.model import read_model
from posewright.rig.skeleton.bone_names import names_in
from tests.formats.samples import character_of, save, surface, unpack, wiggle

BACK = np.array([-1, 1, -1])
STEP = Prop("step", (Block((0.1, 0, 0.3), (0.5, 0.2, 0.6)),))


def listed(body):
    return {names_in("vrm")[joint]: {"node": bone} for joint, bone in body.bones.items()}


def avatar(folder, version):
    body = pw.load_character("mannequin")
    body, _ = vrm.with_world_axes(vrm.turned_round(body, [])[0] if version == 0 else body, [])
    document = unpack(encode_glb(body))
    if version == 0:
        bones = [{"bone": name, **node} for name, node in listed(body).items() if "Thumb" not in name]
        extensions = {"VRM": {"humanoid": {"humanBones": bones}, "firstPerson": {"firstPersonBone": 0}}}
    else:
        extensions = {"VRMC_vrm": {"specVersion": "1.0", "humanoid": {"humanBones": listed(body)}}}
    document.json |= {"extensions": extensions, "extensionsUsed": list(extensions)}
    return save(folder, document, "avatar.vrm")


@pytest.mark.parametrize(("version", "way"), [(0, BACK), (1, 1)])
def test_an_export_faces_as_its_version_says_with_its_motion_and_its_props(
    tmp_path, played, validate_glb, version, way
):
    body = pw.load_character(avatar(tmp_path, version))
    clip = wiggle(body.skeleton, props=(STEP,), velocity=(0.5, 1.0))
    written = encode_glb(body, [clip])
    wanted = np.r_[surface(body, clip, 15), prop_part(STEP).positions] * way
    assert np.abs(played(written, 0.5) - wanted).max() < 1e-4 and validate_glb(written) == []
    document = unpack(written)
    bones = list(vrm.humanoid_nodes(document).values())
    assert np.abs(Tree(document).world[bones, :3, :3] - np.eye(3)).max() < 1e-6
    assert document.all("animations")[0]["extras"]["posewright"]["velocity"][1] == (1 if version else -1)


def test_a_new_rig_in_an_old_vrm_has_no_turned_bones_and_moves_the_skin_as_ours_does(tmp_path, played):
    body = character_of(read_model(avatar(tmp_path, 0)), own_rig=False, rotation=vrm.HALF_TURN)
    body = replace(body, bones={**body.bones, "head": 2})
    written = encode_glb(body, [clip := wiggle(body.skeleton)])
    assert np.abs(played(written, 0.5) - surface(body, clip, 15) * BACK).max() < 1e-4
    document = unpack(written)
    nodes = vrm.humanoid_nodes(document)
    assert np.abs(Tree(document).world[list(nodes.values()), :3, :3] - np.eye(3)).max() < 1e-6
    assert document.json["extensions"]["VRM"]["firstPerson"]["firstPersonBone"] == nodes["head"]


def test_a_vrm_animation_is_probed_as_a_clip_by_its_list_of_bones(tmp_path):
    walk = pw.animate("gait:walk")
    document = unpack(encode_glb(replace(walk.character, parts=()), [walk.clip]))
    del document.json["skins"]
    for index, node in enumerate(document.all("nodes")):
        node["name"] = f"n{index}"
    document.roots.append(document.add("nodes", {"name": "happy"}))  # An expression's, which is no bone
    humanoid = {"humanoid": {"humanBones": listed(walk.character)}}
    document.json["extensions"] = {"VRMC_vrm_animation": {"specVersion": "1.0", **humanoid}}
    found = pw.probe(save(tmp_path, document, "walk.vrma"))
    assert (found["kind"], found["joints"]["elbow_left"], "happy" in found["bones"]) == ("clip", "leftLowerArm", False)
    assert found["footfalls"] >= 2
