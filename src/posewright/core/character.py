"""A body that can be animated: a skeleton, its skin, and its map to humanoid space."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints, Pixels
from posewright.core.skeleton import Skeleton

if TYPE_CHECKING:
    from posewright.core.model import Model

Colour = tuple[float, float, float]  # Linear RGB, 0 to 1


@dataclass(frozen=True, eq=False)
class Part:
    """A triangle mesh with one material, in the skeleton's rest pose, in world metres."""

    name: str
    positions: Floats  # (vertices, 3)
    normals: Floats  # (vertices, 3), unit
    faces: Ints  # (triangles, 3), anticlockwise from outside
    bones: Ints  # (vertices, 4), indices into the skeleton
    weights: Floats  # (vertices, 4), each row sums to 1
    colour: Colour = (0.8, 0.8, 0.8)
    vertex_colours: Floats | None = None  # (vertices, 3), linear, multiplies `colour`
    uvs: Floats | None = None  # (vertices, 2), origin at the texture's top left
    texture: Pixels | None = None  # (height, width, 4), sRGB with alpha, multiplies `colour`
    held: bool = False  # A carried item, such as a sword: it is not the body, so it never bears weight.
    held_vertices: Bools | None = None  # (vertices,), where a carried item is merged into a part of the body

    def posed(self, matrices: Floats) -> Floats:
        """World positions (vertices, 3), given one pose's `Skeleton.skinning_matrices` (bones, 3, 4)."""
        blended = np.einsum("vk,vkij->vij", self.weights, matrices[self.bones])
        return np.asarray(np.einsum("vij,vj->vi", blended[:, :, :3], self.positions) + blended[:, :, 3])


@dataclass(frozen=True)
class Twist:
    """A bone that takes only a share of its limb's roll, so that the skin does not wring at one joint."""

    bone: int
    joint: str  # The humanoid joint at the top of the limb: a shoulder or an elbow.
    share: float  # 0 stays as the top of the limb is; 1 rolls as far as its end.


@dataclass(frozen=True, eq=False)
class Origin:
    """The file that a character came from, which is edited when the character is saved.

    A point p of the model is at `scale * rotate(rotation, p) + shift` on the character. With `own_rig`, the character's
    skeleton is the model's, bone for bone, with its roots moved likewise. Otherwise the rig is new, and the character's
    parts are the model's, one for one, with the same vertex order.
    """

    model: "Model"
    rotation: Floats  # (4,)
    scale: float
    shift: Floats  # (3,), metres
    own_rig: bool


@dataclass(frozen=True, eq=False)
class Robot:
    """A machine's joints. Hinge i turns bone i + 1 from its rest rotation; bone 0 is free, and later ones are fixed."""

    names: tuple[str, ...]  # (hinges,)
    axes: Floats  # (hinges, 3), unit, each in its own bone's space
    limits: Floats  # (hinges, 2), radians: the least and the most
    speeds: Floats  # (hinges,), radians a second: the most that each motor can do
    true_size: bool = True  # If it was resized, its motion is no reference for the real machine.


@dataclass(frozen=True, eq=False)
class Character:
    """At rest it stands on y = 0, about the origin, facing +Z.

    `bones` maps humanoid joints to bones. Clavicles, toes and fingers may be absent. Where a skeleton has one bone for
    two trunk joints (spine and chest, or neck and head), both map to that bone.
    """

    name: str
    skeleton: Skeleton
    parts: tuple[Part, ...]
    bones: Mapping[str, int]
    stance: Floats  # (bones, 4), the local rotations that put the skeleton in the reference stance
    twists: tuple[Twist, ...] = ()
    origin: Origin | None = None
    robot: Robot | None = None  # Its clips then move only these hinges, within their limits.
