"""Meshes as modelling tools keep them, with polygons of any size and values at each corner, as glTF primitives."""

from dataclasses import dataclass, replace

import numpy as np

from posewright.core import srgb
from posewright.core.arrays import Floats, Ints
from posewright.formats.gltf.build import add_indices, nonzero_unit
from posewright.formats.gltf.document import VERTICES, Document, Json
from posewright.formats.gltf.geometry import same_place, smooth_normals
from posewright.formats.gltf.references import damaged


@dataclass(frozen=True, eq=False)
class Polygons:
    positions: Floats  # (vertices, 3)
    corners: Ints  # (corners,), each one's vertex
    starts: Ints  # (polygons,), each one's first corner
    sizes: Ints  # (polygons,), 3 or more
    normals: Floats | None = None  # (corners, 3)
    uvs: Floats | None = None  # (corners, 2), from the texture's bottom left
    colours: Floats | None = None  # (corners, 3), linear
    mirrored: bool = False  # Its corners run clockwise from outside.

    def moved(self, matrix: Floats) -> "Polygons":
        """matrix: (4, 4)."""
        linear = matrix[:3, :3]
        _require_finite(matrix)
        normals = None if self.normals is None else self.normals @ np.linalg.pinv(linear)
        mirrored = self.mirrored != (np.linalg.det(linear) < 0)
        return replace(self, positions=self.positions @ linear.T + matrix[:3, 3], normals=normals, mirrored=mirrored)


def linear_colours(levels: Floats) -> Floats:
    """From sRGB levels (n, 3) that run to 1, or else to 255."""
    return srgb.to_linear(levels / 255 if levels.max() > 1.5 else levels)


def add_primitive(document: Document, polygons: Polygons, material: int) -> tuple[Json, Ints]:
    """Store its arrays. Returns the primitive, and which of the polygons' vertices each of its own is, in order."""
    used, triangles = np.unique(_triangles(polygons), return_inverse=True)
    vertices = polygons.corners[used]
    given = {"NORMAL": polygons.normals, "TEXCOORD_0": polygons.uvs, "COLOR_0": polygons.colours}
    values = {key: each[used] for key, each in given.items() if each is not None}
    if "NORMAL" in values and not values["NORMAL"].any(axis=1).all():
        del values["NORMAL"]
    # Tools round each corner's normal on its own, which would leave no two corners sharing a vertex.
    alike = (nonzero_unit(each).round(2) if key == "NORMAL" else each for key, each in values.items())
    merged = same_place(np.column_stack([*alike, vertices]))
    firsts = np.unique(merged, return_index=True)[1]
    faces = merged[triangles].reshape(-1, 3)[:, :: -1 if polygons.mirrored else 1]
    positions, values = polygons.positions[vertices[firsts]], {key: each[firsts] for key, each in values.items()}
    values["NORMAL"] = nonzero_unit(values["NORMAL"]) if "NORMAL" in values else smooth_normals(positions, faces)
    if "TEXCOORD_0" in values:
        values["TEXCOORD_0"] = np.nan_to_num(values["TEXCOORD_0"]).clip(-1e18, 1e18) * [1, -1] + [0, 1]
    attributes = {"POSITION": document.add_accessor(positions, VERTICES, bounds=True)}
    attributes |= {key: document.add_accessor(each, VERTICES) for key, each in values.items()}
    return {"attributes": attributes, "indices": add_indices(document, faces), "material": material}, vertices[firsts]


def _triangles(polygons: Polygons) -> Ints:
    """Corners (triangles, 3) that fill each polygon, wound as it is, polygon after polygon."""
    found, owners = [], []
    for size in np.unique(polygons.sizes).tolist():
        alike = np.flatnonzero(polygons.sizes == size)
        corners = polygons.starts[alike, None] + np.arange(size)
        vertices = polygons.corners[corners]
        if vertices.min() < 0 or vertices.max() >= len(polygons.positions):
            raise damaged("a vertex index is out of range")
        _require_finite(points := polygons.positions[vertices])
        found.append((corners[:, :1, None] + _filling(points)).reshape(-1, 3))
        owners.append(np.repeat(alike, size - 2))
    return np.concatenate(found)[np.argsort(np.concatenate(owners), kind="stable")]


def _filling(points: Floats) -> Ints:
    """Triangles (polygons, size - 2, 3) of polygons (polygons, size, 3). One with two dents or more is no fan."""
    size = points.shape[1]
    fan = np.c_[np.zeros(size - 2, np.int64), 1 : size - 1, 2:size]
    if size == 3:
        return np.broadcast_to(fan, (len(points), 1, 3))
    points = points - points[:, :1]
    edges = np.roll(points, -1, axis=1) - points
    normals = np.cross(points, edges).sum(axis=1)
    dents = np.einsum("pci,pi->pc", np.cross(np.roll(edges, 1, axis=1), edges), normals) < 0
    triangles = (fan + dents.argmax(axis=1)[:, None, None]) % size
    for polygon in np.flatnonzero(dents.sum(axis=1) > 1) if size > 4 else ():
        ears = _ears(points[polygon], normals[polygon])
        triangles[polygon] = 0  # Corners in a line need no triangle.
        triangles[polygon, : len(ears)] = ears[: size - 2]
    return np.asarray(triangles)


def _ears(points: Floats, normal: Floats) -> Ints:
    """Triangles (n, 3) of one polygon (size, 3), which face along its normal (3,)."""
    from mapbox_earcut import triangulate_float64

    flat = np.ascontiguousarray(np.delete(points, np.abs(normal).argmax(), axis=1))
    ears = triangulate_float64(flat, np.array([len(flat)], np.uint32)).astype(np.int64).reshape(-1, 3)
    a, b, c = points[ears.T]
    return np.where((np.cross(b - a, c - a) @ normal < 0)[:, None], ears[:, ::-1], ears)


def _require_finite(values: Floats) -> None:
    if not (np.abs(values) < 1e18).all():
        raise damaged("its positions hold NaN or infinity")
