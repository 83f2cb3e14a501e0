"""The compiled frame solver, as the planner calls it."""

from functools import lru_cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX, JOINTS
from posewright.solve.body import joints
from posewright.solve.body.body_model import BodyModel
from posewright.solve.body.capsules import CAPSULE, PAIR, capsule
from posewright.solve.body.kinematic_tree import CHANNELS
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.environment.props import PropLayout
from posewright.solve.ik.equations import equation_space
from posewright.solve.ik.frames import Problem, measure_intrusions, solve_frames
from posewright.solve.ik.least_squares import UNKNOWN
from posewright.solve.ik.obstacles import BLOCK
from posewright.solve.ik.residuals import ROW
from posewright.solve.ik.tasks import ROWS_A_GOAL, TASK
from posewright.solve.kernels.kinematics import PLACEMENT
from posewright.solve.kernels.records import Records

FRAME_ROUNDS = 14
KEY_ROUNDS = 60
KEY_SOFTNESS = 0.004
ROD_MARGIN = 0.008  # Of the body's height: capsules lie a little inside the skin.

_CHAINS = joints.chains()
_YIELDING = np.zeros(len(JOINTS), int)
for _arm in (joints.LIMBS["arm_left"], joints.LIMBS["arm_right"]):
    _YIELDING[_arm] = _arm[0]
_WRISTS = np.array([INDEX["wrist_left"], INDEX["wrist_right"]])
_NO_GOALS = np.zeros((1, 0), TASK)
_NONE = np.zeros((1, len(JOINTS)))


class IKSolver:
    """Fits poses of one body in one scenery. It holds working space, so each thread needs its own."""

    def __init__(
        self,
        body: BodyModel,
        layout: PropLayout,
        ranges: tuple[Floats, Floats] | None = None,
        environment: Environment = FLAT_FLOOR,
    ) -> None:
        """ranges: the least and greatest of each channel (CHANNELS,), in place of the body's own."""
        self.body, self.layout = body, layout
        lower, upper = ranges or (body.lower, joints.UPPER)
        capsules, pairs = _with_rods(body, layout)
        unknowns = np.zeros(len(joints.SOLVED), UNKNOWN)
        unknowns["channel"] = joints.SOLVED
        screws = np.zeros((joints.SOLVED[-1] + 1, 6))
        screws[:3, 3:] = np.eye(3)  # The root slides.
        most_rows = (
            (len(body.patches) + len(body.held_patches)) * (2 + len(layout.blocks))
            + len(pairs)
            + 2 * ROWS_A_GOAL * len(body.effectors)
        )
        placements = len(JOINTS) + len(body.tree.rolls), PLACEMENT
        self._among_props = Problem(
            hinges=body.tree.hinges,
            rolls=body.tree.rolls,
            probes=body.probes,
            patches=body.patches,
            finger_patches=body.finger_patches,
            held_probes=body.held_probes,
            held_patches=body.held_patches,
            wrists=_WRISTS,
            hand_length=1.2 * body.hand_length,
            members=body.members,
            capsules=capsules,
            pairs=pairs,
            ground=environment.ground,
            blocks=layout.blocks,
            yielding=_YIELDING,
            chains=_CHAINS,
            lower=lower,
            upper=upper,
            unknowns=unknowns,
            rows=np.empty(most_rows, ROW),
            placed=np.zeros(placements),
            before=np.zeros(placements),
            screws=screws,
            ends=np.empty((len(capsules), 3, 3)),
            hessian=equation_space(len(unknowns)),
            factor=equation_space(len(unknowns)),
        )
        self._in_the_open = self._among_props._replace(pairs=body.pairs[:0], blocks=layout.blocks[:0])

    def key(
        self,
        wanted: Floats,
        start: Floats,
        stiffness: Floats,
        goals: Records,
        margins: Floats,
        blocked: bool = True,
    ) -> Floats:
        """The pose nearest to `wanted` that meets the goals, searched for from `start`.

        blocked: whether the props and the body itself are in the way. The floor always is.
        margins: (2, links), each link's clearance from solids and slack against capsules.
        """
        history, pose = np.empty((3, CHANNELS)), np.empty((1, CHANNELS))
        history[:] = start - wanted
        problem = self._among_props if blocked else self._in_the_open
        clearance, slack = margins[:1], margins[1:]
        solve_frames(
            problem,
            wanted[None],
            stiffness,
            goals[None],
            clearance,
            slack,
            history,
            0.0,
            KEY_SOFTNESS,
            KEY_ROUNDS,
            pose,
        )
        return np.asarray(pose[0])

    def frames(
        self, wanted: Floats, stiffness: Floats, goals: Records, margins: Floats, history: Floats, smoothing: float
    ) -> Floats:
        """Solve a span (frames, CHANNELS) on from `history`, which is updated. margins: (2, frames, links)."""
        poses = np.empty_like(wanted)
        solve_frames(
            self._among_props,
            wanted,
            stiffness,
            goals,
            margins[0],
            margins[1],
            history,
            smoothing,
            1.0,
            FRAME_ROUNDS,
            poses,
        )
        return poses

    def depths(self, poses: Floats, in_props: float, in_floor: float) -> Floats:
        """(poses, links), how deep each link is in anything. A metre in the body counts 1, and the others as given."""
        depths, weights = np.zeros((len(poses), len(JOINTS))), np.array([in_props, in_floor, 1.0])
        measure_intrusions(self._among_props, poses, _NO_GOALS[0], _NONE[0], weights, depths)
        return depths

    def intrusions(self, pose: Floats) -> list[tuple[int, int, float]]:
        """Each link that is inside something: the other link, or FLOOR or BLOCK, and the depth in metres."""
        history, unchanged = np.zeros((3, CHANNELS)), np.empty((1, CHANNELS))
        problem = self._among_props
        count = solve_frames(
            problem, pose[None], joints.STIFFNESS, _NO_GOALS, _NONE, _NONE, history, 0.0, 1.0, 0, unchanged
        )
        rows = problem.rows[:count]
        found = zip(rows["link"].tolist(), rows["other"].tolist(), rows["error"].tolist(), strict=True)
        return [(link, other, -error) for link, other, error in found if error < 0]


@lru_cache(maxsize=64)
def _with_rods(body: BodyModel, layout: PropLayout) -> tuple[Records, Records]:
    radius = ROD_MARGIN * body.height
    rods = [
        capsule(BLOCK, np.array(r.start), np.array(r.end), r.radius + radius, r.radius + radius) for r in layout.rods
    ]
    own = len(body.capsules)
    pairs = [(limb, own + rod, 0.0) for rod in range(len(rods)) for limb in range(own)]
    return np.concatenate([body.capsules, np.array(rods, CAPSULE)]), np.concatenate([body.pairs, np.array(pairs, PAIR)])
