"""The gates that judge a solved motion against what was asked for. `inspection` has those for a character."""

from collections.abc import Callable
from functools import partial

from posewright.core.intent import Intent
from posewright.core.report import Reading, Report, Verdict
from posewright.gates.motion.balance import balance
from posewright.gates.motion.bending import bending
from posewright.gates.motion.body_penetration import body_penetration
from posewright.gates.motion.contact_misses import contact_misses
from posewright.gates.motion.floor_penetration import floor_penetration
from posewright.gates.motion.prop_penetration import prop_penetration
from posewright.gates.motion.sliding import sliding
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
_WITHOUT_KEYS = (sliding, floor_penetration, body_penetration)  # A gait or a capture declares no contacts or angles.


def measure(subject: Subject, source: str) -> Report:
    """source: the name that the readings' lines refer to."""
    traced = (*_WITHOUT_KEYS, *[prop_penetration] * bool(subject.clip.props))
    verdicts = [gate(subject) for gate in (GATES if isinstance(subject.intent, Intent) else traced)]
    clip, draw = subject.clip, partial(draw_reading, subject)
    return Report(clip.name, source, subject.character.name, clip.frame_count, clip.fps, tuple(verdicts), draw=draw)


def draw_reading(subject: Subject, reading: Reading | None) -> bytes:
    from posewright.gates.pictures import picture  # Only a page needs the renderer.

    return picture(subject, reading)
