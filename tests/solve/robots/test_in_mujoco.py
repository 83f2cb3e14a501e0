"""What is written for the G1, as MuJoCo sees it in Unitree's own model."""

import io

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import posewright as pw
from posewright.formats.g1_csv import encode_g1_csv

CAPTURE, TOUR = "motion/soma/run-and-leap.bvh", "example:gym-tour"


@pytest.fixture(scope="module")
def model(shared):
    return mujoco.MjModel.from_xml_path(str(shared / "motion/g1/g1_29dof.xml"))


def simulated(model, motion, form):
    """Hinge angles (frames, 29), bodies' places (frames, 30, 3), and the undersides (frames, 8, 3) of the feet."""
    text = encode_g1_csv(motion.character, motion.clip, form, motion.clip.fps).decode()
    rows = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=int(form == "motionbricks"))
    if form == "motionbricks":
        turns = Rotation.from_euler("xyz", rows[:, 4:7], degrees=True).as_quat()
        rows = np.c_[rows[:, 1:4] / 100, turns, np.radians(rows[:, 7:])]
    data, balls = mujoco.MjData(model), model.geom_type == mujoco.mjtGeom.mjGEOM_SPHERE
    bodies, soles = [], []
    for row in rows:
        data.qpos[:] = row[[0, 1, 2, 6, 3, 4, 5, *range(7, 36)]]
        mujoco.mj_kinematics(model, data)
        bodies.append(data.xpos[1:].copy())
        soles.append(data.geom_xpos[balls] - (0, 0, 0.005))
    return rows[:, 7:], np.array(bodies), np.array(soles)


def test_hinges_are_the_models(model):
    g1 = pw.load_character("unitree_g1")
    assert list(g1.robot.names) == [model.joint(index).name for index in range(1, model.njnt)]
    assert list(g1.skeleton.names[:30]) == [model.body(index).name for index in range(1, model.nbody)]
    assert np.array_equal(g1.robot.limits, model.jnt_range[1:])


@pytest.mark.parametrize(
    ("source", "form", "always_down"),
    [
        ("example:squat", "motionbricks", True),
        ("example:reverse-lunge", "unitree", True),
        ("example:step-touch-turn", "motionbricks", True),
        ("example:push-up", "unitree", True),
        ("example:star-jump", "motionbricks", False),
        ("gait:walk", "unitree", True),
        ("gait:run", "motionbricks", False),
        (CAPTURE, "motionbricks", False),
        (TOUR, "unitree", False),
    ],
)
def test_output_keeps_its_limits_its_links_and_its_footing(shared, model, source, form, always_down):
    if source == TOUR:
        motion = pw.run_scene("example:gym", TOUR, "unitree_g1")
    else:
        motion = pw.animate(shared / source if source == CAPTURE else source, "unitree_g1")
    angles, bodies, soles = simulated(model, motion, form)
    assert (angles >= model.jnt_range[1:, 0]).all()
    assert (angles <= model.jnt_range[1:, 1]).all()
    ours = motion.clip.skeleton.world(motion.clip.offsets, motion.clip.rotations)[0][:, :30, [2, 0, 1]]
    assert np.abs(bodies - ours).max() < 2e-5
    lowest = soles[..., 2].min(axis=1)
    assert lowest.min() > -0.003
    assert (lowest.max() if always_down else np.percentile(lowest, 20)) < 0.004
    # Of a foot's corners that stay down, one is still. The others may swing round it.
    down = np.maximum(soles[1:, :, 2], soles[:-1, :, 2]) < 0.002
    steps = (
        np.where(down, np.linalg.norm(np.diff(soles[..., :2], axis=0), axis=2), np.inf).reshape(-1, 2, 4).min(axis=2)
    )
    assert np.isfinite(steps).any()
    assert source.endswith("turn") or steps[np.isfinite(steps)].sum() / motion.clip.seconds < 0.01
