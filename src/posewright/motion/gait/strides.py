"""The steady strides of a captured motion."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.dense_motion import DenseMotion, repeated
from posewright.core.errors import PosewrightError
from posewright.core.humanoid import SIDES
from posewright.core.signals import runs

# Assumptions: what is a stride, and when two are of the same gait.
SHORTEST_STRIDE = 0.15  # Legs
LONGEST_SECONDS = 4.0
GREATEST_TURN = np.radians(25)
MOST_UNEVEN = 0.2  # Of a cycle: how far from its middle the other foot may come down
ALIKE = 0.25  # The share by which speed and duration may differ
SQUARE = 20.0  # Degrees. Travel this near to straight ahead, back or sideways is taken to be so.


@dataclass(frozen=True, eq=False)
class Stride:
    """From one step of a foot to its next, with one step of the other foot between."""

    angles: Floats  # (frames, joints, 3), radians, without the heading or the turn; the last frame is the next stride's
    phases: Floats  # (frames,), from the event that bounds it; the left foot's is at 0 and the right's at 0.5
    seconds: float
    stance: float  # The mean of the two feet's shares of it on the floor
    travel: complex  # Legs: forward + i left, as the pelvis faces
    from_lift: bool  # It is bounded by feet leaving the floor, not by their coming down.


def steady_strides(dense_motions: list[DenseMotion]) -> list[Stride]:
    """The largest group of strides that are alike. Those of the two feet overlap."""
    strides = [stride for dense in dense_motions for stride in _strides(dense)]
    if not strides:
        way_out = "it needs three steps in a row, on a flat floor and nearly in a straight line"
        raise PosewrightError(f"no whole stride was found in {dense_motions[0].name}; {way_out}")
    seconds = np.array([stride.seconds for stride in strides])
    velocities = np.array([stride.travel for stride in strides]) / seconds

    def like(index: int) -> np.ndarray:
        apart = np.maximum(np.abs(velocities / velocities[index] - 1), np.abs(seconds / seconds[index] - 1))
        return np.asarray(np.maximum(1 - (apart / ALIKE) ** 2, 0))

    typical = max(range(len(strides)), key=lambda index: like(index).sum())
    return [strides[index] for index in np.flatnonzero(like(typical))]


def direction_of(strides: list[Stride]) -> float:
    """Degrees to the left of straight ahead."""
    degrees = float(np.angle(sum(stride.travel for stride in strides), deg=True))
    square = 90.0 * round(degrees / 90)
    return degrees if abs(degrees - square) > SQUARE else abs(square) if abs(square) == 180 else square


def _strides(dense: DenseMotion) -> list[Stride]:
    """A short take may hold a stride from lift to lift and none from strike to strike."""
    if dense.cycle and dense.seconds < LONGEST_SECONDS:
        dense = repeated(dense, 2)
    return max(_between(dense, from_lift=False), _between(dense, from_lift=True), key=len)


def _between(dense: DenseMotion, from_lift: bool) -> list[Stride]:
    bearing = np.array([dense.bearing(side) for side in SIDES])
    events = sorted((span[from_lift], foot) for foot in (0, 1) for span in runs(bearing[foot]))
    events = [(frame, foot) for frame, foot in events if 0 < frame < dense.frame_count - 1]
    strides = []
    for (first, foot), (middle, other), (last, again) in zip(events, events[1:], events[2:], strict=False):
        count, headings = last - first, dense.angles[first : last + 1, 0, 1]
        if foot != again or foot == other or abs(middle - first - count / 2) > MOST_UNEVEN * count:
            continue
        steady = headings[:-1].mean() + (headings[-1] - headings[0]) * (np.arange(count) - (count - 1) / 2) / count
        gone = dense.path[last] - dense.path[first]
        travel = complex((gone[2] + 1j * gone[0]) * np.exp(-1j * steady.mean()))
        turn, seconds = abs(headings[-1] - headings[0]), count / dense.fps
        if abs(travel) < SHORTEST_STRIDE or turn > GREATEST_TURN or seconds > LONGEST_SECONDS:
            continue
        angles = dense.angles[first:last].copy()
        angles[:, 0, 1] -= steady
        angles -= 2 * np.pi * np.round(angles.mean(axis=0) / (2 * np.pi))
        phases = np.interp(np.arange(first, last), [first, middle, last], [0, 0.5, 1]) + foot / 2
        stance = (bearing[:, first:last] & bearing[:, first + 1 : last + 1]).mean()
        strides.append(Stride(angles, phases, seconds, float(stance), travel, from_lift))
    return strides
