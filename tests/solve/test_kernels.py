from dataclasses import replace

import numpy as np
import pytest

from posewright.bodies.mannequin import mannequin
from posewright.core import rotations
from posewright.core.humanoid import INDEX
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.kinematic_tree import CHANNELS, X, channel
from posewright.solve.kernels.bands import solve_bands


def test_a_links_track_is_where_the_whole_body_puts_it():
    tree = body_model_of(mannequin()).tree
    poses = np.random.default_rng(0).uniform(-1, 1, (5, CHANNELS))
    for joint in ("pelvis", "wrist_right", "toe_left"):
        assert tree.track(poses, INDEX[joint]) == pytest.approx(tree.place(poses)[:, INDEX[joint]])


def test_a_hinge_turns_exactly_at_any_angle():
    angles, poses = np.linspace(-7, 7, 141), np.zeros((141, CHANNELS))
    poses[:, channel("pelvis", X)] = angles
    turns = body_model_of(mannequin()).tree.track(poses, 0)[:, 3:7]
    assert np.abs(turns - rotations.about([1, 0, 0], angles)).max() < 1e-11


def test_a_changed_skin_is_measured_anew_under_the_same_name():
    usual = mannequin()
    taller = replace(usual, parts=tuple(replace(part, positions=part.positions * [1, 1.1, 1]) for part in usual.parts))
    assert body_model_of(taller).height > body_model_of(usual).height + 0.1


@pytest.mark.parametrize("count", [1, 3, 40])
def test_banded_equations_are_solved_as_the_whole_matrix_would_be(count):
    random = np.random.default_rng(count)
    bands, values = random.uniform(-1, 1, (5, count)), random.uniform(-1, 1, count)
    bands[0] += 10
    upper = sum(np.eye(count, k=apart) * band[:, None] for apart, band in enumerate(bands))
    expected = np.linalg.solve(upper + np.triu(upper, 1).T, values)
    solve_bands(bands, values)
    assert values == pytest.approx(expected, abs=1e-12)
