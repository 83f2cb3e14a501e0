"""Keep what the hands hold out of a scene's cubes. Only the arms that hold something give way."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.filters import fading
from posewright.core.humanoid import JOINTS, SIDES
from posewright.core.props import Prop, Rod
from posewright.scene.actor import Actor
from posewright.scene.layout import Layout
from posewright.scene.targets import RATE
from posewright.solve.body.joints import JOINT_CHANNELS, LIMBS
from posewright.solve.body.kinematic_tree import CHANNELS, X, channel
from posewright.solve.body.placing import place_of
from posewright.solve.builders.dense import STIFFNESS, hinge_ranges
from posewright.solve.environment import Environment
from posewright.solve.environment.props import prop_layout
from posewright.solve.ik.solver import IKSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.pipeline import solve_plan
from posewright.solve.plan import MotionPlan, clearance_of
from posewright.solve.stages.banded import smooth_envelope
from posewright.solve.stages.joining import JOINING_FRAMES

THIN = 0.06  # An assumption: the radius of the thickest post, as a share of the body's height
LIFTS = np.radians(np.arange(0, 100, 10))  # Of an arm before a wall


class HeldItems:
    """It edits each span just before that is shown, and goes on from what it did to the frame before."""

    def __init__(self, actor: Actor, layout: Layout) -> None:
        self._body, self._layout = (body := actor.bridger.solver.body), layout
        self._arms = [
            arm for arm in (f"arm_{side}" for side in SIDES) if np.isin(body.held_probes["link"], LIMBS[arm]).any()
        ]
        self._margins = np.zeros((2, 1, len(JOINTS)))
        self._margins[0] = -body.height  # The rest of the body is let be.
        lower, upper = self._ranges = np.full(CHANNELS, np.inf), np.full(CHANNELS, -np.inf)  # As the reference has it
        for arm in self._arms:
            own, self._margins[0, 0, LIMBS[arm]] = JOINT_CHANNELS[arm], 2 * clearance_of(body)
            lower[own], upper[own] = (each[own] for each in hinge_ranges(body))
        self._ik_among, self._walls_among = lru_cache(8)(self._solver), lru_cache(8)(self._walls)
        self._changes = self._last = np.zeros((1, CHANNELS))  # To the span, and to the frame that was shown last

    def cleared(self, poses: Floats) -> Floats:
        """poses: (frames, CHANNELS), a span's."""
        if not self._arms:
            return poses
        scenery = self._layout.scenery_between(place_of(poses[0]), place_of(poses[-1]))
        lifts = self._lifts(poses, scenery)
        fade = fading(len(poses) + JOINING_FRAMES, JOINING_FRAMES)[0, 1 : len(poses) + 1, None]
        cleared = poses + lifts + fade * (self._last - lifts[0])
        if not scenery.is_bare:
            tasks, margins = np.zeros((len(poses), 0), TASK), self._margins.repeat(len(poses), axis=1)
            plan = MotionPlan(
                self._body, RATE, cleared, {0: STIFFNESS}, (), self._ranges, (True, False), tasks=tasks, margins=margins
            )
            cleared = solve_plan(plan, self._ik_among(scenery))
        self._changes = cleared - poses
        return np.asarray(cleared)

    def advance(self, index: int) -> None:
        """Note that a frame of the span has been shown."""
        if self._arms:
            self._last = self._changes[index]

    def _lifts(self, poses: Floats, scenery: Environment) -> Floats:
        """(frames, CHANNELS): each arm is raised until it, and any higher, is clear of the walls.

        IK alone would push a blade that points at a wall straight back, until it went through.
        """
        lifts, walls = np.zeros_like(poses), self._walls_among(scenery)
        if walls is None:
            return lifts
        for arm in self._arms:
            at, needed = channel(arm.replace("arm", "shoulder"), X), np.zeros(len(poses))
            for lift in LIFTS:
                tried = poses.copy()
                tried[:, at] -= lift
                needed[walls.depths(tried, 1.0, 0.0, 0.0)[:, LIMBS[arm]].any(axis=1)] = lift + LIFTS[1]
            lifts[:, at] = -smooth_envelope(needed, (1, 10, 300), RATE).clip(0)
        return lifts

    def _walls(self, scenery: Environment) -> IKSolver | None:
        """For the cubes that are over half as tall as the body, and are no posts."""
        height = self._body.height
        thick = (cube for cube in scenery.props if _rod(cube).radius >= THIN * height)
        walls = [cube for cube in thick if (Environment([cube]).ground.boxes["top"] > height / 2).any()]
        return IKSolver(self._body, prop_layout(self._body, (), 1.0), None, Environment(walls)) if walls else None

    def _solver(self, scenery: Environment) -> IKSolver:
        """A post or a beam could pass between the few vertices of a blade, so it is also a rod among the capsules."""
        rods = tuple(rod for rod in map(_rod, scenery.props) if rod.radius < THIN * self._body.height)
        return IKSolver(self._body, replace(prop_layout(self._body, (), 1.0), rods=rods), self._ranges, scenery)


def _rod(cube: Prop) -> Rod:
    """Round a cube's longest axis."""
    low, high = np.array(cube.blocks[0].low), np.array(cube.blocks[0].high)
    along = np.eye(3)[(high - low).argmax()] * (high - low)
    start, end = rotations.rotate(np.array(cube.turn), (low + high + np.array([-along, along])) / 2).tolist()
    return Rod(tuple(start), tuple(end), float(np.linalg.norm(high - low - along)) / 2)
