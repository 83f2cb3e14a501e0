"""Carry the hips of a transition on its feet, and bring each leg to its foot. World metres and radians."""

import math

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.jit import lean_kernel, subroutine
from posewright.solve.body.joints import KNEE_RESERVE
from posewright.solve.kernels.bands import solve_bands
from posewright.solve.kernels.kinematics import facing, origin
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Quaternion,
    Vector,
    compose,
    cross,
    dot,
    hinge,
    plus,
    quaternion,
    times,
    turn,
    undo,
    vector,
    wrapped,
)
from posewright.solve.strides.soles import eased, freedom, gaps, level, plant
from posewright.solve.tracing.legs import DEEPEST_BEND

LEG = np.dtype(
    [
        ("hip", "i8"),  # Its link. The knee, the ankle and the toes follow.
        ("thigh", "f8", 3),  # In the stance
        ("shin", "f8", 3),
        ("lever", "f8", 3),  # How the ankle moves as the foot pitches over its ball, a radian
        ("mean", "f8"),  # The leg's length squared is mean + swing * cos(angle - straight).
        ("swing", "f8"),
        ("straight", "f8"),
    ]
)

# Assumptions.
KEPT_BEND = 0.6  # A knee keeps at least this share of its wanted bend.
OVERREACH, SHORTEST_STANCE = 0.012, 4  # Of the leg's length; frames
HIGHEST_RAISE = math.radians(30)
DEEPEST_DORSIFLEXION = math.radians(36)
ANKLE_TWIST = math.radians(12)  # Past this, the knee turns with the foot.
# For the hips' height: the costs of its change, of that change's acceleration, and of a leg's falling short
STAYING, STEADY, SHORT = 0.3, 25.0, 4000.0
_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


@subroutine
def _length(legs: Records, side: int, knee: float) -> float:
    leg = legs[side]
    return math.sqrt(leg.mean + leg.swing * math.cos(max(knee - leg.straight, 0)))


@subroutine
def _longest(legs: Records, side: int, knee: float, kept: float) -> float:
    """A knee keeps a share of its wanted bend."""
    bend = knee - legs[side].straight
    return _length(legs, side, legs[side].straight + min(max(kept * bend, 2 * KNEE_RESERVE), bend))


@subroutine
def _raise_heels(foot: Records, legs: Records, side: int, poses: Floats, placed: Floats) -> bool:
    """Pitch a foot further where its leg trails too far, or its ankle is bent too far. Returns whether any was."""
    leg, last, most = legs[side], len(foot) - 1, 0.0
    for frame in range(last + 1):
        step = foot[frame]
        q, apart = quaternion(step.turn), plus(origin(placed[frame], leg.hip), vector(step.ankle), -1.0)
        length, whole = math.sqrt(dot(apart, apart)), _length(legs, side, leg.straight)
        ahead = apart[0] * math.sin(step.angles[1]) + apart[2] * math.cos(step.angles[1])
        gain = max(dot(apart, turn(q, vector(leg.lever))) / length, 0.04 * whole)
        short = length - _longest(legs, side, poses[frame, 3 * leg.hip + 6], 0.9)
        further = step.down * min(short / gain, HIGHEST_RAISE) * eased(8 * ahead / whole - 0.4)
        tilt = math.atan2(ahead, apart[1]) + math.acos(min(length / whole, 1))
        further = max(max(further, min(tilt - step.pitch - DEEPEST_DORSIFLEXION, 1.0)), 0)
        step.spare, most = further, max(most, further)
    for frame in range(last + 1):
        covering, blurred = 0.0, 0.0
        for other in range(max(frame - 5, 0), min(frame + 6, last + 1)):
            near = 1 - eased(abs(other - frame) / 6)
            covering, blurred = max(covering, foot[other].spare * near), blurred + foot[other].spare * near / 6
        foot[frame].pitch += (0.6 * covering + 0.4 * blurred) * freedom(frame, last)
    return most > 0.003


@subroutine
def _drop(foot: Records, frame: int, hip: Vector, length: float) -> float:
    """How far the hip must rise for its leg to be so long. A foot that is far out does not pull it down for ever."""
    x, y, z = plus(hip, vector(foot[frame].ankle), -1.0)
    return math.sqrt(max(length * length - x * x - z * z, 0.35 * min(length * length, y * y))) - y


@subroutine
def _free_overreaching(feet: Records, legs: Records, side: int, poses: Floats, placed: Floats) -> bool:
    """Land later, or leave sooner, where the foot would pull the hips down. Returns whether any frame was freed."""
    foot, other, leg, last, freed = feet[side], feet[1 - side], legs[side], len(poses) - 1, False
    for way in (1, -1):
        for count in range(1, last - SHORTEST_STANCE + 1):
            frame = count if way > 0 else last - count
            if not foot[frame].down or foot[frame - way].down or (other[frame - way].down and not other[frame].down):
                continue  # It is no edge of a footfall, or freeing it would put a leap into a walk.
            stays = True
            for later in range(1, SHORTEST_STANCE + 1):
                stays &= foot[frame + way * later].down
            longest = _longest(legs, side, poses[frame, 3 * leg.hip + 6], KEPT_BEND)
            if stays and _drop(foot, frame, origin(placed[frame], leg.hip), longest) < -OVERREACH * longest:
                foot[frame].down, freed = False, True
    return freed


@subroutine
def _carry(
    feet: Records, legs: Records, poses: Floats, placed: Floats, kept: float, rise: Floats, work: Floats
) -> None:
    """Fill `rise` (frames,): the smooth change to the hips' height that keeps the knees near their wanted bends."""
    last = len(rise) - 1
    for _ in range(4):
        for frame in range(last + 1):  # Each frame's `rise` is read, and then becomes the system's right side.
            weight, pull = STAYING + 1e9 * (frame in (0, last)) + 4 * STEADY * (frame in (1, last - 1)), 0.0
            for side in range(2):
                leg, knee = legs[side], poses[frame, 3 * legs[side].hip + 6]
                hip, (since, until) = origin(placed[frame], leg.hip), gaps(feet[side], frame)
                if feet[side, frame].down:
                    keen = min(0.07 / (0.01 + math.sin(min(knee - leg.straight, 2) / 2) ** 2), 4)
                    wish = _drop(feet[side], frame, hip, _length(legs, side, knee))
                    keen /= 1 + (wish / (0.03 * _length(legs, side, 0.0))) ** 2
                    weight, pull = weight + keen, pull + keen * wish
                if feet[side, frame].down or (feet[side, frame + until].down and until == 1 and since > 1):
                    limit = _drop(feet[side], frame, hip, _longest(legs, side, knee, kept))
                    if rise[frame] > limit - 1e-4:
                        weight, pull = weight + SHORT, pull + SHORT * limit
            work[0, frame], work[1, frame], work[2, frame] = weight + 6 * STEADY, -4 * STEADY, STEADY
            rise[frame] = pull
        solve_bands(work, rise)


@subroutine
def _ease_knee(foot: Records, legs: Records, side: int, poses: Floats, placed: Floats, rise: Floats) -> None:
    """Want of a knee what its hip and its foot now ask, blurred in time. It then neither snaps straight nor kicks."""
    leg, last = legs[side], len(foot) - 1
    for frame in range(last + 1):
        apart = plus(plus(origin(placed[frame], leg.hip), _Y, rise[frame]), vector(foot[frame].ankle), -1.0)
        asked = leg.straight + math.acos(min(max((dot(apart, apart) - leg.mean) / leg.swing, -1), 1))
        wanted = poses[frame, 3 * leg.hip + 6]
        foot[frame].spare = wanted if frame in (0, last) else max(asked, min(wanted, KEPT_BEND * wanted))
    for frame in range(1, last):
        span, total, eased_knee = min(min(frame, last - frame), 2), 0.0, 0.0
        for other in range(frame - span, frame + span + 1):
            weight = span + 1.0 - abs(other - frame)
            total, eased_knee = total + weight, eased_knee + weight * foot[other].spare
        poses[frame, 3 * leg.hip + 6] = eased_knee / total


@subroutine
def _set_angles(pose: Floats, link: int, q: Quaternion) -> None:
    """Its XYZ angles, nearest to those that it had."""
    x, y, z = turn(q, _X), turn(q, _Y), turn(q, _Z)
    angles = math.atan2(-z[1], z[2]), math.asin(min(max(z[0], -1), 1)), math.atan2(-y[0], x[0])
    for axis in range(3):
        pose[3 + 3 * link + axis] += wrapped(angles[axis] - pose[3 + 3 * link + axis])


@subroutine
def _reach(foot: Records, frame: int, legs: Records, side: int, pose: Floats, placed: Floats, rise: float) -> None:
    leg, step, knee = legs[side], foot[frame], 3 * legs[side].hip + 6
    hip = plus(origin(placed, leg.hip), _Y, rise)
    way = plus(vector(step.ankle), hip, -1.0)
    length, free, whole = math.sqrt(dot(way, way)), freedom(frame, len(foot) - 1), _length(legs, side, leg.straight)
    way = times(way, 1 / length)
    if not step.down:  # A swinging leg is not pulled straight: its foot falls short instead.
        soft = 0.003 * whole * free * eased((min(gaps(foot, frame)) - 1) / 2)
        over = length - _longest(legs, side, pose[knee], 1.0)
        length -= max(over, 0) + max(soft - abs(over), 0) ** 2 / (4 * soft + 1e-12)
        step.ankle[0], step.ankle[1], step.ankle[2] = plus(hip, way, length)

    askew = compose(hinge(_Y, pose[knee + 1]), hinge(_Z, pose[knee + 2]))
    thigh, shin = vector(leg.thigh), turn(askew, vector(leg.shin))
    along, across = thigh[1] * shin[1] + thigh[2] * shin[2], thigh[2] * shin[1] - thigh[1] * shin[2]
    mean, straight = dot(thigh, thigh) + dot(shin, shin) + 2 * thigh[0] * shin[0], math.atan2(across, along)
    bend = math.acos(min(max((length * length - mean) / (2 * math.hypot(along, across)), math.cos(DEEPEST_BEND)), 1))
    pose[knee] = straight + max(bend, min(KNEE_RESERVE, pose[knee] - straight))
    bent, upper = compose(hinge(_X, pose[knee]), askew), facing(placed, leg.hip)
    line = turn(upper, plus(thigh, turn(bent, vector(leg.shin)), 1.0))
    (x, y, z), w = cross(line, way), math.sqrt(dot(line, line)) + dot(line, way)
    size = math.sqrt(x * x + y * y + z * z + w * w)
    upper = compose((x / size, y / size, z / size, w / size), upper)

    sideways, sole = turn(upper, _X), turn(quaternion(step.turn), _X)
    twist = math.atan2(dot(cross(sideways, sole), way), dot(sideways, sole) - dot(sideways, way) * dot(sole, way))
    twist = 0.8 * free * (twist - ANKLE_TWIST * math.tanh(twist / ANKLE_TWIST)) * eased(3 * length / whole - 1.2)
    upper = compose(hinge(way, twist), upper)
    _set_angles(pose, leg.hip, compose(undo(facing(placed, 0)), upper))
    _set_angles(pose, leg.hip + 2, compose(undo(compose(upper, bent)), quaternion(step.turn)))
    pose[knee + 6] = step.toe


@lean_kernel
def stride(
    feet: Records, soles: Records, legs: Records, skim: float, poses: Floats, placed: Floats, rise: Floats, work: Floats
) -> None:
    """Edit the inner frames of `poses`, which `placed` places, so that the feet follow their plan.

    feet: (sides, frames). soles: (sides, points). rise: (frames,), zero. work: (3, frames).
    """
    for side in range(2):
        level(feet[side])
        plant(feet[side], soles[side], skim)
        if _raise_heels(feet[side], legs, side, poses, placed):
            plant(feet[side], soles[side], skim)
        if _free_overreaching(feet, legs, side, poses, placed):
            plant(feet[side], soles[side], skim)
    _carry(feet, legs, poses, placed, KEPT_BEND, rise, work)
    for side in range(2):
        _ease_knee(feet[side], legs, side, poses, placed, rise)
    _carry(feet, legs, poses, placed, 0.9, rise, work)
    for frame in range(1, len(poses) - 1):
        for side in range(2):
            _reach(feet[side], frame, legs, side, poses[frame], placed[frame], rise[frame])
        poses[frame, 1] += rise[frame]
