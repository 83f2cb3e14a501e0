"""From poses in humanoid space to a robot's own bones."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.euler import wrapped
from posewright.core.hinges import hinge_angles
from posewright.core.humanoid import FIRST_FINGER, SIDES
from posewright.solve.body.kinematic_tree import HEADING, Y, kinematic_tree_of
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.robots.costs import WANTED
from posewright.solve.robots.frames import fit_frames
from posewright.solve.robots.robot_model import robot_model_of

_FRAMES_AT_ONCE = 1024  # Bounds the memory for placements.
_RUN_UP = 30  # Frames
_SAME = 1e-4  # Metres or radians


def robot_tracks(
    character: Character, poses: Floats, before: Floats | None = None, environment: Environment = FLAT_FLOOR
) -> tuple[Floats, Floats]:
    """As `solve.posing.bone_tracks`, which calls this for a robot.

    Every hinge stays within its limits. Feet, and whatever is on the floor, are held where the poses put them; hands
    are too, as far as they can reach. What the hinges cannot do, the root and the rest of the body make up for.
    """
    skeleton, robot = character.skeleton, character.robot
    assert robot is not None
    angles, cycle = np.zeros(len(skeleton.names)), before is None and _is_cycle(poses)
    for knee in (character.bones[f"knee_{side}"] for side in SIDES):  # From straight, it may fold the wrong way.
        angles[knee] = robot.limits[knee - 1].mean() / 3
    if before is not None:
        angles[1 : 1 + len(robot.names)] = np.clip(hinge_angles(skeleton, robot, before), *robot.limits.T)
    elif cycle:  # Each frame leans a little on the last, so the first needs the end of the lap before it.
        _fitted(character, poses[-_RUN_UP:-1], angles, environment, fresh=True)
    roots, turns = _fitted(character, poses, angles, environment, fresh=before is None and not cycle)
    if cycle and np.abs(turns[-1, 1:] - turns[0, 1:]).max() < 0.01:
        lap = rotations.about([0, 1, 0], poses[-1, HEADING] - poses[0, HEADING])
        roots[-1] = poses[-1, :3] + rotations.rotate(lap, roots[0] - poses[0, :3])
        turns[-1, 0], turns[-1, 1:] = rotations.multiply(lap, turns[0, 0]), turns[0, 1:]
    offsets = np.tile(skeleton.offsets, (len(poses), 1, 1))
    offsets[:, 0] = roots
    return offsets, turns


def _is_cycle(poses: Floats) -> bool:
    """Whether the last pose is the first, wherever it is on the floor and whichever way it faces."""
    if len(poses) < 3:
        return False
    gap = wrapped(poses[-1] - poses[0])
    gap[HEADING] = 0
    return bool(max(abs(gap[Y]), np.abs(gap[3:]).max()) < _SAME)


def _fitted(
    character: Character, poses: Floats, angles: Floats, environment: Environment, fresh: bool
) -> tuple[Floats, Floats]:
    machine, tree, count = robot_model_of(character), kinematic_tree_of(character), len(angles)
    wanted, places, bounds = np.zeros((count, WANTED)), np.zeros((count, 7)), np.zeros((3, count))
    room = wanted, places, bounds, np.zeros((count, 7, 6)), np.zeros((count, 4, 6))
    roots, turns = np.empty((len(poses), 3)), np.empty((len(poses), count, 4))
    for first in range(0, len(poses), _FRAMES_AT_ONCE):
        span = slice(first, first + _FRAMES_AT_ONCE)
        placed = tree.place(np.ascontiguousarray(poses[span]), FIRST_FINGER)
        fit_frames(
            machine.links,
            machine.probes,
            environment.ground,
            placed,
            angles,
            fresh and not first,
            room,
            roots[span],
            turns[span],
        )
    return roots, turns
