"""How far each declared contact ends from its target."""

from posewright.core.report import Reading, Verdict
from posewright.core.solution import Outcome
from posewright.gates.subject import Subject

LIMIT_CM = 1.0

_ADVICE = {
    "reach": "a reach moves only the limb: hinge, squat or turn the body nearer in this step",
    "ground-lock": "these angles cannot keep every support down: ease them, or lock only what bears weight",
    "pin": "something else stops the body first: change the pose so that this part is the nearest to its anchor",
    "grip": "the arm cannot get there within its ranges: aim the shoulder and elbow at the anchor",
}


def contact_misses(subject: Subject) -> Verdict:
    readings = tuple(_reading(subject, outcome) for outcome in subject.solution.outcomes)
    return Verdict("contacts", "Contact misses", "cm", LIMIT_CM, readings, "A contact before the end of its step.")


def _reading(subject: Subject, outcome: Outcome) -> Reading:
    contact, miss = outcome.contact, 100 * float(outcome.miss)
    frame = int(subject.solution.key_frames[outcome.phase + 1])
    line, where = subject.locate(frame)
    target = contact.target if "_" in contact.target else f"the {contact.target}"
    message = f"{contact.effector} ends {miss:.1f} cm from {target} {where}"
    return Reading(contact.effector, miss, frame, contact.line or line, message, _ADVICE[contact.hold])
