"""How the pelvis rides on the legs: one banded fit over the whole motion, so that no knee snaps straight or sinks.

A planted foot fixes the distance from its hip to its ankle. The root's place, the knee's bend and the heel's height
share what that asks, each as smoothly as it can. The root's unknowns and all errors are in legs.
"""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Floats, Floats1, Floats2, Floats3
from posewright.core.jit import inlined, rare_kernel, subroutine
from posewright.core.signals import nearness
from posewright.solve.body.joints import KNEE_RESERVE
from posewright.solve.kernels.bands import solve_bands
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, compose, cross, dot, hinge, plus, quaternion, store, turn, vector
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.ball_joints import AXES, store_rotation
from posewright.solve.stages.banded import SmoothFit, at_rate
from posewright.solve.stages.feet import KNEE, dorsiflexion_of, knee_for, legs_of, length_of, place_legs
from posewright.solve.stages.foot_lock import lock_feet
from posewright.solve.stages.resting import Rest
from posewright.solve.stages.swing import REJOIN_SECONDS, swing_feet
from posewright.solve.stages.tracks import TRACK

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
    feet["knee"], roots, bands = poses[:, KNEE].T, poses[:, :3].copy(), fit.bands.reshape(len(fit.bands), -1)
    own, work = (bands, fit.pull.reshape(-1), fit.values), (np.empty_like(bands), np.empty(fit.pull.size), fit.values)
    for heels in (True, False):  # Again, once the raised feet have rolled on their own skin
        lock_feet(plan, feet)
        swing_feet(plan, feet)
        _fit(feet, poses, roots, legs_of(plan.body).bones, leg, heels, own, work)
        place_legs(plan, feet)
    swing_feet(plan, feet)


@inlined
def _add(equations: Equations, frame: int, side: int, slopes: tuple[float, ...], error: float, cost: float) -> None:
    """As `SmoothFit.add`, for one frame. slopes: with the root's height, one knee, its foot's pitch, x and z."""
    bands, pull, values = equations
    size, unknowns = values.shape[1], (0, 1 + side, 3 + side, 5, 6)
    if cost == 0:
        return
    aim = -error
    for i in range(size - 2):
        aim += slopes[i] * values[frame, unknowns[i]]
    for i in range(size - 2):
        if slopes[i] != 0:
            pull[frame * size + unknowns[i]] += cost * slopes[i] * aim
            for j in range(i, size - 2):
                bands[unknowns[j] - unknowns[i], frame * size + unknowns[i]] += cost * slopes[i] * slopes[j]


@subroutine
def _bound(step: Records, to_ball: Vector, knee: float, leg: float, heels: bool) -> None:
    """Set how far a knee may bend and a foot pitch. A planted heel rises only if it trails, or its ankle is bent."""
    q, to_hip = quaternion(step.turn), plus(vector(step.hip), vector(step.place), -1.0)
    store(step.lever, turn(q, cross(to_ball, AXES[0])))
    step.knees[0] = step.straight + max(KEPT_BEND * (step.knee - step.straight), KNEE_RESERVE)
    step.knees[1] = math.inf if step.in_contact or step.on_path else step.knee + FURTHEST
    trails = dot(turn(q, AXES[2]), (to_hip[0], 0.0, to_hip[2])) > 0.05 * leg and step.pitch > -0.02
    bent = dorsiflexion_of(q, to_hip, knee - step.straight) > step.most_dorsiflexion
    free = heels and (not step.in_contact or (step.rolls > 0.5 and (trails or bent or step.pitch > 0.05)))
    step.heels[0] = free * -(min(max(step.pitch, 0.0), FURTHEST) if step.in_contact else FURTHEST)
    step.heels[1] = free * FURTHEST


@subroutine
def _moved(root: Floats, pose: Floats, values: Floats, leg: float) -> Vector:
    """From where a pose has the root to where the fit has it."""
    shift = (values[5], values[0], values[6]) if len(values) > 5 else (0.0, values[0], 0.0)
    return plus(plus(vector(root), vector(pose), -1.0), shift, leg)


@subroutine
def _add_leg(equations: Equations, frame: int, side: int, step: Records, moved: Vector, leg: float) -> None:
    _, pull, values = equations
    knee, heel, lever = step.knee + values[frame, 1 + side], values[frame, 3 + side], vector(step.lever)
    (length, growth), to_hip = length_of(step, knee), plus(vector(step.hip), vector(step.place), -1.0)
    if step.in_contact or step.on_path:
        to_hip = plus(plus(to_hip, moved, 1.0), lever, -heel)
    distance = math.sqrt(dot(to_hip, to_hip))
    short, (x, y, z) = (distance - length) / leg, plus((0.0, 0.0, 0.0), to_hip, 1 / distance)
    if step.in_contact:
        slopes = y, -growth / leg, -dot((x, y, z), lever) / leg, x, z
        _add(equations, frame, side, slopes, short, HELD / max(abs(short) / YIELDING, 1.0))
    elif step.on_path:  # The knee alone answers to it.
        _add(equations, frame, side, (0.0, -growth / leg, 0.0, 0.0, 0.0), short, ON_PATH)
    else:  # It hangs clear of the floor. A leg that lies along that is lifted at the hip instead, later.
        room = max(step.hip[1] + moved[1] - step.depth - step.floor - step.clearance, 0.0) / max(y, 1e-6)
        lacking = max(min(knee_for(step, room), step.knees[1]) - knee, 0.0)
        cost = (lacking > 0) * eased(3 * y - 1.2) * step.upright * ON_PATH / max(lacking / 0.02, 1.0)
        _add(equations, frame, side, (leg / max(-growth, 0.1 * leg), 1.0, 0.0, 0.0, 0.0), -lacking, cost)
    if step.heels[1] > 0:
        excess = dorsiflexion_of(quaternion(step.turn), to_hip, knee - step.straight) - heel - step.most_dorsiflexion
        _add(equations, frame, side, (0.0, 0.5, -1.0, 0.0, 0.0), excess, (excess > 0) * step.rolls * AT_LIMIT / 10)
    knee_past, heel_past = knee - _within(knee, step.knees), heel - _within(heel, step.heels)
    _add(equations, frame, side, (0.0, 1.0, 0.0, 0.0, 0.0), knee_past, AT_LIMIT * (knee_past != 0))
    _add(
        equations,
        frame,
        side,
        (0.0, 0.0, 1.0, 0.0, 0.0),
        heel_past,
        AT_LIMIT * ((heel_past != 0) if step.heels[1] else 100),
    )
    if step.in_contact and step.pitch < 0.05:  # A steady pull keeps a flat heel down until it is needed.
        pull[frame * values.shape[1] + 3 + side] -= 0.015


@subroutine
def _within(value: float, bounds: Floats) -> float:
    return float(min(max(value, bounds[0]), bounds[1]))


@rare_kernel
def _fit(
    feet: Annotated[Records, TRACK, 2],
    poses: Floats2,
    roots: Floats2,
    bones: Floats3,
    leg: float,
    heels: bool,
    own: tuple[Floats2, Floats1, Floats2],
    work: tuple[Floats2, Floats1, Floats2],
) -> None:
    """Gauss-Newton steps on a fit's own equations and those of the legs. roots: (frames, 3), before any fit."""
    (own_bands, own_pull, _), (bands, pull, values) = own, work
    for frame in range(len(poses)):
        for side in range(2):
            _bound(feet[side, frame], vector(bones[side, 3]), poses[frame, KNEE[side]], leg, heels)
    for _step in range(values.shape[1] - (1 if heels else 3)):  # Fewer unknowns settle sooner.
        for apart in range(len(bands)):
            for at in range(len(pull)):
                bands[apart, at], pull[at] = own_bands[apart, at], own_pull[at]
        for frame in range(len(poses)):
            for side in range(2):
                _add_leg(
                    work, frame, side, feet[side, frame], _moved(roots[frame], poses[frame], values[frame], leg), leg
                )
        solve_bands(bands, pull)
        for frame in range(len(poses)):
            for unknown in range(values.shape[1]):
                values[frame, unknown] = pull[frame * values.shape[1] + unknown]

    for frame in range(int(feet[0, 0].fixed), len(poses) - int(feet[0, -1].fixed)):
        moved = _moved(roots[frame], poses[frame], values[frame], leg)
        store(poses[frame], plus(vector(poses[frame]), moved, 1.0))
        for side in range(2):
            step, heel = feet[side, frame], _within(values[frame, 3 + side], feet[side, frame].heels)
            raised = plus((0.0, 0.0, 0.0), vector(step.lever), heel)
            store(step.place, plus(vector(step.place), raised, 1.0))
            store(step.path, plus(vector(step.path), raised if step.on_path else moved, 1.0))
            store_rotation(step.turn, compose(quaternion(step.turn), hinge(AXES[0], heel)))
            poses[frame, KNEE[side]] = _within(step.knee + values[frame, 1 + side], step.knees)
            values[frame, 3 + side] = 0.0
