"""The steps from a Trace to a Solution, in order."""

import math
from collections.abc import Callable

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.euler import wrapped
from posewright.core.humanoid import SIDES
from posewright.core.solution import Solution
from posewright.core.trace import Trace, repeated
from posewright.solve.physique import Physique, physique_of
from posewright.solve.posing import bone_tracks
from posewright.solve.tracing import travel
from posewright.solve.tracing.carriage import fit_carriage
from posewright.solve.tracing.clearing import clear
from posewright.solve.tracing.legs import reach
from posewright.solve.tracing.resting import resting_of
from posewright.solve.tracing.sketch import sketch_of
from posewright.solve.tracing.soles import plant, with_heel_raised

RUN_UP_SECONDS = 1.5  # A cycle is solved with this much of itself on either side, so that its ends are like its middle.
_SAME = 1e-4  # Metres or radians

Progress = Callable[[int, int], None]


def solve_trace(
    trace: Trace, character: Character, in_place: bool = False, progress: Progress | None = None
) -> Solution:
    """in_place: take out the travel afterwards, as on a treadmill. progress: told of the work done, and of all.

    The clip loops if the trace is a cycle that ends where it began. `core.trace.repeated` plays any other again.
    """
    body = physique_of(character)
    poses = _solve_cycle(trace, body, progress) if trace.cycle else _solve(trace, body, progress)
    if in_place and trace.cycle:
        travel.stop_cycle(poses)
    elif in_place:
        travel.stop(poses, trace.fps)
    loops = trace.cycle and bool(
        np.abs(np.r_[poses[-1, :3] - poses[0, :3], wrapped(poses[-1] - poses[0])]).max() < _SAME
    )
    clip = Clip(trace.name, character.skeleton, trace.fps, *bone_tracks(character, poses), trace.markers, loops=loops)
    ends = np.array([0, len(poses) - 1])
    return Solution(clip, poses[:, 3:].reshape(len(poses), -1, 3), ends, (), np.zeros(len(ends)))


def _solve(trace: Trace, body: Physique, progress: Progress | None) -> Floats:
    sketch = sketch_of(trace, body)
    feet = [plant(sketch, side, trace.bearing(side)) for side in SIDES]
    rests = [resting_of(sketch, part, trace.resting(part)) for part in sorted({rest.part for rest in trace.rests})]
    raises = fit_carriage(sketch, feet, rests, heels=True)
    feet = [with_heel_raised(sketch, foot, further) for foot, further in zip(feet, raises, strict=True)]
    fit_carriage(sketch, feet, rests, heels=False)  # Again, now that the feet have rolled on their own skin
    for foot in feet:
        reach(sketch, foot)
    clear(sketch, feet, rests, progress)
    return sketch.poses


def _solve_cycle(trace: Trace, body: Physique, progress: Progress | None) -> Floats:
    period, laps = trace.frame_count - 1, math.ceil(RUN_UP_SECONDS / trace.seconds)
    unrolled = repeated(trace, 2 * laps + 1)
    middle = slice(laps * period, (laps + 1) * period + 1)
    poses, wanted = _solve(unrolled, body, progress)[middle].copy(), sketch_of(unrolled, body).poses
    travel.close(poses, wanted[middle])
    travel.carry(poses, wanted[middle.start], wanted[0])
    return poses
