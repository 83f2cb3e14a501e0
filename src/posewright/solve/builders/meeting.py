"""Make solved poses begin or end in another clip's pose, with no frame added and no foot sliding."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.euler import from_vector, to_vector, wrapped
from posewright.core.signals import ease, runs
from posewright.solve.body.body_model import BodyModel
from posewright.solve.builders.dense import STIFFNESS, hinge_ranges
from posewright.solve.kernels.records import Records
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.feet import read_feet
from posewright.solve.stages.leg_ik import reach_feet

_ALONG_THE_FLOOR = np.array([1, 0, 1, 0, 1, 0])  # Of a foot's shift and then its turn: x, z, and about Y


def meeting(
    body: BodyModel, poses: Floats, bearing: Bools, first: Floats | None, last: Floats | None, frames: float
) -> Floats:
    """poses: (frames, CHANNELS) at 30 Hz. bearing: (frames, sides). first, last: (CHANNELS,), in the same world.

    What differs at an end fades over `frames`, but a planted foot stays where that end has it until it next lifts.
    """
    count = len(poses)
    ends = np.array([poses[0] if first is None else first, poses[-1] if last is None else last])
    apart = ends - poses[[0, -1]]
    apart[:, 3:] = wrapped(apart[:, 3:])
    fade = 1 - ease(np.arange(count) / max(min(frames, count - 1), 1))
    fades = np.array([fade, fade[::-1]])
    own, wanted = _feet(body, poses)[1], _feet(body, ends)[1]
    plan, feet = _feet(body, poses + fades.T @ apart)
    for side, down in enumerate(bearing.T):
        at_ends = own[side, [0, -1]]
        twists = to_vector(rotations.multiply(wanted["turn"][side], rotations.inverse(at_ends["turn"])))
        changes = np.c_[wanted["place"][side] - at_ends["place"], twists]
        kept = np.array([_until_lifted(down, fade), _until_lifted(down[::-1], fade)[::-1]])
        if down.all() and (first is None or last is None):
            kept[:] = 1
        change = kept.T @ (changes * _ALONG_THE_FLOOR) + fades.T @ (changes * (1 - _ALONG_THE_FLOOR))
        feet["place"][side] = own["place"][side] + change[:, :3]
        feet["turn"][side] = rotations.multiply(from_vector(change[:, 3:]), own["turn"][side])
    feet["in_contact"] = True  # So each foot goes exactly where it is told.
    reach_feet(plan, feet)
    return plan.reference


def _feet(body: BodyModel, poses: Floats) -> tuple[MotionPlan, Records]:
    plan = MotionPlan(body, 30.0, np.array(poses), {0: STIFFNESS}, (), hinge_ranges(body), (True, True))
    return plan, read_feet(plan)


def _until_lifted(down: Bools, fade: Floats) -> Floats:
    """(frames,): 1 while the foot keeps its first place, and 0 once it has landed again."""
    if not down[0]:
        return fade
    first, last = [*runs(~down), (1, len(down) - 2)][0]
    return 1 - ease((np.arange(len(down)) - first + 1) / max(min(last + 1, len(down) - 1) - first + 1, 1))
