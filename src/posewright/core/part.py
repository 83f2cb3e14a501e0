"""One skinned mesh of a character or a model."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints, Pixels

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
