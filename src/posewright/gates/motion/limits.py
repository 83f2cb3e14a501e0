"""Whether a person's joint limits hold on every frame, and what gave way to them."""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.euler import wrapped
from posewright.core.humanoid import FIRST_FINGER, INDEX
from posewright.core.joint_limits import LIMITABLE, JointLimit, bound_of
from posewright.core.ranges import RANGES, axis_of, kind_of
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.geometry.angles import shown_angles
from posewright.gates.geometry.mesh import limb_of, marks, whole_limb
from posewright.gates.geometry.poses import BODY_JOINTS
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "limits", "Joint limits"
LIMIT_DEGREES = 1.0
REACHED_DEGREES = 1.0  # A joint that is this near its limit is stopped by it.
GIVING = Bound(2.0, "degrees")  # Less is not worth telling.
_NOTICED_DEGREES, _MOST_NAMED = 5.0, 4  # Of the other joints that change
_PAST = "this body's joints do not turn about the axes that a limit is measured on"
_GAVE_WAY = "the limit wins; if the movement no longer serves, choose a smaller one"


def joint_limits(subject: Subject) -> Verdict:
    if not subject.limits:
        return skipped(*GATE, "No limits were given.")
    readings = tuple(reading for limit in subject.limits for reading in _readings(subject, limit))
    unseen = "Movement between frames, and whether a limit suits the person."
    return Verdict(*GATE, "degrees", LIMIT_DEGREES, readings, unseen)


def stopping(subject: Subject, frame: int, limits: tuple[JointLimit, ...]) -> list[JointLimit]:
    """Those of some limits that a frame is up against, or that its key pose was written past."""
    if not limits:
        return []
    shown = shown_angles(subject.parts.stance, subject.joints[[frame]], subject.solution.angles[[frame], :FIRST_FINGER])
    poses = np.array([*shown, *(key.angles[:FIRST_FINGER] for key in subject.brief.keys if key.frame == frame)])
    return [limit for limit in limits if _done(poses, limit).max() > limit.degrees - REACHED_DEGREES]


def are_linked(one: str, other: str) -> bool:
    """Whether one joint may have to make up for another: both legs share the floor, and carry the pelvis."""
    limbs = ("leg" if each == "pelvis" else whole_limb(limb_of(each)) for each in (one, other))
    return len({"leg" if limb.startswith("leg") else limb for limb in limbs}) == 1


def _done(angles: Floats, limit: JointLimit) -> Floats:
    """(...,): degrees of the limit's action, given angles (..., joints, 3). Half a turn counts as the longer action."""
    axis, sign, _ = bound_of(limit)
    ways = [(*axis_of(limit.joint, action), most) for action, most in LIMITABLE[kind_of(limit.joint)].items()]
    middle = np.radians(sum(way * most for own, way, most in ways if own == axis) / 2)
    return np.asarray(sign * np.degrees(middle + wrapped(angles[..., INDEX[limit.joint], axis] - middle)))


def _readings(subject: Subject, limit: JointLimit) -> Iterator[Reading]:
    done, brief = _done(subject.angles, limit), subject.brief
    frame, named = int(done.argmax()), f"its limit of {limit.degrees:g} degrees of {limit.action}"
    (line, where), past = subject.locate(frame), max(float(done[frame]) - limit.degrees, 0.0)
    message = f"{limit.joint} reaches {round(float(done[frame]))} degrees {where}, against {named}"
    yield Reading(limit.joint, past, frame, line, message, _PAST, marks=marks(subject.joints.at(limit.joint)[frame]))

    if brief.keys:
        frames, asked = np.array([key.frame for key in brief.keys]), np.array([key.angles for key in brief.keys])
    elif brief.angles is not None:
        frames, asked = np.arange(len(done)), brief.angles
    else:
        return
    changes = np.degrees(wrapped(subject.angles[frames] - asked[:, :FIRST_FINGER]))
    lost = _done(asked, limit) - limit.degrees
    if lost.max() <= GIVING.limit:  # Only the contacts ask for more, if anything does.
        stopped = (done[frames] > limit.degrees - REACHED_DEGREES) & (lost < -GIVING.limit)
        lost = np.where(stopped, -lost, 0)
    at = int(lost.argmax())
    if lost[at] > GIVING.limit:
        frame, wanted = int(frames[at]), round(float(_done(asked[at], limit)))
        line, where = subject.locate(frame)
        why = f"{wanted} were asked for" if wanted > limit.degrees else "the contacts ask for more"
        others = ", ".join(_changed(changes[at], asked[at], limit)[:_MOST_NAMED])
        message = f"{limit.joint} keeps to {named} {where}, where {why}" + f"; there {others}" * bool(others)
        shown = marks(subject.joints.at(limit.joint)[frame])
        yield Reading(limit.joint, float(lost[at]), frame, line, message, _GAVE_WAY, GIVING, True, shown)


def _changed(changes: Floats, asked: Floats, limit: JointLimit) -> list[str]:
    """The other joints that are not as asked in one pose, the farthest first. changes: (joints, 3), degrees."""
    found = []
    for joint in BODY_JOINTS[1:]:
        for action in RANGES.get(kind_of(joint), ()) if joint != limit.joint and are_linked(joint, limit.joint) else ():
            axis, sign = axis_of(joint, action)
            more, was = sign * changes[INDEX[joint], axis], sign * asked[INDEX[joint], axis]
            if abs(more) > _NOTICED_DEGREES and (was > 0 or (was == 0 and more > 0)):
                words = f"{joint} has {abs(more):.0f} degrees {'more' if more > 0 else 'less'} {action}"
                found.append((abs(more), words))
    return [words for _, words in sorted(found, reverse=True)]
