"""Suit a target's pins to the cubes that they rest on, and to the body. Humanoid space, in metres."""

from collections.abc import Mapping

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX
from posewright.scene.actor import Actor
from posewright.scene.layout import Layout
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.body.placing import place_of

ARCH = 0.22  # Legs, an assumption: about a hand's length


def arch_to(pin: Floats, layout: Layout, leg: float) -> float:
    """How far a part is lifted on its way to a pin, so that it clears the edge of a cube that the pin is on."""
    return ARCH * leg * bool(pin[Y] - _top_under(pin, layout) < ARCH * leg)


def fitted(actor: Actor, layout: Layout, poses: Floats, pins: Mapping[str, Floats]) -> tuple[Floats, dict[str, Floats]]:
    """For a body other than the rig's. A larger hand is pinned higher on its cube, and the body goes to its pins:
    along the floor, unless it is in the air.

    poses: (frames, CHANNELS). pins: by joint, (3,).
    """
    joints, places = actor.joints(poses[0]), {}
    for joint, place in pins.items():
        lowest = place + actor.underside(joint, poses[0]) - joints[INDEX[joint]]
        places[joint] = place + np.array([0, max(_top_under(place, layout) - lowest[Y], 0), 0])
    shift = np.mean([place - joints[INDEX[joint]] for joint, place in places.items()], axis=0)
    shift[Y] *= not actor.bridger.moment(poses, 0).bearing.any()
    poses = poses.copy()
    poses[:, :3] += shift
    return poses, places


def _top_under(point: Floats, layout: Layout) -> float:
    under = (cube for cube, _ in layout.cubes.near(place_of(point)) if cube.way_out(place_of(point))[0] < 0)
    return max((cube.heights[1] for cube in under if cube.heights[1] < point[Y]), default=-np.inf)
