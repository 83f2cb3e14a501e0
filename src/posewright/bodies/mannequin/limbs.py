"""The cage of the left arm, down to the wrist, and of the left leg and foot."""

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import Cage, Loop, Region, around, oval
from posewright.core import rotations

# Millimetres from the shoulder, as if the arm hung: outer side (down, x), inner side (down, x), front z, back z.
# The first rings fan out from the armhole. The palm faces inward, so the wrist is widest from front to back.
# fmt: off
_ARM = (
    (-32, 24,  64, -72, 61, -64),
    ( -3, 40,  80, -53, 56, -58),
    ( 34, 50, 102, -45, 53, -54),
    ( 78, 51, 126, -42, 50, -52),
    (128, 45, 154, -41, 49, -52),
    (180, 41, 188, -40, 51, -47),
    (225, 37, 225, -37, 43, -41),
    (256, 36, 256, -36, 35, -37),
    (280, 36, 280, -36, 34, -38),
    (304, 39, 304, -37, 39, -38),
    (340, 41, 340, -38, 45, -40),
    (390, 35, 390, -34, 41, -38),
    (445, 27, 445, -26, 33, -32),
    (495, 21, 495, -20, 28, -27),
    (524, 19, 524, -17, 26, -26),
)
# Millimetres: outer side (y, x), inner side (y, x), front z, back z.
_LEG = (
    (885, 172, 830, 12, 84, -94),
    (835, 174, 800, 11, 92, -80),
    (775, 173, 757, 14, 97, -72),
    (705, 168, 700, 21, 96, -65),
    (640, 159, 640, 30, 88, -54),
    (580, 148, 580, 34, 76, -43),
    (542, 142, 542, 39, 68, -38),
    (510, 141, 510, 41, 66, -35),
    (482, 140, 482, 43, 63, -37),
    (452, 139, 452, 46, 56, -45),
    (415, 145, 415, 42, 50, -60),
    (360, 150, 360, 35, 46, -73),
    (295, 141, 295, 45, 40, -60),
    (220, 127, 220, 59, 34, -40),
    (150, 119, 150, 66, 30, -32),
)
# Millimetres: instep (y, z), heel or sole (y, z), inner x, outer x, and how square the lower half is.
# The rings fan round the heel, and dip below the floor, which `sculpt` then presses flat.
_FOOT = (
    (108,  32,  98, -32, 65, 119, 2.0),
    ( 90,  40,  58, -42, 60, 123, 2.0),
    ( 80,  50,  22, -60, 61, 124, 2.4),
    ( 76,  60,  -7, -54, 58, 127, 2.8),
    ( 71,  72,  -5,  -6, 57, 130, 3.4),
    ( 64,  87,  -6,  48, 54, 135, 4.0),
    ( 54, 107,  -8,  94, 48, 140, 4.0),
    ( 45, 129,  -8, 126, 44, 142, 4.0),
    ( 38, 152,  -8, 152, 45, 140, 4.0),
    ( 34, 178,  -6, 178, 48, 133, 4.0),
    ( 27, 197,  -3, 197, 57, 119, 3.0),
    ( 17, 207,   3, 207, 72, 101, 2.2),
)
# fmt: on
_TOE_TIP = np.array([0.086, 0.01, 0.208])
_ANGLES = around(16)


def add_arm(cage: Cage, loop: Loop) -> Loop:
    """Returns the ring at the wrist."""
    for outer_down, outer, inner_down, inner, front, back in _ARM:
        middle, depth = (front + back) / 2, (front - back) / 2
        hanging = oval(_ANGLES, (outer, -outer_down, middle), (inner, -inner_down, middle), (0, 0, depth)) / 1000
        roll = np.interp(outer_down, (60, 190, 300, 450), (0, 1, 1, 0)) * np.radians(bones.UPPER_ARM_ROLL)
        hanging = rotations.rotate(rotations.about([0, -1, 0], roll), hanging)
        loop = cage.extend(loop, bones.SHOULDER + rotations.rotate(bones.ARM_TURN, hanging), Region.ARM)
    return loop


def add_leg(cage: Cage, loop: Loop) -> None:
    for outer_y, outer, inner_y, inner, front, back in _LEG:
        middle, depth = (front + back) / 2, (front - back) / 2
        ring = oval(_ANGLES, (outer, outer_y, middle), (inner, inner_y, middle), (0, 0, depth), 2.1) / 1000
        loop = cage.extend(loop, ring, Region.LEG)
    for top_y, top_z, sole_y, sole_z, inner, outer, squareness in _FOOT:
        middle, width = (inner + outer) / 2, (outer - inner) / 2
        squarenesses = np.where(np.cos(_ANGLES) < 0, squareness, 1.5 + squareness / 4)
        ring = oval(_ANGLES, (middle, top_y, top_z), (middle, sole_y, sole_z), (width, 0, 0), squarenesses) / 1000
        loop = cage.extend(loop, ring, Region.LEG)
    cage.close([*loop, loop[0]], _TOE_TIP)
