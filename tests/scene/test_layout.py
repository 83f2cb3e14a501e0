from dataclasses import replace

import pytest

import posewright as pw
from posewright.scene.documents import Route
from tests.scene.playing import cube, scene_of


@pytest.mark.parametrize(
    ("written", "linear"),
    [((1, 0.5, 0), (1, 0.214, 0)), ((1, 0.5, 0, 0.3), (1, 0.214, 0)), ((7, 0.5, -1), (1, 0.214, 0))],
    ids=["plain", "with alpha", "out of range"],
)
def test_a_cube_is_exported_in_its_colour(written, linear):
    scene = scene_of(replace(cube((3, 0, 0.5), (1, 1, 1)), color=written))
    (prop,) = pw.run_scene(scene, Route(seconds=0.5, commands=())).clip.props
    assert prop.colour == pytest.approx(linear, abs=1e-3)
