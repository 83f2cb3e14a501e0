"""A mesh stood upright and measured."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.errors import PosewrightError
from posewright.core.printable import listed
from posewright.rig.landmarks.anatomy import find_anatomy
from posewright.rig.landmarks.measurements import Anatomy, NotHumanoidError
from posewright.rig.mesh.extras import Extras, find_extras
from posewright.rig.mesh.orientation import Orientation
from posewright.rig.mesh.surface import Surface
from posewright.rig.mesh.voxels import Volume, cell_for, voxelise

SOLID_CELLS = 90_000
FINEST_CELL = 1 / 170
READINGS_TRIED = 3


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
class Body:
    """In body space: 1 tall, facing +Z, with its soles on y = 0 and its mirror plane at x = 0."""

    orientation: Orientation
    from_file: Similarity
    surface: Surface
    extras: Extras
    volume: Volume  # Without the extras
    anatomy: Anatomy


def measure_body(surface: Surface, readings: list[Orientation], held: Bools, placed: Mapping[str, Floats]) -> Body:
    """The first reading in which the shape is a humanoid.

    held: (islands,), those that the user says are carried. placed: joints by hand, in the file's space.
    """
    reasons = []
    for orientation in readings[:READINGS_TRIED]:
        rotation, scale = orientation.rotation, 1 / orientation.height
        upright = surface.moved(rotation, scale, -scale * rotation @ orientation.foot)
        found = find_extras(upright, orientation.mirrored)
        tries = [Extras(found.items | held, found.capes & ~held, found.kinds)]
        if (found.items & ~held).any() and orientation is readings[0]:  # What has no mirror image may be a limb.
            tries.append(Extras(held, found.capes & ~held, found.kinds))
        for extras in tries:
            try:
                return _measure(surface, orientation, extras, placed)
            except NotHumanoidError as error:
                reasons.append(str(error))
    if placed:
        measure_body(surface, readings, held, {})  # If this is refused too, the shape is at fault.
        raise PosewrightError(
            f"with {listed(sorted(placed))} placed by hand, {reasons[0]}; move those joints back toward the body's own"
        )
    raise NotHumanoidError(
        f"this is not a humanoid: {reasons[0]}. Posewright rigs a standing body with a head, two arms and two legs; "
        "if this is one, give its up axis or its joints in a regions file"
    )


def _measure(surface: Surface, orientation: Orientation, extras: Extras, placed: Mapping[str, Floats]) -> Body:
    kept = ~(extras.items | extras.capes)
    if surface.island_areas[kept].sum() < 0.3:
        raise NotHumanoidError("its left and right are not alike")
    nodes = kept[surface.islands] & (surface.areas > 0)
    local = (surface.points[nodes] - orientation.foot) @ orientation.rotation.T
    width, height, depth = np.ptp(local, axis=0)
    if height < 0.4 * width or height < 0.6 * depth:
        raise NotHumanoidError(f"it is {max(width, depth) / max(height, 1e-9):.1f} times as long as it is tall")
    shift = -(orientation.rotation @ orientation.foot + [0, local[:, 1].min(), 0]) / height
    from_file = Similarity(orientation.rotation, 1 / float(height), shift)
    upright = surface.moved(from_file.rotation, from_file.scale, from_file.shift)
    faces = upright.faces_of(kept)
    volume = voxelise(upright.points, faces, cell_for(upright.points, faces, SOLID_CELLS, FINEST_CELL))
    anatomy = find_anatomy(volume, upright, kept, {joint: from_file.apply(at) for joint, at in placed.items()})
    return Body(orientation, from_file, upright, extras, volume, anatomy)
