"""How far the solver bent each authored angle to hold the contacts."""

import re

import numpy as np

from posewright.core.humanoid import INDEX
from posewright.core.intent import Intent
from posewright.core.ranges import RANGES, axis_of, kind_of
from posewright.core.report import Reading, Verdict
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

LIMIT_DEGREES = 10.0  # An assumption: less is hard to see.


def bending(subject: Subject) -> Verdict:
    """One reading for each line and joint, at the key pose where that angle is farthest from what was written."""
    solution, intent = subject.solution, subject.intent
    if not isinstance(intent, Intent):
        return skipped("bending", "Bent angles", "No angles were written for this motion.")
    changes = np.degrees(solution.angles[solution.key_frames] - intent.angles)
    changes = (changes + 180) % 360 - 180  # (keys, joints, 3)
    worst: dict[tuple[int, str], tuple[float, int, int]] = {}  # By line and joint: the change, its axis and its key
    for key, lines in enumerate(subject.authored):
        for (joint, axis), line in lines.items():
            change, name = float(changes[key, INDEX[joint], axis]), re.sub(r"\d", "", joint)  # A knuckle is its finger.
            if _actions(name, axis) and ((line, name) not in worst or abs(change) > abs(worst[line, name][0])):
                worst[line, name] = change, axis, key
    readings = []
    for (line, joint), (change, axis, key) in sorted(worst.items()):
        frame = int(solution.key_frames[key])
        action = _actions(joint, axis)[0]
        more = "more" if change * axis_of(joint, action)[1] > 0 else "less"
        message = f"{joint} has {abs(change):.0f} degrees {more} {action} than written {subject.locate(frame)[1]}"
        advice = "the contacts, the floor or the body need it: write that angle, or change the pose round it"
        readings.append(Reading(joint, abs(change), frame, line, message, advice))
    unseen = "Angles that no line sets, and poses between keys."
    return Verdict("bending", "Bent angles", "degrees", LIMIT_DEGREES, tuple(readings), unseen, advisory=True)


def _actions(joint: str, axis: int) -> list[str]:
    return [action for action in RANGES.get(kind_of(joint), ()) if axis_of(joint, action)[0] == axis]
