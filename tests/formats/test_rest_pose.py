"""Skeletons that were saved posed, or stretched."""

import numpy as np
import pytest

from posewright.formats.glb import encode_glb
from posewright.formats.model import read_animation, read_model
from tests.formats.samples import character_of, puppet, rigged_document, save, surface, under, wiggle

STORED = np.concatenate([part.positions for part in puppet().parts])


def skin(model):
    return np.concatenate([part.positions for part in model.parts])


def posed(document, nodes=(0, 1, 2)):
    clip = wiggle(puppet().skeleton)
    for node in nodes:
        document.all("nodes")[node].update(
            translation=clip.offsets[5, node].tolist(), rotation=clip.rotations[5, node].tolist()
        )
    return document


@pytest.mark.parametrize("scale", [1, 0.01])
def test_nodes_that_hold_a_frame_go_back_to_the_bind_pose(tmp_path, played, scale):
    model = read_model(save(tmp_path, under(posed(rigged_document()), scale=[scale] * 3)))
    assert skin(model) == pytest.approx(scale * STORED, abs=1e-6)
    assert played(encode_glb(character_of(model, own_rig=True))) == pytest.approx(scale * STORED, abs=1e-6)


def test_an_animation_that_counted_on_the_saved_pose_plays_as_it_did(tmp_path, played, validate_glb):
    document = posed(rigged_document(clips=1))
    (animation,) = document.all("animations")
    animation["channels"] = [each for each in animation["channels"] if each["target"]["node"] != 1]
    written = encode_glb(character_of(read_model(save(tmp_path, document)), own_rig=True))
    assert played(written, 0.5) == pytest.approx(played(document.to_glb(), 0.5), abs=1e-5)
    assert validate_glb(written) == []


def test_a_vrm_keeps_the_pose_of_its_nodes(tmp_path, played):
    document = posed(rigged_document())
    document.json["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 0}}}}}
    assert skin(read_model(save(tmp_path, document))) == pytest.approx(played(document.to_glb()), abs=1e-6)


def test_pieces_that_are_stored_about_their_own_joints_are_not_piled_up(tmp_path, played):
    document = rigged_document()
    del document.all("skins")[0]["inverseBindMatrices"]
    assert skin(read_model(save(tmp_path, document))) == pytest.approx(played(document.to_glb()), abs=1e-6)


@pytest.mark.parametrize("scale", [[1.25, 1, 0.8], [-1, 2, 1]])
def test_under_an_uneven_scale_the_rest_pose_stays_and_the_export_moves_rigidly(tmp_path, played, validate_glb, scale):
    document = under(rigged_document(clips=1), scale=scale)
    document.all("nodes")[2]["children"] = [document.add("nodes", {"name": "sword", "mesh": 0})]
    model = read_model(path := save(tmp_path, document))
    names = [part.name for part in model.parts]
    assert skin(model) == pytest.approx(played(document.to_glb(), names=names), abs=1e-5)
    character = character_of(model, own_rig=True)
    assert surface(character, read_animation(path), 0) == pytest.approx(skin(model), abs=1e-5)
    written = encode_glb(character, [clip := wiggle(character.skeleton)])
    assert played(written, 0.5, names) == pytest.approx(surface(character, clip, 15), abs=1e-5)
    assert validate_glb(written) == []
