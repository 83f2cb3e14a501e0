"""A change of speed that the source does not have, and for a robot a speed past its motor's."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import swing, to_vector
from posewright.core.hinges import hinge_angles
from posewright.core.humanoid import INDEX, PARENTS, SIDES
from posewright.core.ranges import kind_of
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.geometry.mesh import limb_of, marks, whole_limb
from posewright.gates.geometry.poses import BODY_JOINTS, Poses, poses_from_angles
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

GATE = "pops", "Pops"
RATE = 30.0  # Speeds are taken over a thirtieth of a second, whatever the clip's rate.
LIMIT_DEGREES, FAILS_DEGREES = 12.0, 20.0
JUMP = Bound(3.0, "cm", fails=5.0)
MOTOR = Bound(100.0, "%")
# A step's greatest acceleration, as a multiple of its change over its duration squared
_SHARPNESS = {"flow": 12.0, "settle": 12.0, "drive": 12.0, "snap": 48.0}
_MEASURED = [index for index, joint in enumerate(BODY_JOINTS) if kind_of(joint) not in ("clavicle", "toe")]
_ARM_BONES = [INDEX[f"{joint}_{side}"] for side in SIDES for joint in ("shoulder", "elbow")]
_CAUSE = "the limb is caught on the floor, a prop or the body, or has to change its contact too quickly"


def pops(subject: Subject) -> Verdict:
    stride = max(round(subject.clip.fps / RATE), 1)
    if subject.clip.frame_count <= 2 * stride:
        return skipped(*GATE, "The motion is too short." if subject.clip.frame_count else NO_MOTION)
    # An artist may mean a snap, and only a source tells it from a fault.
    advisory = subject.intent is None
    readings = (*_pops(subject, stride, advisory), *_motors(subject))
    unseen = "Fingers, toes, and the roll of an arm's own bones."
    assumed = (f"a joint's speed may change {FAILS_DEGREES:g} degrees a frame more than its source's, at {RATE:g} fps",)
    return Verdict(*GATE, "degrees", LIMIT_DEGREES, readings, unseen, fails=FAILS_DEGREES, assumptions=assumed)


def _pops(subject: Subject, stride: int, advisory: bool) -> Iterator[Reading]:
    joints, slow = subject.joints, min(subject.clip.fps / stride / RATE, 1) ** 2
    steps = _steps(joints, stride)
    jolts = _jolts(steps, stride)
    if subject.brief.angles is not None:
        source = _jolts(_steps(poses_from_angles(subject.parts.stance, subject.brief.angles), stride), stride)
        excess = jolts - _widened(source, 2 * stride)
    elif subject.brief.keys:
        excess = jolts - _widened(_written_jolts(subject, stride), stride)
    else:
        excess = np.minimum(_spikes(steps, stride), jolts)
    excess, against = (
        np.degrees(excess) * slow,
        "than its source" if subject.brief.keys or subject.brief.angles is not None else "than just before and after",
    )
    worst: dict[str, tuple[float, int, int]] = {}
    for joint in _MEASURED:  # One for each limb
        name, at = BODY_JOINTS[joint], int(excess[:, joint].argmax())
        limb = whole_limb(limb_of(name)) if "_" in name else "trunk"
        worst[limb] = max(worst.get(limb, (-np.inf, 0, 0)), (float(excess[at, joint]), at + stride, joint))
    for amount, frame, joint in worst.values():
        (line, where), name = subject.locate(frame), BODY_JOINTS[joint]
        message = f"{name} changes its speed by {max(amount, 0):.0f} degrees a frame more {against} {where}"
        shown = marks(joints.places[frame, joint])
        yield Reading(name, max(amount, 0), frame, line, message, _CAUSE, None, advisory, shown)
    hips = (joints.at("hip_left") + joints.at("hip_right"))[:, None] / (2 * subject.parts.leg)
    moves = hips[stride:] - hips[:-stride]
    jumps = _spikes(moves, stride)
    if (path := subject.brief.path) is not None:
        asked = _jolts((path[stride:] - path[:-stride])[:, None], stride)
        jumps = np.minimum(jumps, _jolts(moves, stride) - _widened(asked, stride))
    jumps = 92 * slow * jumps[:, 0].clip(0)  # Centimetres, for the usual legs
    frame = int(jumps.argmax()) + stride
    line, where = subject.locate(frame)
    message, shown = (
        f"the whole body jumps {jumps.max():.1f} cm in one frame {where}",
        marks(joints.at("pelvis")[frame]),
    )
    yield Reading("pelvis", float(jumps.max()), frame, line, message, _CAUSE, JUMP, advisory, shown)


def _steps(poses: Poses, stride: int) -> Floats:
    """(frames - stride, joints, 3): each segment's turn in the world, as a rotation vector."""
    steps = rotations.multiply(poses.turns[stride:], rotations.inverse(poses.turns[:-stride]))
    pointing = poses.places[:, [bone + 1 for bone in _ARM_BONES]] - poses.places[:, _ARM_BONES]
    steps[:, _ARM_BONES] = swing(pointing[:-stride], pointing[stride:])
    return to_vector(steps)


def _jolts(steps: Floats, stride: int) -> Floats:
    """(frames - 2 * stride, joints)."""
    return np.asarray(np.linalg.norm(steps[stride:] - steps[:-stride], axis=2))


def _spikes(steps: Floats, stride: int) -> Floats:
    """As `_jolts`: how far a step lies outside those that are one and two frames before and after it."""
    padded = np.pad(steps, ((2 * stride, 2 * stride), (0, 0), (0, 0)), "reflect" if len(steps) > 2 * stride else "edge")
    usual = np.median(sliding_window_view(padded, 4 * stride + 1, axis=0)[..., ::stride], axis=3)
    spikes = np.linalg.norm(steps - usual, axis=2)
    spikes[:stride] = spikes[-stride:] = 0  # Nothing beyond an end says what is usual there.
    return np.asarray(np.maximum(spikes[stride:], spikes[:-stride]))


def _widened(values: Floats, reach: int) -> Floats:
    """The greatest of `values` (frames, joints) within `reach` frames."""
    padded = np.pad(values, ((reach, reach), (0, 0)), "edge")
    return np.asarray(sliding_window_view(padded, 2 * reach + 1, axis=0).max(axis=2))


def _written_jolts(subject: Subject, stride: int) -> Floats:
    """As `_jolts`: the most that each step's timing asks of each segment."""
    jolts = np.zeros((subject.clip.frame_count, len(BODY_JOINTS)))
    for before, key in pairwise(subject.brief.keys):
        changes, frames = np.linalg.norm(key.angles - before.angles, axis=1), (key.frame - before.frame) / stride
        for index, joint in enumerate(BODY_JOINTS[1:], 1):
            changes[index] += changes[INDEX[str(PARENTS[joint])]]
        sharpest = changes[: len(BODY_JOINTS)] * _SHARPNESS.get(key.timing, 0) / frames**2
        jolts[before.frame : key.frame + 1] += sharpest
        if key.timing == "linear":
            jolts[[before.frame, key.frame]] += changes[: len(BODY_JOINTS)] / frames
    return jolts[stride:-stride]


def _motors(subject: Subject) -> Iterator[Reading]:
    robot, clip = subject.character.robot, subject.clip
    if robot is None:
        return
    speeds = np.abs(np.diff(hinge_angles(clip.skeleton, robot, clip.rotations), axis=0)) * clip.fps
    shares = 100 * speeds / robot.speeds
    for hinge in np.argsort(-shares.max(axis=0))[: max(int((shares.max(axis=0) > MOTOR.limit).sum()), 1)].tolist():
        at, name = int(shares[:, hinge].argmax()), robot.names[hinge]
        line, where = subject.locate(at + 1)
        message = f"{name} turns at {speeds[at, hinge]:.0f} rad/s {where}; its motor's limit is {robot.speeds[hinge]:g}"
        place = clip.skeleton.world(clip.offsets[at + 1], clip.rotations[at + 1])[0][hinge + 1]
        cause = "the motion is too quick for it, or the limb snaps from one way of reaching a pose to another"
        yield Reading(name, float(shares[at, hinge]), at + 1, line, message, cause, MOTOR, marks=marks(place))
