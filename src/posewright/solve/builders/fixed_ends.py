"""Fix a plan's ends where their own poses alone put them, so that clips which meet in a pose still meet when solved."""

from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.signals import blur, ease
from posewright.solve.pipeline import solve_plan
from posewright.solve.plan import MotionPlan

# Assumptions.
FADE_SECONDS = 0.4  # In which the reference takes up what solving did to an end
STEP_SECONDS, SHORTEST_STEP = 0.2, 0.008  # Legs. A foot whose two ends are further apart steps from one to the other.


def fix_ends(plan: MotionPlan) -> None:
    count = len(plan.reference)
    first, last = (_held(plan, frame) - plan.reference[frame] for frame in (0, count - 1))
    fade = 1 - ease(np.arange(count)[:, None] / min(FADE_SECONDS * plan.fps, count - 1))
    plan.reference, plan.fixed = plan.reference + fade * first + fade[::-1] * last, (True, True)
    half = max(round(STEP_SECONDS * plan.fps / 2), 1)
    for side in SIDES:
        ankle = plan.body.tree.track(plan.reference, INDEX[f"ankle_{side}"])[:, :3:2]
        whole = [each for each in plan.contacts if each.part == f"foot_{side}" and each.last - each.first == count - 1]
        if whole and count > 2 * half + 4 and np.linalg.norm(ankle[-1] - ankle[0]) > SHORTEST_STEP * plan.leg:
            speeds = blur(np.diff(ankle, axis=0) @ (ankle[-1] - ankle[0]), half)
            other = plan.in_contact(f"foot_{SIDES[side == 'left']}")[1:]  # It must bear the body meanwhile.
            alone = blur((~other).astype(float), half) * np.abs(speeds).max() * 10
            at = half + 2 + int((speeds - alone)[half + 2 : count - half - 1].argmax())
            steps = replace(whole[0], last=at - half), replace(whole[0], first=at + half)
            plan.contacts = (*(each for each in plan.contacts if each is not whole[0]), *steps)


def _held(plan: MotionPlan, frame: int) -> Floats:
    """(CHANNELS,): one frame, solved as a pose that is held."""
    count = round(FADE_SECONDS * plan.fps) + 2
    contacts = tuple(
        replace(each, first=0, last=count - 1) for each in plan.contacts if each.first <= frame <= each.last
    )
    held = replace(plan, reference=np.tile(plan.reference[frame], (count, 1)), contacts=contacts)
    return np.asarray(solve_plan(held)[-1])
