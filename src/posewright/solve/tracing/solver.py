"""The steps from a DenseMotion to a Solution, in order."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.dense_motion import DenseMotion, unrolled
from posewright.core.euler import wrapped
from posewright.core.humanoid import SIDES
from posewright.core.solution import Solution
from posewright.solve.body.body_model import body_model_of
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.posing import bone_tracks
from posewright.solve.tracing import travel
from posewright.solve.tracing.adaptation import adapt_to_ground
from posewright.solve.tracing.carriage import fit_carriage
from posewright.solve.tracing.clearing import clear
from posewright.solve.tracing.joining import join
from posewright.solve.tracing.legs import reach
from posewright.solve.tracing.resting import resting_of
from posewright.solve.tracing.sketch import Sketch, sketch_of
from posewright.solve.tracing.soles import plant, with_heel_raised

# A cycle is solved with this much more of itself at each end, so that its ends are like its middle.
RUN_UP_SECONDS = 2.0
_SAME = 1e-4  # Metres or radians

Progress = Callable[[int, int], None]


def solve_dense(
    dense: DenseMotion, character: Character, in_place: bool = False, progress: Progress | None = None
) -> Solution:
    """in_place: take out the travel afterwards, as on a treadmill. progress: told of the work done, and of all.

    The clip loops if it is a cycle that ends where it began. `core.dense_motion.repeated` plays any other again.
    """
    return solution_of(dense, character, solve_poses(dense, character, progress), in_place)


def solve_poses(dense: DenseMotion, character: Character, progress: Progress | None = None) -> Floats:
    """(frames, CHANNELS), travelling."""
    body = body_model_of(character)
    if not dense.cycle:
        return solve_sketch(dense, sketch_of(dense, body), progress).poses
    longest = max((fall.last - fall.first for fall in dense.footfalls), default=0)
    run_up = math.ceil(RUN_UP_SECONDS * dense.fps) + longest
    longer = unrolled(dense, -run_up, dense.frame_count - 1 + run_up)
    sketch = solve_sketch(longer, sketch_of(longer, body), progress)
    poses = sketch.poses[run_up:-run_up].copy()
    travel.close(poses, sketch.wanted[run_up:-run_up])
    return poses


def solution_of(
    dense: DenseMotion,
    character: Character,
    poses: Floats,
    in_place: bool = False,
    environment: Environment = FLAT_FLOOR,
) -> Solution:
    """What `solve_poses` found, on the character's own bones."""
    if in_place:
        poses = travel.cycle_in_place(poses) if dense.cycle else travel.in_place(poses, dense.fps)
    gap = poses[-1] - poses[0]
    loops = dense.cycle and bool(max(np.abs(gap[:3]).max(), np.abs(wrapped(gap)).max()) < _SAME)
    tracks = bone_tracks(character, poses, dense.fps, environment=environment)
    clip = Clip(dense.name, character.skeleton, dense.fps, *tracks, dense.markers, environment.props, loops)
    key_frames = np.array([0, *(checkpoint.frame for checkpoint in dense.checkpoints)])
    return Solution(clip, poses[:, 3:].reshape(len(poses), -1, 3), key_frames, ())


def solve_sketch(dense: DenseMotion, sketch: Sketch, progress: Progress | None) -> Sketch:
    """Run the stages on a dense motion's sketch, whose poses become the solution."""
    feet = adapt_to_ground(sketch, [plant(sketch, side, dense.bearing(side)) for side in SIDES])
    rests = [resting_of(sketch, part, dense.resting(part)) for part in sorted({rest.part for rest in dense.rests})]
    raises = fit_carriage(sketch, feet, rests, heels=True)
    feet = [with_heel_raised(sketch, foot, further) for foot, further in zip(feet, raises, strict=True)]
    fit_carriage(sketch, feet, rests, heels=False)  # Again, now that the feet have rolled on their own skin
    for foot in feet:
        reach(sketch, foot)
    join(sketch, feet)
    clear(sketch, feet, rests, progress)
    return sketch


def solve_join(dense: DenseMotion, sketch: Sketch) -> Floats:
    """The sketch's poses, which are solved already, changed only so that they go on from those that were shown."""
    feet = []
    for side in SIDES:
        (ankles,), (turns,) = sketch.placed(f"ankle_{side}")
        foot = plant(replace(sketch, poses=sketch.poses.copy()), side, dense.bearing(side))
        feet.append(replace(foot, ankles=ankles, turns=turns))
    join(sketch, feet)
    clear(sketch, feet, [], None)
    return sketch.poses
