"""Fit a target with pins to a body of other proportions than its rig's. Humanoid space, in metres."""

from collections.abc import Mapping

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX
from posewright.solve.linkage import Y
from posewright.solve.placing import place_of
from posewright.world.actor import Actor
from posewright.world.layout import Layout


def fitted(actor: Actor, layout: Layout, poses: Floats, pins: Mapping[str, Floats]) -> tuple[Floats, dict[str, Floats]]:
    """A larger hand is pinned higher on its cube. The body goes to its pins: along the floor, unless it is in the air.

    poses: (frames, CHANNELS). pins: by joint, (3,).
    """
    joints, places = actor.joints(poses[0]), {}
    for joint, place in pins.items():
        lowest = place + actor.underside(joint, poses[0]) - joints[INDEX[joint]]
        under = (cube for cube, _ in layout.cubes.near(place_of(place)) if cube.way_out(place_of(place))[0] < 0)
        top = max((cube.heights[1] for cube in under if cube.heights[1] < place[Y]), default=-np.inf)
        places[joint] = place + np.array([0, max(top - lowest[Y], 0), 0])
    shift = np.mean([place - joints[INDEX[joint]] for joint, place in places.items()], axis=0)
    shift[Y] *= not actor.bridger.moment(poses, 0).bearing.any()
    poses = poses.copy()
    poses[:, :3] += shift
    return poses, places
