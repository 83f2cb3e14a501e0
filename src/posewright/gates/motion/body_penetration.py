"""How far a limb goes into the trunk or another limb, on any character, without its creases and what it carries."""

from posewright.core.report import Verdict
from posewright.gates.geometry.overlaps import find_overlaps
from posewright.gates.motion.crossings import ASSUMPTIONS, LIMIT_CM, overlap_readings
from posewright.gates.subject import Subject

_APART_CM = 5.0  # Between the poses that are looked at first. Then every frame near an overlap is.


def body_penetration(subject: Subject) -> Verdict:
    first = subject.distinct_frames(_APART_CM)
    found = find_overlaps(subject.mesh, subject.poses(first), body_only=True).added
    deep = {first.index(each.frame) for each in found if each.depth > LIMIT_CM / 2}
    ends = [-1, *first, subject.clip.frame_count]
    near = {frame for at in deep for frame in range(ends[at] + 1, ends[at + 2], (ends[at + 2] - ends[at]) // 12 + 1)}
    if near - set(first):
        again = sorted(near | {each.frame for each in found})
        found = find_overlaps(subject.mesh, subject.poses(again), body_only=True).added
    readings = overlap_readings(subject, [each for each in found if each.decided], can_allow=False)
    unseen = "Creases at bent joints, what the body carries, and overlaps that are there at rest; gate measures those."
    return Verdict("body", "Body penetration", "cm", LIMIT_CM, readings, unseen, assumptions=ASSUMPTIONS)
