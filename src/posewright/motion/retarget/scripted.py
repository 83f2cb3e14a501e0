"""A clip that stands in for a Posecode document's steps, whose captions and contacts it keeps."""

from dataclasses import replace

import numpy as np

from posewright.core.clip import Marker
from posewright.core.dense_motion import Checkpoint, DenseMotion, Footfall, Rest
from posewright.core.keyframes import Contact
from posewright.posecode.ir import Document

# Assumptions.
HOLD_SECONDS = 0.1  # A part that the clip does not put down is held on the floor for this long on either side.
LEEWAY = 0.4  # Of a step's length: how far its end may move, to a frame in which the clip has its contacts


def unheld(document: Document) -> list[int]:
    """The lines of the contacts that a clip cannot hold: those with a prop or with the body."""
    return sorted({each.line for step in document.steps for each in step.contacts if each.target != "floor"})


def scripted(dense: DenseMotion, document: Document) -> DenseMotion:
    """The steps are spread over the clip in proportion. Each one's contacts with the floor hold at its end."""
    last, frames = dense.frame_count - 1, np.arange(dense.frame_count)
    seconds = np.array([step.seconds for step in document.steps])
    lengths, hold = last * seconds / seconds.sum(), round(HOLD_SECONDS * dense.fps)
    footfalls, rests, checkpoints, markers, before = list(dense.footfalls), list(dense.rests), [], [], 0
    for step, length, due in zip(document.steps, lengths, np.cumsum(lengths), strict=True):
        contacts = tuple(Contact(c.hold, c.effector, c.target, c.line) for c in step.contacts if c.target == "floor")
        parts = {part for contact in contacts for part in _parts(contact.effector)}
        down = {part: dense.bearing(part[5:]) if part.startswith("foot") else dense.resting(part) for part in parts}
        apart = np.abs(frames - due)
        met = np.sum([*down.values(), 0 * frames], axis=0) * (apart <= LEEWAY * length)
        frame = max(int(np.argmax(met - apart / (last + 1))), before)
        for part in sorted(part for part in parts if not down[part][frame]):
            if part.startswith("foot"):
                footfalls.append(Footfall("left" if part == "foot_left" else "right", frame - hold, frame + hold))
            else:
                rests.append(Rest(part, frame - hold, frame + hold))
        checkpoints.append(Checkpoint(frame, contacts))
        markers.append(Marker(step.name, before / dense.fps, frame / dense.fps, step.cue, step.line or None))
        before = frame
    return replace(
        dense,
        name=document.name,
        footfalls=tuple(footfalls),
        rests=tuple(rests),
        markers=tuple(markers),
        checkpoints=tuple(checkpoints),
    )


def _parts(effector: str) -> tuple[str, ...]:
    return ("pelvis", "chest") if effector == "back" else (effector.replace("fist", "hand"),)
