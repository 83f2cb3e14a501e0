from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from posewright.core import euler

ORDERS = ["".join(order) for order in permutations("XYZ")]


def alike(a, b):
    return np.allclose(np.abs((a * b).sum(axis=-1)), 1)


@pytest.mark.parametrize("order", ORDERS)
def test_angles_agree_with_scipy_and_survive_gimbal_lock(order):
    axes = ["XYZ".index(axis) for axis in order]
    angles = np.random.default_rng(0).uniform(-3, 3, (60, 3))
    angles[:20, axes[1]] = np.pi / 2 * (-1) ** np.arange(20)
    turns = euler.from_euler(angles, order)
    assert alike(turns, Rotation.from_euler(order, angles[:, axes]).as_quat())
    assert alike(euler.from_euler(euler.to_euler(turns, order), order), turns)
    np.testing.assert_allclose(euler.euler_near(turns[20:], order, angles[20:] + 0.01), angles[20:], atol=1e-9)


def test_a_cartwheel_runs_on_through_gimbal_lock():
    angles = np.linspace([0.1, 0.3, 0], [0.2, 0.5, 7], 50)
    track = euler.euler_track(euler.from_euler(angles, "YZX"), "YZX")
    assert np.abs(np.diff(track, axis=0)).max() < 0.15
