from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from posewright.core import rotations
from posewright.scene.boxes import Box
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


def test_upright_boxes_overlap_exactly_where_their_footprints_meet():
    rng = np.random.default_rng(0)

    def upright():
        axes = rotations.to_matrix(rotations.about((0, 1, 0), rng.uniform(0, 7)))
        return Box(rng.normal(size=3) * (1, 0, 1), axes[:, rng.permutation(3)], rng.uniform(0.1, 1.2, 3))

    pairs = [(upright(), upright()) for _ in range(200)]
    met = [one.is_upright and one.footprint_meets(*other.footprint) for one, other in pairs]
    assert met == [one.overlaps(other) for one, other in pairs]
    assert 40 < sum(met) < 160
