"""How the pelvis rides on the legs: one banded fit over the whole motion, so that no knee snaps straight or sinks.

A planted foot fixes the distance from its hip to its ankle. The root's place, the knee's bend and the heel's height
share what that asks, each as smoothly as it can. The root's unknowns and all errors are in legs.
"""

import math

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.jit import lean_kernel, subroutine
from posewright.core.signals import nearness
from posewright.solve.body.joints import KNEE_RESERVE
from posewright.solve.kernels.bands import solve_bands
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Vector,
    compose,
    cross,
    dot,
    hinge,
    plus,
    quaternion,
    store,
    times,
    turn,
    vector,
)
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.ball_joints import AXES, store_rotation
from posewright.solve.stages.banded import SmoothFit, at_rate
from posewright.solve.stages.feet import KNEE, dorsiflexion_of, knee_for, legs_of, length_of, place_legs
from posewright.solve.stages.foot_lock import lock_feet
from posewright.solve.stages.resting import Rest
from posewright.solve.stages.swing import REJOIN_SECONDS, swing_feet

# Assumptions, set on CMU's walks and runs. For each unknown: the cost of the square of its change to the reference, of
# that change's step, and of the step's change. Nothing keeps the root at its height, so that a flight keeps its arc.
_COSTS = np.array(
    [
        (0.01, 100, 10_000),  # The root's height
        *[(1, 1, 12)] * 2,  # The knees
        *[(0.5, 1, 8)] * 2,  # The feet's pitch over their balls
        *[(30, 100, 20_000)] * 2,  # The root's x and z
    ]
).T
HELD, YIELDING = 1e6, 0.001  # The cost of a planted foot's miss, and the miss beyond which it pulls no harder
ON_PATH, AT_LIMIT = 1000.0, 300.0  # The costs of a swinging foot's leaving its path, and of passing a limit
KEPT_BEND = 0.4  # A knee keeps at least this share of its bend in the reference.
FURTHEST = math.radians(27)  # That a heel is raised, or a knee bent to clear the floor

Equations = tuple[Floats, Floats, Floats]  # The bands and the pull of a SmoothFit, flattened, and its values


def fit_pelvis(plan: MotionPlan, feet: Records, rests: list[Rest]) -> None:
    """Lock the feet, and fit the reference's root and knees to them, with the heels raised where that is needed."""
    poses, leg, count = plan.reference, plan.leg, len(plan.reference)
    costs = at_rate(_COSTS[:, : 5 if plan.settings.height_only else 7], plan.fps)
    fit = SmoothFit(count, costs)
    fit.bands[0, :, 0] += plan.settings.height_cost
    for rest in rests:
        fit.add((poses[:, 1] - rest.root_height) / leg, {0: 1.0}, np.where(rest.during, rest.pull, 0))
        if rest.effector.limb is None:  # While the trunk is on the floor, a leg is lifted at the hip instead.
            feet["upright"] = np.minimum(feet["upright"], 1 - nearness(rest.during, REJOIN_SECONDS * plan.fps))
    for way in (way for way, fixed in zip((1, -1), plan.fixed, strict=True) if fixed):
        fit.bands[0, ::way][:1] += 1e3 * HELD
        fit.bands[0, ::way][1:2] += 4 * costs[2]  # It is left at the reference's rate too.
    start, bands = poses[:, [0, 1, 2, *KNEE]].copy("C"), fit.bands.reshape(len(fit.bands), -1)
    own, work = (bands, fit.pull.reshape(-1), fit.values), (np.empty_like(bands), np.empty(fit.pull.size), fit.values)
    for heels in (True, False):  # Again, once the raised feet have rolled on their own skin
        lock_feet(plan, feet)
        swing_feet(plan, feet)
        _fit(feet, poses, start, legs_of(plan.body).bones, leg, heels, own, work)
        place_legs(plan, feet)
    swing_feet(plan, feet)


@subroutine
def _add(equations: Equations, frame: int, side: int, slopes: tuple[float, ...], error: float, cost: float) -> None:
    """As `SmoothFit.add`, for one frame. slopes: with the root's height, one knee, its foot's pitch, x and z."""
    bands, pull, values = equations
    size, unknowns = values.shape[1], (0, 1 + side, 3 + side, 5, 6)
    aim = -error
    for i in range(size - 2):
        aim += slopes[i] * values[frame, unknowns[i]]
    for i in range(size - 2):
        if slopes[i] != 0:
            pull[frame * size + unknowns[i]] += cost * slopes[i] * aim
            for j in range(i, size - 2):
                bands[unknowns[j] - unknowns[i], frame * size + unknowns[i]] += cost * slopes[i] * slopes[j]


@subroutine
def _limited(step: Records, reference: float, knee: float, heel: float) -> tuple[float, float]:
    """A knee's angle and a foot's further pitch, brought within what they may be."""
    least = step.straight + max(KEPT_BEND * (reference - step.straight), KNEE_RESERVE)
    most = math.inf if step.in_contact or step.on_path else reference + FURTHEST
    lowest = -min(max(step.pitch, 0.0), FURTHEST) if step.in_contact else -FURTHEST
    return min(max(knee, least), most), min(max(heel, lowest), FURTHEST)


@subroutine
def _lever(step: Records, to_ball: Floats) -> Vector:
    """How the ankle moves, in metres a radian, as the foot pitches over its ball."""
    return turn(quaternion(step.turn), cross(vector(to_ball), AXES[0]))


@subroutine
def _root(start: Floats, values: Floats, leg: float) -> Vector:
    along = len(values) > 5
    return plus(vector(start), (values[5] if along else 0.0, values[0], values[6] if along else 0.0), leg)


@subroutine
def _add_leg(
    equations: Equations,
    frame: int,
    side: int,
    step: Records,
    reference: float,
    moved: Vector,
    lever: Vector,
    leg: float,
    heels: bool,
) -> None:
    """One leg's residuals. reference: its knee's angle. moved: the root's shift from where `step` has the hip."""
    _, _, values = equations
    knee, heel = reference + values[frame, 1 + side], values[frame, 3 + side]
    length, growth = length_of(step, knee)
    posed = plus(vector(step.hip), vector(step.ankle), -1.0)
    to_hip = plus(plus(posed, moved, 1.0), lever, -heel) if step.in_contact or step.on_path else posed
    way = times(to_hip, 1 / math.sqrt(dot(to_hip, to_hip)))
    short = (dot(to_hip, way) - length) / leg
    if step.in_contact:
        slopes = way[1], -growth / leg, -dot(way, lever) / leg, way[0], way[2]
        _add(equations, frame, side, slopes, short, HELD / max(abs(short) / YIELDING, 1.0))
    elif step.on_path:  # The knee alone answers to it.
        _add(equations, frame, side, (0.0, -growth / leg, 0.0, 0.0, 0.0), short, ON_PATH)
    else:
        room = max(step.hip[1] + moved[1] - step.depth - step.floor - step.clearance, 0.0) / max(way[1], 1e-6)
        clear = min(knee_for(step, room), reference + FURTHEST)
        if knee < clear:  # A leg that lies along the floor is lifted at the hip instead, later.
            cost = eased(3 * way[1] - 1.2) * step.upright * ON_PATH / max((clear - knee) / 0.02, 1.0)
            _add(equations, frame, side, (leg / max(-growth, 0.1 * leg), 1.0, 0.0, 0.0, 0.0), knee - clear, cost)
    excess = dorsiflexion_of(quaternion(step.turn), to_hip, knee - step.straight) - heel - step.most_dorsiflexion
    if excess > 0:
        _add(equations, frame, side, (0.0, 0.5, -1.0, 0.0, 0.0), excess, heels * step.rolls * AT_LIMIT / 10)
    within, _ = _limited(step, reference, knee, heel)
    if within != knee:
        _add(equations, frame, side, (0.0, 1.0, 0.0, 0.0, 0.0), knee - within, AT_LIMIT)


@lean_kernel
def _fit(
    feet: Records, poses: Floats, start: Floats, bones: Floats, leg: float, heels: bool, own: Equations, work: Equations
) -> None:
    """Gauss-Newton steps on a fit's own equations and those of the legs.

    start: (frames, 5), the root and the knees that its values are changes to. heels: whether a foot's pitch may change.
    """
    (own_bands, own_pull, _), (bands, pull, values) = own, work
    size = values.shape[1]
    for _step in range(6 if heels else 4):
        for apart in range(len(bands)):
            for at in range(len(pull)):
                bands[apart, at], pull[at] = own_bands[apart, at], own_pull[at]
        for frame in range(len(poses)):
            moved = plus(_root(start[frame], values[frame], leg), vector(poses[frame]), -1.0)
            for side in range(2):
                step, heel, at = feet[side, frame], values[frame, 3 + side], frame * size + 3 + side
                _add_leg(
                    work, frame, side, step, start[frame, 3 + side], moved, _lever(step, bones[side, 3]), leg, heels
                )
                toes, to_hip = turn(quaternion(step.turn), AXES[2]), plus(vector(step.hip), vector(step.ankle), -1.0)
                trails = toes[0] * to_hip[0] + toes[2] * to_hip[2] > 0.05 * leg and step.pitch > -0.02
                _, within = _limited(step, 0.0, 0.0, heel)
                trails |= (
                    dorsiflexion_of(quaternion(step.turn), to_hip, poses[frame, KNEE[side]] - step.straight)
                    > step.most_dorsiflexion
                )
                if not heels or (step.in_contact and (step.rolls < 0.5 or not (trails or step.pitch > 0.05))):
                    bands[0, at] += 100 * AT_LIMIT
                elif within != heel:
                    bands[0, at], pull[at] = bands[0, at] + AT_LIMIT, pull[at] + AT_LIMIT * within
                if step.in_contact and step.pitch < 0.05:  # A steady pull keeps a flat heel down until it is needed.
                    pull[at] -= 0.015
        solve_bands(bands, pull)
        for frame in range(len(poses)):
            for unknown in range(size):
                values[frame, unknown] = pull[frame * size + unknown]

    for frame in range(len(poses)):
        moved = plus(_root(start[frame], values[frame], leg), vector(poses[frame]), -1.0)
        for side in range(0 if feet[0, frame].fixed else 2):
            step, reference = feet[side, frame], start[frame, 3 + side]
            knee, heel = _limited(step, reference, reference + values[frame, 1 + side], values[frame, 3 + side] * heels)
            lever = _lever(step, bones[side, 3])
            store(step.ankle, plus(vector(step.ankle), lever, heel))
            store(
                step.path, plus(vector(step.path), lever, heel) if step.on_path else plus(vector(step.path), moved, 1.0)
            )
            store_rotation(step.turn, compose(quaternion(step.turn), hinge(AXES[0], heel)))
            store(poses[frame], _root(start[frame], values[frame], leg))
            poses[frame, KNEE[side]], values[frame, 3 + side] = knee, 0.0
