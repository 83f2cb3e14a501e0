"""What keeps a link that bears in its place, and a foot near its path."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools
from posewright.core.euler import to_vector
from posewright.solve.balance.contacts import SETTLED, TOUCHING, Contacts, size_of, tangents_of
from posewright.solve.balance.equations import Equations
from posewright.solve.balance.mechanics import Mechanics, Plant, carried, matrices_of

# Assumptions.
WEIGHT, FADE = 1e6, 0.002  # Of a squared leg, on a surface. It fades with the cube of the gap over these metres.
LEVER = 0.2  # Legs: a turn counts as a shift at this distance.
SWING = 0.05  # Of that weight, along the surface, once it is clear of that
SEATED = 0.1, 0.5  # Of the root of that weight: for such a link's tilt, and for its place and heading
TIPPING = 0.003  # Likewise, for the tilt of a foot whose ankle cannot make it
ALOFT = 0.003  # Of that weight, in a flight, where the feet go with the body


class Holds:
    def __init__(self, plant: Plant, contacts: Contacts, near_only: bool = False) -> None:
        """near_only: hold no link that is clear of its surface."""
        self._own = own = contacts.at(
            slice(None), (contacts.bears.sum(axis=0) > 0) | np.isin(contacts.links, plant.feet)
        )
        self.links, gaps = own.links, np.where(own.bears, 0, np.maximum(own.gaps, 0)) / size_of(plant)
        aloft = (own.bears.sum(axis=1, keepdims=True) == 0) & (gaps > SETTLED)
        self.flying: Bools = aloft.min(axis=1)  # (frames,)
        firm = WEIGHT / (1 + (gaps / FADE) ** 3) * ~(near_only & (gaps > TOUCHING))
        # Once it cannot scrape, it is freer along its surface than towards it.
        along, across = np.sqrt(firm * np.where(gaps > SETTLED, SWING, 1)), np.sqrt(firm * np.where(aloft, ALOFT, 1))
        along = np.minimum(along, across)
        weights = np.stack([along, across, across, across, along, along], axis=2) * np.repeat([LEVER, 1 / plant.leg], 3)
        # What a machine sits, kneels or lies on rolls, and gives way to its feet and hands.
        gives = plant.motorised & ~np.isin(own.links, (*plant.feet, *plant.hands))
        weights[:, gives] *= np.array(SEATED)[[1, 0, 0, 1, 1, 1]]
        needed = np.tile(~np.isin(own.links, plant.seat), (len(gaps), 1))
        for thigh in plant.thighs:  # Of a hip's links and the pelvis, the lowest is enough.
            seated = np.isin(own.links, (0, *thigh))
            needed |= seated & (own.gaps <= own.gaps.min(axis=1, where=seated, initial=np.inf, keepdims=True))
        weights *= needed[..., None]
        weights[..., 1:3] *= np.where(own.tips, TIPPING, 1)
        self._tips = own.tips[..., 0]
        self._weights = weights.reshape(len(gaps), -1)
        tangents = tangents_of(matrices_of(own.placed), own.normals)
        self._axes = np.concatenate([own.normals[:, :, None], tangents], axis=2)  # (frames, links, 3, 3)

    def add(self, now: Mechanics, equations: Equations) -> float:
        """Returns the greatest error, in thousandths of a leg for a link that bears."""
        own, placed, count = self._own, now.placed[:, self.links], len(now.placed)
        turns = to_vector(rotations.multiply(placed[..., 3:7], rotations.inverse(own.placed[..., 3:7])))
        points, goals = carried(placed, own.nearest), carried(own.placed, own.nearest)
        if self._tips.any():  # It stands on whichever corner is now the lowest.
            corners, wanted = (carried(each[:, :, None], own.rim) for each in (placed, own.placed))
            wanted -= (own.rim_gaps - own.gaps[..., None])[..., None] * own.normals[:, :, None]
            lowest = ((corners - wanted) * own.normals[:, :, None]).sum(axis=3).argmin(axis=2)[..., None, None]
            points[self._tips], goals[self._tips] = (
                np.take_along_axis(each, lowest, axis=2)[self._tips, 0] for each in (corners, wanted)
            )
        errors = np.stack([turns, points - goals], axis=2) @ self._axes.swapaxes(2, 3)
        errors = self._weights * errors.reshape(count, -1)
        wrenches = np.zeros((count, len(self.links), 6, 6))
        wrenches[..., :3, :3], axes = self._axes, self._axes.reshape(count, -1, 3)
        wrenches[..., 3:, :] = now.wrenches(points.repeat(3, axis=1), axes).reshape(count, -1, 3, 6)
        slopes = now.slopes(wrenches.reshape(count, -1, 6), self.links.repeat(6)) * self._weights[..., None]
        equations.add_rows(slopes, slopes, errors)
        return float(np.abs(errors).max())
