"""Key poses whose centre of mass is outside the supports."""

from posewright.core.report import Reading, Verdict
from posewright.gates.subject import Subject

LIMIT_CM = 1.0  # An assumption: about the error in a centre of mass that is estimated from the body's shape.


def balance(subject: Subject) -> Verdict:
    advice = "a body could pass through this pose but not hold it: lean over the supports, or add one"
    solution = subject.solution
    keys = len(solution.key_frames) - subject.clip.loops  # A loop's last key is its first again.
    readings = []
    for frame, metres in zip(solution.key_frames[:keys].tolist(), solution.imbalance.tolist(), strict=False):
        line, where = subject.locate(frame)
        place = f"{100 * metres:.1f} cm outside" if metres else "over"
        message = f"the centre of mass is {place} the supports {where}"
        readings.append(Reading("centre of mass", 100 * metres, frame, line, message, advice))
    unseen = "Momentum, friction, and poses between keys."
    return Verdict("balance", "Balance", "cm", LIMIT_CM, tuple(readings), unseen, advisory=True)
