"""The path of a shoulder's three hinges through a whole motion, by dynamic programming.

They give an arm's direction in two ways, which meet where the outer axes line up. A shoulder that only follows its last
frame winds up against a limit, and must then swing round to the other way. Seen whole, it can cross over in good time.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bytes3, Floats, Floats1, Floats2, Floats3, Ints
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.jit import inlined, kernel, rare_kernel, subroutine
from posewright.core.signals import blur, nearness
from posewright.solve.body.kinematic_tree import KinematicTree
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Vector,
    compose,
    cross,
    dot,
    hinge,
    quaternion,
    store,
    turn,
    vector,
    wrapped,
)
from posewright.solve.robots.hinge_map import angle_about, followed
from posewright.solve.robots.robot_model import JOINT, RobotModel

# Assumptions. A cost is a squared distance, in lengths of the arm.
RATE, SPACING, REACH = 15.0, np.radians(12), 5  # Samples a second; the grid of the outer hinges; its steps to a sample
HASTE, SWIFT = 0.0006, 6.0  # The cost of a hinge's squared radian a second, and the speed at which that doubles
ELBOW, TWIST = 0.3, 0.02  # The cost of a squared radian of the upper arm's direction, and of its twist
SLIGHT = 0.15  # Radians past a range, which the inverse kinematics make up for
ASTRAY = 0.38  # Arms. The inverse kinematics make up for less, but after more they would let go with a snap.
BLUR_SECONDS, CLOSING_SECONDS = 0.06, 3.0
NEAR, LEAVING_SECONDS = 0.9, 0.3  # Radians from the rough path; and the time in which the exact one gives way to that


class Paths(NamedTuple):
    angles: Floats  # (frames, channels): NaN for any hinge but a shoulder's
    leaving: Floats  # (frames, joints): 1 while a hand has to leave its path, easing to 0 before and after


def shoulder_paths(model: RobotModel, humanoid: KinematicTree, poses: Floats, fps: float, cycle: bool) -> Paths:
    """poses: the humanoid's. cycle: the last is the first, and so must the angles be."""
    paths = Paths(np.full((len(poses), len(model.body.lower)), np.nan), np.zeros((len(poses), len(model.joints))))
    for side, arm in zip(SIDES, model.body.arms, strict=True):
        at = np.isin(model.joints["link"], arm).argmax()
        if (joint := model.joints[at])["hinges"] == 3:
            own, (turns, upper_arms) = model.joints[at : at + 1].copy(), _turns(model, joint, humanoid, poses)
            _follow(own, turns, exact := np.zeros((len(poses), 3)))
            angles = np.clip(exact, joint["lower"], joint["upper"])
            speed = fps * np.abs(np.diff(exact, axis=0)).max(initial=0)
            if np.abs(exact - angles).max() > SLIGHT or speed > 2 * SWIFT:  # Most motions need no search.
                angles, paths.leaving[:, at] = _searched(
                    own, turns, _wrists(humanoid, poses, upper_arms, side), fps, cycle
                )
            paths.angles[:, joint["channels"]] = angles
    return paths


def _searched(joints: Records, turns: Floats, wrists: Floats, fps: float, cycle: bool) -> tuple[Floats, Floats]:
    """One joint's angles (frames, 3), and how much its hand is leaving its path (frames,)."""
    count, spare = len(turns), cycle * round(2 * LEAVING_SECONDS * fps + 1)
    frames, kept = np.arange(-spare, count + spare), slice(spare, spare + count)
    frames, times = frames % (count - cycle), np.linspace(0, count - 1, round((count - 1) * RATE / fps) + 1)
    rough = _path(joints, turns[samples := times.round().astype(int)], wrists[samples], cycle)
    rough = blur(np.column_stack([np.interp(frames, times, each) for each in rough.T]), BLUR_SECONDS * fps)
    angles = _exact_where_near(joints, turns[frames], rough, fps)
    astray = _misses(joints[0], angles, turns[frames], wrists[frames]) > ASTRAY
    return angles[kept], nearness(astray, 2 * LEAVING_SECONDS * fps)[kept]


def _exact_where_near(joints: Records, turns: Floats, rough: Floats, fps: float) -> Floats:
    """Angles (frames, 3) that give the rotations exactly wherever that keeps near to the rough ones, and in range."""
    _follow(joints, turns, exact := rough.copy())
    inside = np.clip(exact, joints[0]["lower"], joints[0]["upper"])
    strays = np.linalg.norm(exact - rough, axis=1) + np.abs(exact - inside).sum(axis=1) > NEAR
    return np.asarray(inside + nearness(strays, LEAVING_SECONDS * fps)[:, None] * (rough - inside))


def _misses(joint: Records, angles: Floats, turns: Floats, wrists: Floats) -> Floats:
    """(frames,): how far some angles leave the wrist from its place, in arms."""
    reached = wrists
    for at, axis in reversed(list(enumerate("abc"))):
        reached = rotations.rotate(rotations.about(joint[axis], angles[:, at]), reached)
    return np.asarray(np.linalg.norm(reached - rotations.rotate(turns, wrists), axis=1))


def _turns(model: RobotModel, joint: Records, humanoid: KinematicTree, poses: Floats) -> tuple[Floats, Floats]:
    """(frames, 4) each: the upper arm's rotations from the link above the shoulder, and in the world."""
    above, arm = (
        rotations.multiply(humanoid.track(poses, link["driver"])[:, 3:7], link["in_stance"])
        for link in model.links[[joint["parent"], joint["link"]]]
    )
    return np.ascontiguousarray(rotations.multiply(rotations.inverse(above), arm)), arm


def _wrists(humanoid: KinematicTree, poses: Floats, upper_arms: Floats, side: str) -> Floats:
    """(frames, 3): from the shoulder, in the upper arm's space and in lengths of the arm."""
    top, end = (INDEX[f"{name}_{side}"] for name in ("shoulder", "wrist"))
    reaches = (humanoid.track(poses, end) - humanoid.track(poses, top))[:, :3]
    length = np.linalg.norm(humanoid.stance[end] - humanoid.stance[top])
    return np.ascontiguousarray(rotations.rotate(rotations.inverse(upper_arms), reaches) / length)


def _path(joints: Records, turns: Floats, wrists: Floats, cycle: bool) -> Floats:
    """(samples, 3), for the one joint."""
    lower, upper = joints[0]["lower"], joints[0]["upper"]
    firsts, lasts = (np.linspace(lower[at], upper[at], int((upper[at] - lower[at]) / SPACING) + 2) for at in (0, 2))
    grid = np.array([lasts, np.cos(lasts), np.sin(lasts)])

    def cheapest(samples: Ints, ends: Floats) -> tuple[Floats, Ints]:
        """Its angles (samples, 3) and states (samples, 2). ends: (firsts, lasts), the cost of starting or ending so."""
        middles, totals = np.empty((len(samples), len(firsts))), np.array([ends] * 3)
        came = np.zeros((2 * len(samples), *ends.shape), np.uint8)
        _search(joints, turns[samples], wrists[samples], firsts, grid, middles, totals, came)
        states = np.empty((len(samples), 2), np.int64)
        first, last = divmod(int((totals[0] + ends).argmin()), len(lasts))
        for sample in reversed(range(len(samples))):
            states[sample], last = (first, last), int(came[2 * sample + 1, first, last])
            first = int(came[2 * sample, first, last])
        return np.c_[firsts[states[:, 0]], middles[range(len(samples)), states[:, 0]], lasts[states[:, 1]]], states

    ends, count = np.zeros((len(firsts), len(lasts))), len(turns)
    if cycle and count > 1:  # It starts and ends as it passes there when one lap leads into the next.
        reach = round(CLOSING_SECONDS * RATE)
        first, last = cheapest(np.arange(-reach, reach + 1) % (count - 1), ends)[1][reach]
        ends += np.inf
        ends[first, last] = 0
    return cheapest(np.arange(count), ends)[0]


@inlined
def _haste(moved: float) -> float:
    """The cost of some squared radians in one sample."""
    return HASTE * moved * RATE**2 * (1 + moved * (RATE / SWIFT) ** 2)


@subroutine
def _add_costs(joint: Records, whole: Floats, wrist: Vector, first: float, lasts: Floats, costs: Floats) -> float:
    """To `costs` (lasts,), at one angle of the first hinge. Returns the middle hinge's best angle there."""
    b, c, centre = vector(joint.b), vector(joint.c), (joint.lower[1] + joint.upper[1]) / 2
    left = compose(hinge(vector(joint.a), -first), quaternion(whole))
    middle = min(max(centre + wrapped(angle_about(b, c, turn(left, c)) - centre), joint.lower[1]), joint.upper[1])
    left = compose(hinge(b, -middle), left)  # What the last hinge would have to do
    fixed, cosine, sine = 0.0, 0.0, 0.0
    for weight, point in ((1.0, wrist), (ELBOW, c), (TWIST, b)):
        wanted = turn(left, point)
        along = dot(c, point) * dot(c, wanted)
        fixed += 2 * weight * (dot(point, point) - along)
        cosine += 2 * weight * (dot(point, wanted) - along)
        sine += 2 * weight * dot(cross(c, point), wanted)
    for last in range(len(costs)):
        costs[last] += fixed - cosine * lasts[1, last] - sine * lasts[2, last]
    return float(middle)


@rare_kernel
def _search(
    joints: Annotated[Records, JOINT, 1],
    turns: Floats2,
    wrists: Floats2,
    firsts: Floats1,
    lasts: Floats2,
    middles: Floats2,
    totals: Floats3,
    came: Bytes3,
) -> None:
    """Fills `middles` (samples, firsts), and turns each state's cost of starting, `totals[0]`, into that of ending.

    lasts: (3, lasts), with their cosines and sines. came: (2 * samples, firsts, lasts), the first hinge's step before
    each state, and then the last hinge's.
    """
    count = lasts.shape[1]
    for sample in range(len(turns)):
        before = max(sample - 1, 0)
        totals[1:] = 0
        for to in range(len(firsts)):
            wrist = vector(wrists[sample])
            middles[sample, to] = _add_costs(joints[0], turns[sample], wrist, firsts[to], lasts, totals[2, to])
            totals[1, to] = math.inf
            for source in range(max(to - REACH, 0), min(to + REACH + 1, len(firsts)) if sample else 0):
                moved = (firsts[to] - firsts[source]) ** 2 + (middles[sample, to] - middles[before, source]) ** 2
                cost = _haste(moved)
                for last in range(count):
                    total = totals[0, source, last] + cost
                    if total < totals[1, to, last]:
                        totals[1, to, last], came[2 * sample, to, last] = total, source
        if sample:
            totals[0] = math.inf
        for to in range(count):
            for source in range(max(to - REACH, 0), min(to + REACH + 1, count)):
                cost = _haste((lasts[0, to] - lasts[0, source]) ** 2)
                for first in range(len(firsts)):
                    total = totals[1, first, source] + cost
                    if total < totals[0, first, to]:
                        totals[0, first, to], came[2 * sample + 1, first, to] = total, source
            for first in range(len(firsts)):
                totals[0, first, to] += totals[2, first, to]


@kernel
def _follow(joints: Annotated[Records, JOINT, 1], turns: Floats2, angles: Floats2) -> None:
    """Move each frame's angles to the nearest that give its rotation."""
    for frame in range(len(turns)):
        store(joints[0].angles, vector(angles[frame]))
        store(angles[frame], followed(joints[0], quaternion(turns[frame]), 1 / RATE))
