"""What a step's `expect` lines say of where its parts end."""

import math
from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.expectations import Expectation
from posewright.core.humanoid import INDEX
from posewright.core.report import Reading, Verdict
from posewright.gates.brief import KeyPose
from posewright.gates.geometry.mesh import marks
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "expectations", "Expectations"
LIMIT_CM = 5.0
_CAUSE = "change the angles until it holds, or remove the line"


def expectations(subject: Subject) -> Verdict:
    readings = tuple(reading for key in subject.brief.keys for reading in _readings(subject, key))
    if not readings:
        return skipped(*GATE, "Nothing was expected of this motion.")
    assumed = ("a joint is at its centre; a hand, a foot and the head are all of their skin",)
    return Verdict(*GATE, "cm", LIMIT_CM, readings, "The frames between the key poses.", assumptions=assumed)


def _readings(subject: Subject, key: KeyPose) -> Iterator[Reading]:
    for each in key.expectations:
        part, other = (_points(subject, name, key.frame) for name in (each.part, each.other))
        miss = max(_miss(each, part.mean(axis=0), other, key.angles[0, 1]), 0) * subject.mesh.to_cm
        message = (
            f"{each.part} is {miss:.0f} cm short of being {each.relation} {each.other} {subject.locate(key.frame)[1]}"
        )
        shown = marks(np.linspace(part.mean(axis=0), other.mean(axis=0), 16))
        yield Reading(each.part, miss, key.frame, each.line, message, _CAUSE, marks=shown)


def _points(subject: Subject, name: str, frame: int) -> Floats:
    """(points, 3), world metres."""
    if name in INDEX and name != "head":
        return subject.joints[[frame]].at(name)
    skin = subject.parts.coarse.track(subject.parts.part(name), subject.matrices([frame]))[0]
    return skin if len(skin) else subject.joints[[frame]].at(name.replace("hand", "wrist").replace("foot", "ankle"))


def _miss(expected: Expectation, part: Floats, other: Floats, heading: float) -> float:
    """Metres, from a part's middle (3,) and all of the other (points, 3)."""
    ahead, up = np.array([math.sin(heading), 0, math.cos(heading)]), np.array([0, 1.0, 0])
    if expected.relation == "over":
        return float(max(np.linalg.norm((other - part)[:, ::2], axis=1).min(), (other[:, 1] - part[1]).max()))
    way = {"above": up, "below": -up, "ahead-of": ahead, "behind": -ahead}[expected.relation]
    return float(((other - part) @ way).max())
