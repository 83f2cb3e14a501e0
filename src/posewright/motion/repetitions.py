"""A document's steps in the order that they are played: its setup, its repetitions and its finish."""

import math
from dataclasses import replace

from posewright.posecode.ir import Document, PostureLine, Step, Target
from posewright.posecode.joints import key_poses

RETURN_NAME = "Return to start"
SAME_DEGREES = 2.5  # Nobody would see the way back from a last pose that is this near the first: an assumption.


def is_framed(document: Document) -> bool:
    """Whether it has a setup or a finish, so that it does not loop as a whole."""
    return any(step.part != "step" for step in document.steps)


def written_out(document: Document, loops: int = 1) -> Document:
    """A framed document as plain steps that are played once. Any other is returned as it is."""
    if not is_framed(document):
        return document
    setup, repeated, finish = (
        [each for each in document.steps if each.part == part] for part in ("setup", "step", "finish")
    )
    turned = 0.0
    if repeated and not document.once:
        first, last = (_arrival(document, count) for count in (len(setup), len(setup) + len(repeated)))
        turned = 360.0 * math.floor(((last.turn or 0) - (first.turn or 0)) / 360 + 0.5)
        first = replace(first, turn=(first.turn or 0) + turned)
        if not _alike(first, last):
            travel = first.travel or (last.travel and (0.0, 0.0))
            repeated.append(replace(first, seconds=repeated[0].seconds, travel=travel))
    steps = [*setup]
    for loop in range(loops):
        steps += _turned(repeated, loop * turned)
    steps += _turned(finish, (loops - 1) * turned)
    return replace(document, steps=tuple(replace(step, part="step") for step in steps), once=True)


def _arrival(document: Document, count: int) -> Step:
    """A step that comes to where so many steps end."""
    steps, poses = document.steps[:count], key_poses(document)
    targets = tuple(Target(*channel, poses[count].get(channel, 0.0), 0) for channel in poses[-1])
    postures = [
        PostureLine(document.start_pose, document.start_on, 0),
        *(step.posture for step in steps if step.posture),
    ]
    turn = next((step.turn for step in reversed(steps) if step.turn is not None), 0.0)
    travel = next((step.travel for step in reversed(steps) if step.travel), None)
    contacts = steps[-1].contacts if steps else document.start_contacts
    posture = postures[-1] if any(step.posture for step in document.steps[count:] if step.part == "step") else None
    return Step(RETURN_NAME, 0, "settle", targets, contacts, turn, travel, posture=posture)


def _alike(first: Step, last: Step) -> bool:
    angles = (abs(a.degrees - b.degrees) < SAME_DEGREES for a, b in zip(first.targets, last.targets, strict=True))
    props = [{each.target for each in step.contacts} - {"floor"} for step in (first, last)]
    places = [step.travel or (0, 0) for step in (first, last)]
    return (
        all(angles)
        and first.turn == last.turn
        and places[0] == places[1]
        and props[0] == props[1]
        and not first.posture
    )


def _turned(steps: list[Step], degrees: float) -> list[Step]:
    return [step if step.turn is None else replace(step, turn=step.turn + degrees) for step in steps]
