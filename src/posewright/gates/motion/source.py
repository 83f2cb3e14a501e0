"""A clip that may have been misread: its skeleton, its rest pose or its floor."""

from collections.abc import Iterator

import numpy as np

from posewright.core.dense_motion import Interpretation
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.geometry.mesh import marks
from posewright.gates.shape.proportions import proportions
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "source", "Reading of the clip"
LIMIT_DEGREES, FAILS_DEGREES = 20.0, 35.0
HEIGHT = Bound(10.0, "cm", fails=20.0)
_BONES = (
    "the clip may lack limbs, or its bones were taken for the wrong joints; posewright probe lists them; "
    "name the right ones with --source-map"
)
_REST = "export the clip again with a T-pose or an A-pose as its rest pose, or give such a pose with --rest-pose"
_LEVEL = "this body cannot keep both the animation's contacts and its heights"


def source_reading(subject: Subject) -> Verdict:
    read = subject.brief.interpretation
    if read is None:
        return skipped(*GATE, "The motion is not from a clip's file.")
    readings = (*proportions(read.places, "the clip's", _BONES, drawn=False), *_guesses(subject, read))
    unseen = "Whether the clip itself is good motion."
    assumed = (f"a neck or a back is bent by under {FAILS_DEGREES:g} degrees in any true rest pose",)
    return Verdict(*GATE, "degrees", LIMIT_DEGREES, readings, unseen, fails=FAILS_DEGREES, assumptions=assumed)


def _guesses(subject: Subject, read: Interpretation) -> Iterator[Reading]:
    middle = subject.clip.frame_count // 2
    for joint, degrees in read.guessed_rest.items():
        message = f"the clip has no usable rest pose, so its own mean was taken for one, and {joint} loses"
        message += f" a turn of {degrees:.0f} degrees"
        yield Reading(joint, degrees, middle, None, message, _REST, marks=marks(subject.joints.at(joint)[middle]))
    if read.authored and (path := subject.brief.path) is not None:
        hips = (subject.joints.at("hip_left") + subject.joints.at("hip_right")) / 2
        higher = (hips[:, 1] - path[:, 1] * subject.parts.leg) * subject.mesh.to_cm
        frame = int(np.abs(higher).argmax())
        moved, way = abs(float(higher[frame])), "higher" if higher[frame] > 0 else "lower"
        message = f"the hips are {moved:.0f} cm {way} than the animation has them {subject.locate(frame)[1]}"
        yield Reading("pelvis", moved, frame, None, message, _LEVEL, HEIGHT, marks=marks(hips[frame]))
