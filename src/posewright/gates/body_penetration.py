"""How far a limb goes into the trunk or another limb."""

from posewright.core.report import Reading, Verdict
from posewright.gates.subject import Subject
from posewright.solve.overlap import deepest_overlaps

LIMIT_CM = 1.0


def body_penetration(subject: Subject) -> Verdict:
    advice = "abduct or flex the limb so that it passes clear, or add a step that takes it round"
    worst: dict[tuple[int, str, str], Reading] = {}  # By step and pair
    for frame, part, other, metres in deepest_overlaps(subject.solution, subject.character):
        depth, key = float(metres) * subject.skin.to_cm, (subject.step_at(frame), part, other)
        if key not in worst or depth > worst[key].amount:
            line, where = subject.locate(frame)
            message = f"{part} goes {depth:.1f} cm into {other} {where}"
            worst[key] = Reading(f"{part} and {other}", depth, int(frame), line, message, advice)
    unseen = "The skin itself: the body is measured as capsules, without fingers, and neighbouring parts may overlap."
    return Verdict("body", "Body penetration", "cm", LIMIT_CM, tuple(worst.values()), unseen)
