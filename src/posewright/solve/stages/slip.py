"""Skin that touches the ground either keeps its place or is lifted: what the solved frames drag is given a step."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX
from posewright.core.signals import ease, nearness, runs
from posewright.solve.environment.queries import Ground
from posewright.solve.plan import CONTACT_CLEARANCE, MotionPlan, clearance_of
from posewright.solve.stages.drag import PARTS, drags_of

# As multiples of the clearance.
TOLERATED = 1.15  # A part may slip so far in all, which is just under the centimetre that the report allows.
TRUNK_TOLERATED = 1.4  # A body hovers while its trunk is lifted, so that waits for more. Samples overrate a drag.
BELLY_TOLERATED = 3.0  # Times as far as a limb. It is soft and hidden, and lifting it jerks the back.

# The skin of each is of one piece, which is lifted as a whole.
_SEAT = [INDEX[joint] for joint in ("pelvis", "hip_left", "hip_right")]
_SHOULDERS = [INDEX[joint] for joint in ("chest", "neck", "clavicle_left", "clavicle_right")]


def lift_slipping_parts(plan: MotionPlan, ground: Ground, poses: Floats) -> Floats:
    """Edit the plan, so that each part is off the ground while it moves. Returns each frame's highest lift."""
    assert plan.margins is not None
    least, slips = clearance_of(plan.body), drags_of(plan, ground, poses)
    for each in (each for each in plan.contacts if each.kind == "sliding"):
        effector = plan.body.effectors[each.part]
        slips[each.first : each.last + 1, PARTS[effector.touching]] = 0
    slips[:, INDEX["spine"]] /= BELLY_TOLERATED
    tolerated = TOLERATED * least / (2 if len(ground.grid.normals) else 1)  # An edge hides slip between the probes.
    lifts, slipping = np.zeros(slips.shape), np.flatnonzero(slips.sum(axis=0) > tolerated)
    if not len(slipping):
        return lifts[:, 0]
    frames = np.arange(len(lifts))
    inside = ease(np.minimum(np.minimum(frames, frames[::-1]) / (plan.fps / 10), 1))  # 0 at each end of the motion
    for part in slipping:
        slip, together = slips[:, part], next((each for each in (_SEAT, _SHOULDERS) if part in each), [part])
        if len(together) > 1 and slip.sum() <= TRUNK_TOLERATED * least:
            continue
        moving = slip >= np.sort(slip)[np.sort(slip).cumsum() > tolerated / 3][0]  # Less adds up to little.
        # A slip takes two frames. Where the part is on its way up or down in one of them, that one is enough.
        borne = plan.margins[0][:, part] <= CONTACT_CLEARANCE
        held = moving & borne & np.roll(borne, 1)
        lift = np.maximum(nearness(held | np.roll(held, -1), plan.fps / 5), (moving | np.roll(moving, -1)) & ~borne)
        # If it had its clearance already, an edge or a fold of skin has come between the solver's probes.
        lift *= least * (0.9 if len(together) > 1 else 1.1) + plan.margins[0][:, part].clip(0) * ~borne
        for first, last in runs(nearness(held, plan.fps / 15) > 0):
            arch = np.sin(np.linspace(0, np.pi, last - first + 3)[1:-1])
            lift[first : last + 1] += arch * np.clip(0.1 * slip[first : last + 1].sum() - least / 2, 0, 4 * least)
        if slip[inside < 1].sum() < least:  # Or it would drop in the last frame.
            lift *= inside
        lifts[:, together] = np.maximum(lifts[:, together], lift[:, None])
    lifts[[0, -1]] = 0
    if lifts.any():
        tasks, by_link = plan.tasks, lifts[:, PARTS]
        by_link = (CONTACT_CLEARANCE + by_link - plan.margins[0]).clip(0) * (by_link > 0)
        plan.margins[0] += by_link
        raised = np.take_along_axis(by_link, tasks["link"], axis=1) * (tasks["anchor"] < 0) * tasks["normal"][..., 1]
        tasks["target"][..., 1] += raised
        tasks["level"] += raised
    return np.asarray(lifts.max(axis=1))
