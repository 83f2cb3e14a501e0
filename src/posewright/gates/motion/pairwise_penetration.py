"""A part that motion takes into another."""

from dataclasses import replace

from posewright.core.report import Verdict
from posewright.gates.motion.crossings import crossings
from posewright.gates.subject import Subject


def pairwise_penetration(subject: Subject) -> Verdict:
    unseen = "Two thin sheets that cross, for neither has an inside."
    verdict = crossings(subject, "penetration", "Pairwise penetration", lambda a, b: a.thing != b.thing, unseen)
    if len(subject.mesh.things) == 1:
        return replace(verdict, skipped=True, unseen="The character is one surface, so it has no pair of parts.")
    return verdict
