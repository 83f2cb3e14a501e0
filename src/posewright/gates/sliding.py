"""How far each part of the body is dragged over the floor."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.intent import Intent
from posewright.core.report import Reading, Verdict
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

GATE = "sliding", "Sliding"
LIMIT_CM = 1.0
_NOTICED_CM = 0.005


def sliding(subject: Subject) -> Verdict:
    """One reading a part: summed over a document or a cycle, and otherwise over its worst second."""
    if not subject.clip.frame_count:
        return skipped(*GATE, NO_MOTION)
    measure = _in_all if isinstance(subject.intent, Intent) or subject.cycles else _in_a_second
    dragged = zip(subject.skin.regions, subject.floor.drags.T, strict=True)
    readings = tuple(measure(subject, region, drags) for region, drags in dragged if drags.sum() > _NOTICED_CM)
    return Verdict(*GATE, "cm", LIMIT_CM, readings, "Sliding on a prop.")


def _advice(subject: Subject) -> str:
    if isinstance(subject.intent, Intent):
        return "unless it is meant to slide, lift it in a step of its own, or keep it planted with a contact"
    return "unless it is meant to slide, lift it clear, or match the body's travel to the stride"


def _in_all(subject: Subject, region: str, drags: Floats) -> Reading:
    """On the line of the step that drags it farthest."""
    steps = np.array([max(subject.step_at(frame), 0) for frame in range(subject.clip.frame_count)])
    by_step, total = np.bincount(steps, drags), float(drags.sum())
    frame = int(np.argmax(drags * (steps == by_step.argmax())))
    line, where = subject.locate(frame)
    most = f"{by_step.max():.1f}"
    share = "" if most == f"{total:.1f}" else f", {most} cm of it"
    message = f"{region} slides {total:.1f} cm over the floor{share} {where}"
    return Reading(region, total, frame, line, message, _advice(subject))


def _in_a_second(subject: Subject, region: str, drags: Floats) -> Reading:
    window = min(max(round(subject.clip.fps), 1), len(drags))
    sums = np.convolve(drags, np.ones(window), "valid")
    frame = (first := int(sums.argmax())) + int(drags[first : first + window].argmax())
    line, where = subject.locate(frame)
    message = f"{region} slides {sums.max():.1f} cm over the floor within a second {where}"
    return Reading(region, float(sums.max()), frame, line, message, _advice(subject))
