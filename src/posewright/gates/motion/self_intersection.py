"""A surface that motion folds through itself."""

from posewright.core.report import Verdict
from posewright.gates.motion.crossings import crossings
from posewright.gates.subject import Subject


def self_intersection(subject: Subject) -> Verdict:
    unseen = "Folds within one limb, such as a finger through its own palm."
    return crossings(subject, "self_intersection", "Self-intersection", lambda a, b: a.thing == b.thing, unseen)
