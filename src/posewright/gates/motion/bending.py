"""How far each key pose is from the angles that were written for it."""

import re
from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.euler import wrapped
from posewright.core.humanoid import FIRST_FINGER, INDEX, SIDES
from posewright.core.printable import listed
from posewright.core.ranges import RANGES, axis_of, kind_of
from posewright.core.report import Bound, Reading, Verdict
from posewright.core.robot_limits import limits_of_robot
from posewright.gates.brief import KeyPose, limb_moved
from posewright.gates.geometry.mesh import limb_of, marks, whole_limb
from posewright.gates.geometry.poses import BODY_JOINTS
from posewright.gates.motion.limits import are_linked, stopping
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "bending", "Bent angles"
LIMIT_DEGREES, FAILS_DEGREES = 10.0, 30.0
_CAUSE = "the contacts, the floor or the body itself do not allow the written angle"


def bending(subject: Subject) -> Verdict:
    """One reading for each line and joint, at the key pose where that angle is farthest from what was written."""
    keys = subject.brief.keys
    if not keys:
        return skipped(*GATE, "No angles were written for this motion.")
    changes, lacking = np.degrees(_changes(subject)), _lacking(subject)
    worst: dict[tuple[int, str], tuple[float, int, int]] = {}  # By line and joint: the change, its axis and its key
    for index, key in enumerate(keys):
        for (joint, axis), line in key.lines.items():
            shown = joint in BODY_JOINTS and joint not in lacking and _actions(joint, axis)
            if shown and not _is_overruled(keys, index, joint, axis):
                change = float(changes[index, INDEX[joint], axis])
                if (line, joint) not in worst or abs(change) > abs(worst[line, joint][0]):
                    worst[line, joint] = change, axis, index
    readings = [_reading(subject, line, joint, *found) for (line, joint), found in sorted(worst.items())]
    unseen = "Fingers, angles that no line sets or that a later contact overrules, and poses between keys."
    assumed = (f"an angle that is {FAILS_DEGREES:g} degrees off makes another movement",)
    found = (*readings, *_missing(subject, lacking))
    return Verdict(*GATE, "degrees", LIMIT_DEGREES, found, unseen, fails=FAILS_DEGREES, assumptions=assumed)


def _changes(subject: Subject) -> Floats:
    """(keys, joints, 3), radians."""
    bones = subject.character.bones
    changes = wrapped(subject.key_angles - np.array([key.angles[:FIRST_FINGER] for key in subject.brief.keys]))
    for pair in (("spine", "chest"), ("neck", "head")):  # One bone may be both, and then shows their sum.
        if bones[pair[0]] == bones[pair[1]]:
            rows = [INDEX[joint] for joint in pair]
            changes[:, rows] = changes[:, rows].sum(axis=1, keepdims=True)
    for side in SIDES:  # A forearm's roll is seen only as a whole.
        changes[:, INDEX[f"elbow_{side}"], 1] += changes[:, INDEX[f"wrist_{side}"], 1]
    return changes


def _is_overruled(keys: tuple[KeyPose, ...], index: int, joint: str, axis: int) -> bool:
    """Whether a contact of this step moves the joint's limb, and the angle is only carried from an earlier one.

    A contact also turns the palm to its surface, which takes more pronation than Posecode can write.
    """
    key, limb = keys[index], whole_limb(limb_of(joint))
    if joint == "pelvis":  # A hinge is a fold at the hips. The tilt of a body that is off its feet is its contacts'.
        down = [
            {(each.effector, each.hold != "reach") for each in keys[at].contacts if each.target == "floor"}
            for at in (index - 1, index)
        ]
        return any(
            not part.startswith(("foot", "knee")) and (held or (part, held) in down[0]) for part, held in down[1]
        )
    rolls = kind_of(joint) == "wrist" or (kind_of(joint), axis) == ("elbow", 1)
    if key.poses("head" if joint == "neck" else limb) or (
        rolls and key.gestures.aim("palm", limb.removeprefix("arm_"))
    ):
        return True
    if limb.startswith("leg") and (any(key.sway) or any(key.gestures.shift)) and axis:
        return True
    holds = {each.hold for each in keys[index or 1].contacts if limb_moved(each.effector) == limb}
    carried = index > 0 and keys[index - 1].lines.get((joint, axis)) == key.lines[joint, axis]
    carried |= any(each.at for each in key.contacts if limb_moved(each.effector) == limb)
    stance = (each for earlier in keys[: index + 1] for each in earlier.contacts if each.effector.startswith("foot"))
    if limb.startswith("leg") and carried and any(each.at for each in stance):  # The feet have been given places.
        return True
    return bool(holds - {"ground-lock"} and carried) or bool(holds and (kind_of(joint), axis) == ("elbow", 1))


def _actions(joint: str, axis: int) -> list[str]:
    """Empty for an axis that only `hold neutral` sets."""
    return [action for action in RANGES[kind_of(joint)] if axis_of(joint, action)[0] == axis]


def _reading(subject: Subject, line: int, joint: str, change: float, axis: int, index: int) -> Reading:
    frame, written = subject.brief.keys[index].frame, subject.brief.keys[index].angles[INDEX[joint], axis]
    actions = _actions(joint, axis)
    action = next((each for each in actions if written * axis_of(joint, each)[1] > 0), actions[0])
    more = "more" if change * axis_of(joint, action)[1] > 0 else "less"
    message = f"{joint} has {abs(change):.0f} degrees {more} {action} than written {subject.locate(frame)[1]}"
    reached = stopping(subject, frame, subject.limits + limits_of_robot(subject.character))
    stops = list(dict.fromkeys(each.joint for each in reached if are_linked(each.joint, joint)))
    cause = f"it gives way to the limit of {listed(stops)}" if stops else _CAUSE
    shown = marks(subject.joints.at(joint)[frame])
    return Reading(joint, abs(change), frame, line, message, cause, advisory=bool(stops), marks=shown)


def _lacking(subject: Subject) -> set[str]:
    """The joints that a line turns, and that this body has no bone or motor for."""
    bones, robot = subject.character.bones, subject.character.robot
    turned = {joint for key in subject.brief.keys for joint, axis in key.lines if key.angles[INDEX[joint], axis]}
    return {joint for joint in turned if joint not in bones or (robot and bones[joint] > len(robot.names))}


def _missing(subject: Subject, lacking: set[str]) -> Iterator[Reading]:
    by_line: dict[int, dict[str, tuple[float, int]]] = {}
    for key in subject.brief.keys:
        for (joint, axis), line in key.lines.items():
            if joint in lacking and (degrees := abs(float(np.degrees(key.angles[INDEX[joint], axis])))):
                by_line.setdefault(line, {}).setdefault(re.sub(r"\d", "", joint), (degrees, key.frame))
    for line, joints in by_line.items():
        (degrees, frame), names = max(joints.values()), listed(list(joints), 3)
        message = f"{subject.character.name} has no joint that can turn for {names}, so this line moves nothing"
        cause = "use a character that has those joints, or leave the line out"
        yield Reading(names, degrees, frame, line, message, cause, Bound(0, "degrees"), advisory=True)
