"""Hands, elbows, knees, the trunk and the head on the ground."""

from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.signals import blur, bridge, nearness, runs
from posewright.solve.body.body_model import UP, Effector
from posewright.solve.body.joints import channels_of, links_below
from posewright.solve.body.kinematic_tree import X, Y, channel
from posewright.solve.kernels.records import Records
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.full_body import EASING_SECONDS, FRAMES_AT_ONCE

# Assumptions.
WRIST_BEND = np.radians(80)  # Of a wrist that bears weight
FARTHEST = 0.25  # Of a leg. A part that this body holds further from the ground is not pulled down to it.
# By kind: how hard it pulls the pelvis, as a cost of that fit, and the weight of its task, per metre
_WEIGHTS = {
    "hand": (60, 30),
    "elbow": (100, 8),
    "knee": (500, 8),
    "pelvis": (2000, 8),
    "chest": (1000, 4),
    "head": (100, 2),
}


@dataclass(frozen=True, eq=False)
class Rest:
    """A part that is on the ground at times. Arrays are (frames,), and heights are known only in and near those."""

    effector: Effector
    during: Bools
    pull: float
    ground: Floats  # The height of the ground under its lowest skin
    root_height: Floats  # At which it would touch that


def read_rests(plan: MotionPlan) -> list[Rest]:
    """A hand that bears weight is opened flat in the reference."""
    body, poses, rests = plan.body, plan.reference, []
    for part in sorted({contact.part for contact in plan.contacts if not contact.part.startswith("foot")}):
        effector, during, lowest = body.effectors[part], plan.in_contact(part), poses[:, :3].copy()
        if effector.kind == "hand":
            _open_hand(plan, effector, during)
        near = np.flatnonzero(nearness(during, EASING_SECONDS * plan.fps))
        for frames in np.array_split(near, 1 + len(near) // FRAMES_AT_ONCE):
            lowest[frames] = body.lowest_of(effector, body.tree.place(poses[frames]))
        ground = plan.environment.under(lowest + plan.leg * UP)[0]
        rests.append(Rest(effector, during, _WEIGHTS[effector.kind][0], ground, poses[:, Y] + ground - lowest[:, Y]))
    return rests


def _open_hand(plan: MotionPlan, hand: Effector, during: Bools) -> None:
    """Bend the wrist until the palm faces the floor, and straighten the fingers. Capture seldom shows either."""
    poses, joint, reach = plan.reference, hand.name.replace("hand", "wrist"), EASING_SECONDS * plan.fps
    _, fingers_down, palm_up = rotations.rotate(rotations.inverse(plan.body.tree.track(poses, hand.link)[:, 3:7]), UP).T
    wrist, leaning = poses[:, channel(joint, X)], during.copy()
    for first, last in runs(during):
        leaning[first : last + 1] = np.median(palm_up[first : last + 1]) < 0.5  # Otherwise it lies on its back.
    flat = np.clip(wrist + np.arctan2(fingers_down, -palm_up), -WRIST_BEND / 2, WRIST_BEND)
    wrist += blur(bridge((flat - wrist)[:, None], leaning, reach)[:, 0], plan.fps / 30)
    poses[:, channels_of(links_below(joint)[1:])] *= 1 - nearness(leaning, reach)[:, None]


def set_rest_task(plan: MotionPlan, rest: Rest, task: Records) -> None:
    """Fill `task` (frames,) of TASK, so that it brings a part down to the ground and keeps it there."""
    body, effector, reach = plan.body, rest.effector, EASING_SECONDS * plan.fps
    placed, height = body.tree.track(plan.reference, effector.link), plan.reference[:, Y] - rest.root_height
    sites = placed[:, :3] + rotations.rotate(placed[:, 3:7], effector.site)
    shifts = np.zeros_like(sites)
    for first, last in runs(rest.during):
        shifts[first : last + 1] = sites[first : last + 1].mean(axis=0) - sites[first : last + 1]
    shifts[:, Y] = -np.minimum(height, FARTHEST * plan.leg)
    shifts, weight = bridge(shifts, rest.during, reach), _WEIGHTS[effector.kind][1] * nearness(rest.during, reach) ** 2
    task["link"], task["site"], task["target"] = effector.link, effector.site, sites + shifts
    task["top"] = effector.root if effector.kind in ("hand", "elbow") else 0  # The body is not dragged down by an arm.
    task["along"] = weight * (effector.kind == "hand")  # The other parts are round, and roll.
    task["first"], task["end"] = body.starts[effector.region : effector.region + 2]
    task["level"], task["rest"] = rest.ground + np.maximum(height + shifts[:, Y], 0), weight
