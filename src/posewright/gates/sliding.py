"""How far each part of the body is dragged over the floor."""

import numpy as np

from posewright.core.report import Reading, Verdict
from posewright.gates.subject import Subject

LIMIT_CM = 1.0
_NOTICED_CM = 0.005


def sliding(subject: Subject) -> Verdict:
    """One reading a part, summed over the motion, on the line of the step that drags it farthest."""
    advice = "unless it is meant to slide, lift it in a step of its own, or keep it planted with a contact"
    steps = np.array([max(subject.step_at(frame), 0) for frame in range(subject.clip.frame_count)])
    readings = []
    for region, drags in zip(subject.skin.regions, subject.floor.drags.T, strict=True):
        total = float(drags.sum())
        if total > _NOTICED_CM:
            by_step = np.bincount(steps, drags)
            frame = int(np.argmax(drags * (steps == by_step.argmax())))
            line, where = subject.locate(frame)
            most = f"{by_step.max():.1f}"
            share = "" if most == f"{total:.1f}" else f", {most} cm of it"
            message = f"{region} slides {total:.1f} cm over the floor{share} {where}"
            readings.append(Reading(region, total, frame, line, message, advice))
    return Verdict("sliding", "Sliding", "cm", LIMIT_CM, tuple(readings), "Sliding on a prop.")
