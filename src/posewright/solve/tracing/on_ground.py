"""Solve a DenseMotion on stairs, a slope or terrain."""

import math
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion, repeated, unrolled
from posewright.core.props import Prop
from posewright.core.solution import Solution
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.kinematic_tree import HEADING, X, Y, Z
from posewright.solve.environment import Environment
from posewright.solve.environment.grounds import Slope, Stairs
from posewright.solve.stages.footsteps import HIGHEST_RISE, too_high
from posewright.solve.tracing.sketch import Sketch, sketch_of
from posewright.solve.tracing.solver import RUN_UP_SECONDS, Progress, solution_of, solve_sketch

_SHOWN = 0.55  # Legs of stairs or slope that are shown round the feet
_SPARE = 3.0  # Legs more that are solved on, for strides may lengthen
_MOST_FRAMES = 400  # In which carried items are looked at
_TRAVELS = 0.5  # Legs. Under a motion that goes less far, the ground rises the way that the body faces.


def solve_on_ground(
    dense: DenseMotion,
    character: Character,
    ground: Stairs | Slope | Prop,
    loops: int,
    progress: Progress | None = None,
) -> tuple[DenseMotion, Solution]:
    """With the dense motion as it was played: all of its loops, along the path that the ground gave it."""
    played = replace(repeated(dense, loops) if loops > 1 else dense, cycle=False)
    endless = not isinstance(ground, Prop)
    run_up = math.ceil(RUN_UP_SECONDS * dense.fps) if dense.cycle and endless else 0
    whole = unrolled(dense, -run_up, played.frame_count - 1 + run_up) if run_up else played
    kept = slice(run_up, run_up + played.frame_count)
    sketch = replace(sketch_of(whole, body_model_of(character)), run_up=run_up, is_gait=dense.cycle)
    if character.robot is not None:
        sketch = replace(sketch, sole_roll=_robot_sole_roll(character))
    level = sketch.wanted[kept, :3].copy()
    if isinstance(ground, Prop):
        environment = Environment([ground])
        poses = solve_sketch(whole, replace(sketch, environment=environment), progress).poses
    else:
        if isinstance(ground, Stairs) and abs(ground.rise) > HIGHEST_RISE * sketch.leg:
            raise too_high(ground.rise, "at each step", sketch.leg)
        heading = _heading(sketch.wanted[kept], sketch.leg)
        spare = _SPARE * sketch.leg + 0.3 * np.ptp(sketch.wanted[:, [X, Z]], axis=0).max()
        prop, lift = ground.built(*_covered(sketch, slice(None), heading, spare), heading)
        poses = solve_sketch(whole, replace(sketch, environment=Environment([prop])), progress).poses[kept]
        origin = rotations.rotate(rotations.about((0, 1, 0), -heading), poses[0, :3] - level[0])
        back = ground.repeat_near(origin[Z]) if run_up else np.zeros(3)  # The run-up's strides moved the start.
        poses[:, :3] -= rotations.rotate(rotations.about((0, 1, 0), heading), back)
        prop, shown_lift = ground.built(*_covered(sketch, kept, heading, _SHOWN * sketch.leg), heading)
        poses[:, Y] += shown_lift - lift
        environment = Environment([prop])
    played = replace(played, path=played.path + (sketch.wanted[kept, :3] - level) / sketch.leg)
    played.path[:] += (poses[:, :3] - sketch.wanted[kept, :3]).mean(axis=0) / sketch.leg
    return played, solution_of(played, character, poses, environment=environment)


def _heading(poses: Floats, leg: float) -> float:
    """Radians about Y, from +Z to the way from the start to the farthest place."""
    gone = (poses[:, Z] - poses[0, Z]) + 1j * (poses[:, X] - poses[0, X])
    farthest = gone[-1] if abs(gone[-1]) > 0.8 * np.abs(gone).max() else gone[np.abs(gone).argmax()]
    return float(np.angle(farthest) if abs(farthest) > _TRAVELS * leg else poses[0, HEADING])


def _covered(sketch: Sketch, frames: slice, heading: float, margin: float) -> tuple[Floats, Floats]:
    """The corners (2,), to the left and ahead, of the ground under the hands, what they carry, and the feet."""
    places, _ = sketch.placed("ankle_left", "ankle_right", "wrist_left", "wrist_right")
    points, poses = places[:, frames].reshape(-1, 3), sketch.poses[frames]
    if len(sketch.body.held_probes):
        carried = sketch.points(sketch.body.held_probes, poses[:: len(poses) // _MOST_FRAMES + 1])
        points = np.r_[points, carried.swapaxes(1, 2).reshape(-1, 3)]
    seen = rotations.rotate(rotations.about((0, 1, 0), -heading), points)[:, ::2]
    return seen.min(axis=0) - margin * np.array([0.6, 1]), seen.max(axis=0) + margin * np.array([0.6, 1])


def _robot_sole_roll(character: Character) -> float:
    """Radians. An ankle's narrowest hinge is its roll, and the gait itself needs half of that."""
    assert character.robot is not None
    ankle, limits = character.bones["ankle_left"], character.robot.limits
    bones = np.r_[ankle, np.flatnonzero(character.skeleton.parents[: len(limits) + 1] == ankle)]
    return float(np.ptp(limits[bones - 1], axis=1).min()) / 4
