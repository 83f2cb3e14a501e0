"""How the hips ride on the legs: fitted over the whole motion, so that no knee snaps straight or sinks into a crouch.

A planted foot fixes the distance from its hip to its ankle. The root's place, the knee's bend and the heel's height
share what that asks, each as smoothly as it can. Lengths here are in legs.
"""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.signals import ease, nearness
from posewright.solve.body.kinematic_tree import X, Y, Z
from posewright.solve.stages.banded import SmoothFit, at_rate
from posewright.solve.tracing.legs import Knee, clearance, swing_targets
from posewright.solve.tracing.resting import Resting
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import Foot, heel_lever

# Assumptions, set on CMU's walks and runs. At 30 frames a second: the cost of the square of each change to the wanted
# motion, of its step, and of its step's change. Nothing keeps the root at its height, so that a flight keeps its arc.
_COSTS = {
    "along": (30.0, 100.0, 20_000.0),
    "up": (0.01, 100.0, 10_000.0),
    "knee": (1.0, 1.0, 12.0),
    "heel": (0.5, 1.0, 8.0),
}
_RESTS = {"hand": 60.0, "elbow": 100.0, "knee": 500.0, "pelvis": 2000.0, "chest": 1000.0, "head": 100.0}
HELD = 1e6
YIELDING = 0.001  # A foot that is further off than this pulls no harder.
AT_LIMIT = 300.0
HEEL_WEIGHT = 0.015  # A steady pull that keeps a flat heel down until it is needed
HIGHEST_RAISE = np.radians(25)
CLEARING_BEND = np.radians(35)  # The most that a knee adds to clear the floor. The rest is left to the hip.
SITTING_SECONDS = 0.6  # This near to a time when the trunk is on the floor, no knee bends to clear it.
STEPS = 6

_KNEES, _HEELS = (3, 4), (5, 6)  # After the root's three


def fit_carriage(sketch: Sketch, feet: list[Foot], rests: list[Resting], heels: bool) -> list[Floats]:
    """Move the sketch's root and set its knees. Returns how much further each foot pitches (frames,), in radians.

    heels: whether a trailing heel may rise or sink.
    """
    costs = np.array([_COSTS[name] for name in ("along", "up", "along", "knee", "knee", "heel", "heel")]).T
    fit = SmoothFit(len(sketch.poses), at_rate(costs, sketch.fps))
    seated = np.zeros(len(sketch.poses))
    for rest in (rest for rest in rests if rest.effector.limb is None):
        seated = np.maximum(seated, nearness(rest.during, SITTING_SECONDS * sketch.fps))
    legs = [_Leg(sketch, foot, _KNEES[side], _HEELS[side], heels, seated) for side, foot in enumerate(feet)]
    # What earlier fits have changed already counts toward this one's costs.
    already = (sketch.poses[:, :3] - sketch.wanted[:, :3]) / sketch.leg
    fit.values[:, :3] = already
    for leg in legs:
        fit.values[:, leg.knee_at] = leg.knee.angles - leg.knee.wanted
    for _ in range(STEPS):
        moved = fit.values[:, :3] - already
        for leg in legs:
            leg.add_rows(fit, moved)
        for rest in rests:
            fit.add(
                rest.lowest / sketch.leg + moved[:, Y], {Y: 1.0}, np.where(rest.during, _RESTS[rest.effector.kind], 0)
            )
        fit.step()

    moved = (fit.values[:, :3] - already) * sketch.leg
    sketch.poses[:, :3] += moved
    for rest in rests:
        rest.lowest[:] += moved[:, Y]
    for leg in legs:
        leg.knee.angles[:] = np.clip(leg.knee.wanted + fit.values[:, leg.knee_at], leg.knee.least, leg.most_bend)
    return [np.clip(fit.values[:, leg.heel_at], leg.lowest_heel, HIGHEST_RAISE) for leg in legs]


class _Leg:
    """One leg's residuals."""

    def __init__(self, sketch: Sketch, foot: Foot, knee_at: int, heel_at: int, heels: bool, seated: Floats) -> None:
        self.foot, self.knee, self.leg = foot, Knee(sketch, foot.side), sketch.leg
        self.knee_at, self.heel_at = knee_at, heel_at
        (hips, ankles), _ = sketch.placed(f"hip_{foot.side}", f"ankle_{foot.side}")
        self.apart = (hips - swing_targets(sketch, foot, ankles)) / sketch.leg
        self.steepness = self.apart[:, Y] / np.linalg.norm(self.apart, axis=1)
        self.room = (hips[:, Y] - foot.surface.floors - foot.depth - clearance(sketch, foot)) / sketch.leg
        self.most_bend = np.where(foot.held, np.inf, self.knee.wanted + CLEARING_BEND)
        self.hangs = ease(3 * self.steepness - 1.2) * (1 - seated)
        self.lever = heel_lever(sketch, foot) / sketch.leg
        trails = (rotations.rotate(foot.turns, np.eye(3)[Z]) * self.apart)[:, ::2].sum(axis=1) > 0.05
        self.heel_is_free = heels & (~foot.held | (foot.pitch > 0.05) | (trails & (foot.pitch > -0.02)))
        self.heel_is_free &= ~foot.held | (foot.surface.rolls > 0.5)
        self.lowest_heel = np.where(foot.held, -np.clip(foot.pitch, 0, HIGHEST_RAISE), -HIGHEST_RAISE)

    def add_rows(self, fit: SmoothFit, moved: Floats) -> None:
        """moved: (frames, 3), the root's present shift."""
        held, heel, angle = self.foot.held, fit.values[:, self.heel_at], self.knee.wanted + fit.values[:, self.knee_at]
        length, growth = (each / self.leg for each in self.knee.length_at(angle))
        apart = self.apart + moved - heel[:, None] * self.lever
        distance = np.linalg.norm(apart, axis=1)
        way, short = apart / distance[:, None], distance - length
        slopes: dict[int, Floats | float] = {axis: way[:, axis] for axis in (X, Y, Z)}
        slopes |= {self.knee_at: -growth, self.heel_at: -(way * self.lever).sum(axis=1)}
        fit.add(short, slopes, held * _yielding(short))

        # A swinging foot clears the floor. A leg that lies along the floor is lifted at the hip instead, later.
        gap = self.room + moved[:, Y] - self.steepness * length
        weight = ~held * (gap < 0) * self.hangs * _yielding(gap) / 10
        fit.add(gap, {Y: 1.0, self.knee_at: -self.steepness * growth}, weight)

        within = np.clip(angle, self.knee.least, self.most_bend)
        fit.add(angle - within, {self.knee_at: 1.0}, AT_LIMIT * (angle != within))
        allowed = np.clip(heel, self.lowest_heel, HIGHEST_RAISE) * self.heel_is_free
        fit.add(heel - allowed, {self.heel_at: 1.0}, AT_LIMIT * np.where(self.heel_is_free, heel != allowed, 100))
        fit.add(np.ones(len(heel)), {self.heel_at: 1.0}, HEEL_WEIGHT * held * (self.foot.pitch < 0.05))


def _yielding(error: Floats) -> Floats:
    return np.asarray(HELD * YIELDING / np.maximum(np.abs(error), YIELDING))
