"""A gait's curves as the angles of humanoid space, and the reverse."""

from dataclasses import replace

import numpy as np

from posewright.core import fourier
from posewright.core.arrays import Floats
from posewright.core.gait import ACTIONS, Channel, Gait
from posewright.core.humanoid import INDEX, JOINTS, SIDES
from posewright.core.ranges import axis_of

CYCLE = np.arange(200) / 200  # Phases close enough to find a curve's extremes


def twin(joint: str) -> str:
    """The same joint on the other side. One of the trunk is its own twin."""
    return joint.replace("_left", "_right") if joint.endswith("_left") else joint.replace("_right", "_left")


def mirrored(angles: Floats) -> Floats:
    """Poses (..., joints, 3) with left and right exchanged."""
    return np.asarray(angles[..., [INDEX[twin(joint)] for joint in JOINTS], :] * [1, -1, -1])


def angles_at(gait: Gait, phases: Floats) -> Floats:
    """(samples, joints, 3), radians."""
    angles = np.zeros((len(phases), len(JOINTS), 3))
    given = {joint for joint, _ in gait.curves}
    for (joint, action), terms in gait.curves.items():
        for each, lag in {twin(joint): 0.5, joint: 0.0}.items():
            if each == joint or each not in given:
                axis, sign = axis_of(each, action)
                angles[:, INDEX[each], axis] = sign * np.radians(fourier.evaluate(terms, phases - lag))
    return angles


def channels_of(angles: Floats, joints: list[str]) -> dict[Channel, Floats]:
    """Each curve's degrees (samples,) in poses (samples, joints, 3)."""
    return {
        (joint, action): axis_of(joint, action)[1] * np.degrees(angles[:, INDEX[joint], axis])
        for joint in joints
        for axis, action in enumerate(ACTIONS[joint])
    }


def scaled(gait: Gait, scale: float) -> Gait:
    """Every joint's swing times `scale`.

    Most shrink towards their mean. The legs shrink towards standing on flat feet with the knees at their straightest,
    so that a gentle walk does not sag, a crouch stays one, and a sole that was flat on the floor still is.
    """
    centres = {channel: terms[0] for channel, terms in gait.curves.items()}
    for side in SIDES:
        if (knee := gait.curves.get((f"knee_{side}", "flex"))) is not None and gait.travels:
            least = fourier.evaluate(knee, CYCLE).min()
            centres[f"hip_{side}", "flex"] = least / 2 + centres.get(("pelvis", "hinge"), 0)
            centres[f"knee_{side}", "flex"], centres[f"ankle_{side}", "dorsiflex"] = least, least / 2
    curves = {channel: terms * scale for channel, terms in gait.curves.items()}
    for channel, terms in curves.items():
        terms[0] += (1 - scale) * centres[channel]
    return replace(gait, curves=curves)
