"""Terrain for tests, as meshes."""

import numpy as np
import trimesh


def height_field(height, ahead=8.0, spacing=0.1, reach=2.0):
    """height: of x and z. reach: metres to each side and behind."""
    x, z = np.meshgrid(
        np.arange(-reach, reach + 0.01, spacing), np.arange(-reach, ahead + 0.01, spacing), indexing="ij"
    )
    at = np.arange(x.size).reshape(x.shape)
    quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], -1).reshape(-1, 4)
    points = np.stack([x, height(x, z) + 0 * x, z], -1).reshape(-1, 3)
    return trimesh.Trimesh(points, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), process=False)


def hills(reach=2.0):
    """All below zero."""
    return height_field(lambda x, z: 0.3 * np.sin(0.7 * z) + 0.1 * np.sin(1.3 * x + z) - 1, 12.0, reach=reach)


def boxes(*bounds):
    """Each is a low and a high corner. A plain at zero lies under them."""
    plain = (-50, -1, -50), (50, 0, 50)
    return trimesh.util.concatenate([trimesh.creation.box(bounds=each) for each in (plain, *bounds)])
