"""One effector's goal, frame by frame."""

import numpy as np

from posewright.solve.body.kinematic_tree import Y
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.records import Records
from posewright.solve.keyframes.headings import blend, point_foot, turning, yaw_change, yaw_of
from posewright.solve.keyframes.schedule import Passage
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import key_goal
from posewright.solve.keyframes.swing_trajectory import approach, guide, retime_limb, step
from posewright.solve.keyframes.timing import smoothstep
from posewright.solve.plan import CONTACT_CLEARANCE as BEARING
from posewright.solve.plan import FIRM, LEVEL

_WHOLE_GOAL = np.dtype((np.void, TASK.itemsize))  # Copied as bytes, which is many times faster than field by field


def fill(span: Span, passage: Passage, goal: Records, others: list[Passage]) -> None:
    """Fill `goal` (frames,) of TASK, and adjust the span's wanted poses and clearances to it."""
    support = passage.support
    _hold(span, passage, goal)
    if support.style == "touch":
        if passage.swings:
            approach(span, passage, goal)
        return
    if not passage.swings and support.style != "grip":
        span.margins[0][:, support.effector.touching] = BEARING
    elif passage.swings:
        climbs = _climbs(span, passage)
        if climbs:
            retime_limb(span, passage)
        if support.style == "grip":  # Fingers slide over a rod where the hand's capsule would catch on it.
            near = span.progress if passage.lands else 1 - span.progress
            slack = (span.after if passage.lands else span.before).margins[1, support.effector.touching]
            span.margins[1][:, support.effector.touching] = slack * smoothstep(4 * near)[:, None]
        steps = (passage.leaves and passage.lands) or len(passage.swings) > 1 or climbs
        lift = step(span, passage, goal, others) if steps else guide(span, passage, goal)
        if support.style != "grip":
            links = support.effector.touching
            span.margins[0][:, links] = np.minimum(span.margins[0][:, links], (BEARING + 1.1 * lift)[:, None])


def _climbs(span: Span, passage: Passage) -> bool:
    """Whether a part that starts or ends in the air must get over an edge: a hand a rail's, or a foot a block's."""
    support = passage.support
    if (passage.leaves and passage.lands) or len(passage.swings) > 1:
        return False
    held, free = (span.after, span.before) if passage.lands else (span.before, span.after)
    if support.style == "grip":
        return bool(support.anchor.point[Y] < held.placed[support.effector.root, Y] - 0.2 * span.body.scale)
    if support.style != "sole" or not len(span.blocks):
        return False
    ball, low, high = support.position(free.placed), span.blocks[:, :3], span.blocks[:, 3:]
    if ball[Y] < support.anchor.level - 0.01:  # Below the top of the block that it comes to, or leaves
        return True
    way = ball + np.array([0, 0.25, 0.5])[:, None, None] * (support.spot - ball)
    over = ((low < way) & (way < high))[..., ::2].all(2).any(0)
    return bool((over & (support.anchor.level + 0.01 < high[:, Y]) & (high[:, Y] < ball[Y])).any())


def _hold(span: Span, passage: Passage, goal: Records) -> None:
    support = passage.support
    first, last = passage.leaves or support, support
    if first.style != last.style:
        support = first if first.style == "roll" else last
    goal.view(_WHOLE_GOAL)[:] = key_goal(span.body, support)
    if support.style == "roll":
        goal["along"], goal["friction"] = 0, 2 * FIRM
        if last.style == "sole":  # It rolls on to a place that is fixed.
            goal["target"], goal["along"] = last.spot, 4 * FIRM * span.progress**8
    elif support.style == "sole":
        goal["flat"] = goal["aim"] = LEVEL
        if not passage.swings and passage.leaves:
            point_foot(goal, yaw_of(first) + yaw_change(span, first, last) * turning(span))
    elif support.style != "touch":
        goal["flat"], goal["aim"] = (0, 4.0) if support.style == "grip" else (LEVEL / 4, LEVEL / 4)
    if support.style in ("palm", "fist"):  # The keys have found its height, and a flat hand has no one lowest point.
        goal["across"], goal["rest"] = FIRM, 0
        if not passage.swings:
            goal["target"] = first.spot + span.progress[:, None] * (last.spot - first.spot)
    if support.style in ("sole", "palm", "fist"):
        goal["face"] = blend(first.face, last.face, span.progress)
    if support.style in ("palm", "fist", "grip"):
        goal["bearing"] = blend(first.bearing, last.bearing, span.progress)
