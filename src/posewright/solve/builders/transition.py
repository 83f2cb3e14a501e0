"""The in-betweener's transitions: a MotionPlan whose ends are fixed, solved in a millisecond or two."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.euler import from_euler
from posewright.core.humanoid import SIDES
from posewright.core.signals import within
from posewright.core.transition import Transition
from posewright.solve.body import joints
from posewright.solve.body.body_model import UP, body_model_of
from posewright.solve.body.kinematic_tree import X, Y, Z, channel
from posewright.solve.builders.dense import STIFFNESS, footfalls_in, poses_of
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.environment.props import prop_layout
from posewright.solve.ik.solver import IKSolver
from posewright.solve.pipeline import solve_plan
from posewright.solve.plan import MotionPlan, Pin, Settings, leg_length
from posewright.solve.stages.full_body import FLESH_TOLERANCE

BRUSH = 0.02  # Of the body's height. One that goes deeper into the scenery does not fit, and would only thrash.


def moving_ranges() -> tuple[Floats, Floats]:
    """(CHANNELS,) each. Posecode's are for slow exercise; a runner's legs go further, as CMU's takes show."""
    solved = joints.LOWER < joints.UPPER
    lower, upper = np.where(solved, joints.LOWER, -np.inf), np.where(solved, joints.UPPER, np.inf)
    further = {("hip", X): (0, 20), ("hip", Y): (10, 10), ("knee", X): (0, 10)}  # Degrees past each end
    further |= {("ankle", X): (30, 10), ("ankle", Y): (15, 15), ("ankle", Z): (5, 5)}
    for (kind, axis), (less, more) in further.items():
        channels = [channel(f"{kind}_{side}", axis) for side in SIDES]
        lower[channels] -= math.radians(less)
        upper[channels] += math.radians(more)
    return lower, upper


class TransitionSolver:
    """Solves transitions on one body. It holds working space, so each thread needs its own.

    own_skin: False if the skin only stands in for one that is not known. The arms are then not kept out of it.
    """

    def __init__(self, character: Character, own_skin: bool = True) -> None:
        self.body, self.ranges = body_model_of(character), moving_ranges()
        self._ik_among = lru_cache(8)(partial(IKSolver, self.body, prop_layout(self.body, (), 1.0), self.ranges))
        self.ik = self._ik_among(FLAT_FLOOR)
        self._stiffness = {0: np.r_[[STIFFNESS[X]] * 3, STIFFNESS[3:]]}  # Nothing rests, so the root keeps its height.
        self._settings = Settings(
            height_only=True, lag=0, height_cost=200, smoothing_passes=1, arm_slack=FLESH_TOLERANCE if own_skin else 1
        )

    def sole_heights(self, pose: Floats) -> Floats:
        """(sides,), metres: each foot's lowest skin."""
        placed = self.body.place(pose)
        return np.array([self.body.lowest_of(self.body.effectors[f"foot_{side}"], placed)[Y] for side in SIDES])

    def solve(self, transition: Transition, pins: Sequence[Pin] = (), scenery: Environment = FLAT_FLOOR) -> Floats:
        """Poses (frames, CHANNELS), with the transition's first and last. scenery: what it keeps out of."""
        leg, floor = leg_length(self.body), transition.floor[:, None] * UP  # The plan's floor is at zero.
        poses, (lower, upper) = poses_of(transition.angles, transition.path - floor, self.body.tree, leg), self.ranges
        ends = poses[:: len(poses) - 1]  # A joint that one of them has past its range may stay so.
        poses = within(poses, np.minimum(lower, ends.min(axis=0)), np.maximum(upper, ends.max(axis=0)))
        plan = MotionPlan(self.body, 30.0, poses, self._stiffness, footfalls_in(transition.bearing), self.ranges)
        plan.fixed, plan.settings = (True, True), self._settings
        plan.pins = tuple(replace(pin, place=pin.place - leg * floor[-1]) for pin in pins)
        ankles, turns = transition.ankles.swapaxes(0, 1), from_euler(transition.feet.swapaxes(0, 1), "YZX")
        plan.foot_paths = leg * (ankles - floor), turns
        poses = solve_plan(plan, self.ik)
        if not scenery.is_bare:
            depth = (ik := self._ik_among(scenery)).depths(poses[::2], 1.0, 0.0, 0.0).max() / self.body.height
            if FLESH_TOLERANCE < depth < BRUSH:
                poses = solve_plan(plan, ik)
        poses[:, :3] += leg * floor
        return poses
