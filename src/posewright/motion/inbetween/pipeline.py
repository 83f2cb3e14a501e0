"""The generator and its solver, set up for one character."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from posewright.core.arrays import Bools, Floats
from posewright.core.character import Character
from posewright.motion.inbetween.duration import beyond_a_person, choose_frames
from posewright.motion.inbetween.ends import Moment, ends_of
from posewright.motion.inbetween.features import BALL_AHEAD, FEET, PITCH, YAW, build_of, figures_of, ground_of
from posewright.motion.inbetween.generator import Plan, plan, transition_of
from posewright.motion.inbetween.network import Weights, read_weights
from posewright.motion.inbetween.obstacles import Terrain, lifted
from posewright.motion.inbetween.root_trajectory import RATE
from posewright.motion.retarget.contacts import SLIP_SHARE, SLIP_SPEED, TOUCH_HEIGHT
from posewright.solve.builders.transition import TransitionSolver
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.plan import Pin
from posewright.solve.stages.feet import legs_of

SOLVED_TOUCH = 0.005  # Legs. A solved foot is on the floor or well clear of it.
_BLAS = ThreadpoolController().select(user_api="blas")
_THREADED = any(library["num_threads"] > 1 for library in _BLAS.info())


@dataclass(frozen=True, eq=False)
class Bridge:
    """The frames between two moments, with the frame on either side."""

    poses: Floats  # (frames + 2, CHANNELS)
    bearing: Bools  # (frames + 2, sides)
    plan: Plan
    leg: float  # Metres

    @property
    def impossible(self) -> str | None:
        """Why no person could do it in the time, if that is so."""
        return beyond_a_person(self.plan.course, self.leg)


class Bridger:
    """It holds working space, so each thread needs its own. own_skin: as for `TransitionSolver`."""

    def __init__(self, character: Character, weights: Weights | None = None, own_skin: bool = True) -> None:
        self.solver, self.weights = TransitionSolver(character, own_skin), weights or read_weights()
        self.build, self._own_skin = build_of(self.solver.body.tree, self.solver.body.floor), own_skin
        skin = legs_of(self.solver.body).soles[0].sum(axis=0) / self.build.leg
        self._sole = np.linspace(skin.min(axis=1), skin.max(axis=1), 4) * (0, 0, 1) + (0, skin[1].min(), 0)

    def moment(self, poses: Floats, at: int) -> Moment:
        """poses: (1 to 4, CHANNELS). at: the one that is next to the gap, 0 or -1."""
        soles = self.solver.sole_heights(poses[at])
        heights = soles / self.build.leg
        if self._own_skin or len(poses) == 1:
            return Moment(poses, heights < (SOLVED_TOUCH if self._own_skin else TOUCH_HEIGHT), soles)
        # Capture does not show its floor exactly, so there a foot is down if it is low, and still at its heel or ball.
        figures = figures_of(poses[:2] if at == 0 else poses[-2:], self.build)
        places = ground_of(figures)
        heels = places[:, 1:] - 1.3 * BALL_AHEAD * np.cos(figures[:, FEET[:, PITCH]]) * np.exp(
            1j * figures[:, FEET[:, YAW]]
        )
        speeds = RATE * np.abs(np.diff(np.c_[places, heels], axis=0)[0])
        still = np.minimum(speeds[1:3], speeds[3:]) < SLIP_SPEED + SLIP_SHARE * speeds[0]
        return Moment(poses, still & (heights < TOUCH_HEIGHT), soles)

    def bridge(
        self,
        context: Moment,
        target: Moment,
        frames: Sequence[int],
        pins: Callable[[int], Sequence[Pin]] | None = None,
        terrain: Terrain | None = None,
        by_rule: bool = False,
        scenery: Environment = FLAT_FLOOR,
    ) -> Bridge:
        """frames: the lengths to choose from. pins: given the number of frames with both ends, what is pinned.

        by_rule: leave the sketch out, for a caller who wants plain locomotion and not the likeliest captured motion.
        terrain: what the feet are lifted over. scenery: what the whole body, and all that it holds, is kept out of.
        """
        # On a busy machine, waiting for a second thread takes longer than all the rest.
        with _BLAS.limit(limits=1) if _THREADED else nullcontext():
            ends = ends_of(context, target, self.build)
            leaps_over = terrain is not None and not ends.bearing.any(axis=1).all()  # No captured leap knew of it.
            planned = plan(self.weights, ends, choose_frames(ends, frames), by_rule or leaps_over)
            transition = transition_of(self.weights, planned, context, target, self.build)
            transition = lifted(transition, terrain, self._sole) if terrain else transition
            poses = self.solver.solve(transition, pins(len(transition.path)) if pins else (), scenery)
        return Bridge(poses, transition.bearing, planned, self.build.leg)
