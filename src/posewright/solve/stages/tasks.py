"""State the planned tracks, the other contacts and the pins as the frame solver's tasks and margins."""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Bools2, Floats2, Ints1
from posewright.core.humanoid import INDEX, JOINTS, SIDES
from posewright.core.jit import kernel, rare_kernel, subroutine
from posewright.core.signals import nearness
from posewright.solve.body.body_model import UP
from posewright.solve.body.joints import LIMBS, links_below
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import dot, plus, quaternion, store, times, turn, undo, vector
from posewright.solve.plan import CONTACT_CLEARANCE, FIRM, LEVEL, MotionPlan, clearance_of
from posewright.solve.stages.ball_joints import AXES
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.holds import HOLD, Held
from posewright.solve.stages.resting import Rest, set_rest_task
from posewright.solve.stages.tracks import LIFT_SECONDS, TRACK

# An assumption, per metre. In mid-swing a foot's weight is 1, so that it gives way to the other leg.
PLANTED, LANDING = 3 * FIRM, 10.0
LED, ROLLING = 12.0, 4.0  # The weight of a held part that is led through the air, and the most of one that rolls
FIRM_WITHIN = 0.015  # Metres for the standard body. A held part is led firmly this near to its place.


def set_tasks(plan: MotionPlan, feet: Records, rests: list[Rest]) -> None:
    body, count, least = plan.body, len(plan.reference), clearance_of(plan.body)
    plan.tasks = tasks = np.zeros((count, len(SIDES) + len(rests) + len(plan.pins)), TASK)
    plan.margins = margins = np.zeros((2, count, len(JOINTS)))
    tasks["anchor"], tasks["normal"], margins[0] = -1, UP, least

    margins[0][:, body.held_patches["link"]] = 2 * least  # An edge can come between the probes of a flat item.
    ankles = INDEX["ankle_left"], INDEX["ankle_right"]
    _hold_feet(feet, ankles, EASING_SECONDS * plan.fps, least, tasks, margins[0])
    for side in SIDES if plan.settings.arm_slack else ():
        margins[1][:, LIMBS[f"arm_{side}"]] = plan.settings.arm_slack * body.height

    for column, rest in enumerate(rests, len(SIDES)):
        set_rest_task(plan, rest, tasks[:, column])
        room = least + (CONTACT_CLEARANCE - least) * nearness(rest.during, LIFT_SECONDS * plan.fps)
        margins[0][:, rest.effector.touching] = np.minimum(margins[0][:, rest.effector.touching], room[:, None])

    for column, pin in enumerate(plan.pins, len(SIDES) + len(rests)):
        link = INDEX[pin.joint]
        task, free = tasks[:, ankles.index(link) if link in ankles else column], body.tree.track(plan.reference, link)
        task["link"], task["top"] = link, link - 2  # The limb alone answers to it.
        task["target"] = free[:, :3] + pin.strengths[:, None] * (pin.place - free[:, :3])
        task["target"][:, Y] += pin.arch * np.sin(np.pi * np.sqrt(pin.strengths))
        margins[0][:, links_below(pin.joint)] -= 2 * least * pin.strengths[:, None]  # Its place may be on a solid.
        task["along"] = task["across"] = np.maximum(task["along"], FIRM * pin.strengths)


@rare_kernel
def _hold_feet(
    feet: Annotated[Records, TRACK, 2],
    ankles: tuple[int, int],
    easing: float,
    least: float,
    tasks: Annotated[Records, TASK, 2],
    room: Floats2,
) -> None:
    for frame in range(len(tasks)):
        for side in range(2):
            step, task, q = feet[side, frame], tasks[frame, side], quaternion(feet[side, frame].turn)
            near = 1 - eased(min(step.since, step.until) / easing)
            task.along = task.across = PLANTED if step.in_contact else LANDING ** (near * near)
            task.flat = task.aim = task.along * LEVEL / FIRM
            task.link = ankles[side]
            store(task.target, vector(step.place))
            store(task.face, turn(undo(q), (0.0, -1.0, 0.0)))
            store(task.axis, AXES[0])
            store(task.bearing, turn(q, AXES[0]))
            for link in range(ankles[side] - 1, ankles[side] + 2):  # The skin of a heel may belong to the shin.
                room[frame, link] = 3 * CONTACT_CLEARANCE if step.in_contact else min(step.clearance, least)


def set_hold_tasks(plan: MotionPlan, held: Held) -> None:
    """Fill in the holds' columns of the plan's tasks, and let their links come down to their surfaces."""
    assert plan.margins is not None
    _hold(*held, FIRM_WITHIN * plan.body.scale, clearance_of(plan.body), plan.tasks, plan.margins[0])


@subroutine
def _loosen(task: Records, hold: Records, track: Records, frame: int, near: float, least: float) -> None:
    """In the air a part is led by its site, and more loosely the further that is from its contacts."""
    step, apart, freedom = track[frame], math.inf, 1.0
    for end in range(2):
        edge = track[frame + (int(step.until) if end else -int(step.since))]
        way = plus(vector(step.place), vector(edge.place), -1.0)
        apart = min(apart, (dot(way, way) + step.clearance**2) / near**2) if edge.in_contact else apart
        freedom *= 1.0 if edge.in_contact else 1 - step.given[end]
    firmness, guide = freedom**2 / (1 + 0.5 * apart), LED * hold.led
    # A foot that its own path takes through the floor would stick there, and then leap.
    pressed = eased(1 - (dot(vector(step.place), vector(step.up)) - step.floor - step.clearance) / near)
    task.across, task.top = max(FIRM * firmness, guide, LED * freedom * pressed * (hold.side >= 0)), hold.top
    task.along = min(task.across, ROLLING) if task.friction else task.across
    task.flat, task.aim = max(task.flat * firmness, guide / 10), max(task.aim * firmness, guide / 10)
    task.rest, task.friction = 0.0, min(task.friction, FIRM) * (step.clearance < least and apart < 1)


@kernel
def _hold(
    tracks: Annotated[Records, TRACK, 1],
    starts: Ints1,
    holds: Annotated[Records, HOLD, 1],
    ends: Annotated[Records, TASK, 2],
    touching: Bools2,
    near: float,
    least: float,
    tasks: Annotated[Records, TASK, 2],
    room: Floats2,
) -> None:
    for index in range(len(holds)):
        hold, first, last = holds[index], ends[index, 0], ends[index, 1]
        track = tracks[starts[index] : starts[index + 1]]
        for frame in range(1, len(track)):
            tasks[hold.first + frame, hold.column] = last
            step, task, q = track[frame], tasks[hold.first + frame, hold.column], quaternion(track[frame].turn)
            store(task.target, vector(step.place))
            store(task.face, turn(undo(q), times(vector(task.normal), -1.0)))
            store(task.bearing, turn(q, vector(task.axis)))
            task.level = first.level + step.progress * (last.level - first.level)
            task.along = first.along + step.progress**8 * (last.along - first.along)  # It rolls on to a fixed place.
            lifted = step.clearance if step.in_contact or not step.fixed else math.inf
            if lifted > 0:
                _loosen(task, hold, track, frame, near, least)
            own = room[hold.first + frame]
            for link in range(len(own)):
                own[link] = min(own[link], CONTACT_CLEARANCE + 1.1 * lifted) if touching[index, link] else own[link]
