"""A free limb that stays far short of the pose that was asked for, though nothing is in the way of that pose."""

from collections.abc import Iterator

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.hinges import hinge_angles
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, PARENTS, SIDES
from posewright.core.props import floor_under
from posewright.core.report import Reading, Verdict
from posewright.core.signals import runs
from posewright.gates.brief import limb_moved
from posewright.gates.geometry.mesh import limb_of, marks, whole_limb
from posewright.gates.geometry.overlaps import find_overlaps
from posewright.gates.geometry.poses import BODY_JOINTS, Poses, poses_from_angles
from posewright.gates.geometry.surfaces import surfaces_of
from posewright.gates.motion.limits import stopping
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "jams", "Jammed limbs"
LIMIT_CM, FAILS_CM = 10.0, 18.0  # A broad chest holds a hanging hand 16 cm out, and that looks natural.
CLEAR_CM = 1.0  # A pose that overlaps by no more is one that the limb could take.
_NEAR_STOP, _LEAD_SECONDS = np.radians(5), 0.2  # A hinge is this near to the end of its range, or was so lately.
_MOST_TRIED = 12  # Poses of one limb
_LIMBS = {f"arm_{side}": ("chest", f"shoulder_{side}", f"wrist_{side}", f"hand_{side}") for side in SIDES}
_LIMBS |= {f"leg_{side}": ("pelvis", f"hip_{side}", f"ankle_{side}", f"foot_{side}") for side in SIDES}
_CAUSE = "it is caught on the body, or on another limb, on its way there; a step between can take it round"


def jams(subject: Subject) -> Verdict:
    brief = subject.brief
    if brief.keys:
        frames, angles = [key.frame for key in brief.keys], np.array([key.angles for key in brief.keys])
    elif brief.angles is not None:
        frames, angles = list(range(subject.clip.frame_count)), brief.angles
    else:
        return skipped(*GATE, "Nothing says where this motion's limbs should be.")
    unseen = "A limb that has a contact or is near the floor, a clip's legs, and a pose that would itself overlap."
    assumed = (f"a hand or foot that is {FAILS_CM:g} cm from its place makes another movement",)
    readings = tuple(_readings(subject, frames, angles))
    return Verdict(*GATE, "cm", LIMIT_CM, readings, unseen, fails=FAILS_CM, assumptions=assumed)


def _readings(subject: Subject, frames: list[int], angles: Floats) -> Iterator[Reading]:
    shown, asked = subject.joints[frames], poses_from_angles(subject.parts.stance, angles)
    free = {limb: _free(subject, limb, frames) for limb in _LIMBS}
    for limb, (base, top, end, part) in _LIMBS.items():
        there, wanted = (
            each.seen_from(base, each.at(end)) - each.seen_from(base, each.at(top)) for each in (shown, asked)
        )
        short = np.linalg.norm(there - wanted, axis=1) * subject.mesh.to_cm * free[limb]
        spans = [(at, at) for at in np.flatnonzero(short > LIMIT_CM)] if subject.brief.keys else runs(short > LIMIT_CM)
        tried = [int(at) for first, last in spans for at in {first + short[first : last + 1].argmax(), last}]
        tried = [at for at in tried if not _is_limited(subject, limb, frames[at])]
        for at in sorted(tried, key=lambda at: -short[at])[:_MOST_TRIED]:
            matrices = _as_asked(
                subject, frames[at], asked.places[at], asked.turns[at], [n for n in free if free[n][at]]
            )
            if _is_clear(subject, limb, matrices):
                line, where = subject.locate(frames[at])
                message = (
                    f"{part} stays {short[at]:.0f} cm short of where its angles put it {where}, and that place is free"
                )
                way = shown.at(end)[at], shown.at(end)[at] + shown[[at]].turned(base, wanted[at] - there[at])[0]
                first, last = next(span for span in spans if span[0] <= at <= span[1])
                stop = _stopped_hinge(subject, limb, frames[first], frames[last])
                stop = stop or _stiff_waist(subject, limb, shown[[at]], asked[[at]])
                cause, shown_way = stop and f"it gives way to {stop}", marks(np.linspace(*way, 12))
                yield Reading(part, float(short[at]), frames[at], line, message, cause or _CAUSE, marks=shown_way)
                break


def _stopped_hinge(subject: Subject, limb: str, first: int, last: int) -> str:
    """In words, the range or the speed of a robot's hinge that holds a limb back as it falls short, if one does."""
    robot, clip = subject.character.robot, subject.clip
    if robot is None:
        return ""
    top, side = _LIMBS[limb][1], limb.rpartition("_")[2]
    hinges = np.array(robot.joints[top] + robot.joints[f"{'elbow' if limb.startswith('arm') else 'knee'}_{side}"]) - 1
    turns = clip.rotations[max(first - round(_LEAD_SECONDS * clip.fps), 0) : last + 2]
    angles = hinge_angles(clip.skeleton, robot, turns)[:, hinges]
    stance = hinge_angles(clip.skeleton, robot, subject.character.stance)[hinges, None]
    ends = np.where(np.abs(robot.limits[hinges] - stance) > _NEAR_STOP, robot.limits[hinges], np.inf)  # Not one at rest
    stopped = (np.abs(angles[..., None] - ends) < _NEAR_STOP).sum(axis=(0, 2))
    hurried = (np.abs(np.diff(angles, axis=0)) * clip.fps > 0.9 * robot.speeds[hinges]).sum(axis=0)
    what, frames = ("range", stopped) if stopped.any() else ("speed", hurried)
    return f"the {what} of {robot.names[hinges[frames.argmax()]]}" * bool(frames.any())


def _stiff_waist(subject: Subject, limb: str, shown: Poses, asked: Poses) -> str:
    """In words, if a robot's chest lacks the hinges to lean as asked in one pose. Its hands still reach as asked."""
    robot, (one, other) = subject.character.robot, (each.turned("chest", (0, 1, 0))[0] for each in (shown, asked))
    stiff = robot is not None and len(robot.joints["chest"]) < 3 and one @ other < np.cos(_NEAR_STOP)
    return "a waist that cannot bend so, and the arm reaches from another place" * bool(
        stiff and limb.startswith("arm")
    )


def _is_limited(subject: Subject, limb: str, frame: int) -> bool:
    """By a limit that the user set. A robot's own range is a cause to name, and no excuse."""
    return any(whole_limb(limb_of(each.joint)) == limb for each in stopping(subject, frame, subject.limits))


def _free(subject: Subject, limb: str, frames: list[int]) -> Bools:
    """(frames,): whether a limb has no contact, and is on nothing."""
    busy = np.zeros(subject.clip.frame_count, bool)
    for contact in subject.brief.contacts:
        touched = contact.target in JOINTS and whole_limb(limb_of(contact.target)) == limb
        busy[contact.first : contact.last + 1] |= touched or limb_moved(contact.part) == limb
    for key in subject.brief.keys:
        busy[key.frame] |= key.poses(limb)
    for item in subject.clip.items if limb.startswith("arm") else ():
        busy |= item.holders[:, SIDES.index(limb.removeprefix("arm_"))]
    busy |= limb.startswith("leg") and not subject.brief.keys  # In a gait or a clip, each footfall reshapes its swing.
    regions = subject.skin.regions
    own = [
        at
        for at, name in enumerate(regions)
        if name == _LIMBS[limb][3] or (name in JOINTS and whole_limb(limb_of(name)) == limb)
    ]
    return np.asarray(~(busy | np.isfinite(subject.support.gaps[:, own]).any(axis=1))[frames])


def _as_asked(subject: Subject, frame: int, places: Floats, turns: Floats, limbs: list[str]) -> Floats:
    """One frame's skinning matrices, with some limbs as they were asked for. places, turns: of that pose's joints."""
    matrices, parts, shown = subject.pose(frame).copy(), subject.parts, subject.joints[[frame]]
    for bone, index in enumerate(subject.mesh.bone_joints.tolist()):
        joint = JOINTS[index]
        while INDEX[joint] >= FIRST_FINGER:
            joint = str(PARENTS[joint])
        if (limb := whole_limb(limb_of(joint))) in limbs:
            base, top = (BODY_JOINTS.index(each) for each in _LIMBS[limb][:2])
            carry = rotations.multiply(shown.turns[0, base], rotations.inverse(turns[base]))
            turn = rotations.to_matrix(rotations.multiply(carry, turns[INDEX[joint]]))
            place = shown.places[0, top] + rotations.rotate(carry, places[INDEX[joint]] - places[top])
            matrices[bone] = turn @ parts.stance_matrices[bone]
            matrices[bone, :, 3] += place - turn @ parts.place(joint)
    return matrices


def _is_clear(subject: Subject, limb: str, matrices: Floats) -> bool:
    coarse, clear = subject.parts.coarse, CLEAR_CM / subject.mesh.to_cm
    own = np.array([whole_limb(piece.limb) == limb for piece in coarse.pieces])[coarse.sample_pieces]
    skin = coarse.sampled(coarse.posed(matrices))[own]
    if (
        not len(skin)
        or skin[:, 1].min() < floor_under(subject.clip.props) + clear
        or surfaces_of(subject.clip.props).near(skin, 0).distances(skin).min() < clear
    ):
        return False
    found = find_overlaps(subject.mesh, [(0, matrices)], body_only=True).added
    return not any(
        each.depth > CLEAR_CM and limb in map(whole_limb, (each.piece.limb, each.solid.limb)) for each in found
    )
