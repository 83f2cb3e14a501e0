"""How far a limb goes into the trunk or another limb."""

from posewright.core.report import Reading, Verdict
from posewright.gates.subject import Subject
from posewright.solve.overlap import deepest_overlaps

LIMIT_CM = 1.0


def body_penetration(subject: Subject) -> Verdict:
    advice = "abduct or flex the limb so that it passes clear, or add a step that takes it round"
    readings = []
    for frame, part, other, metres in deepest_overlaps(subject.solution, subject.character):
        depth, (line, where) = metres * subject.skin.to_cm, subject.locate(frame)
        message = f"the {part} and the {other} overlap by {depth:.1f} cm {where}"
        readings.append(Reading(f"{part} and {other}", depth, frame, line, message, advice))
    unseen = "The skin itself: the body is measured as capsules, without fingers, and neighbouring parts may overlap."
    return Verdict("body", "Body penetration", "cm", LIMIT_CM, tuple(readings), unseen)
