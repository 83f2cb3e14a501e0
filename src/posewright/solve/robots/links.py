"""A robot's links, and where they are. A place is a row of 7 numbers: a world position and a quaternion."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.jit import subroutine
from posewright.solve.kernels.kinematics import facing, origin
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Quaternion, Vector, compose, hinge, plus, quaternion, turn, vector

# A link's role. A hip, a shoulder or a wrist is the last of three hinges in a row, which together make a ball joint.
PLAIN, ELBOW, HIP, SHOULDER, WRIST = range(5)

LINK = np.dtype(
    [
        ("parent", "i8"),
        ("offset", "f8", 3),  # In the parent's space
        ("tilt", "f8", 4),  # From the parent, with the hinge at zero
        ("axis", "f8", 3),  # In its own space
        ("lower", "f8"),  # Radians. A fixed link has no range.
        ("upper", "f8"),
        ("driver", "i8"),  # The humanoid link that says where it is wanted...
        ("from_driver", "f8", 3),  # ...and its place and rotation in that link's space
        ("in_stance", "f8", 4),
        ("turn", "f8", 3),  # Costs, which `machine` explains
        ("place", "f8"),
        ("hold", "f8"),
        ("ground", "f8"),
        ("pull", "f8"),
        ("torque", "f8", 2),
        ("steadiness", "f8"),
        ("first", "i8"),  # Its probes
        ("end", "i8"),
        ("radius", "f8"),  # Of a ball that holds them
        ("role", "i8"),
    ]
)


@subroutine
def put(places: Floats, link: int, at: Vector, q: Quaternion) -> None:
    places[link, 0], places[link, 1], places[link, 2] = at
    places[link, 3], places[link, 4], places[link, 5], places[link, 6] = q


@subroutine
def point_of(places: Floats, link: int, local: Vector) -> Vector:
    return plus(origin(places, link), turn(facing(places, link), local), 1.0)


@subroutine
def place_below_root(links: Records, angles: Floats, places: Floats) -> None:
    for index in range(1, len(links)):
        link = links[index]
        tilted = compose(facing(places, link.parent), quaternion(link.tilt))
        at = point_of(places, link.parent, vector(link.offset))
        put(places, index, at, compose(tilted, hinge(vector(link.axis), angles[index])))
