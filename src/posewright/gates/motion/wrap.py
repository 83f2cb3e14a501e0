"""A pop where a cycle joins itself."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.geometry.mesh import LIMBS, marks
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

GATE = "wrap", "Pop at the wrap"
LIMIT_CM, FAILS_CM = 0.1, 1.0
JOLT = Bound(1.0, "cm")  # By which a joint's step may change more at the wrap than it does anywhere else


def wrap(subject: Subject) -> Verdict:
    clip, mesh = subject.clip, subject.mesh
    if clip.frame_count < 3 or not subject.cycles:
        return skipped(*GATE, "The motion is not a cycle." if clip.frame_count else NO_MOTION)
    last, pelvis = clip.frame_count - 1, subject.character.bones["pelvis"]
    start, end = (mesh.attached(subject.pose(frame)) for frame in (0, last))  # `vertex_region` reports loose skin.
    turn, shift = np.eye(3), np.zeros(3)
    if not clip.loops:  # A cycle that travels starts again from where it got to.
        change = end[pelvis, :, :3] @ start[pelvis, :, :3].T
        heading = np.arctan2(change[0, 2] - change[2, 0], change[0, 0] + change[2, 2])
        turn = rotations.to_matrix(rotations.about((0, 1, 0), heading))
        shift = (mesh.joint_at("pelvis", end) - turn @ mesh.joint_at("pelvis", start)) * (1, 0, 1)

    def next_lap(points: Floats) -> Floats:
        return np.asarray(points @ turn.T + shift)

    ending, line = mesh.posed(end), subject.locate(last)[0]
    gaps = np.linalg.norm(ending - next_lap(mesh.posed(start)), axis=1) * mesh.to_cm
    limb, shown = LIMBS[mesh.limbs[gaps.argmax()]], marks(ending[gaps > max(gaps.max() / 2, LIMIT_CM)])
    message = f"{limb} jumps {gaps.max():.2f} cm from the last frame to the first"
    readings = [Reading(limb, float(gaps.max()), last, line, message, "end the cycle as it begins", marks=shown)]

    names, bones = zip(*subject.character.bones.items(), strict=True)
    places = clip.skeleton.world(clip.offsets, clip.rotations)[0][:, list(bones)]
    onward = next_lap(places[1]) - next_lap(places[0])
    jolts = np.linalg.norm(np.diff(np.r_[np.diff(places, axis=0), onward[None]], axis=0), axis=2) * mesh.to_cm
    excess = jolts[-1] - 2 * jolts[:-1].max(axis=0)
    joint = int(excess.argmax())
    message = f"{names[joint]} changes its step by {jolts[-1, joint]:.1f} cm at the wrap"
    message += f", and by at most {jolts[:-1, joint].max():.1f} cm elsewhere"
    advice, shown = "leave the last pose at the speed that the first is entered", marks(places[-1, joint])
    readings.append(Reading(names[joint], max(float(excess[joint]), 0), last, line, message, advice, JOLT, marks=shown))
    assumed = (f"a joint's step may change at the wrap by twice its most elsewhere, and {JOLT.limit:g} cm more",)
    return Verdict(
        *GATE, "cm", LIMIT_CM, tuple(readings), "Pops inside the cycle.", fails=FAILS_CM, assumptions=assumed
    )
