"""Anatomy finer than the cage, pressed into the subdivided surface."""

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import ramp
from posewright.core.arrays import Floats

# Soft pushes, in millimetres: centre, reach along each axis, and the push at the centre.
# fmt: off
_STROKES = {
    "nose tip":       ((  0, 1600,  108), (12, 11, 30), (0, 0, 17)),
    "nose bridge":    ((  0, 1620,  105), ( 9, 18, 30), (0, 0, 10)),
    "eye socket":     (( 31, 1637,   96), (19, 12, 30), (0, 0, -8)),
    "brow":           (( 28, 1657,  100), (28,  9, 30), (0, 0, 3)),
    "chest":          (( 68, 1315,  115), (52, 48, 60), (0, 0, 12)),
    "buttock":        (( 72,  915,  -98), (52, 65, 60), (0, 0, -20)),
    "shoulder blade": (( 80, 1350,  -98), (45, 65, 50), (0, 0, -8)),
    "spine":          ((  0, 1200,  -80), (22, 170, 60), (0, 0, 6)),
    "arch":           (( 58,    0,   45), (30, 22, 38), (3, 15, 0)),
}
# fmt: on
_SOLE_ROUNDING = 0.002  # Metres: how softly the flat of the sole meets the side of the foot.


def sculpt(points: Floats) -> Floats:
    """points: (vertices, 3), the left half in world metres."""
    pushed = points.copy()
    for centre, reach, push in np.array(list(_STROKES.values())) / 1000:
        # The other half's stroke reaches over the seam too, so that the two halves meet without a crease.
        for flip in (np.ones(3), bones.MIRROR) if centre[0] else (np.ones(3),):
            pushed += np.exp(-(((points - centre * flip) / reach) ** 2).sum(axis=1))[:, None] * push * flip
    height = pushed[:, 1]
    pushed[:, 1] = height * ramp(height, _SOLE_ROUNDING / 2, 2 * _SOLE_ROUNDING) + 0.0
    pushed[:, 1] += (bones.HEIGHT - height.max()) * ramp(height, 1.68, height.max())
    return pushed
