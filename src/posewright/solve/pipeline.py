"""The stages from a MotionPlan to poses, in order."""

from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import within
from posewright.solve.ik.solver import IKSolver
from posewright.solve.kernels.records import Records
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.edges import clear_edges
from posewright.solve.stages.feet import read_feet
from posewright.solve.stages.flight import plan_flights
from posewright.solve.stages.foot_lock import level_feet
from posewright.solve.stages.full_body import Progress, solve_full_body
from posewright.solve.stages.ground import adapt_to_ground
from posewright.solve.stages.holds import read_holds
from posewright.solve.stages.joining import joined
from posewright.solve.stages.leg_ik import reach_feet
from posewright.solve.stages.pelvis import fit_pelvis
from posewright.solve.stages.resting import Rest, read_rests
from posewright.solve.stages.stepping import ease_in, stepping_spans
from posewright.solve.stages.swing import swing_holds
from posewright.solve.stages.tasks import set_hold_tasks, set_tasks


def solve_plan(plan: MotionPlan, ik: IKSolver | None = None, progress: Progress | None = None) -> Floats:
    """Poses (frames, CHANNELS). ik: one for the plan's body, ranges and environment, if one is at hand.

    On uneven ground, the plan is left with its reference moved on to that, and with a place for each footfall.
    """
    past = plan.reference[:0] if plan.shown is None else plan.shown[:-1]
    return np.concatenate([past, solve_full_body(plan_contacts(plan), ik, progress)])


def plan_contacts(plan: MotionPlan) -> MotionPlan:
    """The stages before full-body IK: footsteps, swing, and the centre of mass. They end with the plan's tasks."""
    if plan.tasks is None:
        return _plan_footfalls(plan)
    if plan.progress is not None:
        _plan_holds(plan)
    return plan


def _plan_footfalls(plan: MotionPlan) -> MotionPlan:
    """A gait, a clip or a transition has its footfalls and its feet's paths, through the whole motion."""
    level_feet(plan, feet := read_feet(plan))
    if not plan.environment.is_bare:
        adapt_to_ground(plan, feet)
    plan, feet = joined(replace(plan, reference=plan.reference.copy()), feet)
    if not plan.environment.is_bare:
        clear_edges(plan, feet)
    rests = read_rests(plan)
    _fit_legs(plan, feet, rests)
    set_tasks(plan, feet, rests)
    return plan


def _plan_holds(plan: MotionPlan) -> None:
    """Key poses may hold any part, and say where only at the keys."""
    plan_flights(plan)
    swing_holds(plan, held := read_holds(plan))
    for span, own, feet in stepping_spans(plan, held):
        _fit_legs(own, feet, [])
        ease_in(plan, span, own.reference)
    set_hold_tasks(plan, held)


def _fit_legs(plan: MotionPlan, feet: Records, rests: list[Rest]) -> None:
    lower, upper = plan.widened_ranges()
    fit_pelvis(plan, feet, rests)
    reach_feet(plan, feet)
    plan.reference = within(plan.reference, lower, upper)
