"""How far the skin goes below the floor."""

from posewright.core.report import Verdict
from posewright.gates.motion.depths import deepest_in_each_step
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

LIMIT_CM = 0.5


def floor_penetration(subject: Subject) -> Verdict:
    if not subject.frames:
        return skipped("floor", "Floor penetration", NO_MOTION)
    advice = "the pose pushes it down, and no contact holds it on the floor"
    readings = tuple(deepest_in_each_step(subject, subject.support.depths, "below the floor", advice))
    assumed = (f"skin may sink {LIMIT_CM:g} cm",)
    return Verdict("floor", "Floor penetration", "cm", LIMIT_CM, readings, "Time between frames.", assumptions=assumed)
