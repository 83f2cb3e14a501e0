"""The two ends of a gap, as figures."""

import cmath
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.euler import wrapped
from posewright.motion.inbetween.features import FEET, MOVING, YAWS, Build, figures_of, ground_of
from posewright.motion.inbetween.sketching import END, centred
from posewright.solve.body.kinematic_tree import HEADING, Y

# Assumptions, in legs and frames.
STILL = 0.015
NEAR = 1.3
WIDEST_REST = 0.35  # One pose whose feet are further apart, fore and aft, is in mid-stride.


@dataclass(frozen=True, eq=False)
class Moment:
    """A few frames at 30 Hz of one body's motion, at one end of a gap."""

    poses: Floats  # (1 to 4, CHANNELS)
    bearing: Bools  # (sides,), in the frame that is next to the gap
    soles: Floats  # (sides,), metres: how high each foot's lowest point is in that frame


@dataclass(frozen=True, eq=False)
class Ends:
    """Centred on the origin, with the target's angles the nearest that they can be to the context's."""

    figures: Floats  # (2 * END, COLUMNS)
    bearing: Bools  # (ends, sides)
    soles: Floats  # (ends, sides), legs
    turn: float  # This turn, and then this shift, take them back to the world.
    shift: complex
    half_width: float  # Legs, as in `Build`
    single: Bools  # (ends,): whether it was given as one pose
    passing: bool  # The target is one pose in mid-stride, so its speed is open.

    @cached_property
    def inner(self) -> Floats:
        """(ends, COLUMNS), next to the gap."""
        return self.figures[END - 1 : END + 1]

    @cached_property
    def rates(self) -> Floats:
        """(ends, COLUMNS), a frame, forwards in time."""
        return np.asarray(self.figures[END - 1 :: 2][:2] - self.figures[END - 2 :: 2][:2])

    @cached_property
    def floors(self) -> Floats:
        """(ends,): the height of what the feet are on. An end in the air takes the other's."""
        lowest = np.where(self.bearing, self.soles, np.inf).min(axis=1)
        lowest = np.where(np.isfinite(lowest), lowest, lowest[::-1])
        return np.where(np.isfinite(lowest), lowest, min(self.soles.min(), 0))

    @cached_property
    def perched(self) -> bool:
        """Whether an end lies, hangs or climbs, close to the other. No footsteps on a floor would join them."""
        if not (off_feet := ~self.bearing.any(axis=1)).any():
            return False
        places, inner = ground_of(self.inner)[:, 0], self.inner
        speeds = np.abs(ground_of(self.rates))
        slow = (speeds.min(axis=1) < STILL) & (speeds[:, 0] < 2.5 * STILL)
        falling = np.diff(self.figures[:, Y], 2)[[END - 3, END]] < -0.002
        held_up = off_feet & ((inner[:, Y] < 0.55) | (slow & ~falling & ~self.single))
        return bool(held_up.any() and abs(places[1] - places[0]) < NEAR)

    def wound(self, turns: int) -> "Ends":
        """The same, with whole turns added to the target's heading."""
        figures = self.figures.copy()
        figures[END:, YAWS] += 2 * np.pi * turns
        figures, turn, _ = centred(figures)
        return replace(self, figures=figures, turn=self.turn + float(turn))

    def over(self, frames: int) -> "Ends":
        """For a gap of this length. A target in mid-stride is passed at the speed that reaches it."""
        if not self.passing:
            return self
        places = ground_of(self.inner)[:, 0]
        mean, start = (places[1] - places[0]) / (frames + 1), ground_of(self.rates)[0, 0]
        ahead = np.exp(1j * self.inner[1, HEADING])
        rate = ahead * max(((1.5 * mean - 0.5 * start) / ahead).real, 0)
        figures, swinging = self.figures.copy(), 1.6 if self.bearing[1].any() else 1.0
        for column, speed in zip((0, *FEET[:, 0]), (1, *(swinging * ~self.bearing[1])), strict=True):
            figures[END:, column : column + 3 : 2] += speed * np.outer(np.arange(END), [rate.imag, rate.real])
        return replace(self, figures=figures, passing=False)


def ends_of(context: Moment, target: Moment, build: Build) -> Ends:
    known = figures_of(np.concatenate([context.poses[-END:], target.poses[:END]]), build)
    before, after = known[: len(context.poses[-END:])][::-1], known[len(context.poses[-END:]) :]
    figures = np.concatenate([_carried_on(before)[::-1], _carried_on(after)])
    angles = figures[:, _ANGLES]
    steps = wrapped(np.diff(angles, axis=0))
    # Where the short way round is nearly half a turn, the way that the body is turning decides.
    spin = 4 * (steps[END - 2] + steps[END])
    steps[END - 1] = spin + wrapped(steps[END - 1] - spin)
    figures[1:, _ANGLES] = angles[0] + np.cumsum(steps, axis=0)
    figures[:, YAWS[1:]] = figures[:, [HEADING]] + wrapped(figures[:, YAWS[1:]] - figures[:, [HEADING]])
    _, left, right = ground_of(figures[END]).tolist()
    striding = (
        not target.bearing.all() or abs(((left - right) / cmath.rect(1, figures[END, HEADING])).real) > WIDEST_REST
    )
    passing = len(after) == 1 and striding and bool(figures[END, Y] > 0.7)
    figures, turn, shift = centred(figures)
    bearing, soles = np.array([context.bearing, target.bearing]), np.array([context.soles, target.soles]) / build.leg
    single = np.array([len(before), len(after)]) == 1
    return Ends(figures, bearing, soles, float(turn), complex(shift), build.half_width, single, passing)


_ANGLES = slice(3, 6)  # The pelvis's. No other joint goes round.


def _carried_on(figures: Floats) -> Floats:
    """END frames leading away from the gap. Those that are missing go on at the last rate, or stay."""
    if len(figures) == END:
        return figures
    rate = figures[-1] - figures[max(len(figures) - 2, 0)]
    rate[3:MOVING] = wrapped(rate[3:MOVING])
    return np.concatenate([figures, figures[-1] + np.arange(1, END + 1 - len(figures))[:, None] * rate])
