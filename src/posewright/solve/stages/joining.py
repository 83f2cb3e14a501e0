"""Make a plan go on from frames that have been shown already, as a scene's must. Whatever differs at the join fades."""

from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import from_vector, to_vector, wrapped
from posewright.core.filters import fading
from posewright.solve.kernels.records import Records
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.feet import place_legs, read_feet, time_feet

JOINING_FRAMES = 12


def joined(plan: MotionPlan, feet: Records) -> tuple[MotionPlan, Records]:
    """The plan and its feet from the last frame that was shown, which becomes a fixed first frame."""
    if plan.shown is None or not (count := len(plan.shown)):
        return plan, feet
    last, ends = count - 1, [max(count - 2, 0), count - 1]

    def faded(off: Floats) -> Floats:
        """(..., frames, n): two differences (..., 2, n), carried on at their rate."""
        return np.asarray(fading(feet.shape[1] - last, JOINING_FRAMES).T @ [[0, 1], [-1, 1]] @ off)

    shown, after = read_feet(replace(plan, reference=plan.shown[ends], contacts=())), feet[:, last:].copy()
    twist = to_vector(rotations.multiply(shown["turn"], rotations.inverse(feet["turn"][:, ends])))
    down = after["in_contact"][:, 0]
    twist[down, 0] = twist[down, 1]  # The ground stops a foot's turning.
    after["turn"] = rotations.multiply(from_vector(faded(twist)), after["turn"])
    after["path"], after["on_path"] = after["place"] + faded(shown["place"] - feet["place"][:, ends]), True
    after["place"][:, 0] = shown["place"][:, 1]
    off = plan.shown[ends] - plan.reference[ends]
    off[:, 3:] = wrapped(off[:, 3:])
    plan = replace(plan, reference=plan.reference[last:] + faded(off), fixed=(True, plan.fixed[1]))
    later = (each for each in plan.contacts if each.last >= last)
    plan.contacts = tuple(replace(each, first=max(each.first - last, 0), last=each.last - last) for each in later)
    time_feet(plan, after)
    place_legs(plan, after)
    return plan, after
