"""A robot: as its model's file has it, and as a character's machinery. Metres, kilograms and radians."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.part import Part


class Shape(NamedTuple):
    """A convex solid that one bone carries."""

    bone: int
    points: Floats  # (points, 3): the corners of its hull, in the world at rest


def with_edges(corners: Floats, spacing: float = 0.015) -> Floats:
    """A convex solid's corners (points, 3), and then points along its edges."""
    from scipy.spatial import ConvexHull  # Slow to import

    sides = ConvexHull(corners, qhull_options="QJ").simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    edges = corners[np.unique(np.sort(sides), axis=0)]
    along = (np.linspace(a, b, int(np.linalg.norm(b - a) / spacing) + 2)[1:-1] for a, b in edges)
    return np.concatenate([corners, *along])


class Bodies(NamedTuple):
    """A model's rigid bodies, in its own order. The first is its root, which need not be the pelvis."""

    names: tuple[str, ...]
    bones: Ints  # (bodies,): what carries each
    offsets: Floats  # (bodies, 3), in that bone's space
    rotations: Floats  # (bodies, 4)


@dataclass(frozen=True, eq=False)
class Robot:
    """A machine's joints. Hinge i turns bone i + 1 from its rest rotation; bone 0 is free, and later ones are fixed."""

    names: tuple[str, ...]  # (hinges,)
    axes: Floats  # (hinges, 3), unit, each in its own bone's space
    limits: Floats  # (hinges, 2): the least and the most
    speeds: Floats  # (hinges,), radians a second: the most that each motor can do
    torques: Floats  # (hinges,), newton metres, likewise; infinite where that is not known
    drives: Floats  # (hinges, 2): each motor's inertia at its hinge, and its damping; zero where that is not known
    columns: Ints  # The hinges in the model's order, which is that of every file
    joints: Mapping[str, tuple[int, ...]]  # The hinged bones of the chest, the head and each limb's joints, top first
    masses: Floats  # (1 + hinges,), by bone
    mass_centres: Floats  # (1 + hinges, 3), in each bone's space
    inertias: Floats  # (1 + hinges, 3, 3), about those centres, likewise
    shapes: tuple[Shape, ...]
    bodies: Bodies
    colliding: frozenset[int] = frozenset()  # The bones that have collision shapes, and not only hulls of what is seen
    true_size: bool = True  # If it was resized, its motion is no reference for the real machine.
    files: tuple[Path, ...] = ()  # Absolute: its model, then all else that was read for it
    notes: tuple[str, ...] = ()  # What was left out in reading it
    assumptions: tuple[str, ...] = ()  # What its model does not state

    def __getstate__(self) -> dict[str, object]:
        """A pickled copy may go to another machine, and a batch knows a character by those bytes."""
        return vars(self) | {"files": ()}

    def resized(self, scale: float) -> "Robot":
        shapes = tuple(Shape(bone, scale * points) for bone, points in self.shapes)
        return replace(self, shapes=shapes, true_size=False)


@dataclass(frozen=True, eq=False)
class Mechanism:
    """A model with every hinge at zero, in its file's world. Link 0 is its root, and hinge i turns link i + 1."""

    name: str
    hinges: tuple[str, ...]
    parents: Ints  # (links,)
    anchors: Floats  # (links, 3): a point of each link's hinge
    axes: Floats  # (hinges, 3)
    limits: Floats  # (hinges, 2)
    speeds: Floats  # (hinges,), NaN where the file states none
    torques: Floats  # (hinges,), infinite where it states none
    drives: Floats  # (hinges, 2), as a `Robot`'s
    bodies: Bodies  # Their links as `bones`, and their places and rotations in the world
    masses: Floats  # (bodies,)
    mass_centres: Floats  # (bodies, 3)
    inertias: Floats  # (bodies, 3, 3)
    colliders: tuple[Shape, ...]  # By link
    covers: tuple[Shape, ...]  # The hulls of what is seen of the bodies that have no collider
    parts: tuple[Part, ...]  # What is seen, with links as bones
    coupled: tuple[int, ...]  # Hinges that the model ties to others
    files: tuple[Path, ...]
    notes: tuple[str, ...]
