"""The way that a body faces along its course. Radians and frames; velocities are z + ix."""

import math

import numpy as np

from posewright.core.arrays import Complexes1, Floats, Floats1, Floats2
from posewright.core.jit import kernel, subroutine
from posewright.solve.kernels.bands import solve_bands
from posewright.solve.kernels.vectors import wrapped

# Assumptions: the costs of a heading's squared acceleration and rate, and of its leaving an end's or its way.
SWERVING, TURNING, HOLDING, FIXED, ASTRAY = 45.0, 0.9, 100.0, 1e5, 1.6
SWAY = 0.02  # A stride swings the pelvis this much in a frame, but does not turn the body.


@subroutine
def _smoothest(weights: Floats, curve: Floats, bands: Floats) -> None:
    """Replace `curve`, each frame's weighted pull, with the heading of least cost. bands: (3, frames), to work in."""
    count = len(curve)
    for frame in range(count):
        bands[0, frame], bands[1, frame], bands[2, frame] = weights[frame], 0.0, 0.0
    for frame in range(count - 1):
        bands[0, frame] += TURNING
        bands[0, frame + 1] += TURNING
        bands[1, frame] -= TURNING
        if frame + 2 < count:
            for offset in range(3):
                bands[0, frame + offset] += SWERVING * (4 if offset == 1 else 1)
            bands[1, frame] -= 2 * SWERVING
            bands[1, frame + 1] -= 2 * SWERVING
            bands[2, frame] += SWERVING
    solve_bands(bands, curve)


@subroutine
def _cost(heading: Floats, way: Floats, wish: Floats) -> float:
    cost = 0.0
    for frame in range(len(heading)):
        cost += ASTRAY * wish[frame] * (1 - math.cos(heading[frame] - way[frame]))
        if frame > 0:
            cost += TURNING * (heading[frame] - heading[frame - 1]) ** 2
        if frame > 1:
            cost += SWERVING * (heading[frame] - 2 * heading[frame - 1] + heading[frame - 2]) ** 2
    return cost


@kernel
def find_heading(
    velocity: Complexes1, wish: Floats1, ends: Floats1, rates: Floats1, waits: Floats1, best: Floats1, space: Floats2
) -> int:
    """Fill `best` (frames,): facing the way, as far as a smooth turn allows, or else backwards or sideways.

    wish: how much each frame wants to face its velocity. ends, rates, waits: each end's heading, its rate, and the
    frames for which it is kept. space: (6, frames), to work in.
    Returns the whole turns that are added to the last end's.
    """
    count, latest, moves = len(wish), ends[0], False
    way, weights, trial, bands = space[0], space[1], space[2], space[3:]
    for frame in range(count):
        if wish[frame] > 0:
            latest, moves = latest + wrapped(math.atan2(velocity[frame].imag, velocity[frame].real) - latest), True
        way[frame] = latest
    least, chosen = np.inf, 0
    for option in range(4 if moves else 1):  # The first ignores the way. The others face it, a turn apart.
        round_by = math.tau * (option - 2)
        turns = round((latest + round_by - ends[1]) / math.tau) if option else 0
        for frame in range(count):
            weights[frame] = wish[frame] * (option > 0)
            trial[frame] = weights[frame] * (way[frame] + round_by)
            for end in range(2):
                apart = frame - end * (count - 1)
                inner = 0 < frame < count - 1 and abs(apart) < 2 + int(waits[end])
                held = FIXED if apart == 0 else HOLDING * inner
                rate = (rates[end] - SWAY * math.tanh(rates[end] / SWAY)) * (waits[end] == 0)
                weights[frame] += held
                trial[frame] += held * (ends[end] + rate * apart + math.tau * turns * end)
        _smoothest(weights, trial, bands)
        cost = _cost(trial, way, wish)
        if cost < least:
            least, chosen = cost, turns
            for frame in range(count):
                best[frame] = trial[frame]
    return chosen
