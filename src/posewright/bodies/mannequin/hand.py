"""The cage of the left hand. Its tables are in hand space (see `bones.DIGITS`), in millimetres."""

import numpy as np

from posewright.bodies.mannequin.bones import DIGITS, from_hand
from posewright.bodies.mannequin.cage import Cage, Loop, Region, around, oval
from posewright.core.arrays import Floats
from posewright.core.humanoid import FINGERS

# From the wrist to the thumb's web: thumb side (x, y), little finger's side (x, y), palm z, back z, squareness.
_HEEL = (
    (27, 0, -26, 0, 17, -17, 2.3),
    (35, -14, -32, -18, 18, -15, 2.7),
    (48, -30, -37, -38, 18, -14, 3.0),
)
# The ring that forks: palm face from the little finger's side, round the thumb, back of the hand, and the edge.
# fmt: off
_FORK = np.array([
    (-35, -56, 15), (-19, -58, 17), (-1, -59, 15), (16, -58, 16), (31, -55, 16),
    (44, -50, 17), (55, -44, 13), (59, -41, 3), (54, -44, -7), (43, -50, -10),
    (31, -55, -10), (16, -58, -13), (-1, -59, -14), (-19, -58, -12), (-35, -56, -8),
    (-41, -56, 3),
])
# fmt: on
_WEB = np.array([37, -64, 3])
# Across the palm, at the edges of the fingers: x, and the y of the knuckles.
_EDGES = np.array([(-38, -82), (-19.5, -88), (-0.5, -93), (19.5, -94), (39, -91)])
# Rings from there to the webs: how far past the knuckles, palm z, back z.
_PALM = ((-16, 17, -12), (-1, 17.5, -12), (13, 16, -6))
_RADII = {"thumb": 12.6, "index": 11.2, "middle": 11.3, "ring": 10.8, "pinky": 10.0}
# A finger's rings: place along it (0, 1, 2 are its knuckles; 3 its tip), and share of its radius.
_FINGER = ((0.55, 1.0), (0.84, 0.98), (1.0, 1.02), (1.28, 0.93), (1.78, 0.9), (2.2, 0.89), (2.62, 0.86), (2.95, 0.62))
_THUMB = ((1.25, 1.08), (1.7, 0.94), (2.0, 0.98), (2.3, 0.94), (2.68, 0.86), (2.96, 0.56))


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
        palm, middle, back = _across_palm(*section)
        loop = cage.extend(loop, from_hand(np.concatenate([palm, middle[4:], back[::-1], middle[:1]])), Region.ARM)
    webs = cage.add(from_hand(middle[1:4] - (0, 0.003, 0)), Region.ARM)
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
    return rows / 1000


def _add_digit(cage: Cage, loop: Loop, finger: str, rings: tuple[tuple[float, float], ...]) -> None:
    knuckles = DIGITS[finger]
    axis = knuckles[3] - knuckles[1]
    across = np.cross(axis, (0, 0, 1)) / np.linalg.norm(axis)
    for place, share in rings:
        centre = np.array([np.interp(place, range(4), column) for column in knuckles.T])
        radius = share * _RADII[finger] / 1000
        ring = oval(around(len(loop)), centre + radius * across, centre - radius * across, (0, 0, radius), 2.3)
        loop = cage.extend(loop, from_hand(ring), Region[finger.upper()])
    cage.close([*loop, loop[0]], from_hand(knuckles[3] + 0.04 * axis))
