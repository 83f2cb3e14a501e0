"""One reading of a mesh, stood at a height of 1 with its extras set aside, ready to be fitted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.vectors import unit
from posewright.rig.landmarks.features import Occupancy, occupancy_of
from posewright.rig.landmarks.fit import Fit
from posewright.rig.landmarks.measurements import NotHumanoidError, offsets_from
from posewright.rig.landmarks.prior import LIMB
from posewright.rig.landmarks.votes import NEITHER, standing_votes
from posewright.rig.mesh.extras import Extras, find_extras
from posewright.rig.mesh.orientation import Orientation
from posewright.rig.mesh.scenery import find_strays
from posewright.rig.mesh.surface import Surface


@dataclass(frozen=True, eq=False)
class Similarity:
    """Takes a point p to scale · rotation · p + shift."""

    rotation: Floats  # (3, 3)
    scale: float
    shift: Floats  # (3,)

    def apply(self, points: Floats) -> Floats:
        return np.asarray(self.scale * points @ self.rotation.T + self.shift)

    def undo(self, points: Floats) -> Floats:
        return np.asarray((points - self.shift) @ self.rotation / self.scale)


@dataclass(frozen=True, eq=False)
class Standing:
    """In body space: 1 tall, facing +Z, with its soles on y = 0 and its middle at x = 0."""

    orientation: Orientation
    from_file: Similarity
    surface: Surface  # Without scenery
    extras: Extras
    limbs: Bools  # Of the whole mesh's nodes, those taken to be of the body even if they have no mirror image

    @property
    def kept(self) -> Bools:
        """(islands,): the body itself."""
        return ~(self.extras.items | self.extras.capes)

    @cached_property
    def occupancy(self) -> Occupancy:
        return occupancy_of(self.surface.points, self.surface.faces_of(self.kept))

    @cached_property
    def votes(self) -> Floats:
        return standing_votes(self.occupancy)

    @property
    def likeness(self) -> float:
        """From 0 to 1: how like a standing body it is, whichever way it faces."""
        return 1 - float(self.votes[:, NEITHER].mean())

    def round_bones(self, fit: Fit, turn: Floats) -> Bools:
        """Of the whole mesh's nodes, those of islands that lie round a fitted bone, as a limb or a sleeve does.

        turn: (3,), the signs that take this space to the fit's.
        """
        surface, samples = self.surface, self.surface.samples
        paths = [fit.places[start : start + 4] for start in range(0, 2 * len(LIMB), 4)]
        paths.append(np.array([fit.middle("hip"), fit.place("throat"), fit.place("crown")]))
        offsets = np.array([offsets_from(path * turn, samples.points) for path in paths])
        apart = np.linalg.norm(offsets, axis=2)
        ways = unit(offsets[apart.argmin(0), np.arange(len(samples.points))])
        columns = np.c_[ways, np.abs((ways * samples.normals).sum(1)), apart.min(0) < 0.07, np.ones(len(ways))].T
        *sums, square, close, count = (np.bincount(samples.islands, each, surface.island_count) for each in columns)
        wrapping = (np.linalg.norm(sums, axis=0) < 0.6 * count) & ((square > 0.6 * count) | (close > 0.8 * count))
        wrapping &= surface.island_areas > 0.015  # The grip of a shield lies round the hand too.
        for near in apart < 0.05:  # An arm that is of one piece with a blade still makes up most of that arm.
            wrapping |= np.bincount(samples.islands, near, surface.island_count) > 0.6 * near.sum()
        found = np.zeros_like(self.limbs)
        found[surface.whole_nodes] = wrapping[surface.islands]
        return found


def stand(orientation: Orientation, held: Bools, wanted: Bools, limbs: Bools) -> Standing:
    """held, wanted, limbs: of the whole mesh's nodes, those that are carried, those that are no scenery, and those that
    are of the body even if they have no mirror image.
    """
    rotation, scale, surface = orientation.rotation, 1 / orientation.height, orientation.surface
    upright = surface.moved(rotation, scale, -scale * rotation @ orientation.foot)

    def any_of(nodes: Bools) -> Bools:
        return np.asarray(np.bincount(surface.islands, nodes[surface.whole_nodes]) > 0)

    found, (below, aloof) = find_extras(upright, orientation.mirrored, any_of(limbs)), find_strays(upright)
    if orientation.on_base:  # What lies about on a base goes with it.
        low, high = upright.island_bounds
        below |= found.items & (low[:, 1] < 0.01) & (high[:, 1] < 0.06) & (upright.island_areas < 0.01)
    carried = ~any_of(~held)
    if limbs.all() and carried.any():  # Saying what would have been found anyway must not change the reading.
        carried &= ~find_extras(upright, orientation.mirrored, np.zeros_like(carried)).items
    items, stay = carried | below | aloof | found.items, np.flatnonzero(~below | any_of(wanted))
    extras = Extras(items[stay], (found.capes & ~items)[stay], [found.kinds[island] for island in stay])
    surface = surface.without(~np.isin(surface.islands, stay))

    kept = ~(extras.items | extras.capes)
    if surface.island_areas[kept].sum() < 0.3:
        raise NotHumanoidError("its left and right are not alike")
    local = (surface.points[kept[surface.islands] & (surface.areas > 0)] - orientation.foot) @ rotation.T
    width, height, depth = np.ptp(local, axis=0)
    if height < 0.4 * width or height < 0.6 * depth:
        raise NotHumanoidError(f"it is {max(width, depth) / max(height, 1e-9):.1f} times as long as it is tall")
    if width < 0.05 * height:
        raise NotHumanoidError("no arms stand out from its sides")
    foot = orientation.foot + local[:, 1].min() * orientation.up
    from_file = Similarity(rotation, 1 / float(height), -rotation @ foot / height)
    upright = surface.moved(from_file.rotation, from_file.scale, from_file.shift)
    return Standing(replace(orientation, foot=foot, height=float(height)), from_file, upright, extras, limbs)
