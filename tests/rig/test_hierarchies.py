"""Rigs as tools really make them. Exports are played by a reader that shares no code with ours."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import posewright as pw
from posewright.core import rotations
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from posewright.rig.mapping import BoneMap, body_tree_of
from posewright.rig.skeleton.bone_tree import below, rebound, rehung, replayed
from posewright.sources.clips import read_clip


@pytest.fixture(scope="module")
def cases(shared):
    return shared / "cases/characters"


@pytest.fixture(scope="module")
def artists(shared):
    return cache(lambda name: read_model(shared / f"characters/rigged/{name}.glb"))


@pytest.fixture
def exported(shared, tmp_path):
    """A function from a motion to each part's vertices (frames, vertices, 3), at every fifth frame of its GLB."""
    from glbread import Glb

    def vertices(motion):
        (tmp_path / "export.glb").write_bytes(encode_glb(motion.character, [motion.clip]))
        glb = Glb(tmp_path / "export.glb")
        frames = glb.world(glb.tracks(), np.arange(0, motion.frame_count, 5) / motion.clip.fps)
        return [np.array([part.posed(world) for world in frames]) for part in glb.parts()]

    return vertices


@pytest.mark.parametrize(
    ("name", "source", "metres"),
    [
        ("twist-bones-beside-the-arm", "gait:walk", 0.08),
        ("upper-body-beside-lower", "{}/roll-down.posecode", 0.05),
        ("armature-scaled-unevenly", "gait:walk", 0.01),
    ],
)
def test_the_skin_moves_as_its_plain_twins_does(cases, exported, name, source, metres):
    (ours,), (twin,) = (
        exported(pw.animate(source.format(cases), cases / f"{name}{end}.glb")) for end in ("", ".right")
    )
    assert np.linalg.norm(ours - twin, axis=2).max() < metres


def test_an_outfit_on_its_own_armature_moves_with_the_body(cases, exported):
    body, outfit = exported(pw.animate("gait:walk", cases / "two-armatures.glb"))
    assert np.abs(body - outfit).max() < 1e-5 and np.ptp(body, axis=0).max() > 0.3


def test_a_file_saved_mid_stride_stands_in_its_bind_pose(cases):
    body = pw.load_character(cases / "saved-mid-stride.glb")
    at = body.skeleton.world()[0]
    for joint in ("wrist", "knee", "toe"):
        assert at[body.bones[f"{joint}_left"]] == pytest.approx(at[body.bones[f"{joint}_right"]] * [-1, 1, 1], abs=2e-3)


def test_hands_with_no_bone_of_their_own_ride_on_the_forearms(cases):
    motion = pw.animate("gait:walk", cases / "robot-expressive.glb")
    body, clip = motion.character, motion.clip
    assert body.stand_ins == ("wrist_left", "wrist_right")
    hand = below(body.skeleton, body.bones["elbow_left"])
    hand[[body.bones["elbow_left"], body.bones["wrist_left"]]] = False
    turned = rotations.multiply(clip.rotations[:, hand], rotations.inverse(body.skeleton.rotations[hand]))
    assert hand.sum() > 8 and np.abs(turned[..., :3]).max() < 1e-6
    assert not any("forearm" in each.message for each in motion.report["skeleton"].faults)
    assert "wrist_left" not in pw.probe(cases / "robot-expressive.glb")["joints"]


@pytest.mark.parametrize("name", ["kenney", "knight"])
def test_limbs_that_end_at_the_forearm_and_the_shin_keep_their_joints(artists, name):
    model, tree = artists(name), body_tree_of(artists(name))
    own, ends = model.skeleton, [joint for joint in tree.joints if joint.startswith(("wrist", "ankle"))]
    gone = {
        bone: own.names[own.parents[end]]
        for end in map(tree.found.bones.get, ends)
        for bone in np.flatnonzero(below(own, end))
    }
    short = rehung(own, own.parents, gone)
    parts = rebound(model.parts, own, short, {own.names[bone]: holder for bone, holder in gone.items()})
    found = body_tree_of(replace(model, skeleton=short, parts=parts))
    assert found.joints == {joint: bone for joint, bone in tree.joints.items() if bone in short.names}
    assert set(ends) <= found.found.bones.keys()


def flattened(model):
    return replace(model, skeleton=rehung(model.skeleton, np.full(len(model.skeleton.names), -1)))


@pytest.mark.parametrize("name", ["female", "kenney", "knight", "sintel"])
def test_a_flattened_copy_has_the_joints_of_its_tree(artists, name):
    assert body_tree_of(flattened(artists(name))).joints == body_tree_of(artists(name)).joints


def test_a_bone_map_settles_a_flattened_skeleton_whose_names_say_nothing(artists):
    model = flattened(artists("female"))
    numbers = {name: f"{bone * 7 % 101}" for bone, name in enumerate(model.skeleton.names)}
    stated = {joint: numbers[name] for joint, name in body_tree_of(artists("female")).joints.items()}
    model = replace(model, skeleton=replace(model.skeleton, names=tuple(numbers.values())))
    assert body_tree_of(model, BoneMap(stated)).joints == stated


def test_a_flattened_file_keeps_its_own_tree_in_the_export_and_that_plays_as_a_clip(cases, tmp_path, validate_glb):
    motion = pw.animate("gait:walk", cases / "rigify-flat.glb")
    (path := tmp_path / "walk.glb").write_bytes(encode_glb(motion.character, [motion.clip]))
    assert motion.report.passed and validate_glb(path.read_bytes()) == []
    assert (read_model(path).skeleton.parents < 0).all()
    again = replayed(read_clip(str(path)), motion.clip.skeleton)
    assert again.offsets == pytest.approx(motion.clip.offsets, abs=1e-4)
    assert pw.probe(f"{path}#walk")["joints"]["knee_left"] == "DEF-shin.L"
