"""The figure's colours. Triangles are cut along each hem, so that borders are clean whatever the mesh does there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import ramp
from posewright.core.arrays import Floats, Ints
from posewright.core.character import Colour

COLOURS: dict[str, Colour] = {"body": (0.74, 0.62, 0.51), "bright": (0.012, 0.3, 0.36), "dark": (0.026, 0.034, 0.058)}
_BODY, _BRIGHT, _DARK = range(3)
_NEAREST_CUT = 0.04  # Of an edge's length: a cut nearer than this to a vertex goes through the vertex.

Hem = Callable[[Floats], Floats]  # From points (n, 3) of the standard left half to values (n,) that are 0 on the hem


@dataclass
class Dressed:
    """A half surface with its colours."""

    values: Floats  # (vertices, 3 + n): the position, then anything else that a new vertex takes from its neighbours
    faces: Ints  # (triangles, 3)
    paints: Ints  # (triangles,), indices into `COLOURS`


def dress(values: Floats, faces: Ints) -> Dressed:
    mesh = Dressed(values, faces, np.full(len(faces), _BODY))
    for hem, over, paint in _layers():
        _paint_inside(mesh, hem, over, paint)
    return mesh


def hair(points: Floats) -> Floats:
    """About how many metres each point (n, 3) lies inside the hairline."""
    x, y, z = points.T
    bearing = np.degrees(np.arctan2(x, z - 0.008))
    line = 1.703 - 0.004 * ramp(bearing, 0, 45) - 0.043 * ramp(bearing, 42, 82) - 0.074 * ramp(bearing, 98, 150)
    return np.asarray(y - line)


def _layers() -> Iterator[tuple[Hem, int, int]]:
    """In order: the hem, the colour that it paints over, and the colour that goes on its positive side."""
    yield lambda p: np.minimum.reduce([_shirt(p), _shorts(p), _sleeves(p)]), _BODY, _BRIGHT
    yield lambda p: 1.012 - 0.1 * p[:, 2] - p[:, 1], _BRIGHT, _DARK
    yield lambda p: np.maximum(0.011 - _shirt(p), 0.014 - _sleeves(p)), _BRIGHT, _DARK
    yield hair, _BODY, _DARK
    yield lambda p: 0.078 + 0.016 * ramp(np.abs(p[:, 2] + 0.005), 0, 0.05) - p[:, 1], _BODY, _DARK
    yield lambda p: 0.014 + 0.008 * ramp(p[:, 2], 0.12, 0) - p[:, 1], _DARK, _BRIGHT


def _shirt(points: Floats) -> Floats:
    """Below the collar, which dips in front."""
    x, y, z = points.T
    return np.asarray(1.482 - 0.42 * z - 2.2 * z * z + 1.5 * x * x - y)


def _shorts(points: Floats) -> Floats:
    return points[:, 1] - 0.665


def _sleeves(points: Floats) -> Floats:
    from_shoulder = points - bones.SHOULDER
    on_arm = from_shoulder[:, 0] > 0
    return np.where(on_arm, 0.135 - from_shoulder @ bones.ARM_AXIS, 0.1)


def _paint_inside(mesh: Dressed, hem: Hem, over: int, paint: int) -> None:
    level = hem(mesh.values[:, :3])
    ends = np.stack([mesh.faces, np.roll(mesh.faces, -1, axis=1)], axis=-1)  # (triangles, 3 edges, 2)
    a, b = ends[mesh.paints == over].reshape(-1, 2).T
    crossed = level[a] * level[b] < 0
    a, b = np.unique(np.sort([a[crossed], b[crossed]], axis=0), axis=1)
    share = level[a] / (level[a] - level[b])
    level[np.r_[a[share < _NEAREST_CUT], b[share > 1 - _NEAREST_CUT]]] = 0
    cut = level[a] * level[b] < 0
    a, b, share = a[cut], b[cut], share[cut, None]

    added = {(int(i), int(j)): new for new, (i, j) in enumerate(zip(a, b, strict=True), len(level))}
    touched = np.isin(mesh.faces, np.r_[a, b]).sum(axis=1) >= 2
    pieces = [_split(face, added) for face in mesh.faces[touched].tolist()]
    mesh.values = np.r_[mesh.values, mesh.values[a] * (1 - share) + mesh.values[b] * share]
    mesh.faces = np.concatenate([mesh.faces[~touched], *pieces])
    mesh.paints = np.r_[mesh.paints[~touched], np.repeat(mesh.paints[touched], [len(piece) for piece in pieces])]
    inside = np.r_[level, np.zeros(len(a))][mesh.faces].sum(axis=1) > 0
    mesh.paints[inside & (mesh.paints == over)] = paint


def _split(face: list[int], added: dict[tuple[int, int], int]) -> list[list[int]]:
    """A triangle's pieces, given the vertices added on edges."""
    for turn in range(3):
        a, b, c = face[turn:] + face[:turn]
        if (new := added.get((min(a, b), max(a, b)))) is not None:
            return _split([a, new, c], added) + _split([new, b, c], added)
    return [face]
