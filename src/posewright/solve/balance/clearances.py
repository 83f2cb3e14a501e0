"""What keeps a changed motion out of itself, of the props and of the ground."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.solve.balance.contacts import PATCH, UPWARD, WATCHED, Contacts
from posewright.solve.balance.equations import Equations
from posewright.solve.balance.mechanics import Mechanics, carried, cross, matrices_of
from posewright.solve.balance.solids import WORLD

# Assumptions, in legs.
SOFTNESS = 0.004  # A gap of this size already resists a step, so that none leaps through.
WEIGHT, RIGID = 3e3, 4.0  # A machine's overlap counts this many times as much as flesh's.
DEEP = 0.02  # An overlap pushes no harder beyond this, since one that cannot be mended must not wreck the rest.
LOWERING = 0.3  # The share of its gap to the ground that a foot may lose
GROUND = 5.0  # A gap to the ground counts this many times, since a part that comes to touch it would scrape.


def _lowest(contacts: Contacts, placed: Floats) -> Floats:
    """(frames, links, 1, 3): the skin that is furthest towards each link's surface. placed: those links'."""
    normals = (contacts.normals[:, :, None] @ matrices_of(placed))[:, :, 0]
    own = [skin[(normals[:, at] @ skin.T).argmin(axis=1)] for at, skin in enumerate(contacts.skins)]
    return carried(placed, np.stack(own, axis=1))[:, :, None]


class Clearances:
    def __init__(self, given: Mechanics, contacts: Contacts) -> None:
        """A machine's overlaps are undone. Flesh gives, so a person's only get no deeper than they are given."""
        plant = given.linkage.plant
        self._plant, self._least = plant, np.zeros((len(given.placed), len(plant.solids.pairs)))
        if not plant.motorised:
            found = plant.solids.gaps(given.placed, 0.0)
            self._least[found["frame"], found["pair"]] = found["gap"]
        shares = np.where(np.isin(contacts.links, plant.feet), LOWERING, 1)[:, None]
        self._contacts, self._room = contacts, np.minimum(contacts.rim_gaps - PATCH, shares * contacts.rim_gaps).clip(0)
        if (plant.solids.each["link"] == WORLD).any():  # A prop's side is no endless plane, and has its own rows.
            self._room[(contacts.normals[..., 1] < UPWARD) | (contacts.gaps > 0.9 * WATCHED) & (shares.T == 1)] = (
                plant.leg
            )
        self._room = np.concatenate([self._room, self._room.min(axis=2, keepdims=True)], axis=2)
        rim = carried(contacts.placed[:, :, None], contacts.rim)
        self._planned = np.concatenate([rim, _lowest(contacts, contacts.placed)], axis=2)

    def add(self, now: Mechanics, equations: Equations) -> float:
        """Returns the deepest overlap, or the most that a machine is too near to the ground, in metres."""
        own, plant, reach = self._contacts, self._plant, 4 * SOFTNESS * self._plant.leg
        moves = np.r_[now.linkage.moves.T, np.zeros((1, len(now.linkage.moves)))]  # The last is the world.
        found, weight = plant.solids.gaps(now.placed, reach), RIGID if plant.motorised else 1.0
        one, other = plant.solids.links_of(found)
        between = found["gap"] - self._least[found["frame"], found["pair"]]
        self._add(now, equations, found["frame"], between, found["at"], found["out"], moves[one] - moves[other], weight)
        # A link that has tilted may dip with a tip that is none of its corners.
        tips = _lowest(own, placed := now.placed[:, own.links])
        points = np.concatenate([carried(placed[:, :, None], own.rim), tips], axis=2)
        gaps = ((points - self._planned) * own.normals[:, :, None]).sum(axis=3) + self._room
        frames, links, _ = at = np.nonzero((gaps < reach) & ~own.bears[..., None])
        self._add(
            now, equations, frames, gaps[at], points[at], own.normals[frames, links], moves[own.links[links]], GROUND
        )
        return -float(np.r_[between, gaps[at] * plant.motorised].min(initial=0))

    def _add(
        self,
        now: Mechanics,
        equations: Equations,
        frames: Ints,
        gaps: Floats,
        points: Floats,
        normals: Floats,
        moves: Floats,
        times: float,
    ) -> None:
        """One row for each gap, in the order of their frames. times: how many times a gap counts."""
        if len(frames):
            wrenches, legs = np.c_[cross(points - now.centre[frames, 0], normals), normals], gaps / self._plant.leg
            weights = WEIGHT / (1 + (times * np.maximum(legs, 0) / SOFTNESS) ** 3) / np.maximum(-legs / DEEP, 1)
            weights = times * np.sqrt(weights) / self._plant.leg
            slots = np.arange(len(frames)) - np.searchsorted(frames, frames)
            rows = np.zeros((len(now.placed), slots.max() + 1, now.screws.shape[1] + 1))
            rows[frames, slots, :-1] = np.einsum("nuk,nk->nu", now.screws[frames], wrenches) * moves * weights[:, None]
            rows[frames, slots, -1] = weights * np.minimum(gaps, 0)
            equations.add_rows(rows[..., :-1], rows[..., :-1], rows[..., -1])
