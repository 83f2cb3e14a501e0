"""The cage of the trunk, neck and head: half rings from the breastbone round to the spine."""

import numpy as np

from posewright.bodies.mannequin.cage import Cage, Loop, Paint, Region, around, oval
from posewright.core.arrays import Floats

# Millimetres: front (y, z), back (y, z), side (x, y), and how square the section is (2 is an ellipse).
# fmt: off
_TRUNK = (
    ( 892,  76,  892,  -92, 170,  925, 2.5),
    ( 935,  88,  940, -104, 166,  960, 2.5),
    ( 978,  95,  988,  -98, 157,  995, 2.4),
    (1018,  97, 1032,  -80, 144, 1030, 2.4),
    (1055,  96, 1065,  -68, 133, 1063, 2.4),
    (1095,  96, 1100,  -62, 125, 1098, 2.4),
    (1135,  99, 1138,  -65, 125, 1137, 2.4),
    (1180, 106, 1180,  -75, 132, 1180, 2.4),
    (1225, 114, 1225,  -87, 140, 1225, 2.5),
    (1268, 121, 1270,  -96, 145, 1270, 2.6),
    (1308, 124, 1315, -101, 148, 1312, 2.7),
    (1346, 118, 1358, -102, 152, 1352, 2.7),
    (1382, 103, 1398,  -99, 154, 1392, 2.6),
    (1414,  83, 1435,  -90, 150, 1432, 2.4),
    (1438,  65, 1466,  -77, 135, 1468, 2.1),
    (1454,  54, 1488,  -64,  92, 1486, 2.0),
    (1470,  50, 1506,  -54,  62, 1504, 2.0),
    (1492,  52, 1525,  -48,  52, 1522, 2.0),
)
# The same, and then how much narrower the front is than the back. The lower rings tilt to follow the jaw.
_HEAD = (
    (1514,  58, 1544,  -47,  51, 1538, 2.0, 0.00),
    (1520,  78, 1562,  -50,  55, 1550, 2.1, 0.10),
    (1521, 101, 1578,  -56,  63, 1558, 2.2, 0.22),
    (1539, 109, 1592,  -64,  67, 1574, 2.2, 0.20),
    (1557, 106, 1604,  -72,  69, 1588, 2.3, 0.16),
    (1573, 109, 1615,  -78,  71, 1601, 2.3, 0.12),
    (1589, 108, 1626,  -83,  73, 1613, 2.4, 0.08),
    (1603, 107, 1637,  -87,  74, 1625, 2.4, 0.06),
    (1620, 105, 1648,  -89,  75, 1638, 2.4, 0.06),
    (1638, 103, 1660,  -90,  76, 1652, 2.4, 0.07),
    (1656, 106, 1673,  -89,  77, 1667, 2.4, 0.08),
    (1676, 104, 1688,  -86,  76, 1684, 2.3, 0.08),
    (1701,  97, 1707,  -77,  71, 1705, 2.2, 0.07),
    (1726,  79, 1728,  -59,  58, 1727, 2.1, 0.05),
    (1745,  47, 1745,  -31,  34, 1745, 2.0, 0.00),
)
# fmt: on
_CROWN = np.array([0, 1.754, 0.008])
_CROTCH = np.array([[0, 0.852, -0.058], [0, 0.838, -0.004], [0, 0.85, 0.048]])
_WAIST_RING, _COLLAR_RING = 3, 15
_ARMHOLE_RINGS, _ARMHOLE_COLUMNS = range(10, 15), range(4, 9)

_EVEN = np.linspace(0, np.pi, 13)
_FACIAL = np.radians([0, 5, 12, 22, 34, 48, 64, 82, 98, 115, 135, 157, 180])  # Close together where the nose is.


def add_trunk(cage: Cage) -> tuple[Loop, Loop]:
    """Returns the openings for the arm and the leg, each of 16 vertices."""
    sections = [_half_ring(_EVEN, *row) for row in _TRUNK]
    for number, row in enumerate(_HEAD):
        sections.append(_half_ring(_EVEN + (_FACIAL - _EVEN) * min(1, (number + 1) / 4), *row))
    grid = np.array(sections)

    low, high, front, back = _ARMHOLE_RINGS[0], _ARMHOLE_RINGS[-1], _ARMHOLE_COLUMNS[0], _ARMHOLE_COLUMNS[-1]
    rim = [(high, c) for c in range(front, back)] + [(r, back) for r in range(high, low, -1)]
    rim += [(low, c) for c in range(back, front, -1)] + [(r, front) for r in range(low, high)]
    armhole = oval(around(16) - np.pi / 4, (0.146, 1.468, -0.004), (0.146, 1.308, 0.004), (0, 0, -0.07), 2.6)
    armhole[:, 0] -= 2.4 * armhole[:, 2] ** 2
    grid[tuple(np.transpose(rim))] = armhole

    vertex = {
        (r, c): cage.add(grid[r, c][None], Region.TRUNK)[0]
        for r, c in np.ndindex(grid.shape[:2])
        if not (low < r < high and front < c < back)
    }
    for r, c in np.ndindex(len(grid) - 1, len(_EVEN) - 1):
        if not (low <= r < high and front <= c < back):
            paint = Paint.SHORTS if r < _WAIST_RING else Paint.TOP if r < _COLLAR_RING else Paint.BODY
            cage.face([vertex[r, c], vertex[r, c + 1], vertex[r + 1, c + 1], vertex[r + 1, c]], paint)
    bottom, top = ([vertex[r, c] for c in range(len(_EVEN))] for r in (0, len(grid) - 1))
    cage.close(top, _CROWN)
    return [vertex[place] for place in rim], bottom + cage.add(_CROTCH, Region.TRUNK)


def _half_ring(angles: Floats, *row: float) -> Floats:
    front_y, front_z, back_y, back_z, side_x, side_y, squareness, *taper = row
    points = oval(angles, (0, front_y, front_z), (0, back_y, back_z), (side_x, 0, 0), squareness)
    points[:, 1] += (side_y - (front_y + back_y) / 2) * (points[:, 0] / side_x) ** 2
    points[:, 0] *= 1 - sum(taper) * np.cos(angles)
    return points / 1000
