"""The hips' way from one end to the other, by rule: the path, the heading, sitting and rising, and any leap.

Lengths are in legs and times in frames. Every constant is an assumption, set by eye and on CMU's training takes.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.filters import rate_of, smoothing
from posewright.core.jumps import GRAVITY_IN_LEGS
from posewright.core.signals import ease, eased, within
from posewright.motion.inbetween.ends import Ends
from posewright.motion.inbetween.features import BALL_AHEAD, ground_of
from posewright.motion.inbetween.kernels.headings import find_heading
from posewright.solve.body.kinematic_tree import HEADING, Y

RATE = 30.0
GRAVITY = GRAVITY_IN_LEGS / RATE**2  # Legs a frame squared
SITTING_FRAMES = 26.0  # To sit down on a chair, or to get up
PUSH_FRAMES = 6.0  # From the bottom of a leap's dip to the take-off, and from the landing to the bottom
GATHERING_FRAMES = 2.5  # A body at rest takes about twice this to reach its full acceleration.
BRAKING = 6.0 / RATE**2  # A firm stop
LEAP_HEIGHT = 0.14  # Soles this high are in a leap, not in a running stride.
LOWEST_DIP = 0.76  # Of the hips, before and after a leap. Any lower, and a stride's back knee is on the floor.
BOW = 0.9  # How far a path swings out to leave or meet a pose at rest, head on
FACING = 0.035  # The cost of a squared radian between the heading and the way, against that of its acceleration


@dataclass(frozen=True, eq=False)
class Course:
    """Arrays cover the gap and the frame on either side. Places on the floor are z + ix."""

    hips: np.ndarray
    centre: np.ndarray  # What the feet are under: the same, except that one who sits has the hips behind them
    heading: Floats
    height: Floats  # Of the hips. 1 is upright, at any speed.
    flying: Bools  # In a leap, in which the height is exact


class _End(NamedTuple):
    """One end of the gap, in plain numbers: on arrays of two, NumPy's calls would be all the cost."""

    velocity: complex  # A frame
    speed: float  # A second
    heading: float
    hips: float  # Their height
    height: float  # As in a Course
    sitting: float  # From 0 to 1
    rise: complex  # From the hips to where one who sits stands first, over the feet
    stand: complex  # That place
    leap: tuple[float, float, float]  # As `_leap` gives it

    @property
    def flight(self) -> float:
        return self.leap[0]


def _ends_of(ends: Ends) -> Iterator[_End]:
    inner, rates = ends.inner, ends.rates
    places, velocities = ground_of(inner).tolist(), ground_of(rates)[:, 0]
    heights, bears = upright(inner[:, Y], np.abs(velocities) * RATE).tolist(), ends.bearing.tolist()
    for k, velocity in enumerate(velocities.tolist()):
        (place, left, right), speed = places[k], abs(velocity) * RATE
        heading, hips = inner.item(k, HEADING), inner.item(k, Y)
        sitting = eased((0.85 - hips) / 0.2) * (1 - eased(speed / 0.6 - 0.7)) * any(bears[k])
        rise = sitting * ((left + right) / 2 - cmath.rect(0.7 * BALL_AHEAD, heading) - place)
        leap = _leap(hips, (2 * k - 1) * rates.item(k, Y), min(ends.soles[k].tolist()), any(bears[k]))
        yield _End(velocity, speed, heading, hips, heights[k], sitting, rise, place + rise, leap)


def plan_course(ends: Ends, frames: int) -> tuple[Course, int]:
    """The course, and the whole turns that it adds to the target's heading."""
    both = start, goal = tuple(_ends_of(ends))
    far = eased(abs(goal.stand - start.stand) / 0.4 + abs(goal.heading - start.heading) / 1.2 - 0.3)
    changes = [min(SITTING_FRAMES * min(max((1 - end.height) / 0.4, 0.6), 1.3), 0.75 * (frames + 1)) for end in both]
    waits = _waits(both, changes, far, frames + 1)

    steps, span = np.arange(frames + 2.0), frames + 1 - sum(waits)
    coasting = [
        end.velocity * (1 if end.flight else 1 - eased(wait / 3 - 1)) for end, wait in zip(both, waits, strict=True)
    ]
    share = within((steps - waits[0]) / span, 0, 1)
    edges = start.stand + waits[0] * coasting[0], goal.stand - waits[1] * coasting[1]
    centre = hermite(share, edges, [each * span for each in coasting]) + _bow(share, edges[1] - edges[0], start, goal)
    centre += np.minimum(steps - waits[0], 0) * coasting[0] + np.maximum(steps - waits[0] - span, 0) * coasting[1]
    centre = smoothing(frames + 2, 0.7 * GATHERING_FRAMES) @ centre
    nearness = 1 - ease(np.array([steps / changes[0], steps[::-1] / changes[1]]))
    hips = centre - np.dot([start.rise, goal.rise], nearness)

    # One turns first, and then stoops.
    stooped = np.dot([eased((0.95 - end.height) / 0.12) * (1 - eased(end.speed - 0.8)) for end in both], nearness)
    heading, turns = _heading(centre, both, ends.rates[:, HEADING], waits, stooped)
    levels = [1.0 if end.flight else end.height for end in both]
    cruise = min(max(*levels, 0.88 * far * (max(levels) < 0.62)), 1.0)
    height = cruise + np.dot([level - cruise for level in levels], nearness)
    flying = _with_leaps(height, [start.leap, goal.leap], [start.hips, goal.hips], ends.rates[:, Y])
    return Course(hips, centre, heading, height, flying), turns


@lru_cache(maxsize=4)
def course_over(ends: Ends, frames: int) -> tuple[Ends, Course, int]:
    """The ends for a gap of this length, and their `plan_course`. Choosing a length plans it, and so does using it."""
    return (timed := ends.over(frames)), *plan_course(timed, frames)


def upright(heights: Floats, speeds: Floats) -> Floats:
    """The hips' heights, less what going at a speed lowers them by and what a stride's bob changes."""
    off = heights - np.interp(speeds, [0, 1.3, 3.0], [0.99, 0.97, 0.92])
    return np.asarray(1 + off - 0.035 * np.tanh(off / 0.035))


def hermite(share: Floats, values: Sequence[complex], rates: Sequence[complex]) -> np.ndarray:
    """The cubic that has the two values and rates as `share` goes from 0 to 1."""
    rest = 1 - share
    return np.asarray(
        values[0] + (values[1] - values[0]) * ease(share) + share * rest * (rates[0] * rest - rates[1] * share)
    )


def _waits(both: Sequence[_End], changes: Sequence[float], far: float, frames: int) -> list[float]:
    """The frames that each end keeps from the way. One who gets up first stands over the feet, and then walks off."""
    waits = []
    for end, change in zip(both, changes, strict=True):
        rising = 0.6 * change * end.sitting * far * (1 - eased(end.speed / 0.5)) * eased((0.8 - end.hips) / 0.2)
        waits.append(max(rising, end.flight, GATHERING_FRAMES * (1 - eased(end.speed / 0.3))))
    kept = min(1.0, (0.8 if any(end.flight for end in both) else 0.55) * frames / max(sum(waits), 1e-9))
    spare = _spare_time(both, frames - kept * sum(waits))
    return [kept * wait + more for wait, more in zip(waits, spare, strict=True)]


def _spare_time(both: Sequence[_End], frames: float) -> list[float]:
    """The frames that an end at rest waits, so that the body neither creeps nor overshoots and comes back."""
    resting, chord = [end.speed < 0.3 for end in both], both[1].stand - both[0].stand
    longest = 60 + 35 * abs(chord)
    if sum(resting) == 1:
        velocity = both[resting.index(False)].velocity
        along, braking = (chord * velocity.conjugate()).real / abs(velocity) ** 2, abs(velocity) / BRAKING
        off = abs(chord - along * velocity) if along > 0 else abs(chord)
        longest = min(
            longest, max(2.6 * along, 2 * braking + 60 * math.sqrt(off + max(0, 0.3 * braking - along) * abs(velocity)))
        )
    return [rests * max(frames - longest, 0) / max(sum(resting), 1) for rests in resting]


def _bow(share: Floats, chord: complex, start: _End, goal: _End) -> np.ndarray | float:
    # One who keeps the same facing goes straight.
    size = BOW * eased(abs(chord) - 0.6) * eased(abs(goal.heading - start.heading) / 0.8)
    if size == 0 or min(start.speed, goal.speed) > 0.6:
        return 0.0

    def bow_at(end: _End) -> float:
        off = math.remainder(end.heading - cmath.phase(chord), math.tau)
        return size * math.sin(min(max(off, -1.2), 1.2)) * (1 - eased(end.speed / 0.6))

    along = ease(share)
    return np.asarray(1j * chord * along * (1 - along) * (bow_at(start) * (1 - along) - bow_at(goal) * along))


def _heading(
    centre: np.ndarray, both: Sequence[_End], rates: Floats, waits: Sequence[float], stooped: Floats
) -> tuple[Floats, int]:
    """One who is going backwards or sideways at an end has no wish to face the way."""
    velocity, heading = rate_of(len(centre)) @ centre * RATE, np.empty(len(centre))
    astray = max(
        abs(cmath.phase(end.velocity / cmath.rect(1, end.heading))) * eased(end.speed / 0.3 - 1) for end in both
    )
    wish = (
        FACING * (1 - eased(astray / 0.4 - 1.2)) * ease(np.abs(velocity) / 1.2 - 0.3) * (1 - 0.97 * ease(2 * stooped))
    )
    headings, space = np.array([end.heading for end in both]), np.empty((6, len(wish)))
    grounded = np.array([0.0 if end.flight else wait for end, wait in zip(both, waits, strict=True)])
    return heading, find_heading(velocity, wish, headings, rates.copy(), grounded, heading, space)


def _leap(height: float, rising: float, soles: float, bears: bool) -> tuple[float, float, float]:
    """For an end in the air, seen from the gap: the frames since the take-off, and the hips' height and rate then."""
    if bears or height < 0.55 or (soles < LEAP_HEIGHT and height < 1.04):
        return 0.0, 0.0, 0.0
    take_off = min(1.0, height - 0.42 * soles)
    rate = math.sqrt(rising**2 + 2 * GRAVITY * (height - take_off))
    return max((rate - rising) / GRAVITY, 1.0), take_off, rate


def _with_leaps(height: Floats, leaps: list[tuple[float, float, float]], tops: list[float], rates: Floats) -> Bools:
    """Put the arcs and the dips before and after them into `height`. Returns the frames in the air."""
    steps, flying = np.arange(len(height), dtype=float), np.zeros(len(height), bool)
    if leaps[0][0] + leaps[1][0] > len(height) - 4 and leaps[0][0] * leaps[1][0] > 0:
        height[:] = hermite(steps / steps[-1], tops, (rates * steps[-1]).tolist())
        return ~flying
    for (flight, take_off, rate), apart in zip(leaps, (steps, steps[::-1]), strict=True):
        if flight:
            aloft, dip = flight - apart, min(0.36 * rate * PUSH_FRAMES, 0.3, max(take_off - LOWEST_DIP, 0.1))
            pushing = within(1 + aloft / PUSH_FRAMES, 0, 1)
            push = hermite(pushing, (take_off - dip, take_off), (0, rate * PUSH_FRAMES))
            height += (push - height) * ease(1 + (aloft + PUSH_FRAMES) / (1.6 * PUSH_FRAMES))
            flying |= aloft > 0.5
            height[aloft > 0] = (take_off + aloft * (rate - GRAVITY * aloft / 2))[aloft > 0]
    return flying
