"""The compiled frame solver, as the planners call it."""

from functools import lru_cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.props import Block, Prop
from posewright.solve.body.articulated import ArticulatedBody
from posewright.solve.body.body_model import BodyModel
from posewright.solve.body.capsules import CAPSULE, PAIR, capsule
from posewright.solve.body.limits import replaced, within_limits
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.environment.props import PropLayout
from posewright.solve.ik.frames import solve_frames
from posewright.solve.ik.obstacles import BLOCK
from posewright.solve.ik.problem import Problem, problem_of
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.records import Records

FRAME_ROUNDS = 14
KEY_ROUNDS = 60
KEY_SOFTNESS = 0.004
ROD_MARGIN = 0.008  # Of the body's height: capsules lie a little inside the skin.


class FrameSolver:
    """Fits poses of any tree of hinges in an environment. It holds working space, so each thread needs its own."""

    def __init__(
        self, body: ArticulatedBody, environment: Environment = FLAT_FLOOR, ranges: tuple[Floats, Floats] | None = None
    ) -> None:
        """ranges: the least and greatest (channels,) of each solved channel, in place of the body's own."""
        self._problem = self._problem_in(body, environment)
        self._in_the_open = self._problem._replace(pairs=body.pairs[:0], ground=environment.ground)
        self._limits = body.limits  # A range stretches to its reference, so references are clipped to these.
        unknowns = self._problem.equations.unknowns
        lower, upper = replaced(ranges or (body.lower, body.upper), body.limits)
        unknowns["lower"], unknowns["upper"] = lower[unknowns["channel"]], upper[unknowns["channel"]]

    def _problem_in(self, body: ArticulatedBody, environment: Environment) -> Problem:
        return problem_of(body, environment.ground, body.capsules, body.pairs)

    def key(
        self, reference: Floats, start: Floats, stiffness: Floats, tasks: Records, margins: Floats, blocked: bool = True
    ) -> Floats:
        """One pose, as in `frames`, but searched for from `start`, and more thoroughly.

        blocked: whether the props and the body itself are in the way. The environment always is.
        """
        history, problem = np.empty((3, len(start))), self._problem if blocked else self._in_the_open
        reference = within_limits(reference, self._limits)
        history[:] = start - reference
        pose, frame = np.empty((1, len(start))), (reference[None], stiffness, tasks[None], margins[:1], margins[1:])
        solve_frames(problem, *frame, history, np.inf, 0.0, KEY_SOFTNESS, KEY_ROUNDS, pose)
        return np.asarray(pose[0])

    def frames(
        self,
        references: Floats,
        stiffness: Floats,
        tasks: Records,
        margins: Floats,
        history: Floats,
        smoothing: float,
        fps: float | None = None,
    ) -> Floats:
        """The poses (frames, channels) nearest to `references` that meet the tasks and clear the obstacles.

        stiffness: (channels,), the cost of leaving the reference. tasks: (frames, tasks), of TASK.
        margins: (2, frames, links), metres: each link's clearance from solids, and its slack against capsules.
        history: (3, channels): the last pose, and the last two corrections to the reference. It is kept up to date.
        smoothing: the cost of changing a correction, as a multiple of the stiffness.
        fps: with it, no channel changes faster than the body's `speeds`, from the last pose on.
        """
        references = within_limits(references, self._limits)
        poses, span = np.empty(references.shape), (references, stiffness, tasks, margins[0], margins[1])
        solve_frames(self._problem, *span, history, 1 / fps if fps else np.inf, smoothing, 1.0, FRAME_ROUNDS, poses)
        return poses

    def depths(self, poses: Floats, in_props: float, in_floor: float, in_body: float = 1.0) -> Floats:
        """(poses, links), how deep each link is in anything. A metre in each kind of thing counts as given."""
        return self._measure(poses, np.array([in_props, in_floor, in_body]))[0]

    def intrusions(self, pose: Floats) -> list[tuple[int, int, float]]:
        """Each link that is inside something: the other link, or FLOOR or BLOCK, and the depth in metres."""
        found = self._problem.residuals[: self._measure(pose[None], np.ones(3))[1]]
        return [(link, other, -error) for link, other, error in found[["link", "other", "error"]].tolist() if error < 0]

    def _measure(self, poses: Floats, weights: Floats) -> tuple[Floats, int]:
        no_margin = np.zeros((len(poses), len(self._problem.tree.links)))
        span = np.ascontiguousarray(poses), weights, np.zeros((len(poses), 0), TASK), no_margin, no_margin
        depths = np.zeros_like(no_margin)
        return depths, solve_frames(self._problem, *span, no_margin, np.inf, 0.0, 1.0, 0, depths)


class IKSolver(FrameSolver):
    """The frame solver for a humanoid body among its props."""

    def __init__(
        self,
        body: BodyModel,
        layout: PropLayout,
        ranges: tuple[Floats, Floats] | None = None,
        environment: Environment = FLAT_FLOOR,
    ) -> None:
        self.body, self.layout = body, layout
        self._setting, self._loaded = (ranges, environment), {body: self}
        super().__init__(body, environment, ranges)

    def carrying(self, body: BodyModel) -> "IKSolver":
        """The solver for its own body with other things in its hands."""
        if body not in self._loaded:
            self._loaded[body] = IKSolver(body, self.layout, *self._setting)
            self._loaded[body]._loaded = self._loaded
        return self._loaded[body]

    def _problem_in(self, body: ArticulatedBody, environment: Environment) -> Problem:
        ground = (_with_blocks(environment, self.layout) if len(self.layout.blocks) else environment).ground
        return problem_of(body, ground, *_with_rods(self.body, self.layout))


@lru_cache(maxsize=16)
def _with_blocks(environment: Environment, layout: PropLayout) -> Environment:
    blocks = tuple(Block(tuple(corners[:3]), tuple(corners[3:])) for corners in layout.blocks.tolist())
    return Environment([*environment.props, Prop("props", blocks)])


@lru_cache(maxsize=64)
def _with_rods(body: BodyModel, layout: PropLayout) -> tuple[Records, Records]:
    radius = ROD_MARGIN * body.height
    sizes = (each.radius + radius * (each.start != each.end) for each in layout.rods)  # A ball is soft.
    rods = [capsule(BLOCK, np.array(r.start), np.array(r.end), s, s) for r, s in zip(layout.rods, sizes, strict=True)]
    own = len(body.capsules)
    pairs = [(limb, own + rod, 0.0) for rod in range(len(rods)) for limb in range(own)]
    return np.concatenate([body.capsules, np.array(rods, CAPSULE)]), np.concatenate([body.pairs, np.array(pairs, PAIR)])
