"""The last stage, on plans that have their tasks already."""

import numpy as np
import pytest

from posewright.bodies.mannequin import mannequin
from posewright.core.humanoid import INDEX, JOINTS
from posewright.solve.body.body_model import UP, body_model_of
from posewright.solve.body.joints import STIFFNESS
from posewright.solve.body.kinematic_tree import X, Z, channel
from posewright.solve.body.skin import stance_pose
from posewright.solve.ik.tasks import TASK
from posewright.solve.plan import FIRM, MotionPlan, Settings
from posewright.solve.stages.full_body import solve_full_body

WRIST, SHOULDER, ELBOW = INDEX["wrist_left"], channel("shoulder_left", X), channel("elbow_left", X)


def reaching(frames, **options):
    """Ninety frames in the air, in some of which the left wrist is held 10 cm ahead of its reference and 5 cm above."""
    body = body_model_of(mannequin())
    pose = stance_pose(body.tree)
    pose[[1, channel("shoulder_left", Z), channel("shoulder_right", Z), ELBOW]] = 2, 0.4, -0.4, -0.5
    tasks = np.zeros((90, 1), TASK)
    tasks["link"], tasks["anchor"], tasks["top"], tasks["normal"] = WRIST, -1, WRIST - 2, UP
    tasks["target"] = body.place(pose)[WRIST, :3] + (0, 0.05, 0.1)
    tasks["along"][frames] = tasks["across"][frames] = FIRM
    options = {"stiffness": {0: STIFFNESS}, "tasks": tasks, "margins": np.zeros((2, 90, len(JOINTS))), **options}
    return MotionPlan(body, 30.0, np.tile(pose, (90, 1)), **options)


def misses(plan, poses):
    return np.linalg.norm(plan.body.tree.track(poses, WRIST)[:, :3] - plan.tasks["target"][:, 0], axis=1)


def test_a_task_that_begins_abruptly_is_eased_into_and_still_met():
    plan = reaching(slice(40, 50))
    once, eased = solve_full_body(reaching(slice(40, 50), settings=Settings(smoothing_passes=0))), solve_full_body(plan)
    assert np.abs(np.diff(eased, 2, axis=0)).max() < 0.5 * np.abs(np.diff(once, 2, axis=0)).max()
    assert misses(plan, eased)[40:50].max() < 0.001
    assert np.array_equal(eased[:20], once[:20]) and np.array_equal(eased[70:], once[70:])


def test_each_span_has_its_own_stiffness():
    stiff = STIFFNESS.copy()
    stiff[ELBOW] = 1e6
    plan = reaching(slice(None), stiffness={0: STIFFNESS, 45: stiff})
    bent = np.abs(solve_full_body(plan) - plan.reference)[:, ELBOW]
    assert bent[10] > 0.1 > 10 * bent[80]


def test_fixed_frames_stay_as_they_are_given():
    plan = reaching(slice(None), fixed=(True, True))
    poses = solve_full_body(plan)
    assert poses[[0, -1]] == pytest.approx(plan.reference[[0, -1]], abs=1e-12)
    assert misses(plan, poses)[10:-10].max() < 0.001
