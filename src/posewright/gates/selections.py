"""From a user's choice of vertices to the nodes and faces of a mesh."""

import numpy as np

from posewright.core import srgb
from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.part import Part
from posewright.gates.expectations import Selection
from posewright.gates.geometry.mesh import Mesh

COLOUR_TOLERANCE = 24  # Of 255, in sRGB: how far a vertex's colour may be from the one that is named


def chosen(mesh: Mesh, where: Selection) -> Ints:
    """The node of each chosen vertex; none where the part, the pieces or the colour is missing."""
    parts = [
        (part, nodes)
        for part, nodes in zip(mesh.character.parts, mesh.surface.part_nodes, strict=True)
        if where.part in (None, part.name)
    ]
    if not parts:
        return np.zeros(0, np.int64)
    nodes = np.concatenate([nodes for _, nodes in parts])
    keep = np.ones(len(nodes), bool)
    if where.pieces:  # Numbered as a regions file numbers them
        islands, first = np.unique(mesh.islands[nodes], return_index=True)
        pieces = [piece for piece in where.pieces if 0 <= piece < len(islands)]
        keep &= np.isin(mesh.islands[nodes], islands[np.argsort(first)][pieces])
    if where.colour:
        seen = np.concatenate([_colours(part) for part, _ in parts])
        keep &= np.linalg.norm(seen - tuple(bytes.fromhex(where.colour[1:])), axis=1) < COLOUR_TOLERANCE
    return np.asarray(nodes[keep])


def faces_within(mesh: Mesh, nodes: Ints | Bools) -> Ints:
    """The faces, of some area, whose corners are all among the nodes."""
    inside = np.zeros(len(mesh.points), bool)
    inside[nodes] = True
    return np.flatnonzero(inside[mesh.faces].all(axis=1) & (mesh.face_areas > 0))


def _colours(part: Part) -> Floats:
    """(vertices, 3), sRGB from 0 to 255."""
    linear = np.tile(part.colour, (len(part.positions), 1)) * (
        1 if part.vertex_colours is None else part.vertex_colours
    )
    if part.texture is not None and part.uvs is not None:
        rows, columns = (np.nan_to_num(part.uvs)[:, ::-1] % 1 * np.subtract(part.texture.shape[:2], 1e-6)).astype(int).T
        texels = part.texture[rows, columns, :3] / 255
        linear = linear * srgb.to_linear(texels)
    return 255 * srgb.from_linear(linear)
