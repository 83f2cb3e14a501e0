"""Give each footfall of a transition one place, on which the sole rolls. World metres and radians; times in frames."""

import math

import numpy as np

from posewright.core.jit import subroutine
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Quaternion, Vector, compose, hinge, plus, store, turn, vector
from posewright.solve.tracing.soles import FLAT_PITCH, FLAT_ROLL, STILL_YAW, TOE_BEND, TOUCHING

STEP = np.dtype(  # One foot in one frame
    [
        ("down", "?"),
        ("wanted", "f8", 3),  # The ankle's place
        ("angles", "f8", 3),  # Wanted pitch, yaw and roll
        ("wanted_toe", "f8"),
        ("floor", "f8"),
        ("change", "f8", 3),  # To the angles, and later to the place
        ("pitch", "f8"),
        ("toe", "f8"),
        ("turn", "f8", 4),
        ("depth", "f8"),  # From the ankle down to the lowest skin
        ("rolled", "f8", 3),  # How far rolling has taken the ankle since the first frame
        ("ankle", "f8", 3),
        ("spare", "f8"),
    ]
)

SOLE = np.dtype(  # One point of a foot's skin
    [
        ("point", "f8", 3),  # From the ankle, in the stance
        ("from_toe", "f8", 3),  # From the toes' joint, times the share of it that the toes carry
        ("from_ball", "f8"),  # How unlikely it is to be the pivot
        ("now", "f8", 3),
        ("before", "f8", 3),
    ]
)

# Assumptions.
SETTLING = 6.0  # This long after each end, its own angles give way to the planned ones.
RELEASE = 6.0
REJOIN = 18.0
LOWEST_SWING, HIGHEST_LIFT = 0.87, 3.0  # As multiples of the solver's least clearance: by a footfall, and between two


@subroutine
def eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


@subroutine
def freedom(frame: int, last: int) -> float:
    """From 0 at the transition's ends, which are given, to 1."""
    return eased(min(frame, last - frame) / SETTLING)


@subroutine
def gaps(foot: Records, frame: int) -> tuple[int, int]:
    """Frames since the foot was down, and until it next is. The transition's ends count as down."""
    since = until = 0
    while frame - since > 0 and not foot[frame - since].down:
        since += 1
    while frame + until < len(foot) - 1 and not foot[frame + until].down:
        until += 1
    return since, until


@subroutine
def _bridge(foot: Records, reach: float) -> None:
    """Ease `change` through the air, from each footfall to the next."""
    for frame in range(1, len(foot) - 1):
        if not foot[frame].down:
            since, until = gaps(foot, frame)
            span = min(since + until, reach)
            early = plus((0.0, 0.0, 0.0), vector(foot[frame - since].change), 1 - eased(since / span))
            store(foot[frame].change, plus(early, vector(foot[frame + until].change), 1 - eased(until / span)))


@subroutine
def _stance_end(foot: Records, first: int) -> int:
    end = first
    while end < len(foot) and foot[end].down:
        end += 1
    return end


@subroutine
def level(foot: Records) -> None:
    """Take out of `angles` the small tilts and turns that a foot on the floor shows."""
    last, first = len(foot) - 1, 0
    while first <= last:
        end, usual = _stance_end(foot, first), 0.0
        for frame in range(first, end):
            usual += foot[frame].angles[1] / (end - first)
        for frame in range(first, end):
            share = frame / last if first == 0 and end > last else 1.0 if end > last else 0.0
            given = foot[0].angles[1] + share * (foot[last].angles[1] - foot[0].angles[1])
            pitch, yaw, roll = vector(foot[frame].angles)
            still = STILL_YAW * math.tanh((yaw - (given if first == 0 or end > last else usual)) / STILL_YAW)
            off = (FLAT_PITCH * math.tanh(pitch / FLAT_PITCH), still, roll * math.exp(-((roll / FLAT_ROLL) ** 4)))
            store(foot[frame].change, plus((0.0, 0.0, 0.0), off, -1.0))
        first = end + 1
    _bridge(foot, RELEASE)
    for frame in range(last + 1):
        store(foot[frame].angles, plus(vector(foot[frame].angles), vector(foot[frame].change), freedom(frame, last)))
        foot[frame].pitch = foot[frame].angles[0]


@subroutine
def _laid_toe(foot: Records, frame: int) -> float:
    """Under a raised heel the toes stay on the floor, and they straighten in the air."""
    since, until = gaps(foot, frame)
    near = max(
        foot[frame - since].down * (1 - eased(since / RELEASE)), foot[frame + until].down * (1 - eased(until / 3))
    )
    pitch = foot[frame].pitch
    return float(-near * TOE_BEND * math.tanh(max(pitch, 0) / TOE_BEND) * (1 - eased((pitch - math.pi / 2) / 0.6)))


@subroutine
def _roll(foot: Records, sole: Records, skim: float) -> None:
    """Fill each frame's turn, toe and depth, and how far the ankle must go so that the lowest skin does not slip."""
    last, rolled = len(foot) - 1, (0.0, 0.0, 0.0)
    first_toe, last_toe = foot[0].wanted_toe - _laid_toe(foot, 0), foot[last].wanted_toe - _laid_toe(foot, last)
    for frame in range(last + 1):
        step, span = foot[frame], min(SETTLING, last)
        step.toe = (
            _laid_toe(foot, frame) + first_toe * eased(1 - frame / span) + last_toe * eased(1 - (last - frame) / span)
        )
        leaning = compose(hinge((0.0, 1.0, 0.0), step.angles[1]), hinge((0.0, 0.0, 1.0), step.angles[2]))
        q = compose(leaning, hinge((1.0, 0.0, 0.0), step.pitch))
        step.turn[0], step.turn[1], step.turn[2], step.turn[3] = q
        step.depth = _place_sole(sole, q, step.toe)
        if frame > 0 and step.down and foot[frame - 1].down:
            rolled = plus(rolled, _slip(sole, step.depth, foot[frame - 1].depth, skim), -1.0)
        store(step.rolled, rolled)


@subroutine
def _place_sole(sole: Records, q: Quaternion, toe: float) -> float:
    across, up, ahead = turn(q, (1.0, 0.0, 0.0)), turn(q, (0.0, 1.0, 0.0)), turn(q, (0.0, 0.0, 1.0))
    cosine, sine, lowest = math.cos(toe) - 1, math.sin(toe), np.inf
    for index in range(len(sole)):
        skin = sole[index]
        y = skin.point[1] + cosine * skin.from_toe[1] - sine * skin.from_toe[2]
        z = skin.point[2] + sine * skin.from_toe[1] + cosine * skin.from_toe[2]
        store(skin.before, vector(skin.now))
        store(skin.now, plus(plus(plus((0.0, 0.0, 0.0), across, skin.point[0]), up, y), ahead, z))
        lowest = min(lowest, skin.now[1])
    return -lowest


@subroutine
def _slip(sole: Records, depth: float, depth_before: float, skim: float) -> Vector:
    """The step of the skin that touches in both frames and is nearest to the ball: that is where a foot pivots."""
    least, total, moved = np.inf, 0.0, (0.0, 0.0, 0.0)
    for sweep in range(2):
        for index in range(len(sole)):
            skin = sole[index]
            aloft = max(max(skin.now[1] + depth, skin.before[1] + depth_before) / skim - TOUCHING, 0)
            unlikely = 200 * aloft + skin.from_ball
            if sweep == 0:
                least = min(least, unlikely)
            elif unlikely < least + 8:
                weight = math.exp(least - unlikely)
                total, moved = total + weight, plus(moved, plus(vector(skin.now), vector(skin.before), -1.0), weight)
    return moved[0] / total, 0.0, moved[2] / total


@subroutine
def _offset(foot: Records, frame: int) -> Vector:
    """Where the footfall would be if this frame's ankle were as wanted. Its height is that of the sole."""
    step = foot[frame]
    return plus(vector(step.wanted), (step.rolled[0], step.depth, step.rolled[2]), -1.0)


@subroutine
def plant(foot: Records, sole: Records, skim: float) -> None:
    """Fill `ankle`: on the floor by rolling, and through the air by the wanted path, moved to meet the footfalls."""
    _roll(foot, sole, skim)
    last, first = len(foot) - 1, 0
    start, finish = _offset(foot, 0), _offset(foot, last)
    store(foot[0].change, (0.0, 0.0, 0.0))
    store(foot[last].change, (0.0, 0.0, 0.0))
    while first <= last:
        end, place = _stance_end(foot, first), (0.0, 0.0, 0.0)
        for frame in range(first, end):
            x, _, z = _offset(foot, frame)
            place = plus(place, (x, foot[frame].floor, z), 1 / (end - first))
        for frame in range(first, end):
            if first == 0 or end > last:
                share = eased(frame / last) if first == 0 and end > last else 1.0 if end > last else 0.0
                place = plus(start, plus(finish, start, -1.0), share)
            store(foot[frame].change, plus(place, _offset(foot, frame), -1.0))
        first = end + 1
    _bridge(foot, REJOIN)
    for frame in range(last + 1):
        step = foot[frame]
        store(step.ankle, plus(vector(step.wanted), vector(step.change), 1.0))
        if not step.down and 0 < frame < last:
            since, until = gaps(foot, frame)
            room = step.floor + skim * (
                LOWEST_SWING + (HIGHEST_LIFT - LOWEST_SWING) * eased((min(since, until) - 1) / 4)
            )
            lowest = min(room, min(start[1] + skim * frame, finish[1] + skim * (last - frame))) + step.depth
            under = lowest - step.ankle[1]
            # A rounded corner, so that a foot that is lifted clear does not jolt
            soft = 0.5 * skim * min(min(since, until) - 1, 2)
            step.ankle[1] += max(under, 0) + max(soft - abs(under), 0) ** 2 / (4 * soft + 1e-12)
