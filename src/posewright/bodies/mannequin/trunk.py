"""The cage of the trunk, neck and head: half rings from the breastbone round to the spine."""

import numpy as np

from posewright.bodies.mannequin.cage import Cage, Loop, Region, around, oval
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
    (1225, 114, 1225,  -87, 142, 1225, 2.5),
    (1268, 121, 1270,  -96, 150, 1270, 2.6),
    (1308, 124, 1315, -101, 152, 1312, 2.7),
    (1346, 118, 1358, -102, 152, 1352, 2.7),
    (1382, 103, 1398,  -99, 154, 1392, 2.6),
    (1412,  84, 1431,  -91, 150, 1426, 2.4),
    (1435,  66, 1460,  -79, 135, 1460, 2.1),
    (1451,  53, 1481,  -66,  92, 1477, 2.0),
    (1468,  48, 1500,  -55,  60, 1495, 2.0),
    (1493,  50, 1523,  -47,  50, 1518, 2.0),
)
# The same, and then how much narrower the front is than the back. The lower rings tilt to follow the jaw.
_HEAD = (
    (1520,  55.0, 1546, -45, 49.0, 1541, 2.00, 0.000),
    (1528,  72.0, 1564, -48, 51.0, 1556, 2.00, 0.100),
    (1526,  95.0, 1579, -54, 57.0, 1563, 2.00, 0.290),
    (1539, 103.0, 1591, -61, 62.0, 1575, 2.00, 0.260),
    (1554, 104.0, 1601, -67, 65.0, 1586, 2.06, 0.210),
    (1566, 104.5, 1609, -72, 67.0, 1595, 2.11, 0.170),
    (1577, 104.5, 1616, -76, 68.4, 1603, 2.16, 0.135),
    (1587, 104.0, 1623, -79, 69.4, 1611, 2.20, 0.110),
    (1597, 103.0, 1630, -81, 70.2, 1619, 2.24, 0.090),
    (1609, 102.0, 1638, -83, 71.0, 1628, 2.27, 0.070),
    (1623, 101.5, 1647, -85, 71.6, 1639, 2.30, 0.060),
    (1638, 101.0, 1657, -86, 72.0, 1651, 2.30, 0.060),
    (1654, 102.0, 1669, -85, 73.0, 1664, 2.30, 0.070),
    (1674, 100.0, 1684, -81, 72.0, 1681, 2.30, 0.070),
    (1698,  93.0, 1703, -72, 67.0, 1702, 2.20, 0.060),
    (1721,  76.0, 1722, -55, 55.0, 1722, 2.10, 0.040),
    (1738,  45.0, 1738, -28, 32.0, 1738, 2.00, 0.000),
)
# fmt: on
_CROWN = np.array([0, 1.7425, 0.008])
_CROTCH = np.array([[0, 0.852, -0.058], [0, 0.838, -0.004], [0, 0.85, 0.048]])
_ARMHOLE_RINGS, _ARMHOLE_COLUMNS = range(10, 15), range(4, 9)

_EVEN = np.linspace(0, np.pi, 13)
_FACIAL = np.radians([0, 5, 12, 22, 35, 51, 70, 87, 100, 113, 132, 156, 180])  # Close together where the nose is.


def add_trunk(cage: Cage) -> tuple[Loop, Loop]:
    """Returns the openings for the arm and the leg, each of 16 vertices."""
    sections = [_half_ring(_EVEN, *row) for row in _TRUNK]
    for number, row in enumerate(_HEAD):
        sections.append(_half_ring(_EVEN + (_FACIAL - _EVEN) * min(1, (number + 1) / 4), *row))
    grid = np.array(sections)

    low, high, front, back = _ARMHOLE_RINGS[0], _ARMHOLE_RINGS[-1], _ARMHOLE_COLUMNS[0], _ARMHOLE_COLUMNS[-1]
    rim = [(high, c) for c in range(front, back)] + [(r, back) for r in range(high, low, -1)]
    rim += [(low, c) for c in range(back, front, -1)] + [(r, front) for r in range(low, high)]
    armhole = oval(around(16) - np.pi / 4, (0.146, 1.461, -0.004), (0.15, 1.316, 0.004), (0, 0, -0.07), 2.6)
    armhole[:, 0] -= 2.4 * armhole[:, 2] ** 2
    grid[tuple(np.transpose(rim))] = armhole

    vertex = {
        (r, c): cage.add(grid[r, c][None], Region.TRUNK)[0]
        for r, c in np.ndindex(grid.shape[:2])
        if not (low < r < high and front < c < back)
    }
    for r, c in np.ndindex(len(grid) - 1, len(_EVEN) - 1):
        if not (low <= r < high and front <= c < back):
            cage.faces.append([vertex[r, c], vertex[r, c + 1], vertex[r + 1, c + 1], vertex[r + 1, c]])
    bottom, top = ([vertex[r, c] for c in range(len(_EVEN))] for r in (0, len(grid) - 1))
    cage.close(top, _CROWN)
    return [vertex[place] for place in rim], bottom + cage.add(_CROTCH, Region.TRUNK)


def _half_ring(angles: Floats, *row: float) -> Floats:
    front_y, front_z, back_y, back_z, side_x, side_y, squareness, *taper = row
    points = oval(angles, (0, front_y, front_z), (0, back_y, back_z), (side_x, 0, 0), squareness)
    points[:, 1] += (side_y - (front_y + back_y) / 2) * (points[:, 0] / side_x) ** 2
    points[:, 0] *= 1 - sum(taper) * np.cos(angles)
    return points / 1000
