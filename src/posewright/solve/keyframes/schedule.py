"""When, within one phase, each support lifts and lands: one after another, so that something always bears the weight.

Times run from 0 to 1 through the phase. Lengths are metres for the standard body.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX
from posewright.solve.keyframes.draft import FEET, Key
from posewright.solve.keyframes.supports import Support, size_of

# Assumptions about how people step.
LONGEST_STRIDE = 0.55
LONGEST_SIDESTEP = 0.42
WIDEST_STEP_TURN = math.radians(100)
QUICKEST_SWING = 0.28  # seconds
SLOWEST_SWING = 0.8
SHUFFLE_SWING = 0.5  # One that only changes the stance
DRAGGED_FROM = 0.25  # A part that is to slide, and whose site starts higher than this, is only set down.
FLIGHT = 0.3  # seconds, from the heels' leaving the floor to their return


@dataclass(frozen=True)
class Swing:
    """A time off the surface."""

    start: float
    end: float
    # It lands where the body has it in mid-stance, or else as it lands or as it next leaves.
    settles: Literal["landing", "leaving"] | None = None


@dataclass(frozen=True, eq=False)
class ContactTrack:
    """One effector through one phase. With no swings it holds throughout."""

    leaves: Support | None
    lands: Support | None
    swings: tuple[Swing, ...]

    @property
    def support(self) -> Support:
        support = self.lands or self.leaves
        assert support
        return support

    @property
    def climb(self) -> float:
        """Metres between the levels of the surfaces that it leaves and lands on."""
        return abs(self.support.anchor.level - (self.leaves or self.support).anchor.level)


@dataclass(frozen=True, eq=False)
class Schedule:
    tracks: list[ContactTrack]
    stepping: bool = False  # The feet take turns, so the root must be led.
    flight: Swing | None = None  # They hop together.


WHOLE = (Swing(0, 1),)


def plan(before: Key, after: Key, seconds: float, scale: float) -> Schedule:
    held, changing = [], {}
    extra = []  # A part that changes its kind of support leaves one and finds the other on its own time.
    for name in before.supports | after.supports:
        leaves, lands = before.supports.get(name), after.supports.get(name)
        if lands and lands.stays:
            held.append(ContactTrack(leaves, lands, ()))
        elif lands and lands.slides and lands.position(before.placed)[1] < DRAGGED_FROM * scale:
            held.append(ContactTrack(leaves or lands, lands, ()))
        elif leaves and lands and not _steps(leaves, lands):
            extra += [ContactTrack(leaves, None, WHOLE), ContactTrack(None, lands, WHOLE)]
        else:
            changing[name] = ContactTrack(leaves, lands, WHOLE)
    bearing = {name: track for name, track in changing.items() if track.support.bears_weight}
    others = held + extra + [track for name, track in changing.items() if name not in bearing]
    steady = any(each.support.bears_weight and each.support.effector.kind != "chest" for each in held)
    feet = [bearing.get(foot) for foot in FEET]

    if not steady and feet[0] and feet[1] and _take_turns(feet[0], feet[1]):
        rest = [track for name, track in bearing.items() if name not in FEET]
        gait = _gait(before, after, [feet[0], feet[1]], seconds, scale)
        return Schedule(others + rest + gait.tracks, gait.stepping, gait.flight)
    tracks = list(bearing.values())
    stepping = any(each.leaves and each.lands and each.support.style == "sole" for each in tracks)
    return Schedule(others + _alternate(before, after, tracks, seconds, scale), stepping and not after.low)


def leap(before: Key, after: Key, flight: Swing) -> Schedule:
    """Both feet are off for the flight. Other parts keep their own time."""
    tracks = []
    for name in before.supports | after.supports:
        leaves, lands = before.supports.get(name), after.supports.get(name)
        if all(each.style == "sole" for each in (leaves, lands) if each):
            tracks.append(ContactTrack(leaves, lands, (flight,)))
        elif lands and lands.stays:
            tracks.append(ContactTrack(leaves, lands, ()))
        else:
            tracks += [ContactTrack(old, new, WHOLE) for old, new in ((leaves, None), (None, lands)) if old or new]
    return Schedule(tracks, flight=flight)


def hands_over(before: Key, after: Key) -> bool:
    """Whether the weight passes to other parts, and not just from foot to foot."""
    old, new = ({name for name, each in key.supports.items() if each.bears_weight} for key in (before, after))
    if not (old - new and new - old):
        return False
    if {"pelvis", "chest"} <= old ^ new:
        return True
    steady = any(after.supports[name].stays and name != "chest" for name in old & new)
    return not steady and not old | new <= set(FEET)


def _steps(leaves: Support, lands: Support) -> bool:
    return leaves.style == lands.style in ("sole", "palm", "fist") and leaves.bears_weight and lands.bears_weight


def _take_turns(left: ContactTrack, right: ContactTrack) -> bool:
    soles = left.support.style == right.support.style == "sole"
    return soles and bool(left.leaves or right.leaves) and bool(left.lands or right.lands)


def _alternate(before: Key, after: Key, tracks: list[ContactTrack], seconds: float, scale: float) -> list[ContactTrack]:
    """Parts that move to a new place go one at a time if there is time, and none dawdles in the air."""
    moving = [each for each in tracks if each.leaves and each.lands and each.swings is WHOLE]
    timed = [each for each in tracks if each not in moving]
    turns = len(moving) if seconds >= len(moving) * QUICKEST_SWING else 1
    hands = [each for each in moving if each.support.style == "palm"]
    if len(hands) == len(moving) == turns == 2:  # Hands walk a long way in several steps.
        furthest = max(size_of(each.support.spot - (each.leaves or each.support).spot) for each in hands)
        steps = min(math.ceil(furthest / (LONGEST_SIDESTEP * scale)), int(seconds / (2 * QUICKEST_SWING)))
        if steps > 1:
            return timed + [replace(each, swings=_hand_steps(lag, steps)) for lag, each in enumerate(hands)]
    for index, track in enumerate(moving):
        length = min(1 / turns, SLOWEST_SWING * (2 if track.climb > 0.01 or after.low else 1) / seconds)
        start = index % turns * length + _slack_before(before, after, turns * length)
        timed.append(ContactTrack(track.leaves, track.lands, (Swing(start, start + length),)))
    return timed


def _hand_steps(lag: int, steps: int) -> tuple[Swing, ...]:
    """lag: 1 for the hand that goes second."""
    return tuple(Swing(turn / (2 * steps), (turn + 1) / (2 * steps)) for turn in range(lag, 2 * steps, 2))


def _slack_before(before: Key, after: Key, length: float) -> float:
    """Feet move while the body is high: before it sinks, and after it rises."""
    rise = after.pose[1] - before.pose[1]
    return (1 - length) * (0.5 if abs(rise) < 0.04 else 1.0 if rise > 0 else 0.0)


def _gait(before: Key, after: Key, feet: list[ContactTrack], seconds: float, scale: float) -> Schedule:
    heading, turn = before.heading, after.heading - before.heading
    journey = _journey(before, after, feet) / scale
    sideways = float(journey[0] * math.cos(heading) - journey[2] * math.sin(heading))
    distance = size_of(journey)
    strides = math.hypot(sideways / LONGEST_SIDESTEP, math.sqrt(max(distance**2 - sideways**2, 0)) / LONGEST_STRIDE)
    closing = abs(turn) / WIDEST_STEP_TURN > strides or abs(sideways) > 0.7 * distance
    needed = math.ceil(max(strides if strides <= 1 else 1.25 * strides, abs(turn) / WIDEST_STEP_TURN, 1) - 1e-6)
    leading = _leading_foot(feet, journey, sideways, turn)
    first = next((index for index in (0, 1) if not (feet[index].leaves and feet[1 - index].lands)), leading)
    planted = all(foot.leaves and foot.lands for foot in feet)

    if planted and seconds < 2 * QUICKEST_SWING:
        margin = max(0.2, (1 - FLIGHT / seconds) / 2)
        flight = Swing(margin, 1 - margin)
        return Schedule([ContactTrack(foot.leaves, foot.lands, (flight,)) for foot in feet], flight=flight)
    most = max(2, int(seconds / (0.7 * QUICKEST_SWING)))
    late = int(first != leading and needed > 1)  # A foot that starts in the air comes down, if the other must lead.
    count = late + 2 * max(1, min(needed, (most - late) // 2)) if closing else min(needed + 1, most)
    count += not feet[(first + count) % 2].lands  # A foot that ends in the air must swing last.

    # A foot takes half as long again to get on to a box, or off it.
    times = [1.5 if foot.climb > 0.01 else 1.0 for foot in (feet[(first + index) % 2] for index in range(count))]
    edges = np.cumsum([0, *times]) / sum(times)
    if count == 2 and planted and distance < 0.1 and abs(turn) < 0.3:
        length = min(1.0, 2 * SHUFFLE_SWING / seconds)
        edges = edges * length + _slack_before(before, after, length)
    longest = SHUFFLE_SWING + (SLOWEST_SWING - SHUFFLE_SWING) * min(strides, 1)
    swings: list[list[Swing]] = [[], []]
    for index, (start, end) in enumerate(pairwise(edges.tolist())):
        foot = feet[(first + index) % 2]
        spare = max(0.0, end - start - longest / seconds) / 2 if foot.leaves and foot.lands else 0.0
        # One foot opens and the other closes up to it, so that they never cross.
        settles: Literal["landing", "leaving"] = "landing" if (index - late) % 2 else "leaving"
        swings[(first + index) % 2].append(Swing(start + spare, end - spare, settles if closing else None))
    tracks = [ContactTrack(foot.leaves, foot.lands, tuple(own)) for foot, own in zip(feet, swings, strict=True)]
    return Schedule(tracks, stepping=True)


def _journey(before: Key, after: Key, feet: list[ContactTrack]) -> Floats:
    """How far the body's footing moves over the floor."""
    if all(foot.leaves and foot.lands for foot in feet):
        links = [INDEX["ankle_left"], INDEX["ankle_right"]]
        way = (after.placed[links, :3] - before.placed[links, :3]).mean(0)
    else:
        way = after.pose[:3] - before.pose[:3]
    return np.asarray(way * [1, 0, 1])


def _leading_foot(feet: list[ContactTrack], journey: Floats, sideways: float, turn: float) -> int:
    """0 for the left foot, 1 for the right."""
    left, right = ((foot.leaves or foot.support).spot for foot in feet)
    if abs(left[1] - right[1]) > 0.01:  # Off a box, the lower foot settles first.
        return int(right[1] < left[1])
    distance = size_of(journey)
    moves = [size_of(foot.lands.spot - foot.leaves.spot) if foot.leaves and foot.lands else math.inf for foot in feet]
    if abs(turn) > 0.8 and min(moves) < 0.2 * max(moves) < math.inf:  # One goes round the other while the body turns.
        return int(moves[1] > moves[0])
    if abs(turn) > 0.8 and distance < 0.3 * abs(turn):
        return int(turn < 0)
    if abs(sideways) > 0.6 * distance > 0.03:
        return int(sideways < 0)
    if abs(lead := (left - right) @ journey) > 0.05 * distance > 0.002:
        return int(lead > 0)
    return int(turn < 0.05)  # Not zero, or rounding would choose the foot.
