"""One span of a motion as one least-squares problem, in every hinge of every frame, by Gauss-Newton steps."""

from collections.abc import Sequence

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.signals import blur
from posewright.solve.balance.barriers import Bounded
from posewright.solve.balance.clearances import Clearances
from posewright.solve.balance.contacts import Contacts
from posewright.solve.balance.equations import Equations
from posewright.solve.balance.forces import Forces
from posewright.solve.balance.holds import ALOFT, WEIGHT, Holds
from posewright.solve.balance.mechanics import Linkage, Mechanics, Plant
from posewright.solve.balance.solids import WORLD

# Assumptions. Costs are for each frame, as `Plant.stiffness` is.
SMOOTHING_SECONDS = 0.1, 0.06  # A change's speed and its acceleration cost as much as itself over these times.
JOLT, JOLT_SECONDS = 1e-4, 0.15  # The cost of a motor's squared radian a second squared, if it is briefer than this
LEAPING = 0.6  # The share of that cost that is waived about a flight
ENDS = 30.0  # The root is this many times as stiff in the first and last frames, so that the clip still meets others.
MOST_CHANGE = np.radians(9)  # On average over the hinges. Beyond it they stiffen, whatever is then left unexplained.
LONGEST_STEP, DAMPING, OVERSHOOT = 0.6, 0.3, 0.05  # A frame whose step turns back by more than the last is damped more.
HOLDING_DAMPING = 30.0  # A knee that is nearly straight would otherwise leap.
BARRIERS = np.geomspace(1e-2, 1e-4, 6)  # One for each step...
MORE_STEPS, SETTLING = 5, 0.012  # ...and up to so many more, while the steps' root mean square is over these radians
SPEED, HURRIED = 0.97, 2e4  # The share of a motor's speed that is used, and the cost of a squared radian beyond it
OVERLAP = 0.001  # Metres that are left as they are
_FAR = 1e3


def shortfalls(plant: Plant, poses: Floats, contacts: Contacts, fps: float) -> Floats:
    """(frames,): as `Forces.shortfalls`, with the poses as they are."""
    forces = Forces(contacts, Mechanics(Linkage(plant, Holds(plant, contacts).links), poses), fps, BARRIERS[0])
    for barrier in BARRIERS[:-1] * 0.3:
        forces.cost(barrier)
        forces.advance(0.0, barrier)
    return forces.shortfalls


def settled(plant: Plant, contacts: Contacts, fps: float, fixed: Bools, poses: Floats) -> Floats:
    """The nearest poses that have each link that bears in its place, to 0.0003 of a leg, and no overlap."""
    caught = plant.solids.links_of(plant.solids.gaps(plant.body.tree.place(poses), -OVERLAP)) * plant.motorised
    return Trajectory(plant, contacts, fps, fixed, np.unique(caught.clip(0)).tolist()).held(poses)


class Trajectory:
    def __init__(self, plant: Plant, contacts: Contacts, fps: float, fixed: Bools, caught: Sequence[int] = ()) -> None:
        """fixed: (frames,), those that keep the poses that they are given. caught: links that have to get clear."""
        self._plant, self._contacts, self._fps, self._fixed = plant, contacts, fps, fixed
        self._holds = Holds(plant, contacts)
        self._linkage = Linkage(plant, np.array([*self._holds.links, *caught]))
        self._units = np.r_[[plant.leg] * 3, np.ones(len(self._linkage.hinges))]
        self._stiffness = plant.stiffness[self._linkage.channels] / self._units**2

    def balanced(self, reference: Floats, bias: Floats, poses: Floats, explained: Bools, still: Bools) -> Floats:
        """The poses nearest to the reference whose forces are explained. bias: a change that is wanted.

        poses: to start from. explained: (frames,), those whose forces matter. still: those that change as the one
        before does.
        """
        channels, poses, given = self._linkage.channels, poses.copy(), Mechanics(self._linkage, reference)
        clearances, forces = Clearances(given, self._contacts), Forces(self._contacts, given, self._fps, BARRIERS[0])
        values, loosening = self._bounded(reference, poses, BARRIERS[0] / 10), np.ones((len(poses), len(channels)))
        loosening[self._holds.flying, :3], loosening[[0, -1], :3] = ALOFT, ENDS
        jolts = JOLT * self._fps**4 * (np.arange(len(channels)) >= 6) * self._plant.motorised
        jolts = jolts * (1 - LEAPING * forces.leaps[1:-1])
        smoothed = blur(reference[:, channels], JOLT_SECONDS * self._fps, keep_slope=True)
        stiffening, change, damping, last = 1.0, 0.0, np.full((len(poses), 1), DAMPING), np.zeros(1)
        settling = SETTLING * ((self._plant.solids.each["link"] == WORLD).sum() <= 1)  # Among props it settles slowly.
        for barrier in (*BARRIERS, *[BARRIERS[-1] / 2] * MORE_STEPS):
            if barrier < BARRIERS[-1] and change < MOST_CHANGE and np.square(last / self._units).mean() < settling**2:
                break
            poses[:, channels], changes = values.values, values.values - (reference + bias / stiffening)[:, channels]
            forces.measure(now := Mechanics(self._linkage, poses))
            equations = self._equations(values, barrier / 10, damping)
            self._add_changes(equations, changes, stiffening, loosening)
            equations.add_differences(1, np.where(still[1:, None], WEIGHT, 0.0), np.diff(changes, axis=0))
            self._add_speeds(equations, values.values)
            equations.add_differences(2, jolts, np.diff(values.values - smoothed, 2, axis=0))
            self._holds.add(now, equations)
            clearances.add(now, equations)
            slopes, (weights, urges) = forces.slopes(now), forces.cost(barrier)
            weights, urges = (weights * explained[:, None, None])[1:-1], (urges * explained[:, None])[1:-1]
            equations.add_rows(slopes, weights @ slopes, urges)
            step = equations.step(self._fixed)
            expected = (slopes @ np.hstack([step[:-2], step[1:-1], step[2:]])[..., None])[..., 0]
            forces.advance(np.pad(expected, ((1, 1), (0, 0))), barrier)
            values.advance(step / max(np.abs(step / self._units).max() / LONGEST_STEP, 1), barrier / 10)
            overshot = (step * last).sum(axis=1) < -(OVERSHOOT**2)
            damping, last = damping * (1 + 20 * blur(overshot.astype(float), 1.0)[:, None]), step
            change = np.abs(values.values - reference[:, channels])[:, 6:].mean()
            stiffening = max(stiffening * (change / MOST_CHANGE) ** 4, 1)
        poses[:, channels] = values.values
        return poses

    def held(self, given: Floats) -> Floats:
        channels, poses, barrier = self._linkage.channels, given.copy(), 1e-7
        values, holds = self._bounded(given, given, barrier), Holds(self._plant, self._contacts, near_only=True)
        clearances = Clearances(now := Mechanics(self._linkage, poses), self._contacts)
        errors = np.zeros(3)
        for _ in range(8):
            equations, before = self._equations(values, barrier, HOLDING_DAMPING), errors
            errors = np.array([holds.add(now, equations) / 0.3, clearances.add(now, equations) / OVERLAP, 0])
            errors[2] = self._add_speeds(equations, values.values) / (1 - SPEED)
            if ((errors < 1) | (np.abs(errors - before) < 0.01 * errors)).all():  # Each is met, or cannot be.
                break
            self._add_changes(equations, values.values - given[:, channels], 1.0, 1.0)
            values.advance(equations.step(self._fixed), barrier)
            poses[:, channels] = values.values
            now = Mechanics(self._linkage, poses)
        return poses

    def _bounded(self, reference: Floats, poses: Floats, barrier: float) -> Bounded:
        plant, channels, free = self._plant, self._linkage.channels, ~self._fixed[:, None]
        values, given = poses[:, channels], reference[:, channels]
        lower = np.where(free, np.clip(plant.lower[channels], values - _FAR, given), values - _FAR)
        upper = np.where(free, np.clip(plant.upper[channels], given, values + _FAR), values + _FAR)
        inset = np.minimum(np.sqrt(barrier), (upper - lower) / 4)
        return Bounded(np.clip(values, lower + inset, upper - inset), lower, upper, barrier)

    def _equations(self, values: Bounded, barrier: float, damping: Floats | float) -> Equations:
        curvature, pull = values.model(barrier)
        return Equations(curvature + damping / self._units**2, pull)

    def _add_changes(self, equations: Equations, changes: Floats, stiffening: float, shares: Floats | float) -> None:
        """shares: (frames, unknowns), of the cost of the change itself."""
        equations.add_differences(0, stiffening * self._stiffness * shares, changes)
        for order, seconds in enumerate(SMOOTHING_SECONDS, 1):
            weights = stiffening * self._stiffness * (seconds * self._fps) ** (2 * order)
            equations.add_differences(order, weights, np.diff(changes, order, axis=0))

    def _add_speeds(self, equations: Equations, values: Floats) -> float:
        """Returns the greatest share by which a hinge is too fast."""
        if (speeds := self._plant.body.speeds) is None:
            return 0.0
        steps, most = np.diff(values, axis=0), SPEED * speeds[self._linkage.channels] / self._fps
        pressing = np.where(np.abs(steps) > 0.95 * most, HURRIED, 0.0)
        equations.add_differences(1, pressing, steps - np.clip(steps, -most, most))
        return float((np.abs(steps) / most).max(initial=1) - 1)
