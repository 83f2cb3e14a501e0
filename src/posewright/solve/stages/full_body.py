"""The last stage: IK, smooth, IK. It meets a plan's tasks, and keeps the body out of the ground and out of itself.

One pass cannot see what is coming, so a correction may begin abruptly. Only there is it blurred and solved again.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from posewright.core.arrays import Bools, Floats, Floats2, Ints1
from posewright.core.filters import fading
from posewright.core.humanoid import FIRST_FINGER, SIDES
from posewright.core.jit import kernel, rare_kernel
from posewright.core.signals import blur, ease, nearness, runs, within
from posewright.solve.body.joints import within_ranges
from posewright.solve.body.kinematic_tree import CHANNELS, X, channel
from posewright.solve.body.limits import within_limits
from posewright.solve.environment.props import prop_layout
from posewright.solve.ik.solver import IKSolver
from posewright.solve.kernels.vectors import compose, store, undo, vector
from posewright.solve.plan import FIRM, LEVEL, MotionPlan
from posewright.solve.stages.ball_joints import rotation_at, rotation_of, set_rotation, vector_of
from posewright.solve.stages.flight import hold_flights
from posewright.solve.stages.slip import lift_slipping_parts

# Assumptions.
BLUR_SECONDS = 0.06
CLOSING_SECONDS = 0.35
EASING_SECONDS = 0.2  # In which a part goes from a contact, or from a fixed frame, to moving freely
LARGE_FADE = 0.1  # Radians. Fading so much out of a limb could take it through the floor.
FLESH_TOLERANCE = 0.004  # Of the body's height: each further pass lets parts overlap by this much more, not jolt.

FRAMES_AT_ONCE = 1024
_BALLS = np.array([channel(f"{joint}_{side}", X) for joint in ("shoulder", "hip") for side in SIDES])

Progress = Callable[[int, int], None]  # Told of the work done, and of all


def solve_full_body(
    plan: MotionPlan, ik: IKSolver | None = None, progress: Progress | None = None, poses: Floats | None = None
) -> Floats:
    """Poses (frames, CHANNELS) for a plan that has its tasks and margins. ik: one for that plan, if one is at hand.

    poses: its `first_pass`, if that has been made.
    """
    body, count = plan.body, len(plan.reference)
    ik = ik or IKSolver(body, plan.props or prop_layout(body, (), body.scale), plan.ranges, plan.environment)
    poses = first_pass(plan, ik, progress) if poses is None else poses
    rolling = _fix_rolling_paths(plan, poses)
    guides = plan.reference.copy()
    for number in range(plan.settings.smoothing_passes if count > 2 else 0):
        if not _smooth(plan, ik, guides, poses, number * FLESH_TOLERANCE * body.height):
            break
    if plan.cycle and plan.fixed[1]:
        _close(plan, ik, poses, rolling)
    # What a fixed frame has wrong, such as a hand in a thigh, is put right gradually.
    for way in (way for way, fixed in zip((1, -1), plan.fixed, strict=True) if fixed and count > 1):
        frames, off = min(round(EASING_SECONDS * plan.fps), count - 1) + 1, poses[::way][0] - plan.reference[::way][0]
        for pin in plan.pins if way < 0 else ():
            off[channel(pin.joint, X) - 6 :][:9] = 0  # Its limb's three joints
        poses[::way][:frames] -= np.outer(fading(frames, frames)[0], off)
        if way < 0 and plan.cycle and np.abs(off).max() > LARGE_FADE and count > frames:
            faded = slice(count - frames, count - 1)
            _solve_again(plan, ik, poses, faded, poses[faded].copy())
    if plan.settings.slip_passes:
        ending = slice(-round(EASING_SECONDS * plan.fps) - 1, None)
        poses[ending] = within_ranges(poses[ending], body.limits)
        hold_flights(plan, poses)
    for _ in range(plan.settings.slip_passes):
        if not _lift(plan, ik, poses):
            break
    return within_limits(poses, body.limits)


def first_pass(plan: MotionPlan, ik: IKSolver, progress: Progress | None) -> Floats:
    history = np.zeros((3, CHANNELS))
    history[0] = plan.reference[0]
    return _solved(plan, ik, 0, plan.reference, np.zeros(len(plan.reference)), history, progress)


def _fix_rolling_paths(plan: MotionPlan, poses: Floats) -> Bools:
    """Friction holds a part to where it was a frame ago. It now keeps to the path that this gave, so that any span
    can be solved again by itself. Returns which tasks (frames, contacts) those are."""
    rolling = plan.tasks["friction"] >= FIRM
    if not rolling.any():
        return np.asarray(rolling)
    _follow(plan, poses, rolling)
    for name, value in (("site", 0), ("along", 2 * FIRM), ("across", 0), ("friction", 0), ("flat", LEVEL / 2)):
        plan.tasks[name][rolling] = value
    plan.tasks["flat"][rolling & (plan.tasks["link"] == 0)] = FIRM  # If the pelvis rocked, it would drag the thighs.
    return np.asarray(rolling)


def _follow(plan: MotionPlan, poses: Floats, which: Bools) -> None:
    """Aim some tasks (frames, contacts) at where their links are."""
    for link in np.unique(plan.tasks["link"][which]).tolist():
        frames, columns = np.nonzero(which & (plan.tasks["link"] == link))
        placed = plan.body.tree.track(poses[frames], link)
        plan.tasks["target"][frames, columns] = placed[:, :3]
        plan.tasks["face"][frames, columns] = -(
            plan.tasks["normal"][frames, columns, None] @ placed[:, 7:].reshape(-1, 3, 3)
        )[:, 0]


def _close(plan: MotionPlan, ik: IKSolver, poses: Floats, rolling: Bools) -> None:
    """Take up what still lags at a cycle's end, so that the last pose is the reference's."""
    lag, count = (
        plan.reference[-1] - poses[-1],
        min(round(CLOSING_SECONDS * plan.fps), len(poses) - max(plan.stiffness)),
    )
    if np.abs(lag).max() > 1e-3:
        first = len(poses) - count
        poses[first:] = within_ranges(
            poses[first:] + ease(np.arange(1, count + 1) / count)[:, None] * lag, plan.body.limits
        )
        _follow(plan, poses, rolling & (np.arange(len(poses)) >= first)[:, None])
        plan.stiffness = {**plan.stiffness, first: np.maximum(plan.stiffness[max(plan.stiffness)], 1)}
        _solve_again(plan, ik, poses, slice(first, None), poses[first:].copy())


def _solve_again(plan: MotionPlan, ik: IKSolver, poses: Floats, span: slice, guides: Floats) -> None:
    history = np.zeros((3, CHANNELS))
    history[0] = poses[span.start - 1]
    poses[span] = _solved(plan, ik, span.start, guides, np.zeros(len(guides)), history, None, lags=False)


def _lift(plan: MotionPlan, ik: IKSolver, poses: Floats) -> bool:
    """Solve again, from the poses as they are, wherever a part is to be lifted. Returns whether any was."""
    assert plan.margins is not None
    lifted = lift_slipping_parts(plan, (plan.props or plan).environment.ground, poses) > 0
    for first, last in runs(lifted):
        span = slice(first, last + 1)
        before = poses[span].copy()
        # Flesh has given already. If it pushed back once more, the pose would creep with each pass.
        plan.margins[1, span] = np.maximum(plan.margins[1, span], ik.depths(before, 0.0, 0.0))
        _solve_again(plan, ik, poses, span, before)
        fade = np.sqrt(np.sin(np.linspace(0, np.pi, len(before) + 2)[1:-1, None]))
        eased = fade * blur(poses[span] - before, BLUR_SECONDS * plan.fps)
        _solve_again(plan, ik, poses, span, within_ranges(before + eased, plan.body.limits))
    return bool(lifted.any())


def _solved(
    plan: MotionPlan,
    ik: IKSolver,
    first: int,
    guides: Floats,
    slack: Floats,
    history: Floats,
    told: Progress | None,
    lags: bool = True,
) -> Floats:
    """The frames from `first` on, as near to `guides` as may be. slack: (guides,), metres more than the plan's."""
    assert plan.margins is not None
    end, poses, lag = first + len(guides), np.empty_like(guides), lags * plan.settings.lag * (plan.fps / 30) ** 2
    cuts = sorted({*range(first, end, FRAMES_AT_ONCE), *(at for at in plan.stiffness if first < at < end), end})
    for start, stop in pairwise(cuts):
        own, margins = slice(start - first, stop - first), plan.margins[:, start:stop].copy()
        margins[1] += slack[own, None]
        stiffness = plan.stiffness[max(at for at in plan.stiffness if at <= start)]
        loaded = ik.carrying(plan.loads[max(at for at in plan.loads if at <= start)]) if plan.loads else ik
        poses[own] = loaded.frames(guides[own], stiffness, plan.tasks[start:stop], margins, history, lag)
        if told:
            told(stop, end)
    return poses


def _smooth(plan: MotionPlan, ik: IKSolver, guides: Floats, poses: Floats, slack: float) -> bool:
    """Solve each rough span of `poses` again, from its blurred correction. Returns whether there was any.

    guides: what the poses were solved from. At a span's edges they stay as they were, and so then do the poses.
    """
    reference, width = plan.reference, BLUR_SECONDS * plan.fps
    corrections = _corrections(reference, poses)
    roughness = roughness_of(corrections)
    # It takes hold bit by bit, so that a hair more roughness changes little.
    strengths = ease(2 * (roughness * (plan.fps / 30) ** 2 / plan.settings.abrupt - 0.85))
    if not strengths.any():
        return False
    shares = np.minimum(1.5 * nearness(strengths > 0, 4.5 * width), 1)
    for first, last in runs(shares > 0):
        shares[first : last + 1] *= strengths[first : last + 1].max()
    if slack:  # A path through the air may give a little.
        loose = (plan.tasks["across"] < FIRM / 4) & (plan.tasks["across"] > 0)
        for weight in ("along", "across", "flat", "aim"):
            plan.tasks[weight] *= 1 - loose * shares[:, None] / 2
    if plan.pins:  # The last pose is known to suit them, whichever way a straightening limb has come.
        corrections -= np.outer(fading(len(poses), round(EASING_SECONDS * plan.fps))[0, ::-1], corrections[-1])
    corrections = blur(corrections, width, keep_slope=True)
    for first, last in runs(shares > 0):
        span, around = slice(first, last + 1), slice(max(first - 2, 0), last + 3)
        guide, trial = reference[span].copy(), poses[around].copy()
        blurred = _corrections(reference[span], guides[span])
        _correct(guide, blurred + shares[span, None] * (corrections[span] - blurred), _BALLS)
        guide = within(guide, *plan.widened_ranges(span))
        before = np.maximum([first - 1, first - 2], 0)
        history = np.concatenate([poses[before[:1]], (poses[before] - guides[before]) * (first > 0)])
        again = _solved(plan, ik, first, guide, slack * shares[span], history, None)
        trial[first - around.start :][: len(again)] = again
        if (roughness_of(_corrections(reference[around], trial)) ** 2).sum() < (roughness[around] ** 2).sum():
            guides[span], poses[span] = guide, again
    return True


def _corrections(reference: Floats, poses: Floats) -> Floats:
    """(frames, channels before the fingers'). Ball joints' are rotations, which have no gimbal lock."""
    corrections = poses[:, : 3 + 3 * FIRST_FINGER] - reference[:, : 3 + 3 * FIRST_FINGER]
    _compare_balls(reference, poses, _BALLS, corrections)
    return corrections


def roughness_of(corrections: Floats) -> Floats:
    """(frames,): the largest change of step. A metre of the root's counts as four radians: it moves the whole body."""
    bends, roughness = np.abs(corrections[2:] - 2 * corrections[1:-1] + corrections[:-2]), np.zeros(len(corrections))
    bends[:, :3] *= 4
    roughness[1:-1] = bends.max(axis=1)
    return roughness


@kernel
def _compare_balls(reference: Floats2, poses: Floats2, balls: Ints1, corrections: Floats2) -> None:
    for frame in range(len(poses)):
        for at in balls:
            change = compose(rotation_at(poses[frame], at), undo(rotation_at(reference[frame], at)))
            store(corrections[frame, at:], vector_of(change))


@rare_kernel
def _correct(poses: Floats2, corrections: Floats2, balls: Ints1) -> None:
    for frame in range(len(poses)):
        pose, correction = poses[frame], corrections[frame]
        for at in balls:
            set_rotation(pose, at, compose(rotation_of(vector(correction[at:])), rotation_at(pose, at)))
            store(correction[at:], (0.0, 0.0, 0.0))
        for at in range(len(correction)):
            pose[at] += correction[at]
