"""Endless stairs and slopes, of which as much is built as a motion covers. World metres."""

import math
from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_STAIRS
from posewright.core.props import GROUND, Block, Prop, Terrain

_MOST_STRIPS = 400  # Of a slope's mesh


@dataclass(frozen=True)
class Stairs:
    rise: float  # Negative for the way down
    tread: float

    def repeat_near(self, ahead: float) -> Floats:
        """(3,), to the left, up and ahead: a move of about this far ahead, which leaves the ground as it is."""
        return np.asarray(round(ahead / self.tread) * np.array([0, self.rise, self.tread]))

    def built(self, low: Floats, high: Floats, heading: float) -> tuple[Prop, float]:
        """A flight that stands on the floor, and its height at the origin.

        low, high: (2,), the corners to cover, to the left and ahead. heading: radians about Y, from +Z to ahead.
        """
        first, last = (math.floor(each[1] / self.tread + 0.5) for each in (low, high))
        if last - first > MAX_STAIRS:
            raise PosewrightError(f"the stairs would be over the limit of {MAX_STAIRS:,} treads; shorten the motion")
        lift = abs(self.rise) - min(first * self.rise, last * self.rise)
        left, right = float(high[0]), float(low[0])
        blocks = tuple(
            Block((right, 0.0, (k - 0.5) * self.tread), (left, lift + k * self.rise, (k + 0.5) * self.tread))
            for k in range(first, last + 1)
        )
        x, y, z, w = rotations.about((0, 1, 0), heading).tolist()
        return Prop(GROUND, blocks, turn=(x, y, z, w)), lift


@dataclass(frozen=True)
class Slope:
    degrees: float  # Negative for the way down

    def repeat_near(self, ahead: float) -> Floats:
        return np.array([0, ahead * math.tan(math.radians(self.degrees)), ahead])

    def built(self, low: Floats, high: Floats, heading: float) -> tuple[Prop, float]:
        """As `Stairs.built`: a closed ramp, in strips."""
        ahead = np.linspace(low[1], high[1], min(math.ceil(2 * (high[1] - low[1])), _MOST_STRIPS) + 1)
        heights = ahead * math.tan(math.radians(self.degrees))
        lift = 0.02 - float(heights.min())
        section = [(low[0], 0), (low[0], 1), (high[0], 1), (high[0], 0)]  # Round the ramp: across, and whether on top
        rings = np.stack([np.c_[np.full_like(ahead, x), top * (heights + lift), ahead] for x, top in section], axis=1)
        at = np.arange(rings.size // 3).reshape(-1, 4)
        after = np.roll(at, -1, axis=1)
        quads = np.r_[np.stack([at[:-1], at[1:], after[1:], after[:-1]], axis=2).reshape(-1, 4), at[:1], at[-1:, ::-1]]
        positions = rotations.rotate(rotations.about((0, 1, 0), heading), rings.reshape(-1, 3))
        return Prop(GROUND, terrain=Terrain(positions, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))), lift
