"""A character keeps its size, and --height gives it another."""

import json

import numpy as np
import pytest

import posewright as pw
from posewright.bodies.adventurer import adventurer_glb
from posewright.formats.gltf.nodes import compose, wrap_scene
from posewright.formats.model import read_model
from posewright.rig.mesh.sizing import metres_tall
from tests.apps.command import run
from tests.formats.samples import unpack


def top_of(character):
    return max(part.positions[:, 1].max() for part in character.parts if not part.held)


@pytest.fixture(scope="module")
def toddler(tmp_path_factory):
    """A bare mesh that is 0.82 m tall."""
    path = tmp_path_factory.mktemp("toddler") / "toddler.glb"
    path.write_bytes(adventurer_glb())
    document, scale = read_model(path).source, 0.82 / pw.probe(path)["height"]
    wrap_scene(document, compose(np.zeros(3), np.array([0.0, 0, 0, 1]), np.full(3, scale)))
    path.write_bytes(document.to_glb())
    return path


@pytest.mark.parametrize(("units", "metres"), [(0.82, 0.82), (3.66, 3.66), (0.1, 0.1), (366, 3.66), (17, 1.75)])
def test_a_body_keeps_any_size_that_it_could_have_been_meant_to_have(units, metres):
    assert metres_tall(units) == pytest.approx(metres)


def test_a_bare_mesh_keeps_its_size_and_a_rigged_one_takes_the_height_that_is_given(toddler, tmp_path, validate_glb):
    run(tmp_path, "animate", "gait:walk", "--in-place", "--character", toddler, "-o", "own.glb")
    assert top_of(pw.load_character(tmp_path / "own.glb")) == pytest.approx(0.82, abs=0.01)
    run(tmp_path, "animate", "example:squat", "--character", "own.glb", "--height", 2.4, "-o", "tall.glb")
    assert top_of(pw.load_character(tmp_path / "tall.glb")) == pytest.approx(2.4, abs=0.01)
    assert validate_glb((tmp_path / "tall.glb").read_bytes()) == []
    walks = (unpack((tmp_path / name).read_bytes()).all("animations")[-1] for name in ("own.glb", "tall.glb"))
    slow, fast = (walk["extras"]["posewright"]["velocity"][1] for walk in walks)
    assert fast / slow == pytest.approx(2.4 / 0.82, rel=0.02)


def test_a_new_rig_takes_the_height_that_is_given(toddler, tmp_path):
    said = run(tmp_path, "rig", toddler, "--height", 1.1, "-o", "rigged.glb").stdout
    assert "Its height was given, so it is 1.10 m tall" in said
    assert top_of(pw.load_character(tmp_path / "rigged.glb")) == pytest.approx(1.1, abs=0.01)


@pytest.mark.parametrize("name", ["mannequin", "unitree_g1"])
def test_a_resized_built_in_character_squats_soundly(name):
    body = pw.load_character(name, height=0.9)
    assert top_of(body) == pytest.approx(0.9)
    assert pw.animate("example:squat", body).report.passed


@pytest.mark.parametrize(
    "command",
    [
        ["inbetween", "gait:walk", "gait:run", "--character", "mannequin"],
        ["scene", "run", "example:gym", "--route", "still.route.json"],
    ],
)
def test_generated_motion_is_on_the_resized_body(tmp_path, command):
    (tmp_path / "still.route.json").write_text(json.dumps({"version": 1, "seconds": 0.2, "commands": []}))
    result = run(tmp_path, *command, "--height", 1.2, "-o", "out.glb")
    assert result.returncode == 0, result.stderr
    assert pw.probe(tmp_path / "out.glb")["height"] == pytest.approx(1.2, abs=0.01)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["check", "--solve", "example:squat", "--height", "175"], "height is in metres"),
        (["gate", "mannequin", "--height", "0"], "height is in metres"),
        (["animate", "gait:walk", "--character", "unitree_g1", "--height", "2", "-o", "a.csv"], "true size"),
    ],
)
def test_a_height_that_cannot_be_used_is_refused(tmp_path, command, cause):
    result = run(tmp_path, *command)
    assert result.returncode == 1 and cause in result.stderr
