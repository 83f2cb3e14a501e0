"""The figure's colours. Triangles are cut along each hem, so that borders are clean whatever the mesh does there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import ramp
from posewright.core.arrays import Floats, Ints
from posewright.core.part import Colour

COLOURS: dict[str, Colour] = {"body": (0.7, 0.52, 0.38), "bright": (0.012, 0.3, 0.36), "dark": (0.026, 0.034, 0.058)}
_BODY, _BRIGHT, _DARK = range(3)
_NEAREST_CUT = 0.04  # Of an edge's length: a cut nearer than this to a vertex goes through the vertex.

# From points (n, 3) of the standard left half, in metres, to values (n,) that are 0 on the hem and positive inside it.
Hem = Callable[[Floats], Floats]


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
    line = 1.703 - 0.09 * ramp(bearing, 0, 108) ** 1.3 - 0.028 * ramp(bearing, 80, 170)
    return np.asarray(0.8 * (y - line))


def _layers() -> Iterator[tuple[Hem, int, int]]:
    """In order: the hem, the colour that it paints over, and the colour that goes on its positive side."""
    yield _clothes, _BODY, _BRIGHT
    yield _below_waist, _BRIGHT, _DARK
    yield _collar_and_cuffs, _BRIGHT, _DARK
    yield hair, _BODY, _DARK
    yield _shoes, _BODY, _DARK
    yield _soles, _DARK, _BRIGHT


def _clothes(points: Floats) -> Floats:
    return np.asarray(np.min([_shirt(points), _sleeves(points), points[:, 1] - 0.665], axis=0))


def _below_waist(points: Floats) -> Floats:
    return 1.012 - 0.1 * points[:, 2] - points[:, 1]


def _collar_and_cuffs(points: Floats) -> Floats:
    return np.asarray(np.maximum(0.009 - _shirt(points), 0.014 - _sleeves(points)))


def _shoes(points: Floats) -> Floats:
    return 0.074 + 0.007 * ramp(np.abs(points[:, 2] + 0.002), 0, 0.04) - points[:, 1]


def _soles(points: Floats) -> Floats:
    return 0.014 + 0.008 * ramp(points[:, 2], 0.12, 0) - points[:, 1]


def _shirt(points: Floats) -> Floats:
    """Below the collar, which dips in front."""
    x, y, z = points.T
    return np.asarray(1.488 - 0.42 * z - 1.6 * z * z + 0.6 * x * x - y + 0.1 * ramp(x, 0.08, 0.14))


def _sleeves(points: Floats) -> Floats:
    from_shoulder = points - bones.SHOULDER
    on_arm = from_shoulder[:, 0] > 0
    return np.where(on_arm, 0.135 - from_shoulder @ bones.ARM_AXIS, 0.1)


def _paint_inside(mesh: Dressed, hem: Hem, over: int, paint: int) -> None:
    level = hem(mesh.values[:, :3])
    faces = mesh.faces[mesh.paints == over]
    a, b = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    crossed = level[a] * level[b] < 0
    a, b = np.array(sorted({(min(edge), max(edge)) for edge in np.c_[a, b][crossed].tolist()})).T
    share = level[a] / (level[a] - level[b])
    level[np.r_[a[share < _NEAREST_CUT], b[share > 1 - _NEAREST_CUT]]] = 0
    cut = level[a] * level[b] < 0
    a, b, share = a[cut], b[cut], share[cut, None]

    added = {(int(i), int(j)): new for new, (i, j) in enumerate(zip(a, b, strict=True), len(level))}
    touched = (level[mesh.faces] * level[np.roll(mesh.faces, 1, axis=1)] < 0).any(axis=1)
    pieces = [_split(face, added) for face in mesh.faces[touched].tolist()]
    mesh.values = np.r_[mesh.values, mesh.values[a] * (1 - share) + mesh.values[b] * share]
    mesh.faces = np.r_[mesh.faces[~touched], [face for piece in pieces for face in piece]]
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
