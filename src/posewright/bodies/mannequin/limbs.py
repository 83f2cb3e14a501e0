"""The cage of the left arm, down to the wrist, and of the left leg and foot."""

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import Cage, Loop, Paint, Region, around, oval
from posewright.core import rotations

# Millimetres from the shoulder, as if the arm hung: outer side (down, x), inner side (down, x), front z, back z.
# The first rings fan out from the armhole. The palm faces inward, so the wrist is widest from front to back.
# fmt: off
_ARM = (
    (-36, 33,  64, -76, 60, -63),
    ( -4, 50,  76, -53, 56, -58),
    ( 36, 56,  96, -44, 54, -55),
    ( 80, 52, 120, -40, 49, -52),
    (130, 42, 152, -39, 48, -50),
    (180, 39, 188, -38, 48, -45),
    (225, 35, 225, -35, 41, -39),
    (256, 34, 256, -34, 33, -35),
    (280, 35, 280, -35, 32, -36),
    (304, 37, 304, -35, 37, -36),
    (340, 38, 340, -35, 43, -38),
    (390, 31, 390, -30, 39, -35),
    (445, 24, 445, -23, 31, -30),
    (495, 19, 495, -18, 27, -26),
    (524, 18, 524, -17, 26, -26),
)
# Millimetres: outer side (y, x), inner side (y, x), front z, back z.
_LEG = (
    (885, 174, 830,  9, 86, -94),
    (835, 175, 800, 10, 92, -78),
    (775, 172, 757, 15, 95, -69),
    (705, 165, 700, 23, 93, -61),
    (640, 156, 640, 32, 85, -51),
    (580, 147, 580, 37, 74, -41),
    (535, 142, 535, 40, 66, -36),
    (497, 140, 497, 42, 66, -34),
    (460, 139, 460, 46, 56, -40),
    (415, 144, 415, 43, 50, -56),
    (360, 148, 360, 38, 46, -68),
    (295, 140, 295, 46, 40, -58),
    (220, 127, 220, 59, 34, -40),
    (150, 119, 150, 66, 30, -32),
)
# Millimetres: instep (y, z), heel or sole (y, z), inner x, outer x, and how square the lower half is.
# The rings fan round the heel, and dip below the floor, which `sculpt` then presses flat.
_FOOT = (
    (108,  32,  98, -32, 65, 119, 2.0),
    ( 90,  40,  58, -42, 60, 123, 2.0),
    ( 80,  50,  22, -60, 61, 124, 2.4),
    ( 73,  59,  -6, -50, 59, 126, 2.8),
    ( 66,  70,  -5,   0, 58, 129, 3.4),
    ( 58,  84,  -4,  50, 54, 134, 3.6),
    ( 48, 104,  -4,  94, 48, 139, 3.6),
    ( 39, 128,  -4, 126, 44, 141, 3.6),
    ( 31, 152,  -4, 152, 45, 139, 3.6),
    ( 27, 178,  -4, 178, 46, 134, 3.6),
    ( 22, 199,  -2, 199, 52, 122, 3.0),
)
# fmt: on
_TOE_TIP = np.array([0.082, 0.01, 0.206])
_SLEEVE_RINGS, _SHORTS_RINGS = 0, 4
_ANGLES = around(16)


def add_arm(cage: Cage, loop: Loop) -> Loop:
    """Returns the ring at the wrist."""
    for number, (outer_down, outer, inner_down, inner, front, back) in enumerate(_ARM):
        middle, depth = (front + back) / 2, (front - back) / 2
        hanging = oval(_ANGLES, (outer, -outer_down, middle), (inner, -inner_down, middle), (0, 0, depth)) / 1000
        paint = Paint.TOP if number < _SLEEVE_RINGS else Paint.BODY
        loop = cage.extend(loop, bones.SHOULDER + rotations.rotate(bones.ARM_TURN, hanging), Region.ARM, paint)
    return loop


def add_leg(cage: Cage, loop: Loop) -> None:
    for number, (outer_y, outer, inner_y, inner, front, back) in enumerate(_LEG):
        middle, depth = (front + back) / 2, (front - back) / 2
        ring = oval(_ANGLES, (outer, outer_y, middle), (inner, inner_y, middle), (0, 0, depth), 2.1) / 1000
        loop = cage.extend(loop, ring, Region.LEG, Paint.SHORTS if number < _SHORTS_RINGS else Paint.BODY)
    for top_y, top_z, sole_y, sole_z, inner, outer, squareness in _FOOT:
        middle, width = (inner + outer) / 2, (outer - inner) / 2
        squarenesses = np.where(np.cos(_ANGLES) < 0, squareness, 1.5 + squareness / 4)
        ring = oval(_ANGLES, (middle, top_y, top_z), (middle, sole_y, sole_z), (width, 0, 0), squarenesses) / 1000
        loop = cage.extend(loop, ring, Region.LEG)
    cage.close([*loop, loop[0]], _TOE_TIP)
