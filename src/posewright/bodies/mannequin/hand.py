"""The cage of the left hand. Its tables are in hand space (see `bones.DIGITS`), in millimetres."""

import numpy as np

from posewright.bodies.mannequin.bones import DIGITS, from_hand
from posewright.bodies.mannequin.cage import Cage, Loop, Region, around, oval
from posewright.core.arrays import Floats
from posewright.core.humanoid import FINGERS

# From the wrist to the thumb's web: thumb side (x, y), little finger's side (x, y), palm z, back z, squareness.
_HEEL = (
    (27, 0, -27, 0, 17, -18, 2.3),
    (36, -15, -33, -18, 18, -17, 2.7),
    (48, -31, -38, -38, 18, -16, 3.0),
)
# The ring that forks: palm face from the little finger's side, round the thumb, back of the hand, and the edge.
# fmt: off
_FORK = np.array([
    (-36, -58, 16), (-19, -60, 17.5), (-1, -61, 15.5), (15, -61, 16.5), (28, -60, 17),
    (42, -55, 18), (55, -49, 14), (60, -46, 3), (55, -49, -9), (42, -55, -13),
    (29, -60, -12), (15, -61, -15), (-1, -61, -16), (-19, -60, -14), (-36, -58, -10),
    (-42, -58, 3),
])
# fmt: on
_WEB = np.array([38, -70, 3])
# Across the palm, at the edges of the fingers: x, and the y of the knuckles.
_EDGES = np.array([(-38, -85), (-19.5, -90), (-0.5, -94), (19.5, -94), (40, -92)])
# Rings from there to the webs: how far past the knuckles, palm z, back z.
_PALM = ((-14, 17.5, -14), (-1, 18, -14), (13, 17, -8))
# Each digit's half width and half depth.
_RADII = {"thumb": (13.8, 13), "index": (11.8, 12), "middle": (11.8, 12), "ring": (11.4, 11.6), "pinky": (10.6, 10.6)}
# A finger's rings: place along it (0, 1, 2 are its knuckles; 3 its tip), and share of its radius.
_FINGER = ((0.55, 1.0), (0.85, 1.0), (1.0, 1.0), (1.25, 0.96), (1.8, 0.92), (2.2, 0.9), (2.62, 0.87), (2.95, 0.64))
_THUMB = ((1.3, 1.08), (1.72, 0.96), (2.0, 0.98), (2.3, 0.94), (2.68, 0.86), (2.96, 0.56))


def add_hand(cage: Cage, loop: Loop) -> None:
    """loop: the 16 vertices at the end of the forearm."""
    for thumb_x, thumb_y, edge_x, edge_y, palm, back, squareness in _HEEL:
        middle, depth = (palm + back) / 2, (palm - back) / 2
        ring = oval(around(16), (thumb_x, thumb_y, middle), (edge_x, edge_y, middle), (0, 0, depth), squareness)
        loop = cage.extend(loop, from_hand(ring / 1000), Region.ARM)
    fork = cage.extend(loop, from_hand(_FORK / 1000), Region.ARM)
    web = cage.add(from_hand(_WEB[None] / 1000), Region.ARM)
    _add_digit(cage, fork[4:11] + web, "thumb", _THUMB)

    loop = fork[:5] + web + fork[10:]
    for section in _PALM:
        rows = _across_palm(*section)
        loop = cage.extend(loop, from_hand(np.r_[rows[0], rows[1, 4:], rows[2, ::-1], rows[1, :1]]), Region.ARM)
    webs = cage.add(from_hand(rows[1, 1:4] - (0, 0.003, 0)), Region.ARM)
    palm_side, between, back_side = loop[:5], [loop[11], *webs, loop[5]], loop[10:5:-1]
    for i, finger in enumerate(FINGERS[:0:-1]):
        root = [palm_side[i], palm_side[i + 1], between[i + 1], back_side[i + 1], back_side[i], between[i]]
        _add_digit(cage, root, finger, _FINGER)


def _across_palm(past: float, palm: float, back: float) -> Floats:
    """(3 rows: palm, middle, back; 5; 3), in metres."""
    rows = np.array([[(x, y - past, z) for x, y in _EDGES] for z in (palm, (palm + back) / 2, back)])
    rows[::2, 0, 0] += 2.5  # Round the hand's edges.
    rows[::2, 4, 0] -= 2.5
    rows[1, [0, 4], 0] += (-2, 2)
    rows[2, [0, 4], 2] += (4, 2)
    return np.asarray(rows / 1000)


def _add_digit(cage: Cage, loop: Loop, finger: str, rings: tuple[tuple[float, float], ...]) -> None:
    knuckles = DIGITS[finger]
    axis = knuckles[3] - knuckles[1]
    across = np.cross(axis, (0, 0, 1)) / np.linalg.norm(axis)
    for place, share in rings:
        centre = np.array([np.interp(place, range(4), column) for column in knuckles.T])
        width, depth = share * np.array(_RADII[finger]) / 1000
        ring = oval(around(len(loop)), centre + width * across, centre - width * across, (0, 0, depth), 2.3)
        loop = cage.extend(loop, from_hand(ring), Region[finger.upper()])
    cage.close([*loop, loop[0]], from_hand(knuckles[3] + 0.04 * axis))
