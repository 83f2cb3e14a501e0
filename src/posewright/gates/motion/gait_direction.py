"""A gait that plays backwards, found by where the feet and knees go and never by the signs of angles."""

from collections.abc import Iterator

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.core.report import Bound, Reading, Verdict
from posewright.core.signals import runs
from posewright.gates.geometry.mesh import marks
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

GATE = "gait", "Gait direction"
LIMIT_PERCENT = 50.0
BACKWARD_KNEE = Bound(20.0, "degrees")
_STEP, _TRAVEL, _LIFT = 0.15, 0.05, 0.01  # Legs: the least that counts as a step, as travel during one, and as a lift
_SWAY = 0.5  # Legs: how far a short, wide body may rock, and still be on the spot
_SIGNS = "the signs of the hip and knee are reversed for this skeleton: derive them by forward kinematics"


def gait_direction(subject: Subject) -> Verdict:
    clip, bones = subject.clip, subject.character.bones
    if clip.frame_count < 3:
        return skipped(*GATE, "The motion is too short." if clip.frame_count else NO_MOTION)
    places, facings = clip.skeleton.world(clip.offsets, clip.rotations)
    stance = clip.skeleton.world(None, subject.character.stance)[1]
    changes = rotations.multiply(facings, rotations.inverse(stance))  # (frames, bones, 4), from the reference stance
    legs = {side: places[:, [bones[f"{joint}_{side}"] for joint in ("hip", "knee", "ankle")]] for side in SIDES}
    facing = rotations.rotate(changes[:, bones["pelvis"]], np.array([0.0, 0.0, 1.0]))
    readings = list(_steps(subject, legs, facing))
    unseen = "Whether a body that travels backwards is meant to." if readings else "The feet do not take steps in turn."
    for side, leg in legs.items():
        thigh, shin = leg[:, 1] - leg[:, 0], leg[:, 2] - leg[:, 1]
        hinge = rotations.rotate(changes[:, bones[f"hip_{side}"]], np.array([1.0, 0.0, 0.0]))
        back = -np.degrees(np.arctan2((np.cross(thigh, shin) * hinge).sum(axis=1), (thigh * shin).sum(axis=1)))
        back = np.where(back > 160, 0, back.clip(0))  # Folded right up, the two ways cannot be told apart.
        frame = int(back.argmax())
        line, where = subject.locate(frame)
        message, shown = f"knee_{side} bends {back[frame]:.0f} degrees backwards {where}", marks(leg[frame, 1])
        readings.append(Reading(f"knee_{side}", back[frame], frame, line, message, _SIGNS, BACKWARD_KNEE, marks=shown))
    assumed = (
        f"a knee may bend {BACKWARD_KNEE.limit:g} degrees backwards",
        'a cycle on the spot is meant to go forward, unless its name has "back"',
    )
    return Verdict(*GATE, "%", LIMIT_PERCENT, tuple(readings), unseen, assumptions=assumed)


def _steps(subject: Subject, legs: dict[str, Floats], facing: Floats) -> Iterator[Reading]:
    """The lifted foot must overtake the other, in the direction that the body goes. facing: (frames, 3)."""
    length = float(np.linalg.norm(np.diff(legs["left"][0], axis=0), axis=1).sum())
    path = (legs["left"] + legs["right"])[:, 0] / (2 * length) * (1, 0, 1)
    on_the_spot = subject.cycles and np.linalg.norm(path[-1] - path[0]) < _STEP and np.ptp(path, axis=0).max() < _SWAY
    meant = 0 if not on_the_spot else -1 if "back" in subject.clip.name.lower() else 1
    steps = []  # The ground that each gains, its middle frame and its side
    for side, other in (SIDES, SIDES[::-1]):
        apart = (legs[side][:, 2] - legs[other][:, 2]) / length
        for first, last in runs(apart[:, 1] > _LIFT):
            gain, way = apart[last] - apart[first], path[last] - path[first]
            if on_the_spot or np.linalg.norm(way) < _TRAVEL:
                way = facing[(first + last) // 2] * (1, 0, 1) * meant
            if abs(ground := float(gain @ way / (np.linalg.norm(way) + 1e-12))) > _STEP:
                steps.append((ground, (first + last) // 2, side))
    if len({side for *_, side in steps}) == 2:
        share = 100 * sum(-ground for ground, *_ in steps if ground < 0) / sum(abs(ground) for ground, *_ in steps)
        _, frame, side = min(steps)
        line, where = subject.locate(frame)
        message = f"the lifted foot goes backwards in {share:.0f}% of the stepping" + f", most {where}" * (share > 0)
        yield Reading(f"foot_{side}", share, frame, line, message, _SIGNS, marks=marks(legs[side][frame, 2]))
