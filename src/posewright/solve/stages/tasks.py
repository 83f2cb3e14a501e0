"""State the planned feet, the other contacts and the pins as the frame solver's tasks and margins."""

import numpy as np

from posewright.core import rotations
from posewright.core.humanoid import INDEX, JOINTS, SIDES
from posewright.core.signals import ease, nearness
from posewright.solve.body.body_model import UP
from posewright.solve.body.joints import LIMBS, links_below
from posewright.solve.body.kinematic_tree import X, Y
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.records import Records
from posewright.solve.plan import ACROSS, CONTACT_CLEARANCE, FIRM, LEVEL, MotionPlan, clearance_of
from posewright.solve.stages.feet import LIFT_SECONDS
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.resting import Rest, set_rest_task

# An assumption, per metre. In mid-swing a foot's weight is 1, so that it gives way to the other leg.
PLANTED, LANDING = 3 * FIRM, 10.0


def set_tasks(plan: MotionPlan, feet: Records, rests: list[Rest]) -> None:
    body, count, least = plan.body, len(plan.reference), clearance_of(plan.body)
    plan.tasks = tasks = np.zeros((count, len(SIDES) + len(rests) + len(plan.pins)), TASK)
    plan.margins = margins = np.zeros((2, count, len(JOINTS)))
    tasks["anchor"], tasks["normal"], margins[0] = -1, UP, least

    own, turns, ankles = tasks[:, :2].T, rotations.to_matrix(feet["turn"]), [INDEX[f"ankle_{side}"] for side in SIDES]
    near = 1 - ease(np.minimum(feet["since"], feet["until"]) / (EASING_SECONDS * plan.fps))
    own["along"] = own["across"] = weights = np.where(feet["in_contact"], PLANTED, LANDING ** (near * near))
    own["flat"] = own["aim"] = weights * (LEVEL / FIRM)
    own["target"], own["face"], own["axis"], own["bearing"] = feet["ankle"], -turns[..., Y, :], ACROSS, turns[..., X]
    room = np.where(feet["in_contact"], 3 * CONTACT_CLEARANCE, np.minimum(feet["clearance"], least))
    for side, ankle in enumerate(ankles):
        own["link"][side] = ankle
        margins[0, :, ankle - 1 : ankle + 2] = room[side, :, None]  # The skin of a heel may belong to the shin.
        margins[1][:, LIMBS[f"arm_{SIDES[side]}"]] = plan.settings.arm_slack * body.height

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
