import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from posewright.solve.balance.solids import solids_of
from posewright.solve.body.capsules import PAIR

MODEL = """<mujoco><worldbody><geom type="box" size=".1 .2 .3"/>
<body><freejoint/><geom type="capsule" size=".05 .15"/></body></worldbody></mujoco>"""


def test_gaps_between_a_box_and_a_capsule_are_those_that_mujoco_finds():
    box = np.c_[(2 * np.array([*np.ndindex(2, 2, 2)]) - 1) * (0.1, 0.2, 0.3), np.zeros(8)]
    capsule = np.array([[0, 0, 0.15, 0.05], [0, 0, -0.15, 0.05]])
    solids = solids_of(np.arange(2), [box, capsule], np.array([(0, 1, 0)], PAIR))
    data = mujoco.MjData(model := mujoco.MjModel.from_xml_string(MODEL))
    random, theirs, ours = np.random.default_rng(0), [], []
    for place, turn in zip(random.uniform(-0.4, 0.4, (200, 3)), Rotation.random(200, random), strict=True):
        data.qpos[:] = np.r_[place, np.roll(turn.as_quat(), 1)]
        mujoco.mj_kinematics(model, data)
        if (gap := mujoco.mj_geomDistance(model, data, 0, 1, 1.0, None)) > -0.04:
            placed = [np.r_[np.zeros(6), 1, np.eye(3).ravel()], np.r_[place, turn.as_quat(), turn.as_matrix().ravel()]]
            theirs.append(gap)
            ours.append(solids.gaps(np.array([placed]), 1.0)["gap"][0])
    assert min(theirs) < -0.02
    assert ours == pytest.approx(theirs, abs=5e-4)
