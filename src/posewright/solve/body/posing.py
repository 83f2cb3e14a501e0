"""The channels of a humanoid pose that only follow others."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.solve.body.kinematic_tree import X, channel
from posewright.solve.kernels.kinematics import follow_arms

# Assumptions: how far the clavicle rises under an arm held overhead, and comes forward behind one held in front.
CLAVICLE_RISE = np.radians(24)
CLAVICLE_REACH = np.radians(9)

_SHOULDERS = np.array([channel(f"shoulder_{side}", X) for side in SIDES])
_CLAVICLES = np.array([channel(f"clavicle_{side}", X) for side in SIDES])


def share_with_clavicles(poses: Floats) -> None:
    """Set the clavicles of poses (frames, CHANNELS), or of one pose, to follow the arms."""
    follow_arms(np.atleast_2d(poses), _SHOULDERS, _CLAVICLES, CLAVICLE_RISE, CLAVICLE_REACH)
