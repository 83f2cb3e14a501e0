"""How far the skin goes below the floor, or into terrain."""

from posewright.core.report import Verdict
from posewright.gates.motion.depths import deepest_in_each_step
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

LIMIT_CM = 0.5


def floor_penetration(subject: Subject) -> Verdict:
    if not subject.frames:
        return skipped("floor", "Floor penetration", NO_MOTION)
    advice = "the pose pushes it down, and no contact holds it on the floor"
    place = "into the ground" if any(prop.terrain for prop in subject.clip.props) else "below the floor"
    readings = tuple(deepest_in_each_step(subject, subject.support.depths, place, advice))
    assumed = (f"skin may sink {LIMIT_CM:g} cm",)
    return Verdict("floor", "Floor penetration", "cm", LIMIT_CM, readings, "Time between frames.", assumptions=assumed)
