"""Lift swinging feet over the edges of uneven ground. World metres."""

from itertools import product

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import blur, ease, runs
from posewright.solve.kernels.records import Records
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.banded import smooth_envelope
from posewright.solve.stages.feet import KNEE
from posewright.solve.stages.foot_lock import lock_feet
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.swing import swing_feet

# Assumptions.
EDGE_CLEARANCE, EDGE_ROOM = 0.03, 0.012  # Legs more over an edge, and before and behind the foot
STRAIGHTEST_KNEE = np.radians(14)  # That the ground may ask for


def knee_angles(feet: Records) -> Floats:
    """(frames, sides): those that would bring each leg to its `place`, but no straighter than the ground may ask."""
    cosines = (((feet["hip"] - feet["place"]) ** 2).sum(axis=2) - feet["mean"]) / feet["swing"]
    return np.asarray(feet["straight"] + np.arccos(np.clip(cosines, -1, np.cos(STRAIGHTEST_KNEE)))).T


def clear_edges(plan: MotionPlan, feet: Records) -> None:
    """Lift the swings over uneven ground, make that the feet's paths, and bend the reference's knees to suit."""
    skins = lock_feet(plan, feet, kept=feet.shape[1])
    swing_feet(plan, feet)
    before = knee_angles(feet)
    for foot, skin in zip(feet, skins, strict=True):
        _lift(plan, foot, skin)
        foot["floor"] = plan.environment.resting_heights(skin, foot["place"], plan.leg) - foot["depth"]
    feet["path"], feet["on_path"] = feet["place"], True
    plan.reference[:, KNEE] += blur(knee_angles(feet) - before, plan.fps / 40, keep_slope=True)


def _lift(plan: MotionPlan, foot: Records, skin: Floats) -> None:
    """skin: (frames, 3, points), from the ankle.

    A foot that starts near a riser must rise before it moves on. So each swing may hang back as it leaves, and be ahead
    as it lands, and takes the timing that jolts it least.
    """
    path, in_air, leg, ground = foot["place"].copy(), ~foot["in_contact"], plan.leg, plan.environment
    swings = [slice(max(first - 1, 0), last + 2) for first, last in runs(in_air)]
    (phases, edges), whole = np.zeros((2, len(path))), np.zeros_like(path)
    heights = ground.under(path + np.array([0, leg, 0]))[0]
    for span in swings:
        phases[span], whole[span] = np.linspace(0, 1, len(path[span])), (path[span][-1] - path[span][0]) * (1, 0, 1)
        edges[span] = min(np.ptp(heights[span]) / 3, EDGE_CLEARANCE * leg)
    clearance = foot["clearance"] + edges * ease(np.minimum(foot["since"], foot["until"]) / (EASING_SECONDS * plan.fps))
    leaving, landing = (45.6 * each**2 * (1 - each) ** 4 for each in (phases, 1 - phases))  # Each peaks at 1.
    fixed, least_jolts = ~in_air, np.full(len(swings), np.inf)
    fixed[[0, -1]] = True  # A swing that is cut short would otherwise go on rising.
    for late, early in product((0.0, 0.1, 0.2, 0.3), (0.0, 0.1, 0.2)):  # Shares of the swing's length
        trial = path + whole * (early * landing - late * leaving)[:, None]
        steps = np.gradient(trial, axis=0) * (1, 0, 1)  # The foot must clear what it passes between the frames too.
        reach = steps * (0.3 + EDGE_ROOM * leg / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-4))
        touching = np.max([ground.resting_heights(skin, trial + way * reach, leg) for way in (-1, 0, 1)], axis=0)
        lacking = (touching + clearance - trial[:, 1]) * (foot["since"] > 0)
        trial[:, 1] += smooth_envelope(lacking, (1, 50, 5000), plan.fps, fixed)
        jolts = np.pad((np.diff(trial, 2, axis=0) ** 2).sum(axis=1), 1)
        for index, span in enumerate(swings):
            if (jolt := jolts[span].sum() * (1 + 2 * (late + early))) < least_jolts[index]:
                least_jolts[index], foot["place"][span] = jolt, trial[span]
