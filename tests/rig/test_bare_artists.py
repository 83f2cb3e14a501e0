"""Rigging artists' characters, scored against the artists' own rigs by the independent tool."""

import json
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from posewright.core.errors import PosewrightError
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from posewright.rig.bare import rig_bare
from tests.rig.figures import POSES, Figure, torn_percent

NAMES = ["male", "male-arms-down-merged", "female-a-pose", "female-z-up-cm", "sintel", "zombie", "knight", "mage"]


@cache
def rigged(path):
    return rig_bare(read_model(path).parts, path.stem).character


@pytest.fixture(scope="module")
def scores(shared, tmp_path_factory):
    from measure_rig import measure

    found, output = {}, tmp_path_factory.mktemp("rigged") / "rigged.glb"
    for name in NAMES:
        path = shared / "characters" / "bare" / f"{name}.glb"
        output.write_bytes(encode_glb(rigged(path)))
        found[name] = measure(str(path), str(output))
    return found


@pytest.mark.parametrize("name", NAMES)
def test_the_rig_is_close_to_the_artists(scores, name):
    score = scores[name]
    assert score["drift_percent"] <= 0.001
    assert score["weight_error"] <= 0.0001
    assert score["split_props"] == []
    assert score["joint_percent"] <= 3
    assert score["limb_percent"] >= 85


def test_the_rigs_are_closer_still_on_average(scores):
    assert np.mean([score["joint_percent"] for score in scores.values()]) <= 2
    assert np.mean([score["limb_percent"] for score in scores.values()]) >= 92


@pytest.mark.parametrize("name", NAMES)
def test_skin_does_not_tear_in_deep_poses(shared, name):
    character = rigged(shared / "characters" / "bare" / f"{name}.glb")
    assert max(torn_percent(character, pose) for pose in POSES) <= 1


@pytest.mark.parametrize("name", ["knight", "mage", "sintel", "zombie"])
def test_a_merged_nameless_turned_copy_is_rigged_alike(shared, name):
    path = shared / "characters" / "bare" / f"{name}.glb"
    answer = json.loads(path.with_suffix(".answer.json").read_text())
    figure = Figure(list(read_model(path).parts), answer["joints"], answer["height"])
    figure = figure.merged().moved(Rotation.from_euler("xyz", [-50, 110, 200], degrees=True), 13, (5, 80, -2))
    rigging = rig_bare(figure.parts, "copy")
    character, original = rigging.character, rigged(path)
    places = rigging.similarity.undo(character.skeleton.world()[0])
    misses = [np.linalg.norm(places[character.bones[joint]] - place) for joint, place in figure.joints.items()]
    assert np.mean(misses) <= 0.03 * figure.height
    held = np.concatenate([np.full(len(part.positions), part.held) for part in original.parts])
    marked = character.parts[0].held_vertices
    np.testing.assert_array_equal(np.zeros_like(held) if marked is None else marked, held)


@pytest.mark.parametrize("name", ["fox", "spider"])
@pytest.mark.parametrize("pitch", [0, 90, -90])
def test_animals_are_refused_whichever_way_up(shared, name, pitch):
    animal = Figure(list(read_model(shared / "characters" / "not-human" / f"{name}.glb").parts), {}, 1)
    with pytest.raises(PosewrightError, match="not a humanoid"):
        rig_bare(animal.moved(Rotation.from_rotvec([pitch, 0, 0], degrees=True)).parts, name)


@pytest.mark.parametrize("name", NAMES)
def test_the_neck_is_over_the_shoulders_whatever_hair_hangs_behind(shared, name):
    character = rigged(shared / "characters" / "bare" / f"{name}.glb")
    neck, shoulder = character.skeleton.world()[0][[character.bones["neck"], character.bones["shoulder_left"]]]
    assert abs(neck[2] - shoulder[2]) < 0.6 * shoulder[0]


def test_a_jaw_that_is_lower_than_the_heads_joint_turns_with_the_head(shared):
    character = rigged(shared / "characters" / "crowd" / "valid-m-milit-arms-30.glb")
    head = character.bones["head"]
    points = np.concatenate([part.positions for part in character.parts]) - character.skeleton.world()[0][head]
    weights = np.concatenate([(part.weights * (part.bones == head)).sum(axis=1) for part in character.parts])
    jaw = (points[:, 2] > 0.1) & (points[:, 1] < -0.03) & (points[:, 1] > -0.08)
    assert weights[jaw].min() > 0.9
