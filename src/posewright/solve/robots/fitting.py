"""From poses in humanoid space to poses of a robot's own hinges."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.euler import wrapped
from posewright.core.hinges import hinge_angles
from posewright.core.humanoid import FIRST_FINGER
from posewright.solve.body.kinematic_tree import HEADING, KinematicTree, Y, kinematic_tree_of
from posewright.solve.environment import Environment
from posewright.solve.ik.solver import FrameSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.kinematics import PLACEMENT
from posewright.solve.robots.arm_paths import Paths, shoulder_paths
from posewright.solve.robots.robot_model import FIRST_HINGE, robot_model_of
from posewright.solve.robots.targets import fill_targets

_FRAMES_AT_ONCE = 128  # Bounds the memory for placements and tasks.
_RUN_UP_SECONDS = 1.0


def fit_robot(
    character: Character, poses: Floats, fps: float, before: Floats | None, environment: Environment
) -> tuple[KinematicTree, Floats]:
    """A robot's own tree, and its poses (frames, channels) for a humanoid's. `solve.posing.bone_tracks` calls this.

    Every hinge stays within its range and its motor's speed. Feet, and whatever is on the ground, are held where the
    poses put them; hands are too, as far as they can reach. The root and the rest of the body make up for the hinges.
    """
    model, cycle = robot_model_of(character), before is None and _is_cycle(poses)
    paths = shoulder_paths(model, kinematic_tree_of(character), poses, fps, cycle) if before is None else None
    if not cycle:
        return model.body.tree, _fitted(character, poses, paths, fps, before, environment)
    # A joint may be changing between its solutions as the lap ends, so the first frame needs the lap before it.
    assert paths is not None
    frames = np.r_[np.arange(len(poses))[-1 - round(_RUN_UP_SECONDS * fps) : -1], : len(poses)]
    fitted = _fitted(character, poses[frames], Paths(*(each[frames] for each in paths)), fps, None, environment)[
        -len(poses) :
    ]
    if np.abs(fitted[-1] - fitted[0])[FIRST_HINGE:].max() < 0.02:
        lap = rotations.about([0, 1, 0], poses[-1, HEADING] - poses[0, HEADING])
        fitted[-1, :3] = poses[-1, :3] + rotations.rotate(lap, fitted[0, :3] - poses[0, :3])
        fitted[-1, 6:] = fitted[0, 6:]
    return model.body.tree, fitted


def _is_cycle(poses: Floats) -> bool:
    """Whether the last pose is the first, wherever it is on the floor and whichever way it faces."""
    if len(poses) < 3:
        return False
    gap = wrapped(poses[-1] - poses[0])
    gap[HEADING] = 0
    return bool(max(abs(gap[Y]), np.abs(gap[3:]).max()) < 1e-4)


def _fitted(
    character: Character,
    poses: Floats,
    paths: Paths | None,
    fps: float,
    before: Floats | None,
    environment: Environment,
) -> Floats:
    """paths: None for a span that follows another, which has too little ahead of it to plan for."""
    model, humanoid = robot_model_of(character), kinematic_tree_of(character)
    body, joints = model.body, model.joints.copy()
    ik, fitted = FrameSolver(body, environment), np.zeros((len(poses), len(body.lower)))
    fitted[:], history = np.clip(0, body.lower, body.upper), np.zeros((3, len(body.lower)))
    fitted[:, :6] = poses[:, :6]
    if before is not None and character.robot:
        history[0, FIRST_HINGE:] = hinge_angles(character.skeleton, character.robot, before)
        joints["angles"] = history[0, joints["channels"]] * (joints["lower"] < joints["upper"])
        joints["fresh"], joints["resumed"] = False, True
    if paths is not None:
        np.copyto(fitted, paths.angles, where=np.isfinite(paths.angles))
        joints["planned"] = np.isfinite(paths.angles[0, joints["channels"][:, 0]])
    space = model.links, joints, (body.probes, np.empty(len(body.probes))), np.empty((len(model.links), PLACEMENT))
    for first in range(0, len(poses), _FRAMES_AT_ONCE):
        span = slice(first, first + _FRAMES_AT_ONCE)
        placed, references = humanoid.place(np.ascontiguousarray(poses[span]), FIRST_FINGER), fitted[span]
        tasks, margins = np.zeros((len(placed), model.tasks), TASK), np.zeros((2, len(placed), len(model.links)))
        leaving = np.zeros((len(placed), len(joints))) if paths is None else paths.leaving[span]
        fill_targets(space, environment.ground, placed, 1 / fps, leaving, references, tasks, margins[0])
        if not first and before is None:  # The first pose may be any, however far the hinges have to go.
            ik.frames(references[:1], model.stiffness, tasks[:1], margins[:, :1], history, 0.0)
            history[2] = history[1]
        fitted[span] = ik.frames(references, model.stiffness, tasks, margins, history, 0.0, fps)
    return fitted
