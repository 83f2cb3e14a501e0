"""All the gates, run over one motion."""

from collections.abc import Callable

from posewright.core.report import Report, Verdict
from posewright.gates.balance import balance
from posewright.gates.bending import bending
from posewright.gates.body_penetration import body_penetration
from posewright.gates.contact_misses import contact_misses
from posewright.gates.floor_penetration import floor_penetration
from posewright.gates.prop_penetration import prop_penetration
from posewright.gates.sliding import sliding
from posewright.gates.subject import Subject

Gate = Callable[[Subject], Verdict]

GATES: tuple[Gate, ...] = (
    contact_misses,
    sliding,
    floor_penetration,
    prop_penetration,
    body_penetration,
    bending,
    balance,
)


def measure(subject: Subject, source: str, progress: Callable[[int, int], None] | None = None) -> Report:
    """source: the name that the readings' lines refer to. progress: called with the gates done, and their number."""
    verdicts = []
    for gate in GATES:
        verdicts.append(gate(subject))
        if progress:
            progress(len(verdicts), len(GATES))
    clip = subject.clip
    return Report(clip.name, source, subject.character.name, clip.frame_count, clip.fps, tuple(verdicts))
