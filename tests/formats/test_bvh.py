from dataclasses import replace

import numpy as np
import pytest

from posewright.core import rotations
from posewright.formats.bvh import encode_bvh
from posewright.formats.glb import encode_glb
from tests.formats.samples import puppet, save, wiggle


@pytest.fixture
def as_bvh(shared, tmp_path):
    from bvhread import Bvh

    return lambda clip: Bvh(save(tmp_path, encode_bvh(clip), "clip.bvh"))


@pytest.mark.parametrize("parents", [(-1, 0, 1, 0), (-1, 0, 0, 1), (-1, 0, -1, 2)])
def test_bvh_agrees_with_its_glb(as_bvh, tmp_path, parents):
    from glbread import Glb

    character = puppet(parents)
    clip = wiggle(character.skeleton)
    bvh, glb = as_bvh(clip), Glb(save(tmp_path, encode_glb(character, [clip])))
    centimetres = bvh.positions(*bvh.local())
    metres = glb.world(glb.tracks(), np.arange(len(centimetres)) * bvh.frame_time)[..., :3, 3]
    assert (len(centimetres), bvh.parents.count(-1)) == (31, 1)
    for name in character.skeleton.names:
        assert centimetres[:, bvh.names.index(name)] == pytest.approx(100 * metres[:, glb.names.index(name)], abs=0.002)


@pytest.mark.parametrize("axis", np.eye(3).tolist())
def test_angles_run_on_smoothly_through_two_somersaults(as_bvh, axis):
    skeleton = puppet().skeleton
    clip = wiggle(skeleton, 145)
    turns = np.tile(skeleton.rotations, (145, 1, 1))
    turns[:, 0] = rotations.multiply(rotations.about(axis, np.radians(5.0 * np.arange(145))), turns[:, 0])
    angles = as_bvh(replace(clip, rotations=turns)).table[:, 3:6]
    assert np.abs(np.diff(angles, axis=0)).sum(axis=1) == pytest.approx(5, abs=0.01)


def test_awkward_names_become_distinct_words(as_bvh):
    bvh = as_bvh(wiggle(puppet(names=("Bip01 L {x}", "Bip01\nL {x}", "ROOT_MOTION", "")).skeleton))
    assert [name for name in bvh.names if not name.endswith("End")] == [
        "Bip01_L_x_",
        "Bip01_L_x__2",
        "ROOT_Motion",
        "bone",
    ]
