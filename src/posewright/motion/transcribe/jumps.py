"""The flights of a performance, and those of them that a step can say with `jump:`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from posewright.core.jumps import GRAVITY, PUSH_SECONDS
from posewright.core.limits import MAX_JUMP_METRES
from posewright.core.signals import runs
from posewright.motion.transcribe.keys import FPS, SHORTEST_STEP, Span, hundredths
from posewright.motion.transcribe.performance import Performance
from posewright.motion.transcribe.supports import FEET, Supports

# Assumptions.
SHORTEST_FLIGHT, LONGEST_FLIGHT = 3, 30  # Frames
LEAST_FALL = 3.0  # Metres a second squared, of the hips; gravity is 9.8.
LEAST_RISE = 0.02  # Metres
DEEPEST_CROUCH = 0.45  # Metres, of the pelvis
LEAP = 0.12  # Metres. A flight that rises less is a stride of a run, if it is between others or changes feet.
_PUSHES = range(round(PUSH_SECONDS * FPS), 15)  # Frames from a crouch to the air


def flights(performance: Performance, supports: Supports) -> list[Span]:
    """The first and the last frame of each in which nothing is down."""
    height, found = performance.at("pelvis")[:, 1], []
    for first, last in runs(supports.off_the_floor):
        around = np.arange(max(first - 1, 0), min(last + 2, len(height)))
        if SHORTEST_FLIGHT <= last - first + 1 <= LONGEST_FLIGHT:
            falling = -2 * np.polyfit((around - first) / FPS, height[around], 2)[0]
            found += [(first, last)] * bool(falling > LEAST_FALL)
    return found


def jump_steps(performance: Performance, supports: Supports, keys: Sequence[int]) -> dict[Span, float]:
    """The metres that each jump rises, by its step's frames. keys: empty, unless they are known."""
    height, all_flights = performance.at("pelvis")[:, 1], flights(performance, supports)
    on_feet = np.any([supports.down[foot] for foot in FEET], axis=0) & (height > DEEPEST_CROUCH)
    found: dict[Span, float] = {}
    for first, last in sorted(all_flights, key=lambda flight: flight[0] - flight[1]):
        rise = GRAVITY * ((last - first + 2) / FPS) ** 2 / 8
        if rise < LEAP and not any(
            supports.down[foot][[max(first - 1, 0), min(last + 1, len(height) - 1)]].all() for foot in FEET
        ):
            continue  # From one foot to the other
        pushes = [(a - _PUSHES[0], b + _PUSHES[0]) for a, b in all_flights if a != first and rise < LEAP]
        others = [*found, *pushes]
        # The solver puts the flight in the middle of its step, which best runs from one crouch to the next.
        spans = list(pairwise(keys)) or [_abutting((first - by, last + by), found, len(height)) for by in _PUSHES]
        spans = [
            (start, end)
            for start, end in spans
            if 0 <= start < first <= last < end < len(height) and on_feet[[start, end]].all()
            if highest_jump((start, end)) > 0.6 * rise and not any(a < end and b > start for a, b in others)
        ]
        if spans and rise >= LEAST_RISE:
            span = min(spans, key=lambda each: (highest_jump(each) < rise, height[list(each)].sum()))
            found[span] = written_rise(rise, span)
    return found


def highest_jump(span: Span) -> float:
    """That the checker allows a step of these frames. It counts in twentieths of a second."""
    flight = max((hundredths(span[1]) - hundredths(span[0])) // 5 / 20 - 2 * PUSH_SECONDS - 1e-6, 0)
    return min(GRAVITY * flight**2 / 8, MAX_JUMP_METRES)


def written_rise(rise: float, span: Span) -> float:
    return max(min(round(100 * rise), int(100 * highest_jump(span))), 1) / 100


def _abutting(span: Span, jumps: dict[Span, float], count: int) -> Span:
    """No step fits in a shorter gap than the shortest, so one is closed."""
    ends, starts = [0, *(last for _, last in jumps)], [count - 1, *(first for first, _ in jumps)]
    first, last = (
        next((other for other in others if abs(other - frame) < SHORTEST_STEP), frame)
        for frame, others in zip(span, (ends, starts), strict=True)
    )
    return first, last
