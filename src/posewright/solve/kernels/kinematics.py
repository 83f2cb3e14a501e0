"""Forward kinematics.

A pose is one flat array of channels: the root's position, then an angle for each hinge. A placement is one row of
`PLACEMENT` numbers: a world position, a quaternion, and the same rotation as a row-major matrix. Every link's space has
the world's axes in the stance, where all angles are zero.
"""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Floats, Floats1, Floats2, Floats3, Ints, Ints1
from posewright.core.jit import kernel, subroutine
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Quaternion,
    Vector,
    compose,
    cross,
    dot,
    hinge,
    plus,
    quaternion,
    store,
    turn,
    undo,
    vector,
)

PLACEMENT = 16
ROLL_FADE = 1.1  # radians

LINK = np.dtype(  # Parents come first.
    [
        ("parent", "i8"),  # -1 for the root
        ("facing", "i8"),  # The link that its angles are measured from: its parent, or one above unsolved hinges
        ("offset", "f8", 3),  # Metres from the parent, in the stance
        ("first", "u8"),  # Its hinges, outermost first, which meet at its origin. A fixed link has none.
        ("end", "u8"),
    ]
)

HINGE = np.dtype([("channel", "u8"), ("axis", "f8", 3), ("unknown", "i8")])  # `unknown` is -1 outside the IK solver.

ROLL = np.dtype(  # A link's copy that takes only a share of the link's roll about its own length
    [
        ("link", "i8"),
        ("channel", "i8"),  # The channel that is the roll, or -1 where it must be taken from the whole rotation
        ("further", "i8"),  # The next link's channel that continues the roll
        ("share", "f8"),
        ("rest", "f8"),  # The roll in the skin's rest pose, radians
        ("axis", "f8", 3),
        ("unswing", "f8", 4),  # From the middle of the link's range, where roll is well defined, to the stance
        ("unroll", "f8", 4),  # Undoes the roll in the middle of the range, which rolls are measured from
    ]
)

BONE = np.dtype(
    [
        ("parent", "i8"),
        ("driver", "i8"),  # The placement that carries the bone, or -1 for one that stays still
        ("offset", "f8", 3),  # In the driver's space
        ("rotation", "f8", 4),
    ]
)


@subroutine
def origin(placed: Floats, link: int) -> Vector:
    return placed[link, 0], placed[link, 1], placed[link, 2]


@subroutine
def facing(placed: Floats, link: int) -> Quaternion:
    return placed[link, 3], placed[link, 4], placed[link, 5], placed[link, 6]


@subroutine
def direction(placed: Floats, link: int, v: Vector) -> Vector:
    return (
        placed[link, 7] * v[0] + placed[link, 8] * v[1] + placed[link, 9] * v[2],
        placed[link, 10] * v[0] + placed[link, 11] * v[1] + placed[link, 12] * v[2],
        placed[link, 13] * v[0] + placed[link, 14] * v[1] + placed[link, 15] * v[2],
    )


@subroutine
def point(placed: Floats, link: int, local: Vector) -> Vector:
    return plus(origin(placed, link), direction(placed, link, local), 1.0)


@subroutine
def altitude(placed: Floats, link: int, v: Vector) -> float:
    """The height of `point`."""
    return float(placed[link, 1] + placed[link, 10] * v[0] + placed[link, 11] * v[1] + placed[link, 12] * v[2])


@subroutine
def put(placed: Floats, link: int, at: Vector, q: Quaternion) -> None:
    x, y, z, w = q
    placed[link, 0], placed[link, 1], placed[link, 2] = at
    placed[link, 3], placed[link, 4], placed[link, 5], placed[link, 6] = q
    placed[link, 7] = 1 - 2 * (y * y + z * z)
    placed[link, 8] = 2 * (x * y - z * w)
    placed[link, 9] = 2 * (x * z + y * w)
    placed[link, 10] = 2 * (x * y + z * w)
    placed[link, 11] = 1 - 2 * (x * x + z * z)
    placed[link, 12] = 2 * (y * z - x * w)
    placed[link, 13] = 2 * (x * z - y * w)
    placed[link, 14] = 2 * (y * z + x * w)
    placed[link, 15] = 1 - 2 * (x * x + y * y)


@subroutine
def place_links(links: Records, hinges: Records, pose: Floats, chosen: Ints, placed: Floats, screws: Floats) -> None:
    """Fill `placed` for the chosen links, and `screws` (unknowns, 6) with each solved hinge's axis and its moment."""
    for number in range(len(chosen)):
        index = chosen[number]
        link, at, q = links[index], vector(pose), (0.0, 0.0, 0.0, 1.0)
        if link.parent >= 0:
            at, q = point(placed, link.parent, vector(link.offset)), facing(placed, link.facing)
        for slot in range(link.first, link.end):
            this = hinges[slot]
            if this.unknown >= 0:
                axis, k = turn(q, vector(this.axis)), np.uint64(this.unknown)
                screws[k, 0], screws[k, 1], screws[k, 2] = axis
                screws[k, 3], screws[k, 4], screws[k, 5] = cross(at, axis)
            if pose[this.channel] != 0:
                q = compose(q, hinge(vector(this.axis), pose[this.channel]))
        put(placed, index, at, q)


@subroutine
def _roll_of(roll: Records, local: Quaternion) -> float:
    x, y, z, w = compose(compose(quaternion(roll.unswing), local), quaternion(roll.unroll))
    along = dot((x, y, z), vector(roll.axis))
    own = 2 * math.atan(along / w) if w != 0 else math.pi
    # Far from the middle of its range a roll is ambiguous, so there the share fades rather than jumps.
    fade = min(1.0, (math.pi - abs(own)) / ROLL_FADE) * min(1.0, (w * w + along * along) / 0.3)
    return own * fade * (2 - fade)


@subroutine
def place_rolls(links: Records, rolls: Records, pose: Floats, placed: Floats) -> None:
    """Fill the rows of `placed` that follow the links'."""
    measured, whole = -1, 0.0  # A link's copies are neighbours, and its roll is measured once for them all.
    for index in range(len(rolls)):
        roll = rolls[index]
        q, axis = facing(placed, roll.link), vector(roll.axis)
        if roll.channel >= 0:
            own = pose[roll.channel] - roll.rest
            angle = roll.share * (own + pose[roll.further]) - own
        else:
            if roll.link != measured:
                local = compose(undo(facing(placed, links[roll.link].parent)), q)
                measured, whole = roll.link, _roll_of(roll, local)
            angle = (roll.share - 1) * (whole - roll.rest)
        put(placed, len(links) + index, origin(placed, roll.link), compose(q, hinge(axis, angle)))


@kernel
def place_poses(
    links: Annotated[Records, LINK, 1],
    hinges: Annotated[Records, HINGE, 1],
    rolls: Annotated[Records, ROLL, 1],
    poses: Floats2,
    chosen: Ints1,
    placed: Floats3,
) -> None:
    """Fill `placed` (frames, placements, PLACEMENT) for the chosen links and the rolls."""
    for frame in range(len(poses)):
        place_links(links, hinges, poses[frame], chosen, placed[frame], placed[frame, :0])
        place_rolls(links, rolls, poses[frame], placed[frame])


@kernel
def pose_bones(
    bones: Annotated[Records, BONE, 1], placed: Floats3, world: Floats2, offsets: Floats3, rotations: Floats3
) -> None:
    """Fill a clip's local `offsets` and `rotations` from placements. `world` (bones, 7) is scratch space."""
    for frame in range(len(placed)):
        for index in range(len(bones)):
            bone = bones[index]
            at, q = vector(bone.offset), quaternion(bone.rotation)
            if bone.driver >= 0:
                at, q = point(placed[frame], bone.driver, at), compose(facing(placed[frame], bone.driver), q)
            store(world[index], at)
            world[index, 3], world[index, 4], world[index, 5], world[index, 6] = q
            if bone.parent >= 0:
                back = undo(facing(world, bone.parent))
                at, q = turn(back, plus(at, origin(world, bone.parent), -1.0)), compose(back, q)
            store(offsets[frame, index], at)
            out = rotations[frame, index]
            out[0], out[1], out[2], out[3] = q


@kernel
def mass_centre(placed: Floats2, masses: Floats1, centres: Floats2) -> Vector:
    """masses: (first links,), summing to 1. centres: (first links, 3), in each link's space."""
    total = (0.0, 0.0, 0.0)
    for link in range(len(masses)):
        total = plus(total, point(placed, link, vector(centres[link])), masses[link])
    return total
