"""Anatomy finer than the cage, pressed into the subdivided surface."""

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import ramp
from posewright.bodies.mannequin.outfit import hair
from posewright.bodies.mannequin.surface import Surface
from posewright.core.arrays import Floats

# Soft pushes, in millimetres: centre, reach along each axis, and the push at the centre.
# fmt: off
_STROKES = {
    "nose tip":       ((  0, 1603,  103), (10,   9, 30), ( 0, 0,  12)),
    "nose bridge":    ((  0, 1617,  102), ( 9,  19, 30), ( 0, 0,  11)),
    "nostril":        (( 13, 1600,  102), ( 7,   7, 30), ( 0, 0,   4)),
    "eye socket":     (( 27, 1638,   94), (18,  13, 30), ( 0, 0, -10)),
    "eyelid":         (( 32, 1635,   92), (12,   7, 30), ( 0, 0,   5)),
    "brow":           (( 30, 1655,   96), (26,   9, 30), ( 0, 0,   2)),
    "cheekbone":      (( 52, 1612,   76), (20,  15, 25), ( 2, 0,   2)),
    "upper lip":      ((  0, 1581,  105), (19,   5, 30), ( 0, 0,   4)),
    "mouth":          ((  0, 1576,  105), (24,   3, 30), ( 0, 0,  -3)),
    "lower lip":      ((  0, 1569,  104), (16,   5, 30), ( 0, 0,   4)),
    "chin":           ((  0, 1540,  103), (18,  11, 30), ( 0, 0,   3)),
    "collarbone":     (( 62, 1444,   52), (48,  11, 35), ( 0, 1,   4)),
    "chest":          (( 68, 1318,  115), (58,  48, 60), ( 0, 0,  11)),
    "buttock":        (( 72,  912,  -98), (56,  62, 60), ( 0, 0, -19)),
    "shoulder blade": (( 80, 1350,  -98), (45,  65, 50), ( 0, 0,  -8)),
    "spine":          ((  0, 1200,  -80), (22, 170, 60), ( 0, 0,   6)),
    "kneecap":        (( 92,  503,   64), (26,  30, 30), ( 0, 0,   4)),
    "outer ankle":    ((121,   76,   -6), (20,  16, 16), ( 4, 0,   0)),
    "inner ankle":    (( 62,   84,    2), (20,  16, 16), (-4, 0,   0)),
    "arch":           (( 58,    0,   45), (28,  20, 38), ( 3, 11,  0)),
}
# fmt: on
_HAIR_DEPTH = 0.008  # Metres
_SOLE_ROUNDING = 0.001, 0.004  # Metres: what is below the first lies on the floor; what is above the second stays.


def sculpt(surface: Surface) -> Floats:
    """The surface's points (vertices, 3), carved. They stand on y = 0."""
    points = surface.points
    pushed = points + _HAIR_DEPTH * ramp(hair(points), -0.002, 0.026)[:, None] * surface.normals()
    for centre, reach, push in np.array(list(_STROKES.values())) / 1000:
        near = np.flatnonzero(np.abs(points[:, 1] - centre[1]) < 4 * reach[1])
        # The other half's stroke reaches over the seam too, so that the two halves meet without a crease.
        for flip in (np.ones(3), bones.MIRROR) if centre[0] else (np.ones(3),):
            strength = np.exp(-(((points[near] - centre * flip) / reach) ** 2).sum(axis=1))
            pushed[near] += strength[:, None] * push * flip
    pushed[surface.seam, 0] = 0
    height = pushed[:, 1].clip(0)
    crown = (bones.HEIGHT - height.max()) * ramp(height, 1.68, height.max())
    pushed[:, 1] = height * ramp(height, *_SOLE_ROUNDING) + crown
    return pushed
