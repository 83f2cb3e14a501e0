"""Carry a foot from one foothold to the next, clear of the ground between them. World metres, frames first."""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.signals import distances, ease, runs
from posewright.solve.environment import Environment
from posewright.solve.stages.banded import at_rate, smooth_envelope

# Assumptions.
EDGE_CLEARANCE = 0.03  # Legs, over an edge in mid-swing
EDGE_ROOM = 0.012  # Legs, before and behind the foot
UNEVEN = 0.1  # Legs. Ground that changes this much under a swing gets all of that clearance.
_LIFT_COSTS = (0.002, 0.1, 10.0)
# How far a foot may hang back as it leaves, and be ahead as it lands, as shares of its swing's length.
_TIMINGS = [(late, early) for late in (0.0, 0.1, 0.2, 0.3) for early in (0.0, 0.1, 0.2)]


def carried(values: Floats, held: Bools, progress: Floats) -> Floats:
    """`values` (frames, n) where the foot is held, blended across each swing as `progress` (frames,) grows."""
    return np.stack([np.interp(progress, progress[held], column[held]) for column in values.T], axis=1)


def swing_phases(held: Bools) -> Floats:
    """(frames,): from 0 to 1 through each swing that has two ends, and 0 elsewhere."""
    since, until = distances(held)
    whole = np.isfinite(since + until) & ~held
    return np.asarray(np.where(whole, since, 0) / np.where(whole, since + until, 1))


def clear_swings(
    environment: Environment, path: Floats, skin: Floats, held: Bools, clearance: Floats, leg: float, fps: float
) -> tuple[Floats, Floats]:
    """The ankle's path (frames, 3) with each swing lifted over the ground, and its height (frames,) over touching.

    skin: (frames, 3, points), the foot's, measured from its ankle. clearance: (frames,), the least on level ground.
    A foot that starts near a riser must rise before it moves on, so each swing takes the timing that jolts it least.
    """
    swings = [slice(max(first - 1, 0), last + 2) for first, last in runs(~held)]
    phases, whole, uneven = swing_phases(held), np.zeros_like(path), np.zeros(len(path))
    ground = environment.under(path + np.array([0, leg, 0]))[0]
    for span in swings:
        whole[span] = (path[span][-1] - path[span][0]) * (1, 0, 1)
        uneven[span] = min(np.ptp(ground[span]) / (UNEVEN * leg), 1)
    clearance = clearance + EDGE_CLEARANCE * leg * uneven * ease(np.minimum(*distances(held)) / (0.15 * fps))
    leaving, landing = (45.6 * each**2 * (1 - each) ** 4 for each in (phases, 1 - phases))  # Each peaks at 1.

    fixed = held.copy()
    fixed[[0, -1]] = True  # A swing that is cut short would otherwise go on rising.

    best, least_jolts = path.copy(), np.full(len(swings), np.inf)
    for late, early in _TIMINGS:
        trial = path + whole * (early * landing - late * leaving)[:, None]
        short = _touching(environment, trial, skin, leg) + clearance - trial[:, 1]
        trial[:, 1] += smooth_envelope(short * ~held, at_rate(_LIFT_COSTS, fps), fixed)
        jolts = np.pad((np.diff(trial, 2, axis=0) ** 2).sum(axis=1), 1)
        for index, span in enumerate(swings):
            if (jolt := jolts[span].sum() * (1 + 2 * (late + early))) < least_jolts[index]:
                least_jolts[index], best[span] = jolt, trial[span]
    return best, best[:, 1] - environment.resting_heights(skin, best, leg)


def _touching(environment: Environment, path: Floats, skin: Floats, leg: float) -> Floats:
    """(frames,): the ankle's height at which the foot would touch, anywhere on its way between the frames."""
    steps = np.gradient(path, axis=0) * (1, 0, 1)
    reach = steps * (0.3 + EDGE_ROOM * leg / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-4))
    return np.asarray(
        np.max([environment.resting_heights(skin, path + way * reach, leg) for way in (-1, 0, 1)], axis=0)
    )
