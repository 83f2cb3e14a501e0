"""The channels of a humanoid pose that only follow others."""

import math

import numpy as np

from posewright.core.arrays import Floats, Floats2, Ints1
from posewright.core.jit import kernel
from posewright.solve.body.joints import CLAVICLE_CHANNELS

# Assumptions: how far the clavicle rises under an arm held overhead, and comes forward behind one held in front.
CLAVICLE_RISE = math.radians(24)
CLAVICLE_REACH = math.radians(9)


def share_with_clavicles(poses: Floats) -> None:
    """Set the clavicles of poses (frames, CHANNELS), or of one pose, to follow the arms."""
    _follow_arms(np.atleast_2d(poses), CLAVICLE_CHANNELS)


@kernel
def _follow_arms(poses: Floats2, clavicles: Ints1) -> None:
    """clavicles: (6,), their channels, the left one's first. A shoulder's channels come next after its clavicle's."""
    for frame in range(len(poses)):
        for side in range(2):
            own, outward = poses[frame, clavicles[3 * side] :], 1 - 2 * side
            x, z, swept = own[3], own[5], math.sin(own[5]) * math.sin(own[4])
            up = math.sin(x) * swept - math.cos(x) * math.cos(z)
            forward = -math.sin(x) * math.cos(z) - math.cos(x) * swept
            own[1], own[2] = -outward * CLAVICLE_REACH * forward, outward * CLAVICLE_RISE * (1 + up) * (3 + up) / 8
