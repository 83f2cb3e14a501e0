"""The last stage: IK, smooth, IK. It meets a plan's tasks, and keeps the body out of the ground and out of itself.

One pass cannot see what is coming, so a correction may begin abruptly. Only there is it blurred and solved again.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.filters import fading
from posewright.core.humanoid import FIRST_FINGER, SIDES
from posewright.core.jit import lean_kernel
from posewright.core.signals import blur, nearness, runs, within
from posewright.solve.body.joints import UPPER
from posewright.solve.body.kinematic_tree import CHANNELS, X, channel
from posewright.solve.environment.props import prop_layout
from posewright.solve.ik.solver import IKSolver
from posewright.solve.kernels.vectors import compose, store, undo, vector
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.ball_joints import rotation_at, rotation_of, set_rotation, vector_of

# Assumptions.
BLUR_SECONDS = 0.06
SETTLING_SECONDS = 0.25  # In which a fixed frame's own pose gives way to the solved ones
FLESH_TOLERANCE = 0.004  # Of the body's height: each further pass lets parts overlap by this much more, not jolt.

FRAMES_AT_ONCE = 1024
_BALLS = np.array([channel(f"{joint}_{side}", X) for joint in ("shoulder", "hip") for side in SIDES])

Progress = Callable[[int, int], None]  # Told of the work done, and of all


def solve_full_body(plan: MotionPlan, ik: IKSolver | None = None, progress: Progress | None = None) -> Floats:
    """Poses (frames, CHANNELS) for a plan that has its tasks and margins. ik: one for that plan, if one is at hand."""
    body, count = plan.body, len(plan.reference)
    ik = ik or IKSolver(body, plan.props or prop_layout(body, (), body.scale), plan.ranges, plan.environment)
    history = np.zeros((3, CHANNELS))
    history[0] = plan.reference[0]
    poses = _solved(plan, ik, 0, plan.reference, np.zeros(count), history, progress)
    guides = plan.reference.copy()
    for number in range(plan.settings.smoothing_passes if count > 2 else 0):
        if not _smooth(plan, ik, guides, poses, number * FLESH_TOLERANCE * body.height):
            break
    # What a fixed frame has wrong, such as a hand in a thigh, is put right gradually.
    for way, fixed in ((1, plan.fixed[0]), (-1, plan.fixed[1] and not plan.pins)):
        if fixed and count > 1:
            frames = min(round(SETTLING_SECONDS * plan.fps), count - 1) + 1
            poses[::way][:frames] -= np.outer(fading(frames, frames)[0], poses[::way][0] - plan.reference[::way][0])
    return poses


def _solved(
    plan: MotionPlan, ik: IKSolver, first: int, guides: Floats, slack: Floats, history: Floats, told: Progress | None
) -> Floats:
    """The frames from `first` on, as near to `guides` as may be. slack: (guides,), metres more than the plan's."""
    assert plan.margins is not None
    end, poses, lag = first + len(guides), np.empty_like(guides), plan.settings.lag * (plan.fps / 30) ** 2
    cuts = sorted({*range(first, end, FRAMES_AT_ONCE), *(at for at in plan.stiffness if first < at < end), end})
    for start, stop in pairwise(cuts):
        own, margins = slice(start - first, stop - first), plan.margins[:, start:stop].copy()
        margins[1] += slack[own, None]
        stiffness = plan.stiffness[max(at for at in plan.stiffness if at <= start)]
        poses[own] = ik.frames(guides[own], stiffness, plan.tasks[start:stop], margins, history, lag)
        if told:
            told(stop, end)
    return poses


def _smooth(plan: MotionPlan, ik: IKSolver, guides: Floats, poses: Floats, slack: float) -> bool:
    """Solve each rough span of `poses` again, from its blurred correction. Returns whether there was any.

    guides: what the poses were solved from. At a span's edges they stay as they were, and so then do the poses.
    """
    reference, width = plan.reference, BLUR_SECONDS * plan.fps
    corrections = _corrections(reference, poses)
    roughness = _roughness(corrections)
    if not (rough := roughness * (plan.fps / 30) ** 2 > plan.settings.abrupt).any():
        return False
    shares = np.minimum(1.5 * nearness(rough, 4.5 * width), 1)
    blurred = _corrections(reference, guides)
    blurred += shares[:, None] * (blur(corrections, width, keep_slope=True) - blurred)
    lower, upper = plan.ranges or (plan.body.lower, UPPER)
    for first, last in runs(shares > 0):
        span, around = slice(first, last + 1), slice(max(first - 2, 0), last + 3)
        guide, trial = reference[span].copy(), poses[around].copy()
        _correct(guide, blurred[span], _BALLS)
        guide = within(guide, np.minimum(lower, reference[span]), np.maximum(upper, reference[span]))
        before = np.maximum([first - 1, first - 2], 0)
        history = np.concatenate([poses[before[:1]], (poses[before] - guides[before]) * (first > 0)])
        again = _solved(plan, ik, first, guide, slack * shares[span], history, None)
        trial[first - around.start :][: len(again)] = again
        if (_roughness(_corrections(reference[around], trial)) ** 2).sum() < (roughness[around] ** 2).sum():
            guides[span], poses[span] = guide, again
    return True


def _corrections(reference: Floats, poses: Floats) -> Floats:
    """(frames, channels before the fingers'). Ball joints' are rotations, which have no gimbal lock."""
    corrections = poses[:, : 3 + 3 * FIRST_FINGER] - reference[:, : 3 + 3 * FIRST_FINGER]
    _compare_balls(reference, poses, _BALLS, corrections)
    return corrections


def _roughness(corrections: Floats) -> Floats:
    """(frames,): the largest change of step. A metre of the root's counts as four radians: it moves the whole body."""
    bends, roughness = np.abs(corrections[2:] - 2 * corrections[1:-1] + corrections[:-2]), np.zeros(len(corrections))
    bends[:, :3] *= 4
    roughness[1:-1] = bends.max(axis=1)
    return roughness


@lean_kernel
def _compare_balls(reference: Floats, poses: Floats, balls: Ints, corrections: Floats) -> None:
    for frame in range(len(poses)):
        for at in balls:
            change = compose(rotation_at(poses[frame], at), undo(rotation_at(reference[frame], at)))
            store(corrections[frame, at:], vector_of(change))


@lean_kernel
def _correct(poses: Floats, corrections: Floats, balls: Ints) -> None:
    for frame in range(len(poses)):
        pose, correction = poses[frame], corrections[frame]
        for at in balls:
            set_rotation(pose, at, compose(rotation_of(vector(correction[at:])), rotation_at(pose, at)))
            store(correction[at:], (0.0, 0.0, 0.0))
        for at in range(len(correction)):
            pose[at] += correction[at]
